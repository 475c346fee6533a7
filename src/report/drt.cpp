#include "report/drt.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/strings.hpp"
#include "report/text.hpp"
#include "tools/drt/json.hpp"
#include "tools/drt/saved.hpp"

namespace assay::report {
namespace {

std::string_view status_of(const drt::Declaration& declaration) {
    if (declaration.has_sorry()) return "sorry";
    return declaration.is_proved() ? "proved" : "assumed";
}

std::string row(std::string_view name, std::string_view value) {
    constexpr size_t longest = 4000;
    const char* cut = value.size() > longest ? "..." : "";
    return fmt::format("  {:<16}{}{}\n", name, printable(value.substr(0, longest)), cut);
}

std::string details_of(const drt::Failure& failure) {
    std::string text = row("input", failure.inputs.back());
    for (const size_t side : {0, 1}) {
        if (failure.replies[side]) text += row(drt::side_names[side], *failure.replies[side]);
    }
    std::string_view name = "standard error";
    for (const std::string_view line : pieces_of(failure.errors, '\n')) {
        text += row(std::exchange(name, ""), line);
    }
    return text;
}

std::string_view remark_on(const drt::Outcome& outcome) {
    if (!outcome.failure->is_repeatable) return "It did not happen again in new processes.";
    if (outcome.failure->inputs.size() > 1) return "It happens only after earlier inputs.";
    return outcome.is_minimal ? "The input is shrunk as far as it goes."
                              : "A smaller input may fail too.";
}

std::string list_of(const std::vector<std::string>& names) {
    return fmt::format("[{}]", fmt::join(names | std::views::transform(drt::quote), ", "));
}

}  // namespace

std::string to_text(const drt::Audit& audit) {
    size_t width = 0;
    for (const auto& declaration : audit.declarations)
        width = std::max(width, declaration.name.size());
    std::string text = audit.declarations.empty() ? "The model has no theorems.\n" : "Theorems\n";
    for (const drt::Declaration& declaration : audit.declarations) {
        const std::string axioms = fmt::to_string(fmt::join(declaration.axioms, ", "));
        text += fmt::format("  {:<8} {:<{}}  {}{}\n", status_of(declaration),
                            printable(declaration.name), width,
                            axioms.empty() ? "no axioms" : printable(axioms),
                            declaration.is_theorem ? "" : " (a definition)");
    }
    for (const std::string& file : audit.unbuilt_files) {
        text += fmt::format("  {:<8} {}: lake build leaves it out\n", "unread", printable(file));
    }
    return text;
}

std::string to_text(const DrtRun& run) {
    const drt::Outcome& outcome = run.outcome;
    const std::string origin = run.seed ? fmt::format("seed {}", *run.seed) : "replayed";
    if (!outcome.failure) {
        return fmt::format("No difference in {} ({}) in {:.2f}s\n", counted(outcome.agreed, "case"),
                           origin, run.seconds);
    }
    std::string text =
        fmt::format("Case {} ({}) failed: {}\n\n{}", outcome.agreed + 1, origin,
                    printable(outcome.failure->summary), details_of(*outcome.failure));
    if (run.seed) text += fmt::format("\n{}\n", remark_on(outcome));
    if (run.saved_as) {
        text += fmt::format("Saved. To run it again, add: --replay {}\n", printable(*run.saved_as));
    }
    return text;
}

std::string to_json(const std::optional<DrtRun>& run, const std::optional<drt::Audit>& audit) {
    std::vector<std::string> members{R"("version": 1)"};
    if (run) {
        const drt::Outcome& outcome = run->outcome;
        members.push_back(fmt::format(R"("agreed": {})", outcome.agreed));
        if (run->seed) members.push_back(fmt::format(R"("seed": {})", *run->seed));
        members.push_back(fmt::format(R"("seconds": {:.3f})", run->seconds));
        members.push_back(
            outcome.failure ? fmt::format("\"failure\": {{\n{},\n    \"minimal\": {}\n  }}",
                                          members_of(*outcome.failure, "    "), outcome.is_minimal)
                            : R"("failure": null)");
        if (run->saved_as) members.push_back(R"("saved": )" + drt::quote(*run->saved_as));
    }
    if (audit) {
        const auto entry = [](const drt::Declaration& declaration) {
            return fmt::format(
                R"({}{{"name": {}, "module": {}, "theorem": {}, "status": "{}", "axioms": {}}})",
                "\n    ", drt::quote(declaration.name), drt::quote(declaration.module),
                declaration.is_theorem, status_of(declaration), list_of(declaration.axioms));
        };
        members.push_back(
            fmt::format(R"("declarations": [{}])",
                        fmt::join(audit->declarations | std::views::transform(entry), ",")));
        members.push_back(R"("unread": )" + list_of(audit->unbuilt_files));
    }
    return fmt::format("{{\n  {}\n}}\n", fmt::join(members, ",\n  "));
}

}  // namespace assay::report
