#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/hex.hpp"
#include "report/html/parts.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace assay::report::html {
namespace {

std::string row(std::string_view label, const std::string& markup) {
    return markup.empty() ? "" : fmt::format("<dt>{}</dt><dd>{}</dd>\n", label, markup);
}

std::string lines(std::span<const std::string> texts, std::string_view style = "") {
    std::string markup;
    for (const std::string& text : texts) markup += element("div", style, printable(text));
    return markup;
}

std::string values(std::span<const check::NamedValue> named) {
    std::string markup;
    for (const check::NamedValue& value : named) markup += element("code", "chip", describe(value));
    return markup;
}

std::string step(const Run& run, const check::Call& call) {
    std::string markup = "<li>" + lines(circumstances_of(call), "quiet");
    if (!call.is_wait) markup += lines(describe(call, call.is_move), "call");
    for (const check::TraceLine& line : call.trace) {
        if (line.is_detail) continue;
        markup += fmt::format(R"(<div class="frame" style="--depth:{}">{} {} {}</div>)"
                              "\n",
                              line.depth, element("span", "", printable(line.text)),
                              element("span", "outcome", printable(line.outcome)),
                              link(run, line.source));
    }
    return markup + "</li>\n";
}

std::string sides(const check::Difference& difference) {
    std::string markup = lines(difference.common, "frame") + R"(<div class="sides">)";
    for (const auto* side : {&difference.a, &difference.b}) {
        markup += "<div>" + element("b", "", side->name) + lines(side->lines, "frame") + "</div>";
    }
    return markup + "</div>";
}

/// The style sheet folds long runs of zeros away, and a copy of the text still has them all.
std::string with_zeros_folded(std::string markup) {
    const std::string_view padded = "0x0000000000000000";
    for (size_t at = 0; (at = markup.find(padded, at)) != std::string::npos;) {
        at += 2;
        const size_t count = std::min(markup.find_first_not_of('0', at), markup.size()) - at - 1;
        markup.replace(at, count, element("span", "zeros", std::string(count, '0')));
    }
    return markup;
}

std::string counterexample(const Run& run, const check::Counterexample& example) {
    std::string strangers;
    for (const check::Stranger& stranger : example.strangers) {
        strangers += element("b", "", stranger.role) + " " +
                     element("code", "", to_hex(stranger.address)) + lines(stranger.conduct);
        strangers += "<details><summary>its code</summary>" +
                     element("code", "", to_hex(stranger.code)) + "</details>";
    }
    std::string steps;
    for (const check::Call& call : example.calls) steps += step(run, call);
    std::string failure =
        element("b", "", printable(example.failure)) + " " + link(run, example.source);
    if (example.source) failure += element("div", "call", example.source->text);
    return row("From a state with", values(example.state)) + row("With", values(example.values)) +
           row("Strangers", strangers) + row("Calls", R"(<ol class="steps">)" + steps + "</ol>") +
           row("Difference", example.difference ? sides(*example.difference) : "") +
           row("Confirmed on the EVM", R"(<div class="failure">)" + failure + "</div>") +
           row("To rerun it", element("code", "", example.rerun));
}

}  // namespace

std::string result_card(const Run& run, const check::Result& result) {
    std::string rows =
        row("Source", link(run, result.source)) + row("Where", values(result.bindings)) +
        row("Notes", lines(notes_on(result))) +
        row("Waived", element("span", "", run.waiver_of(result))) +
        row("Decided by", element("span", "", fmt::format("{}", fmt::join(result.vouchers, ", "))));
    if (result.counterexample)
        rows += with_zeros_folded(counterexample(run, *result.counterexample));
    if (result.advice) rows += row("Suggested fix", element("span", "", result.advice->fix));
    return fmt::format(
        R"(<details class="result" id="r{}"{}><summary>{}<span class="what">{}{}{}</span>)"
        R"(<span class="quiet">{} · {:.2f} s</span></summary>)"
        "\n<dl>{}</dl></details>\n",
        &result - run.results.data(), check::passes(result) ? "" : " open",
        badge(name_of(result.verdict)), element("code", "name", printable(result.name)),
        result.advice ? element("span", "severity", result.advice->severity) : "",
        element("span", "claim", result.claim), name_of(result.kind), result.seconds, rows);
}

}  // namespace assay::report::html
