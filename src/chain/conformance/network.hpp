// The names that test vectors and their tools give to forks and to transitions between two.
#pragma once

#include <optional>
#include <string_view>

#include "chain/json/json.hpp"
#include "chain/schedule.hpp"

namespace assay::chain {

/// A fork's name, or one like BerlinToLondonAt5, CancunToPragueAtTime15k, HomesteadToDaoAt5 or
/// ArrowGlacierToParisAtDiffC0000. A vector's `config` gives the chain id and the blob parameters.
/// Nothing if the name is unknown.
std::optional<Schedule> find_network(std::string_view name, const std::optional<Json>& config);

/// The vectors' convention for BLOCKHASH where there is no chain.
std::optional<Hash> made_up_block_hash(uint64_t number);

}  // namespace assay::chain
