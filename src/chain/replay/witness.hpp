// What `debug_executionWitness` gives: enough to tie a pre-state to the parent's header.
#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

#include "chain/block.hpp"
#include "chain/json/json.hpp"
#include "chain/trie/node_set.hpp"

namespace assay::chain {

struct Witness {
    /// Of the account and storage tries at the parent block.
    NodeSet nodes;
    /// The parent, and its ancestors as far as BLOCKHASH reaches, in any order.
    std::vector<Header> headers;

    [[nodiscard]] const Header& parent() const {
        return *std::ranges::max_element(headers, {}, &Header::number);
    }
};

// These throw InputError.
/// The nodes or the codes of a witness: a list or, from early versions, an object keyed by hash.
std::vector<Json> listed_in(const Json& part);
Witness read_witness(const Json& root);
Witness read_witness(const std::filesystem::path& path);

}  // namespace assay::chain
