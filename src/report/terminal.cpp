#include "report/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/hex.hpp"
#include "check/audit/audit.hpp"
#include "check/cache/proof_cache.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace assay::report {
namespace {

using check::Verdict;

constexpr std::string_view bold = "1";
constexpr std::string_view faint = "2";
constexpr size_t lines_of_last_call = 20;
constexpr size_t lines_of_earlier_call = 5;
constexpr size_t column_width = 45;

std::string_view colour_of(Verdict verdict) {
    if (verdict == Verdict::proved) return "32";
    return verdict == Verdict::refuted ? "1;31" : "33";
}

std::string describe_bindings(const check::Result& result) {
    std::vector<std::string> bindings;
    bindings.reserve(result.bindings.size());
    for (const check::NamedValue& binding : result.bindings) bindings.push_back(describe(binding));
    return fmt::format("where {}", fmt::join(bindings, ", "));
}

std::string describe_reverts(const check::Result& result) {
    std::vector<std::string> counts;
    counts.reserve(result.reverts.size());
    for (const auto& [reason, paths] : result.reverts) {
        counts.push_back(fmt::format("{} × {}", paths, reason));
    }
    return fmt::format("paths that revert: {}", fmt::join(counts, ", "));
}

std::set<std::string> overloaded_names_of(const project::Contract& contract) {
    std::set<std::string> seen;
    std::set<std::string> overloaded;
    for (const project::Function& function : contract.functions) {
        if (!seen.insert(function.name).second) overloaded.insert(function.name);
    }
    return overloaded;
}

}  // namespace

std::string Terminal::paint(std::string_view style, std::string_view text) const {
    return painted(style_.colour, style, text);
}

void Terminal::add_heading(const std::string& file, const std::string& contract) {
    const std::string id = file + ":" + contract;
    if (contract_ == id) return;
    contract_ = id;
    overloaded_names_.clear();
    bool has_namesake = false;
    if (const project::Project* project = style_.project; project != nullptr && !file.empty()) {
        for (const project::Contract* named : project->find_contracts(contract)) {
            if (named->id == id) overloaded_names_ = overloaded_names_of(*named);
            has_namesake |= named->id != id && project->sources[named->definition.source].role !=
                                                   project::Source::Role::dependency;
        }
    }
    out_ << (after_blank_line_ ? "" : "\n") << paint(bold, has_namesake ? id : contract) << '\n';
}

void Terminal::add(const check::Audit& audit) {
    for (const check::Result& result : audit.results) add(result);
    for (const check::Inapplicable& entry : audit.inapplicable) {
        add_heading(entry.contract_file, entry.contract);
        const std::string line =
            fmt::format("{:7}  {:{}}  {}", "n/a", entry.property, style_.name_width, entry.reason);
        out_ << "  " << paint(faint, line) << '\n';
        after_blank_line_ = false;
    }
    out_.flush();
}

void Terminal::add(const check::Result& result) {
    add_heading(result.contract_file, result.contract);
    const bool is_overloaded = overloaded_names_.contains(result.name) && !result.signature.empty();
    std::string aside = fmt::format("{:.2f}s", result.seconds);
    if (!result.vouchers.empty()) aside += fmt::format("  by {}", fmt::join(result.vouchers, ", "));
    if (check::is_cached(result)) aside = "cached";
    out_ << fmt::format(
        "  {}  {:{}}  {}\n",
        paint(colour_of(result.verdict), fmt::format("{:7}", name_of(result.verdict))),
        printable(is_overloaded ? result.signature : result.name), style_.name_width,
        paint(faint, aside));
    if (!result.claim.empty()) out_ << "    " << printable(result.claim) << '\n';
    if (!result.bindings.empty()) out_ << "    " << paint(faint, describe_bindings(result)) << '\n';
    for (const std::string& note : notes_on(result)) out_ << "    " << printable(note) << '\n';
    if (const auto& advice = result.advice) {
        out_ << "    " << paint(bold, "severity: " + advice->severity) << '\n';
        if (!advice->fix.empty()) out_ << "    fix: " << printable(advice->fix) << '\n';
    }
    if (!result.reverts.empty() && !result.counterexample) {
        out_ << "    " << paint(faint, describe_reverts(result)) << '\n';
    }
    for (const std::string& line : result.logs)
        out_ << "    console.log: " << printable(line) << '\n';
    if (result.counterexample) add_counterexample(*result.counterexample);
    after_blank_line_ = result.counterexample.has_value();
    out_.flush();
}

/// The end of a trace is what leads to the failure.
void Terminal::add_trace(std::span<const check::TraceLine> trace, size_t most_lines) {
    std::vector<const check::TraceLine*> lines;
    for (const check::TraceLine& line : trace) {
        if (style_.is_verbose || !line.is_detail) lines.push_back(&line);
    }
    if (!style_.is_verbose && lines.size() > most_lines + 1) {
        const size_t hidden = lines.size() - most_lines;
        out_ << "        "
             << paint(faint, fmt::format("({} lines before these; -v shows them)", hidden)) << '\n';
        lines.erase(lines.begin(), lines.begin() + hidden);
    }
    for (const check::TraceLine* line : lines) {
        out_ << std::string(8 + (2 * line->depth), ' ') << printable(line->text);
        if (!line->outcome.empty()) out_ << "  " << printable(line->outcome);
        if (const auto& source = line->source) {
            out_ << "  " << paint(faint, describe(*source));
        }
        out_ << '\n';
    }
}

/// The two are side by side if they fit.
void Terminal::add_difference(const check::Difference& difference) {
    const auto add_lines = [&](const std::string& title, std::span<const std::string> lines) {
        if (!lines.empty()) out_ << "      " << paint(bold, title) << '\n';
        for (const std::string& line : lines) out_ << "        " << printable(line) << '\n';
    };
    std::span<const std::string> common = difference.common;
    std::string title = "Both";
    if (!style_.is_verbose && common.size() > lines_of_last_call) {
        title += fmt::format(" (after {} lines that -v shows)", common.size() - lines_of_last_call);
        common = common.last(lines_of_last_call);
    }
    add_lines(title, common);

    const auto& [a, b] = std::tie(difference.a, difference.b);
    const auto fits = [](const std::string& line) {
        return printable(line).size() <= column_width;
    };
    if (!fits(a.name) || !std::ranges::all_of(a.lines, fits) ||
        !std::ranges::all_of(b.lines, fits)) {
        add_lines(a.name, a.lines);
        return add_lines(b.name, b.lines);
    }
    const auto row = [](const std::string& left, const std::string& right) {
        return fmt::format("{:{}} │ {}", printable(left), column_width, printable(right));
    };
    out_ << "      " << paint(bold, row(a.name, b.name)) << '\n';
    for (size_t i = 0; i < std::max(a.lines.size(), b.lines.size()); ++i) {
        out_ << "      "
             << row(i < a.lines.size() ? a.lines[i] : "", i < b.lines.size() ? b.lines[i] : "")
             << '\n';
    }
}

void Terminal::add_counterexample(const check::Counterexample& counterexample) {
    out_ << '\n';
    if (const auto& source = counterexample.source) {
        out_ << "    " << paint(bold, describe(*source)) << "  " << printable(source->text) << '\n';
    }
    const auto detail = [&](const std::string& line) {
        out_ << "      " << printable(line) << '\n';
    };
    for (const auto& value : counterexample.state) detail("from a state with " + describe(value));
    for (const auto& value : counterexample.values) detail(describe(value));
    for (const check::Stranger& stranger : counterexample.strangers) {
        detail(fmt::format("{} {} has code{}", stranger.role, to_hex(stranger.address),
                           stranger.conduct.empty() ? "" : " that"));
        for (const std::string& conduct : stranger.conduct) detail("  " + conduct);
    }
    for (const check::Call& call : counterexample.calls) {
        std::ranges::for_each(circumstances_of(call), detail);
        // Who calls a test is of no interest; who makes the calls before it is.
        if (!call.is_wait) std::ranges::for_each(describe(call, call.is_move), detail);
        const bool is_last = &call == &counterexample.calls.back();
        add_trace(call.trace, is_last ? lines_of_last_call : lines_of_earlier_call);
    }
    if (counterexample.difference) add_difference(*counterexample.difference);
    out_ << "    Confirmed on the EVM" << (counterexample.failure.empty() ? "." : ": ")
         << printable(counterexample.failure) << '\n';
    if (!counterexample.rerun.empty()) {
        out_ << "    To rerun it: " << printable(counterexample.rerun) << '\n';
    } else if (!counterexample.why_no_rerun.empty()) {
        out_ << "    No Foundry test is written: " << printable(counterexample.why_no_rerun)
             << '\n';
    }
    out_ << '\n';
}

void Terminal::finish(std::span<const check::Result> results, double seconds,
                      std::string_view why_none) {
    using enum Verdict;
    std::vector<std::string> counts;
    for (const Verdict verdict : {proved, bounded, vacuous, unknown, refuted}) {
        const auto count = std::ranges::count(results, verdict, &check::Result::verdict);
        if (count == 0) continue;
        counts.push_back(paint(colour_of(verdict), fmt::format("{} {}", count, name_of(verdict))));
    }
    if (!after_blank_line_) out_ << '\n';
    if (results.empty()) {
        out_ << paint(colour_of(unknown), name_of(unknown)) << ": " << why_none << '\n';
    } else {
        const auto cached = std::ranges::count_if(results, check::is_cached);
        out_ << fmt::format("{} in {:.2f}s", fmt::join(counts, ", "), seconds)
             << (cached == 0 ? "" : fmt::format(" ({} from the cache)", cached)) << '\n';
    }
    out_.flush();
}

}  // namespace assay::report
