#pragma once

#include <string_view>

#include "evm/types.hpp"

namespace assay::chain {

/// Ethereum's test tools tell one fault from another by searching for these words.
std::string_view error_phrase(evm::Exit exit);

/// What they search for when a transaction's gas covers its intrinsic cost but not its floor.
inline constexpr std::string_view below_floor_phrase = "insufficient gas for floor data gas cost";

}  // namespace assay::chain
