#include "report/doctor.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/json_text.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

using doctor::Finding;

std::string_view name_of(Finding::Status status) {
    constexpr std::array names{"found", "missing", "broken"};
    return names.at(std::to_underlying(status));
}

std::string lines_for(const Finding& finding, bool colour) {
    const bool is_found = finding.status == Finding::Status::found;
    const char* trouble = doctor::is_healthy({&finding, 1}) ? "33" : "1;31";
    const std::string status = fmt::format("{:7}", name_of(finding.status));
    std::string text =
        fmt::format("{}  {:12}  for {}\n", painted(colour, is_found ? "32" : trouble, status),
                    finding.name, finding.needed_for);
    const auto add = [&](const std::string& line) {
        text += fmt::format("{:23}{}\n", "", printable(line));
    };
    if (!finding.path.empty()) {
        add(fmt::format("{}{}{}", finding.version.empty() ? "" : finding.version + " at ",
                        finding.path, finding.is_bundled ? " (came with assay)" : ""));
    }
    if (!finding.fault.empty()) add(finding.fault);
    if (!is_found) add("to get it: " + finding.how_to_get);
    return text;
}

}  // namespace

std::string doctor_text(std::span<const Finding> findings, bool colour) {
    std::string text;
    std::string faulty;
    for (const Finding& finding : findings) {
        text += lines_for(finding, colour);
        if (!doctor::is_healthy({&finding, 1}))
            faulty += (faulty.empty() ? "" : ", ") + finding.name;
    }
    return text +
           (faulty.empty() ? "\nReady to prove and to replay.\n" : "\nTo mend: " + faulty + ".\n");
}

std::string doctor_json(std::span<const Finding> findings) {
    using Json = nlohmann::ordered_json;
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json tools = Json::array();
    for (const Finding& finding : findings) {
        tools.push_back({{"name", finding.name},
                         {"status", name_of(finding.status)},
                         {"path", or_null(finding.path)},
                         {"version", or_null(finding.version)},
                         {"fault", or_null(finding.fault)},
                         {"bundled", finding.is_bundled},
                         {"essential", finding.is_essential},
                         {"neededFor", finding.needed_for},
                         {"howToGet", finding.how_to_get}});
    }
    const Json document = {
        {"version", json_version}, {"ok", doctor::is_healthy(findings)}, {"tools", tools}};
    return json_text(document) + "\n";
}

}  // namespace assay::report
