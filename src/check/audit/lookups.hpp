// Questions about the votes that an account had at some past time, such as `getPastVotes`.
#pragma once

#include <array>
#include <memory>
#include <set>
#include <vector>

#include "check/audit/variables.hpp"
#include "check/contract/monitor.hpp"

namespace assay::check::properties {

/// `getPastVotes`, `getPriorVotes` and `balanceOfAt`
inline constexpr std::array<project::Selector, 3> past_queries{0x3a46b1a8, 0x782d6fe1, 0x4ee2cd7e};

/// The contract's own view of an account and a time, or null.
const project::Function* past_query_of(const project::Contract& contract);

/// The jumps by which the contract calls that from within, or an internal function of that kind.
std::set<size_t> lookup_sites(const project::Project& project, const project::Contract& contract);

/// Watches those calls, and has each answered with any number in place of a search.
std::unique_ptr<contract::Monitor> watch_lookups(const project::Project& project,
                                                 const project::Contract& contract,
                                                 contract::Options& options);

struct Lookup {
    Term account;
    Term time;
    Term answer;
    bool is_own = false;
};

/// Those that the run makes, at such sites or of another contract.
std::vector<Lookup> lookups_in(Scene& scene, const std::set<size_t>& sites);

/// Where checkpoints copy each account's own holdings: a door that changes those, and writes no
/// checkpoint for that account on any path.
std::optional<Door> skips_checkpoint(Survey& survey, const Variable& holdings);

}  // namespace assay::check::properties
