#pragma once

#include <cstdint>
#include <optional>

#include "chain/replay/result.hpp"
#include "evm/state.hpp"

namespace assay::chain {

/// The whole state before a block, for a watcher that reads more than the block did.
class WiderState : public evm::Source {
public:
    virtual std::optional<Hash> block_hash(uint64_t number) = 0;
    /// Whether all that it has given was proved against the parent's state root.
    [[nodiscard]] virtual bool is_authenticated() const = 0;
};

/// The state before a block, as far as its file shows it. What the file leaves out is zero only if
/// the block read it, since a file lists no more than that.
class KnownState final : public evm::Source {
public:
    /// The state must outlive it, unchanged.
    explicit KnownState(const evm::State& listed) : listed_(listed) {}

    /// Says that the block has run and left this state. From now on, what it did not read is asked
    /// of `beyond`, which may lower the result's trust. If that is null it throws UnknownState.
    void close(const evm::State& executed, WiderState* beyond, BlockResult& result);

    std::optional<evm::Account> account(const Address& address) override;
    Word storage(const Address& address, const Word& key) override;

private:
    // With no key, these are about an account that is not listed.
    [[nodiscard]] bool is_known(const Address& address, const std::optional<Word>& key) const;
    template <typename Read>
    auto read_beyond(const Address& address, const std::optional<Word>& key, const Read& read);

    const evm::State& listed_;
    const evm::State* executed_ = nullptr;
    WiderState* beyond_ = nullptr;
    BlockResult* result_ = nullptr;
};

}  // namespace assay::chain
