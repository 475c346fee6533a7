// Questions about the votes that an account had at some past time, such as `getPastVotes`.
#pragma once

#include <array>
#include <set>
#include <vector>

#include "check/audit/survey.hpp"

namespace assay::check::properties {

/// `getPastVotes`, `getPriorVotes` and `balanceOfAt`
inline constexpr std::array<project::Selector, 3> past_queries{0x3a46b1a8, 0x782d6fe1, 0x4ee2cd7e};

/// The contract's own, or null.
const project::Function* past_query_of(const project::Contract& contract);

/// The jumps by which the contract calls that from within. Each is to be watched, and so is the
/// instruction after it, to which the call returns.
std::set<size_t> lookup_sites(const project::Contract& contract);

struct Lookup {
    Term account;
    Term time;
    Term answer;
};

/// Those that the run makes, at such sites or of another contract.
std::vector<Lookup> lookups_in(Scene& scene, const std::set<size_t>& sites);

}  // namespace assay::check::properties
