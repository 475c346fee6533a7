// Finds what a block reads, and gets it from a node in the best way that the node has.
#pragma once

#include <cstdint>
#include <optional>

#include "chain/replay/witness.hpp"
#include "chain/rpc/node.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

enum class FetchMethod : uint8_t { automatic, witness, tracer, calls };

/// Nothing in it is checked yet.
struct FetchedBlock {
    BlockFile file;
    /// From `debug_executionWitness`, or made of `eth_getProof`, if the node has either.
    std::optional<Witness> witness;
};

/// Threads may share it. It throws SourceError.
class PrestateFetcher {
public:
    /// The node and the schedule must outlive it.
    PrestateFetcher(Node& node, const Schedule& schedule, bool authenticates)
        : node_(node), schedule_(schedule), authenticates_(authenticates) {}

    /// The parent is fetched if it is needed and not given. The EVM is used for trial runs.
    FetchedBlock fetch(evm::Evm& evm, const HashedHeader& block,
                       std::optional<HashedHeader>& parent, FetchMethod method);

    /// Whether to add proofs from after each block, for a node whose tries have empty leaves.
    std::atomic<bool> proves_outcomes = false;

private:
    class Job;

    Node& node_;
    const Schedule& schedule_;
    bool authenticates_;
    Ability witnesses_{Ability::Sign::any_failure};
    Ability tracer_{Ability::Sign::any_failure};
};

}  // namespace assay::chain
