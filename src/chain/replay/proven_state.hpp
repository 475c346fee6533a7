#pragma once

#include <optional>
#include <set>
#include <string>

#include "chain/replay/result.hpp"
#include "chain/trie/state_trie.hpp"
#include "evm/state.hpp"

namespace assay::chain {

/// A pre-state that is checked against a state root: what is listed at once, and what is left out
/// when execution asks for it. Differences go to the result's `mismatches`.
///
/// Real witnesses lack some things that are read to no effect, such as the recipient of no ether.
/// Those are taken as listed, and go to the result's `unproved`.
class ProvenState : private evm::Source {
public:
    /// The listed state, the nodes and the result must outlive it.
    ProvenState(const evm::State& listed, const Hash& root, const NodeSet& nodes,
                BlockResult& result);

    evm::State& state() { return state_; }
    /// With the changes that execution has made. Throws MissingNode if one lies beyond the nodes.
    Hash root(ChangeSet changes);

private:
    std::optional<evm::Account> account(const Address& address) override;
    Word storage(const Address& address, const Word& key) override;

    void admit(const evm::AccountEntry& listed);
    void admit(const Address& address, const evm::SlotEntry& listed);
    void differ(std::string field, std::string stated, std::string proven);

    const evm::State& listed_;
    BlockResult& result_;
    StateTrie trie_;
    evm::State state_{*this};
    std::set<Address> assumed_absent_;
};

}  // namespace assay::chain
