// The arbitrary sender, value and time of the calls in a sequence, for either machine.
#pragma once

#include "check/machine/host.hpp"
#include "check/obligation.hpp"

namespace assay::check {

/// What a result lists once it has let time pass.
inline constexpr const char* time_assumption = "time passes only up to 2^64, in seconds and blocks";

/// Which word of a move's first input is which. That of a wait ends after `value`.
enum class Circumstance : uint8_t { timestamp, block_number, account, value, is_relayed, origin };

/// Makes the current, outermost frame a call by anyone whom the move allows, now or later.
void arrange_move(Host& host, const Invocation& move);
/// Lets time pass, and gives any account any ether.
void arrange_wait(Host& host);

}  // namespace assay::check
