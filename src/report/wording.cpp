#include "report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <sstream>

#include "base/hex.hpp"
#include "report/terminal.hpp"

namespace assay::report {

std::string describe(const check::NamedValue& value) {
    return value.name.empty() ? value.value : value.name + " = " + value.value;
}

std::vector<std::string> circumstances_of(const check::Call& call) {
    std::vector<std::string> lines;
    if (call.timestamp) lines.push_back("block.timestamp becomes " + to_decimal(*call.timestamp));
    if (call.block_number)
        lines.push_back("block.number becomes " + to_decimal(*call.block_number));
    if (call.origin) lines.push_back("with tx.origin = " + to_hex(*call.origin) + ":");
    if (call.is_wait && !call.value.is_zero()) {
        lines.push_back(to_decimal(call.value) + " wei arrives uninvited at " + to_hex(call.to));
    }
    return lines;
}

std::vector<std::string> describe(const check::Call& call, bool with_sender) {
    constexpr size_t widest = 94;
    std::string head = with_sender ? to_hex(call.sender) + " → " : "";
    head += call.contract.empty() ? to_hex(call.to) : call.contract;
    head += "." + (call.function.empty() ? "call" : call.function);
    if (!call.value.is_zero()) head += "{value: " + to_decimal(call.value) + "}";
    std::vector<std::string> arguments;
    arguments.reserve(call.arguments.size());
    for (const check::NamedValue& argument : call.arguments) {
        arguments.push_back(describe(argument));
    }
    if (call.function.empty()) arguments = {to_hex(call.calldata)};

    const std::string line = fmt::format("{}({})", head, fmt::join(arguments, ", "));
    if (line.size() <= widest || arguments.size() < 2) return {line};
    std::vector<std::string> lines{head + "("};
    for (const std::string& argument : arguments) lines.push_back("  " + argument + ",");
    lines.back().back() = ')';
    return lines;
}

std::vector<std::string> notes_on(const check::Result& result) {
    std::vector<std::string> notes;
    if (result.is_coverage_only) notes.emplace_back("coverage only: it applies, and is not stated");
    if (!result.reason.empty()) notes.push_back(result.reason);
    for (const check::Bound& bound : result.bounds) {
        const std::string advice = bound.flag.empty() ? "" : "; raise it with " + bound.flag;
        notes.push_back(fmt::format("{}: at most {}{}", bound.what, bound.limit, advice));
    }
    for (const std::string& assumption : result.assumptions) {
        notes.push_back("assumes " + assumption);
    }
    notes.append_range(result.remarks);
    return notes;
}

std::string describe(const check::SourceLine& place) {
    return fmt::format("{}:{}", place.file, place.line);
}

std::string title_of(const check::Result& result) {
    return result.contract + (result.contract.empty() ? "" : ".") + result.name;
}

std::string details_of(const check::Result& result) {
    constexpr size_t indent = 4;
    std::ostringstream out;
    Terminal(out, {}).add(result);
    std::string details;
    for (const auto piece : std::views::split(out.view(), '\n')) {
        const std::string_view line(piece);
        if (!line.starts_with(std::string(indent, ' '))) continue;
        details += std::string(line.substr(indent)) + '\n';
    }
    return details;
}

std::string tally(std::span<const check::Result> results) {
    using enum check::Verdict;
    std::vector<std::string> counts;
    for (const check::Verdict verdict : {proved, bounded, vacuous, unknown, refuted}) {
        const auto count = std::ranges::count(results, verdict, &check::Result::verdict);
        if (count != 0) counts.push_back(fmt::format("{} {}", count, name_of(verdict)));
    }
    return counts.empty() ? "Nothing was proved" : fmt::format("{}", fmt::join(counts, ", "));
}

}  // namespace assay::report
