#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chain/replay/result.hpp"
#include "chain/trie/state_trie.hpp"
#include "evm/state.hpp"

namespace assay::chain {

/// A pre-state of which every part that execution reads is checked against a state root: what is
/// listed when it is built, and what is left out when execution asks for it.
///
/// Execution throws MissingNode if it reads something that the nodes neither prove nor rule out.
class ProvenState : private evm::Source {
public:
    /// Differences are added to `mismatches`, then and later. It must outlive this, as must
    /// `nodes`.
    ProvenState(const evm::State& listed, const Hash& root, const NodeSet& nodes,
                std::vector<Mismatch>& mismatches);

    evm::State& state() { return state_; }
    /// With the changes that execution has made.
    Hash root();

private:
    std::optional<evm::Account> account(const Address& address) override;
    Word storage(const Address& address, const Word& key) override;

    void admit(const evm::AccountEntry& listed);
    void admit(const Address& address, const evm::SlotEntry& listed);
    void differ(const Address& address, const std::string& part, std::string stated,
                std::string proven);

    StateTrie trie_;
    evm::State state_{*this};
    std::vector<Mismatch>& mismatches_;
};

}  // namespace assay::chain
