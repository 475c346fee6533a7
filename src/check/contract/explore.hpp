// Explores the doors of a contract from any state.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "check/contract/subject.hpp"

namespace assay::check::contract {

struct Exploration {
    std::vector<Run> runs;
    /// The doors whose runs cannot be made concrete, and must be explored again for the search.
    std::vector<Door> inexact;
    /// What each door's runs take for granted.
    std::vector<std::pair<Door, std::string>> assumptions;
};

/// Every run that a proof must cover. It also fills in the subject's code and immutables.
Exploration explore(Subject& subject);

/// Runs of one door that skip nothing, with loops and lengths bounded. They need not be all.
std::vector<Run> explore_exactly(Subject& subject, const Door& door);

/// The runs of a function with these argument words and no ether.
std::vector<Run> explore_call(Subject& subject, const project::Function& function,
                              std::span<const Term> arguments);

/// Those by which a deployed contract can be called.
std::vector<Door> doors_of(const project::Contract& contract);

/// A run in which nothing happens.
Run idle_run(Subject& subject);

/// Who deploys the contract in every symbolic run.
Term first_sender(Subject& subject);

}  // namespace assay::check::contract
