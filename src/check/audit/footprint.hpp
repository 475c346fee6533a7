// What a part of a run reads and writes, for telling whether two parts can change places.
#pragma once

#include <vector>

#include "check/audit/survey.hpp"

namespace assay::check::properties {

struct Footprint {
    struct Access {
        /// The run's own term, and one that stands for that slot in every run.
        Term slot;
        Term pattern;
        bool is_transient = false;
        Word read;
        Word written;
        /// All that is done with the word is to add to it, and additions commute.
        bool only_adds = false;
    };

    std::vector<Access> accesses;
    bool reads_ether = false;
    bool gains_ether = false;
    bool spends_ether = false;
    /// The state of other contracts, such as a token's balances.
    bool reads_others = false;
    bool writes_others = false;
    /// It could not be followed, or other code has run as the contract.
    bool is_anything = false;

    void add(const Footprint& more);
    [[nodiscard]] bool has_effect() const;
};

/// Of the events from one position up to another, of a symbolic run.
Footprint footprint_of(Survey& survey, const Run& run, size_t from = 0, size_t to = SIZE_MAX);

/// Whether neither writes what the other uses. Payments of ether commute, if there is enough.
bool commute(Survey& survey, const Footprint& a, const Footprint& b);

}  // namespace assay::check::properties
