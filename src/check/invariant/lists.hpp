// The lists of forge-std's StdInvariant.
#pragma once

#include <expected>
#include <map>
#include <set>
#include <string>

#include "check/sequence/outcomes.hpp"

namespace assay::check {

struct TargetLists {
    using Selectors = std::set<project::Selector>;

    std::vector<Address> contracts;
    std::vector<Address> excluded_contracts;
    std::vector<Address> senders;
    std::vector<Address> excluded_senders;
    std::map<Address, Selectors> selectors;
    std::map<Address, Selectors> excluded_selectors;
    /// One with no selectors is a target in full.
    std::map<const project::Contract*, Selectors> artifacts;
    std::set<const project::Contract*> excluded_artifacts;
    std::map<Address, std::vector<const project::Contract*>> interfaces;
};

/// Calls each getter that the test contract has. An error says which gave no usable answer.
std::expected<TargetLists, std::string> read_lists(Runner& runner, const project::Contract& test,
                                                   const symbolic::State& state);

}  // namespace assay::check
