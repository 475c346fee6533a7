// The transactions that are offered to a state transition.
#pragma once

#include <expected>
#include <string>
#include <vector>

#include "chain/block.hpp"
#include "chain/json/json.hpp"

namespace assay::chain {

/// A transaction, or why its bytes do not decode.
using Candidate = std::expected<Transaction, std::string>;

/// Takes the RLP of a list in hex, or an array of objects. One with a `secretKey` and a signature
/// of zeros is signed here.
std::vector<Candidate> read_candidates(const Json& json, const Word& chain_id);

}  // namespace assay::chain
