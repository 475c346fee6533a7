#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "chain/rpc/node.hpp"
#include "cli/command.hpp"

namespace assay::cli {

/// The options of every command that talks to a node.
class NodeFlags {
public:
    std::vector<Option> options() {
        return {
            {"--rate", &rpc_.rate, "The most calls to the node in a second (default: no limit)",
             "N"},
            {"--connections", &rpc_.connections, "Requests to the node at once (default: 8)", "N"},
            {"--batch", &rpc_.batch, "The most calls in one request (default: 100)", "N"},
            {"--retries", &rpc_.retries, "How often to repeat a call that fails (default: 8)", "N"},
            {"--cache", &cache_, "Keep the node's answers here (default: ~/.cache/assay)",
             "FOLDER"},
            {"--no-cache", &is_uncached_, "Neither use nor keep those answers, or cached proofs"}};
    }

    [[nodiscard]] bool is_uncached() const { return is_uncached_; }
    void refuse_cache() { is_uncached_ = true; }

    [[nodiscard]] chain::NodeOptions settle(std::stop_token stop = {}) const {
        if (!(rpc_.rate == 0 || rpc_.rate >= least_rate))
            throw InputError("--rate must be at least 0.001, or 0 for no limit");
        if (rpc_.connections == 0 || rpc_.connections > most_connections)
            throw InputError("--connections must be from 1 to 256");
        if (rpc_.batch == 0) throw InputError("--batch must be at least 1");
        chain::NodeOptions settled{.rpc = rpc_};
        settled.rpc.stop = std::move(stop);
        if (cache_) settled.cache = *cache_;
        if (is_uncached_) settled.cache.reset();
        return settled;
    }

private:
    static constexpr double least_rate = 0.001;
    static constexpr unsigned most_connections = 256;

    chain::RpcOptions rpc_;
    std::optional<std::string> cache_;
    bool is_uncached_ = false;
};

}  // namespace assay::cli
