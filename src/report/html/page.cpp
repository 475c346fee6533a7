#include <fmt/format.h>

#include <filesystem>

#include "gate/scope.hpp"
#include "report/html/parts.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace assay::report {
namespace html {

std::string element(std::string_view name, std::string_view style, std::string_view text) {
    if (text.empty()) return "";
    const std::string attribute = style.empty() ? "" : fmt::format(R"( class="{}")", style);
    return fmt::format("<{0}{1}>{2}</{0}>", name, attribute, markup_escaped(text));
}

std::string badge(std::string_view word) {
    return element("span", fmt::format("badge {}", word), word);
}

namespace {

std::string section(std::string_view title, const std::string& markup) {
    return markup.empty() ? "" : fmt::format("<section><h2>{}</h2>\n{}</section>\n", title, markup);
}

std::string card(const std::string& markup) {
    return markup.empty() ? "" : R"(<div class="card">)" + markup + "</div>\n";
}

std::string list(const auto& texts) {
    std::string items;
    for (const std::string_view text : texts) items += element("li", "", text);
    return items.empty() ? "" : "<ul>" + items + "</ul>";
}

std::string project_name(const Run& run) {
    return run.project == nullptr
               ? ""
               : printable(std::filesystem::path(run.project->root).filename().string());
}

std::string header(const Run& run) {
    using enum check::Verdict;
    std::string bar;
    for (const check::Verdict verdict : {proved, bounded, vacuous, unknown, refuted}) {
        const auto count = std::ranges::count(run.results, verdict, &check::Result::verdict);
        if (count != 0)
            bar +=
                fmt::format(R"(<span class="{}" style="flex:{}"></span>)", name_of(verdict), count);
    }
    return fmt::format(
        R"(<header class="{0}"><div class="brand"><b>assay</b> {1} {2}</div><h1>{0}</h1>)"
        R"({3}<p class="quiet">{4} in {5:.1f} s</p><div class="bar">{6}</div></header>)"
        "\n",
        run.outcome(), run.command, element("code", "", project_name(run)),
        element("p", "", run.decision != nullptr ? describe_stages(*run.decision) : ""),
        tally(run.results), run.seconds, bar);
}

std::string finding_row(const Run& run, const gate::Finding& finding) {
    const std::string subject = element("code", "name", printable(finding.subject()));
    return fmt::format(
        R"(<div class="finding {}">{} {}{}{}</div>)"
        "\n",
        name_of(finding.status),
        finding.result ? fmt::format(R"(<a href="#r{}">{}</a>)", *finding.result, subject)
                       : subject,
        link(run, finding.source), element("div", "message", finding.message),
        element("div", "quiet", finding.waiver.empty() ? "" : "Waived: " + finding.waiver));
}

std::string stages(const Run& run) {
    std::string markup;
    for (const gate::Stage& stage : run.stages()) {
        markup +=
            fmt::format(R"(<div class="stage"><div class="head">{}<span class="what">{}{}</span>)"
                        R"(<span class="quiet">{:.1f} s</span></div>)",
                        badge(name_of(stage.status())), element("code", "name", stage.name),
                        element("span", "summary", stage.summary), stage.seconds);
        for (const gate::Finding& finding : stage.findings) markup += finding_row(run, finding);
        markup += "</div>\n";
    }
    return card(markup);
}

/// By contract, with the worst verdicts first.
std::string results(const Run& run) {
    std::vector<const check::Result*> sorted;
    for (const check::Result& result : run.results) sorted.push_back(&result);
    std::ranges::stable_sort(sorted, {}, &check::Result::verdict);
    std::vector<const check::Result*> firsts;
    std::map<std::string, std::string> cards;
    for (const check::Result* result : sorted) {
        if (!cards.contains(result->contract_id())) firsts.push_back(result);
        cards[result->contract_id()] += result_card(run, *result);
    }
    std::string markup;
    for (const check::Result* first : firsts) {
        markup += fmt::format("<h3>{} {}</h3>{}", markup_escaped(printable(first->contract)),
                              element("span", "place", printable(first->contract_file)),
                              card(cards[first->contract_id()]));
    }
    return markup;
}

std::string limits(const Run& run) {
    std::string markup = R"(<div class="sides"><div><h3>No proof covers</h3>)" +
                         list(gate::not_covered) + "</div><div><h3>Every proof assumes</h3>" +
                         list(gate::standing_assumptions) + "</div></div>";
    std::vector<std::string> reasons;
    for (const check::Inapplicable& entry : run.inapplicable) {
        reasons.push_back(printable(entry.contract + ", " + entry.property + ": " + entry.reason));
    }
    if (!reasons.empty()) {
        markup +=
            fmt::format("<details><summary>Properties that do not apply ({})</summary>{}</details>",
                        reasons.size(), list(reasons));
    }
    return card(R"(<div class="prose">)" + markup + "</div>");
}

std::string footer(const Run& run) {
    if (run.decision == nullptr) return "";
    std::string text;
    for (const auto& [tool, version] : run.decision->tools)
        text += (text.empty() ? "" : " · ") + tool + " " + version;
    return element("footer", "quiet", text);
}

}  // namespace
}  // namespace html

std::string to_html(const Run& run) {
    using namespace html;
    return fmt::format(
        R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · assay {} {}</title>
<style>{}</style></head>
<body><main>
{}{}{}{}{}{}{}</main></body></html>
)",
        run.outcome(), run.command, markup_escaped(project_name(run)), style_sheet(), header(run),
        section("Stages", stages(run)), section("Warnings", card(list(run.warnings()))),
        section("Verdicts", results(run)), section("What is not covered", limits(run)),
        section("Source", annotated_sources(run)), footer(run));
}

}  // namespace assay::report
