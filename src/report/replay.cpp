#include "report/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <vector>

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
    std::map<std::string_view, size_t> counts{{"stateRoot", 0}};
    for (const chain::BlockResult& block : result.blocks) {
        for (const std::string_view check : block.checked) ++counts[check];
    }
    std::map<size_t, std::vector<std::string_view>, std::greater<>> groups;
    for (const auto& [check, count] : counts) groups[count].push_back(check);
    std::string text;
    for (const auto& [count, checks] : groups) {
        const std::string label =
            count == 0 ? "not checked" : "checked in " + counted(count, "block");
        text += fmt::format("{}: {}\n", label, fmt::join(checks, ", "));
    }
    return text;
}

}  // namespace

std::string replay_text(const chain::ReplayResult& result, bool colour) {
    std::string text;
    size_t matching = 0;
    size_t transactions = 0;
    for (const chain::BlockResult& block : result.blocks) {
        transactions += block.transactions;
        if (block.ok()) {
            ++matching;
            text += unproved_note(block);
        } else {
            text += failure(block, colour);
        }
    }
    const std::string verdict =
        fmt::format("{} of {} {}", matching, counted(result.blocks.size(), "block"),
                    result.blocks.size() == 1 ? "matches" : "match");
    const double megagas = static_cast<double>(result.gas()) / 1e6;
    return text + coverage(result) +
           fmt::format("\n{}: {}, {:.2f} Mgas in {:.3f}s, {:.0f} Mgas/s\n",
                       painted(verdict, result.ok(), colour), counted(transactions, "transaction"),
                       megagas, result.seconds, megagas / result.seconds);
}

}  // namespace assay::report
