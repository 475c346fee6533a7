// The part of the world that a loop changes, as its turns have shown so far.
#pragma once

#include <map>
#include <unordered_set>

#include "check/contract/monitor.hpp"

namespace assay::check::inner {

using term::Term;

class StateFootprint {
public:
    /// What is needed to judge a turn.
    struct Turn {
        symbolic::Domain& domain;
        const project::StorageLayout& layout;
        /// Terms that had their values before the loop began.
        const std::unordered_set<Term>& settled;
    };

    void forget(contract::Probe& probe, const project::StorageLayout& layout,
                const std::string& name) const;

    /// Takes in one event of a turn.
    void add(const Turn& turn, const contract::Event& event);
    /// Takes in what a loop within the turn changes.
    void add(const Turn& turn, const StateFootprint& inner);

    /// Whether it does something that no state can stand for.
    [[nodiscard]] bool is_boundless() const { return reach_ == Reach::accounts; }

    friend bool operator==(const StateFootprint&, const StateFootprint&) = default;

private:
    /// Each takes in those before it.
    enum class Reach : uint8_t { storage, return_data, ether, everything, accounts };

    void add_write(const Turn& turn, Term slot, const Word& bits);
    void add_pattern(Term pattern);

    Reach reach_ = Reach::storage;
    /// The bits that change in slots that are the same in every turn.
    std::map<Term, Word> cells_;
    std::vector<Term> patterns_;
};

}  // namespace assay::check::inner
