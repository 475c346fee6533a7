// A state transition as geth's `evm t8n` makes it: a block is built from those of the offered
// transactions that are valid, and the others are reported.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "chain/commitments.hpp"
#include "chain/trace.hpp"
#include "chain/transition/candidates.hpp"
#include "chain/transition/environment.hpp"

namespace assay::chain {

struct TransitionOptions {
    Schedule schedule;
    /// With none, the coinbase is not even touched.
    std::optional<uint64_t> reward;
    /// Where each included transaction gets a file trace-INDEX-HASH.jsonl.
    std::optional<std::filesystem::path> trace_folder;
    TraceOptions trace;
    bool counts_opcodes = false;
};

struct IncludedTransaction {
    Hash hash;
    evm::Receipt receipt;
    /// Zero unless it is a creation.
    Address contract;
    uint64_t blob_gas = 0;
};

struct RejectedTransaction {
    size_t index = 0;
    std::string error;
};

/// The logs in it last until the EVM enters another block.
struct Transition {
    Environment environment;
    /// Has no header.
    Block block;
    std::vector<IncludedTransaction> included;
    std::vector<RejectedTransaction> rejected;
    /// Before Byzantium, the state root after each included transaction.
    std::vector<Hash> receipt_roots;
    /// Why no block can end as this one does, such as a system contract that fails.
    std::optional<std::string> fault;

    Commitments commitments;
    Hash state_root;
    Hash logs_hash;
    uint64_t gas_used = 0;
    uint64_t blob_gas_used = 0;
    Word blob_gas_price;
    evm::Requests requests;
    OpcodeCounts opcode_counts{};
};

/// Changes the state. Throws InputError, as when code asks for a block hash that was not given.
Transition run_transition(evm::Evm& evm, evm::State& state, Environment environment,
                          std::vector<Candidate> candidates, const TransitionOptions& options);

}  // namespace assay::chain
