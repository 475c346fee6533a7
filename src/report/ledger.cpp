#include "report/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <ranges>

#include "generated/ledger.hpp"
#include "report/wrap.hpp"

namespace assay::report {
namespace {

using generated::ledger_coverage;
using generated::ledger_entries;
using generated::ledger_forks;

size_t count_marks(char mark) {
    size_t count = 0;
    for (const auto& row : ledger_coverage) count += std::ranges::count(row.marks, mark);
    return count;
}

std::string_view meaning_of(char mark) {
    if (mark == 'P') return "proved";
    return mark == '-' ? "absent" : "unproved";
}

}  // namespace

std::string ledger_text() {
    std::string text;
    std::string_view status;
    for (const auto& entry : ledger_entries) {
        if (entry.status != status) text += fmt::format("{}\n", status = entry.status);
        text += wrapped(entry.claim, 2) + wrapped(entry.evidence, 6);
    }
    const size_t proved = count_marks('P');
    return text + fmt::format(
                      "\n{} of {} pairs of a fork and an instruction are proved (--coverage lists "
                      "them). Proof debt: {}.\n",
                      proved, proved + count_marks('?'), generated::proof_debt);
}

std::string coverage_text() {
    constexpr size_t name_width = 16;
    std::string text;
    std::string rails;
    for (const std::string_view fork : ledger_forks) {
        text += fmt::format("{:{}}{}{}\n", "", name_width, rails, fork);
        rails += "| ";
    }
    for (const auto& row : ledger_coverage) {
        text += fmt::format("{:{}}", row.instruction, name_width - 1);
        for (const char mark : row.marks) text += {' ', mark};
        text += '\n';
    }
    return text + "\nP proved, ? not proved, - not in that fork\n";
}

std::string ledger_json() {
    nlohmann::ordered_json ledger;
    for (const auto& entry : ledger_entries) {
        ledger["claims"].push_back(
            {{"status", entry.status}, {"claim", entry.claim}, {"evidence", entry.evidence}});
    }
    ledger["proofDebt"] = generated::proof_debt;
    for (const auto& row : ledger_coverage) {
        for (const auto [fork, mark] : std::views::zip(ledger_forks, row.marks)) {
            ledger["coverage"][row.instruction][fork] = meaning_of(mark);
        }
    }
    return ledger.dump(2) + '\n';
}

}  // namespace assay::report
