// The state at each point of a block, as the state before it and the changes of each step.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "evm/state.hpp"

namespace assay::chain {

/// The source of the block does not say what this account or slot held. It is never taken as zero.
class UnknownState : public InputError {
public:
    using InputError::InputError;
};

struct AccountChange {
    Address address;
    /// Nothing if the account does not exist.
    std::optional<evm::Account> before;
    std::optional<evm::Account> after;
    /// It was deleted with all its storage, whose slots are not listed as changes.
    bool is_wiped = false;
};

struct SlotChange {
    Address address;
    Word key;
    Word before;
    Word after;
};

/// Only what really differs.
struct StateChanges {
    std::span<const AccountChange> accounts;
    std::span<const SlotChange> slots;
};

class StateHistory {
public:
    /// One point of the history, to run on as `evm::State state(view)`. May throw UnknownState.
    class View final : public evm::Source {
    public:
        View(const StateHistory& history, size_t steps) : history_(&history), steps_(steps) {}
        std::optional<evm::Account> account(const Address& address) override;
        Word storage(const Address& address, const Word& key) override;

    private:
        const StateHistory* history_;
        size_t steps_;
    };

    /// The source must outlive it.
    explicit StateHistory(evm::Source& start) : start_(start) {}

    /// Adds a step: the changes that the state notes. The caller then makes it forget them.
    void record(const evm::State& state);

    [[nodiscard]] size_t steps() const { return ends_.size(); }
    /// Valid until the next step is added.
    [[nodiscard]] StateChanges changes(size_t step) const;
    [[nodiscard]] View after_steps(size_t steps) const { return {*this, steps}; }

    // A block's steps are what comes before its transactions, each of them, and what comes after.
    [[nodiscard]] StateChanges of_transaction(size_t index) const { return changes(index + 1); }
    [[nodiscard]] View before_block() const { return after_steps(0); }
    [[nodiscard]] View before_transaction(size_t index) const { return after_steps(index + 1); }
    [[nodiscard]] View after_transaction(size_t index) const { return after_steps(index + 2); }
    [[nodiscard]] View after_block() const { return after_steps(steps()); }

private:
    /// How many changes of each kind there were when a step ended.
    struct End {
        size_t accounts = 0;
        size_t slots = 0;
    };

    /// Which change to an account or slot came before each, and in which step each came.
    struct Link {
        evm::Index older = evm::no_index;
        size_t step = 0;
    };

    /// The last change to each, with a zero key for an account.
    struct Newest {
        Address address;
        Word key;
        evm::Index change = evm::no_index;
    };

    struct Changes {
        std::vector<Link> links;
        evm::Table<Newest> newest;

        void add(const Address& address, const Word& key, size_t step);
        /// The last change within the first so many steps.
        [[nodiscard]] evm::Index find(const Address& address, const Word& key, size_t steps) const;
        [[nodiscard]] evm::Index place_of(const Address& address, const Word& key) const;
    };

    evm::Source& start_;
    std::vector<AccountChange> accounts_;
    std::vector<SlotChange> slots_;
    Changes account_index_;
    Changes slot_index_;
    std::vector<End> ends_;
};

}  // namespace assay::chain
