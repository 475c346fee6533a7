#include "report/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <vector>

#include "base/hex.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

/// One wrong input can spoil hundreds of fields; --json has them all.
constexpr size_t max_mismatches = 10;

std::string counted(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string painted(std::string_view text, bool good, bool colour) {
    if (!colour) return std::string(text);
    return fmt::format("\x1b[1;{}m{}\x1b[0m", good ? 32 : 31, text);
}

std::string failure(const chain::BlockResult& block, bool colour) {
    std::string text = fmt::format("{} block {} ({}), {}\n", painted("failed", false, colour),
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
                       painted(verdict, result.ok(), colour),
                       counted(totals.transactions, "transaction"), megagas, result.seconds,
                       megagas / result.seconds);
}

}  // namespace assay::report
