#include "report/rewrite.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/json_text.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;
using rewrite::Change;

std::string table_of(std::string_view heading, std::span<const Change> changes) {
    if (changes.empty()) return "";
    size_t width = 0;
    for (const Change& change : changes) width = std::max(width, printable(change.name).size());
    std::string text = fmt::format("\n{}\n", heading);
    for (const auto& [name, before, after] : changes) {
        text += fmt::format("  {:{}}  {:>7} → {:>7}  {:+}\n", printable(name), width, before, after,
                            static_cast<int64_t>(after - before));
    }
    return text;
}

Json render(std::span<const Change> changes) {
    Json list = Json::array();
    for (const auto& [name, before, after] : changes) {
        list.push_back({{"name", name}, {"before", before}, {"after", after}});
    }
    return list;
}

}  // namespace

std::string describe_attempt(unsigned number, const rewrite::Attempt& attempt) {
    const std::string_view word = attempt.results.empty() ? "refused" : name_of(attempt.verdict);
    std::string text = fmt::format("attempt {}: {}\n", number, word);
    if (attempt.objection.empty()) return text;
    text += "    ";
    for (const char letter : printable_lines(attempt.objection)) {
        text += letter;
        if (letter == '\n') text += "    ";
    }
    return text + "\n\n";
}

std::string describe_outcome(const rewrite::Outcome& outcome) {
    if (outcome.verdict() != check::Verdict::proved) {
        const std::string failure =
            outcome.failure ? "The model failed: " + printable_lines(*outcome.failure) + "\n" : "";
        return failure + "No rewrite was proved, so none was written.\n";
    }
    const rewrite::Attempt& attempt = outcome.attempts.back();
    std::set<std::string> assumptions;
    for (const check::Result& result : attempt.results) {
        assumptions.insert_range(result.assumptions);
    }
    std::string text;
    for (const std::string& assumption : assumptions) {
        text += fmt::format("    assuming {}\n", printable(assumption));
    }
    return text + table_of("Bytes of deployed code", attempt.sizes) +
           table_of("Gas, for one call of each", attempt.gas) + "\n";
}

std::string to_json(const rewrite::Outcome& outcome, const std::string& diff,
                    std::span<const std::string> warnings) {
    const rewrite::Attempt none;
    const rewrite::Attempt& last = outcome.attempts.empty() ? none : outcome.attempts.back();
    Json json = {{"version", json_version}, {"verdict", name_of(outcome.verdict())}};
    if (outcome.failure) json["reason"] = *outcome.failure;
    json["warnings"] = warnings;
    json["attempts"] = Json::array();
    for (const rewrite::Attempt& attempt : outcome.attempts) {
        json["attempts"].push_back(
            {{"verdict", name_of(attempt.verdict)}, {"objection", attempt.objection}});
    }
    if (outcome.verdict() == check::Verdict::proved) {
        json["rewrite"] = {{"text", last.text},
                           {"diff", diff},
                           {"sizes", render(last.sizes)},
                           {"gas", render(last.gas)}};
    }
    json["results"] = Json::parse(to_json(last.results, {}, 0))["results"];
    return json_text(json);
}

}  // namespace assay::report
