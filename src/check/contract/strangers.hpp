// Writes real bytecode for the accounts that a scenario calls.
#pragma once

#include <vector>

#include "check/contract/scenario.hpp"

namespace assay::check::contract {

struct Cast {
    std::vector<Stranger> strangers;
    /// Whether they tell transactions apart by the price of gas, which is then each one's place in
    /// the scenario.
    bool reads_gas_price = false;
};

/// Each knows a call by its data, and where that is not enough, by counting.
Cast cast_of(const project::Contract& contract, const Address& self, const Scenario& scenario,
             bool shows_deployment);

}  // namespace assay::check::contract
