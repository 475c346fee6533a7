// Follows a node's blocks and its pool, and tells of what harms some contracts.
#pragma once

#include <functional>

#include "gate/cert/certificate.hpp"
#include "hooks/probe.hpp"
#include "hooks/sandwiches.hpp"
#include "tools/watch/clauses.hpp"

namespace assay::watch {

struct Alert {
    /// "clause", "condition", "sandwich", "code", "reorganisation" or "unchecked"
    std::string kind;
    std::string message;
    /// For a pending transaction, the block that would come next.
    uint64_t block = 0;
    bool is_pending = false;
    std::optional<Address> contract{};
    std::optional<Hash> transaction{};
    std::optional<Address> sender{};
    const lang::Clause* clause = nullptr;
    /// Of a sandwich: the front, the victims and the back.
    std::vector<Hash> transactions{};
};

struct Watched {
    Address address;
    std::optional<ClauseMonitor> clauses{};
};

struct Options {
    std::vector<Watched> contracts;
    std::vector<hooks::Probe> probes;
    /// Each must hold after every transaction that touches one of the contracts.
    std::vector<std::string> conditions;
    std::optional<gate::Certificate> certificate;
    /// By default, from the next block, and for ever.
    std::optional<uint64_t> first;
    std::optional<uint64_t> last;
    bool reads_pool = true;
    std::chrono::milliseconds interval{500};
    std::function<void(const Alert&)> on_alert;
    /// Where it starts, and trouble with the node.
    std::function<void(const std::string&)> on_note;
};

/// Returns after the last block, or when the node's stop token is set, with the number of the first
/// block that was not seen. Throws InputError.
uint64_t watch(chain::Node& node, const chain::Schedule& schedule, const Options& options);

}  // namespace assay::watch
