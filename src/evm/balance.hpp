#pragma once

#include <vector>

#include "base/word.hpp"
#include "evm/table.hpp"

namespace assay::evm {

/// A run saw this balance, and would have gone the same way with any from `least` to `most`.
struct Reliance {
    Index account = no_index;
    Word seen;
    Word least;
    Word most;

    /// Whether it would have, had the account begun with this much more, modulo 2^256.
    [[nodiscard]] bool holds_after(const Word& shift) const {
        return least <= seen + shift && seen + shift <= most;
    }
};

/// What `get_balance` gives the printed code. It stands for a word, and notes how much of that word
/// the code comes to rely on: nothing by adding to it, a range by comparing it, and otherwise all.
/// So transactions that pay the same account do not depend on each other.
class Balance {
public:
    /// Nothing is noted if `notes` is null.
    Balance(const Word& value, Index account, std::vector<Reliance>* notes)
        : value_(value), account_(account), notes_(notes) {}

    operator Word() const {
        pin();
        return value_;
    }

    [[nodiscard]] Balance plus(const Word& amount) const {
        return {value_ + amount, account_, notes_};
    }
    [[nodiscard]] Balance minus(const Word& amount) const {
        return {value_ - amount, account_, notes_};
    }

    [[nodiscard]] bool is_at_least(const Word& bound) const {
        const bool holds = bound <= value_;
        if (notes_ != nullptr && !bound.is_zero()) [[unlikely]] {
            rely_on(holds ? bound : Word{}, holds ? Word::max() : bound - 1);
        }
        return holds;
    }

    /// The word, for the very account that it was read from; null for any other.
    [[nodiscard]] const Word* to_write_back(Index account) const {
        return account == account_ ? &value_ : nullptr;
    }

    /// Notes what converting it to a word does.
    void pin() const { rely_on(value_, value_); }

private:
    void rely_on(const Word& least, const Word& most) const {
        if (notes_ != nullptr) [[unlikely]] {
            note(least, most);
        }
    }
    void note(const Word& least, const Word& most) const;

    Word value_;
    Index account_;
    std::vector<Reliance>* notes_;
};

}  // namespace assay::evm
