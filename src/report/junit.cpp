#include "report/junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <sstream>

#include "report/terminal.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

using check::Result;
using Results = std::span<const Result>;

std::string counts_of(Results results) {
    const auto failures = std::ranges::count(results, check::Verdict::refuted, &Result::verdict);
    const auto errors =
        std::ssize(results) - std::ranges::count_if(results, check::passes) - failures;
    return fmt::format(R"(tests="{}" failures="{}" errors="{}")", results.size(), failures, errors);
}

std::string render_case(const Result& result) {
    std::ostringstream text;
    Terminal(text, {}).add(result);
    const std::string_view verdict = name_of(result.verdict);
    std::string element = "system-out";
    std::string attributes;
    if (!check::passes(result)) {
        element = result.counterexample ? "failure" : "error";
        std::string message =
            result.counterexample ? result.counterexample->failure : result.reason;
        if (message.empty()) message = verdict;
        attributes =
            fmt::format(R"( type="{}" message="{}")", verdict, markup_escaped(printable(message)));
    }
    return fmt::format(
        R"(    <testcase name="{}" classname="{}" file="{}" line="{}" time="{:.3f}">)"
        "\n      <{}{}>{}</{}>\n    </testcase>\n",
        markup_escaped(result.signature.empty() ? result.name : result.signature),
        markup_escaped(result.contract), markup_escaped(printable(result.source.file)),
        result.source.line, result.seconds, element, attributes, markup_escaped(text.str()),
        element);
}

std::string render_suite(Results results) {
    double seconds = 0;
    std::string cases;
    for (const Result& result : results) {
        seconds += result.seconds;
        cases += render_case(result);
    }
    return fmt::format("  <testsuite name=\"{}\" {} time=\"{:.3f}\">\n{}  </testsuite>\n",
                       markup_escaped(printable(results.front().contract_id())), counts_of(results),
                       seconds, cases);
}

}  // namespace

std::string to_junit(Results results, double seconds) {
    const Result nothing{.contract = "assay", .name = "tests", .reason = std::string(no_results)};
    if (results.empty()) results = {&nothing, 1};
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    xml += fmt::format("<testsuites name=\"assay\" {} time=\"{:.3f}\">\n", counts_of(results),
                       seconds);
    const auto together = [](const Result& a, const Result& b) {
        return a.contract_id() == b.contract_id();
    };
    for (const auto suite : results | std::views::chunk_by(together)) xml += render_suite(suite);
    return xml + "</testsuites>\n";
}

}  // namespace assay::report
