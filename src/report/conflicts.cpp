#include "report/conflicts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/hex.hpp"
#include "base/json_text.hpp"

namespace assay::report {
namespace {

using chain::ConflictGraph;

/// Rises when a member changes its meaning or goes away.
constexpr int conflicts_json_version = 1;

uint64_t total_gas(const ConflictGraph& graph) {
    return std::ranges::fold_left(graph.gas_used, uint64_t{0}, std::plus{});
}

}  // namespace

std::string conflicts_json(const chain::BlockResult& block) {
    using Json = nlohmann::ordered_json;
    const ConflictGraph& graph = *block.conflicts;
    Json transactions = Json::array();
    for (const uint64_t gas : graph.gas_used) {
        transactions.push_back({{"index", transactions.size()}, {"gasUsed", gas}});
    }
    Json edges = Json::array();
    for (const auto& [from, to, places] : graph.edges) {
        edges.push_back({{"from", from}, {"to", to}, {"places", places}});
    }
    const Json document = {
        {"version", conflicts_json_version},
        {"number", block.number},
        {"hash", to_hex(block.hash)},
        {"gasUsed", total_gas(graph)},
        {"criticalPath", {{"gasUsed", graph.critical_gas}, {"transactions", graph.critical_path}}},
        {"transactions", std::move(transactions)},
        {"edges", std::move(edges)}};
    return json_text(document) + "\n";
}

std::string conflicts_dot(const chain::BlockResult& block) {
    const ConflictGraph& graph = *block.conflicts;
    const std::vector<size_t>& path = graph.critical_path;
    constexpr std::string_view critical = "color=red, penwidth=2";

    std::string text = fmt::format(
        "digraph conflicts {{\n"
        "  label=\"Block {}: the critical path, in red, uses {} of {} gas\";\n"
        "  rankdir=LR;\n"
        "  node [shape=box];\n",
        block.number, graph.critical_gas, total_gas(graph));
    std::set<size_t> shown(path.begin(), path.end());
    for (const ConflictGraph::Edge& edge : graph.edges) shown.insert({edge.from, edge.to});
    for (const size_t node : shown) {
        text += fmt::format("  {} [label=\"{}\\n{} gas\" {}];\n", node, node, graph.gas_used[node],
                            std::ranges::binary_search(path, node) ? critical : "");
    }
    for (const auto& [from, to, places] : graph.edges) {
        const bool is_critical = !std::ranges::search(path, std::array{from, to}).empty();
        text += fmt::format("  {} -> {} [tooltip=\"{}\" {}];\n", from, to, places.front(),
                            is_critical ? critical : "");
    }
    return text + "}\n";
}

}  // namespace assay::report
