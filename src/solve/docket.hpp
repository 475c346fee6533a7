// What the solver tells, and asks of, whoever keeps the record of one result.
#pragma once

#include <set>
#include <span>
#include <string>

#include "solve/externals.hpp"
#include "solve/limits.hpp"
#include "term/store.hpp"

namespace assay::solve {

/// Those on whose word some conditions cannot hold: "ranges", "enumeration", "z3" and so on.
using Vouchers = std::set<std::string>;

/// The conditions that it is shown share no variable and no function with the rest of their query.
class Docket {
public:
    virtual ~Docket() = default;

    virtual void vouch(const Vouchers& vouchers) = 0;
    /// Whether the docket answers for it that the conditions cannot all hold.
    virtual bool excludes(const term::Store& store, std::span<const term::Term> conditions) = 0;
    /// Told at the end of each query: the conditions that left it unknown, or none.
    virtual void note_undecided(const term::Store& store,
                                std::span<const term::Term> conditions) = 0;
    virtual void leave_open() = 0;
};

inline Docket* docket_of(const Limits& limits) {
    return limits.externals == nullptr ? nullptr : limits.externals->docket;
}

/// Says that the query just made was left unknown, and that a proof needs it to be unsatisfiable.
inline void leave_open(const Limits& limits) {
    if (Docket* docket = docket_of(limits)) docket->leave_open();
}

}  // namespace assay::solve
