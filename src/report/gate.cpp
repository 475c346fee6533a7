#include "report/gate.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "base/hex.hpp"
#include "base/json_text.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;
using gate::Status;

constexpr std::string_view green = "1;32";
constexpr std::string_view red = "1;31";
constexpr std::string_view yellow = "33";

std::string_view colour_of(Status status) {
    if (status == Status::passed) return "32";
    return status == Status::failed ? red : yellow;
}

/// The indent keeps a line of a project's text from passing for one of ours.
std::string indented(std::string_view text) {
    std::string lines;
    for (const auto line : std::views::split(printable_lines(text), '\n')) {
        lines += fmt::format("        {}\n", std::string_view(line));
    }
    return lines;
}

Json render(const gate::Finding& finding) {
    Json json = {{"status", name_of(finding.status)},
                 {"contract", finding.contract},
                 {"name", finding.name},
                 {"message", finding.message}};
    if (finding.source)
        json["source"] = {{"file", finding.source->file}, {"line", finding.source->line}};
    if (finding.result) json["result"] = *finding.result;
    if (!finding.waiver.empty()) json["waiver"] = finding.waiver;
    return json;
}

std::string_view name_of(gate::Verification::Outcome outcome) {
    constexpr std::array names{"mismatch", "undecided", "verified"};
    return names[std::to_underlying(outcome)];
}

}  // namespace

std::string stage_text(const gate::Stage& stage, bool colour) {
    std::string text = fmt::format(
        "{}  {:12}  {}{}\n",
        painted(colour, colour_of(stage.status()), fmt::format("{:8}", name_of(stage.status()))),
        stage.name, stage.summary + (stage.summary.empty() ? "" : "  "),
        painted(colour, "2", fmt::format("{:.2f}s", stage.seconds)));
    for (const gate::Finding& finding : stage.findings) {
        if (!finding.subject().empty()) {
            text += "    " + painted(colour, "1", finding.subject());
            text += (finding.source ? "  " + painted(colour, "2", describe(*finding.source)) : "") +
                    "\n";
        }
        text += indented(finding.message);
        if (!finding.waiver.empty()) text += indented("waived: " + finding.waiver);
    }
    return text;
}

std::string describe_stages(const gate::Decision& decision) {
    std::string text;
    for (const gate::Stage& stage : decision.stages) {
        if (stage.status() == Status::passed) continue;
        text +=
            fmt::format("{}{} {}", text.empty() ? "" : ", ", stage.name, name_of(stage.status()));
    }
    if (text.empty()) return "every stage passed";
    return decision.ships() ? text + ", and every other stage passed" : text;
}

std::string decision_text(const gate::Decision& decision, bool colour) {
    return fmt::format("{}: {}\n", painted(colour, decision.ships() ? green : red, decision.word()),
                       describe_stages(decision));
}

std::string to_json(const gate::Decision& decision, double seconds) {
    Json json = Json::parse(
        to_json(check::Audit{decision.results, decision.inapplicable}, decision.warnings, seconds));
    json["decision"] = decision.word();
    for (const gate::Stage& stage : decision.stages) {
        Json findings = Json::array();
        for (const gate::Finding& finding : stage.findings) findings.push_back(render(finding));
        json["stages"].push_back({{"name", stage.name},
                                  {"status", name_of(stage.status())},
                                  {"summary", stage.summary},
                                  {"seconds", stage.seconds},
                                  {"findings", findings}});
    }
    json["tools"] = decision.tools;
    return json_text(json);
}

std::string verification_text(const gate::Verification& verification, bool colour) {
    using enum gate::Verification::Outcome;
    std::string text;
    const auto add = [&](std::string_view style, std::string_view label, const auto& lines) {
        for (const std::string& line : lines) {
            text += fmt::format("{}  {}\n", painted(colour, style, fmt::format("{:9}", label)),
                                printable(line));
        }
    };
    add("32", "checked", verification.checked);
    add(yellow, "note", verification.notes);
    add(yellow, "unchecked", verification.unchecked);
    add(red, "wrong", verification.faults);
    const auto outcome = verification.outcome;
    const std::string_view failure = outcome == mismatch ? red : yellow;
    return text + "\n" + painted(colour, outcome == verified ? green : failure, name_of(outcome)) +
           "\n";
}

std::string to_json(const gate::Verification& verification) {
    Json json = {{"version", json_version},
                 {"ok", verification.is_verified()},
                 {"outcome", name_of(verification.outcome)}};
    if (!verification.contract.empty()) json["contract"] = verification.contract;
    if (verification.code_hash) json["codeHash"] = to_hex(*verification.code_hash);
    if (const auto& proxy = verification.proxy) {
        json["proxy"] = {{"kind", proxy->kind}, {"implementation", to_hex(proxy->implementation)}};
    }
    json["startingStateChecked"] = verification.is_start_checked;
    json["checked"] = verification.checked;
    json["notes"] = verification.notes;
    json["unchecked"] = verification.unchecked;
    json["faults"] = verification.faults;
    return json_text(json);
}

}  // namespace assay::report
