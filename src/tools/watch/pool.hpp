// The transactions that a node has not mined yet.
#pragma once

#include <map>
#include <vector>

#include "chain/rpc/node.hpp"

namespace assay::watch {

/// Each sender's, in the order of their nonces.
using Pending = std::map<Address, std::vector<chain::Transaction>>;

class Pool {
public:
    /// The node must outlive it.
    explicit Pool(chain::Node& node) : node_(node) {}

    /// From `txpool_content`, or else the pending block. The senders are the node's word, since a
    /// development node takes transactions that nobody has signed. Throws SourceError.
    Pending read();

private:
    chain::Node& node_;
    bool has_txpool_ = true;
};

}  // namespace assay::watch
