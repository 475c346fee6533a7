// The steps that put a contract on a chain, once the gate has said SHIP. Only `cast` signs.
#pragma once

#include "gate/cert/verify.hpp"
#include "tools/simulate/simulator.hpp"

namespace assay::deploy {

struct Order {
    /// Needed unless the gate passed just one contract.
    std::optional<std::string> contract;
    /// The constructor's, as `cast` writes them.
    std::vector<std::string> arguments;
    /// By id or by name.
    std::map<std::string, Address> libraries;
    Address sender;
    Word value;
    /// Given to `cast send`, to say who signs.
    std::vector<std::string> wallet;
};

/// What will be sent.
struct Deployment {
    const project::Contract* contract = nullptr;
    chain::Transaction transaction;
    Word chain_id;
    Address address;
    uint64_t gas_used = 0;
    /// Why it must not be sent, if so.
    std::optional<std::string> obstacle;
};

// All of these throw InputError.

/// Refuses what would put a key in our hands, or send something else, or elsewhere.
void check_order(const Order& order);

/// Refuses an order whose contract, arguments or libraries do not suit the gate's build.
void check_against_build(const Order& order, const gate::Decision& decision);

/// Runs the creation on the state after the newest block, and compares what it leaves with the
/// certificate. The deployment points into the decision.
Deployment rehearse(const Order& order, const gate::Decision& decision,
                    const gate::Certificate& certificate, chain::Node& node,
                    const chain::Schedule& schedule);

/// Waits until it is mined, and gives its hash; or else what `cast` said.
std::expected<Hash, std::string> send(const Order& order, const Deployment& deployment,
                                      const std::string& url);

}  // namespace assay::deploy
