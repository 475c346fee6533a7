// What `debug_executionWitness` gives: enough to tie a pre-state to the parent's header.
#pragma once

#include <filesystem>
#include <vector>

#include "chain/block.hpp"
#include "chain/trie/node_set.hpp"

namespace assay::chain {

struct Witness {
    /// Of the account and storage tries at the parent block.
    NodeSet nodes;
    /// The parent, and its ancestors as far as BLOCKHASH reaches, in any order.
    std::vector<Header> headers;
};

/// Throws InputError.
Witness read_witness(const std::filesystem::path& path);

}  // namespace assay::chain
