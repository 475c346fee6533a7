// What a wallet's owner should know before signing.
#pragma once

#include <string>

#include "tools/simulate/assets.hpp"

namespace assay::simulate {

struct Warning {
    /// One of those that docs/simulate.md lists, such as "unlimited-approval".
    std::string kind;
    std::string message;
};

std::vector<Warning> find_warnings(Simulator& simulator, Step& step,
                                   const std::set<Address>& wallets,
                                   const std::map<Address, Holdings>& assets,
                                   std::span<const Approval> approvals);

}  // namespace assay::simulate
