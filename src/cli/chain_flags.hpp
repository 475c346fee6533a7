#pragma once

#include <utility>

#include "base/hex.hpp"
#include "cli/node_flags.hpp"
#include "tools/simulate/simulator.hpp"

namespace assay::cli {

/// A node, and the rules of its chain.
class ChainFlags {
public:
    Usage added_to(Usage usage, bool is_required = true) {
        usage.options.push_back(
            {"--rpc", &url_, "The node; no other is asked", "URL", is_required});
        usage.options.push_back(
            {"--fork", &fork_, "The rules of a chain that is neither mainnet nor anvil's", "FORK"});
        usage.options.append_range(flags_.options());
        return usage;
    }

    [[nodiscard]] const std::optional<std::string>& url() const { return url_; }
    NodeFlags& node_flags() { return flags_; }

    /// This comes before the next two. Throws InputError.
    void connect(std::stop_token stop = {}) {
        if (!url_) throw InputError("an address needs --rpc URL");
        node_.emplace(*url_, flags_.settle(std::move(stop)));
        schedule_ = simulate::schedule_of(*node_, fork_);
    }
    chain::Node& node() { return *node_; }
    [[nodiscard]] const chain::Schedule& schedule() const { return schedule_; }

private:
    std::optional<std::string> url_;
    std::optional<std::string> fork_;
    NodeFlags flags_;
    std::optional<chain::Node> node_;
    chain::Schedule schedule_;
};

inline bool is_address(std::string_view text) {
    return hex_prefix_size(text) != 0 && text.size() == 2 + (2 * Address::size());
}

}  // namespace assay::cli
