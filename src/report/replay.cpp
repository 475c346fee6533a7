#include "report/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>
#include <vector>

#include "base/hex.hpp"
#include "base/json_text.hpp"
#include "base/strings.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;

/// Rises when a member changes its meaning or goes away.
constexpr int replay_json_version = 1;

/// One wrong input can spoil hundreds of fields; --json has them all.
constexpr size_t max_mismatches = 10;

std::string failure(const chain::BlockResult& block, bool colour) {
    std::string text = fmt::format("{} block {} ({}), {}\n", painted(colour, "1;31", "failed"),
                                   block.number, block.fork, printable(block.source));
    for (const chain::Mismatch& mismatch : block.mismatches | std::views::take(max_mismatches)) {
        text += fmt::format("  {}\n    stated    {}\n    computed  {}\n", mismatch.field,
                            mismatch.stated, mismatch.computed);
    }
    if (block.mismatches.size() > max_mismatches) {
        text += fmt::format("  and {} more\n", block.mismatches.size() - max_mismatches);
    }
    if (block.error) text += fmt::format("  {}\n", printable(*block.error));
    return text + "\n";
}

std::string unproved_note(const chain::BlockResult& block) {
    if (block.unproved.empty()) return "";
    const size_t others = block.unproved.size() - 1;
    return fmt::format("note: block {} reads {}{}, which its witness does not cover\n\n",
                       block.number, block.unproved[0],
                       others == 0 ? "" : fmt::format(" and {} more", others));
}

/// The checks, grouped by the number of blocks that had them.
std::string coverage(const chain::ReplayResult& result) {
    // The state root is the check that is most easily taken for granted, so it is always shown.
    std::map<std::string_view, size_t> counts = result.totals.checks;
    counts.emplace("stateRoot", 0);
    std::map<size_t, std::vector<std::string_view>, std::greater<>> groups;
    for (const auto& [check, count] : counts) groups[count].push_back(check);
    std::string text;
    for (const auto& [count, checks] : groups) {
        const std::string label =
            count == 0 ? "not checked" : "checked in " + counted(count, "block");
        text += fmt::format("{}: {}\n", label, fmt::join(checks, ", "));
    }
    for (const auto& [trust, count] : result.totals.states) {
        if (trust == chain::StateTrust::from_node) {
            text += fmt::format("state trusted from the node in {}\n", counted(count, "block"));
        }
    }
    return text;
}

Json block_json(const chain::BlockResult& block) {
    Json json = {{"number", block.number},
                 {"hash", to_hex(block.hash)},
                 {"source", block.source},
                 {"fork", block.fork},
                 {"transactions", block.transactions},
                 {"gasUsed", block.gas_used},
                 {"ok", block.ok()},
                 {"state", name_of(block.state)},
                 {"checked", block.checked},
                 {"mismatches", Json::array()}};
    for (const auto& [field, stated, computed] : block.mismatches) {
        json["mismatches"].push_back(
            {{"field", field}, {"stated", stated}, {"computed", computed}});
    }
    if (!block.unproved.empty()) json["unproved"] = block.unproved;
    if (block.error) json["error"] = *block.error;
    return json;
}

}  // namespace

std::string replay_text(const chain::ReplayResult& result, bool colour) {
    const chain::ReplayTotals& totals = result.totals;
    std::string text;
    for (const chain::BlockResult& block : result.blocks) {
        text += block.ok() ? unproved_note(block) : failure(block, colour);
    }
    for (const std::string& note : result.notes) text += fmt::format("note: {}\n", printable(note));
    if (result.skipped > 0) {
        text += fmt::format("skipped as already done: {}\n", counted(result.skipped, "block"));
    }
    if (const auto& head = result.store_head) {
        text += fmt::format("the store is at block {}, with the state root {}\n", head->first,
                            to_hex(head->second));
    }
    if (totals.blocks == 0) return text + "no block was replayed\n";
    const std::string verdict =
        fmt::format("{} of {} {}", totals.matching, counted(totals.blocks, "block"),
                    totals.blocks == 1 ? "matches" : "match");
    const double megagas = static_cast<double>(result.gas()) / 1e6;
    return text + coverage(result) +
           fmt::format("\n{}: {}, {:.2f} Mgas in {:.3f}s, {:.0f} Mgas/s\n",
                       painted(colour, result.ok() ? "1;32" : "1;31", verdict),
                       counted(totals.transactions, "transaction"), megagas, result.seconds,
                       megagas / result.seconds);
}

std::string to_json(const chain::ReplayResult& result) {
    Json blocks = Json::array();
    for (const chain::BlockResult& block : result.blocks) blocks.push_back(block_json(block));
    Json document = {{"version", replay_json_version},
                     {"ok", result.ok()},
                     {"blocks", std::move(blocks)},
                     {"gas", result.gas()},
                     {"seconds", result.seconds}};
    if (result.skipped > 0) document["skipped"] = result.skipped;
    if (const auto& head = result.store_head) {
        document["store"] = {{"block", head->first}, {"stateRoot", to_hex(head->second)}};
    }
    if (!result.reorganisations.empty()) document["reorganisations"] = result.reorganisations;
    if (!result.notes.empty()) document["notes"] = result.notes;
    return json_text(document) + "\n";
}

}  // namespace assay::report
