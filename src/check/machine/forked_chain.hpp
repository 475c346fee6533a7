// The chain that `assay prove --fork-url` starts from, for the symbolic and the concrete machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "chain/rpc/node_state.hpp"
#include "check/machine/host.hpp"
#include "symbolic/forked.hpp"

namespace assay::check {

class ForkedChain final : public symbolic::Chain, public evm::Source {
public:
    /// The node must outlive it. With no number, it is at the node's tip. Throws InputError.
    ForkedChain(chain::Node& node, std::optional<uint64_t> number);

    Holder holder(const Address& address) override;
    std::optional<evm::Account> account(const Address& address) override;
    Word storage(const Address& address, const Word& key) override;
    Hash block_hash(const Word& number) override;

    /// Gives the block the number, time and so on of the one that was forked, as Forge does.
    void set_scene(Host& host) const;
    /// What every result on it rests on.
    [[nodiscard]] std::string assumption() const;
    [[nodiscard]] uint64_t number() const { return state_.block().number(); }

private:
    chain::Node& node_;
    chain::NodeState state_;
    Word chain_id_;
    Word blob_base_fee_ = 1;
};

struct Start;

/// Null unless it is on a fork.
ForkedChain* chain_of(const Start& start);

}  // namespace assay::check
