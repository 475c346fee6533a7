#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "report/run.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace assay::report {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// Code scanning rejects a whole file that passes one of these.
constexpr size_t most_results = 25'000;
constexpr size_t most_steps = 10'000;

/// In a message, braces mark placeholders, and `[text](target)` is a link.
Json message(std::string_view text) {
    std::string plain;
    for (const char letter : printable_lines(text)) {
        if (letter == '(' && plain.ends_with(']')) plain += ' ';
        plain.append(letter == '{' || letter == '}' ? 2 : 1, letter);
    }
    return {{"text", plain}};
}

std::string to_uri(const std::string& path) {
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const unsigned char letter : path) {
        const bool is_plain =
            std::isalnum(letter) != 0 || std::string_view("-._~/").contains(letter);
        uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", letter);
    }
    return uri;
}

/// On the scale by which GitHub ranks alerts.
const char* score_of(const std::string& severity) {
    if (severity == "critical") return "9.5";
    if (severity == "high") return "8.0";
    return severity == "medium" ? "5.5" : "2.0";
}

const char* advice_on(check::Verdict verdict) {
    switch (verdict) {
        case check::Verdict::refuted:
            return "The EVM has run the calls in the message, and seen the failure. Mend the code, "
                   "or the claim.";
        case check::Verdict::bounded:
            return "It holds only up to the bounds in the message. Raise them, or give the loop an "
                   "invariant.";
        case check::Verdict::vacuous:
            return "No run satisfies its assumptions and reaches its end, so it says nothing.";
        default: return "It is neither proved nor refuted. The message says why.";
    }
}

/// Code scanning ignores suppressions, and ranks by rule, so what is waived has a rule of its own.
std::string rule_id(const std::string& name, std::string_view waiver) {
    return waiver.empty() ? name : name + "/waived";
}

class Log {
public:
    explicit Log(const Run& run) : run_(run) {}

    void add(const check::Result& result) {
        const std::string kind{name_of(result.kind)};
        const bool is_property = result.kind == check::ClaimKind::property;
        const std::string_view waiver = run_.waiver_of(result);
        const std::string rule =
            rule_id(fmt::format("{}/{}", is_property ? result.name : kind, name_of(result.verdict)),
                    waiver);
        Json& about = declare(
            rule,
            fmt::format("{} is {}",
                        is_property ? "The property " + result.name : "A claim (" + kind + ")",
                        name_of(result.verdict)),
            advice_on(result.verdict));
        if (result.advice) about["help"] = message(result.advice->fix);
        if (result.advice && waiver.empty()) {
            about["properties"] = {{"tags", Json::array({"security"})},
                                   {"security-severity", score_of(result.advice->severity)}};
        }
        const auto& example = result.counterexample;
        Json& entry = add(rule, example.has_value(),
                          fmt::format("{} is {}.\n{}", title_of(result), name_of(result.verdict),
                                      details_of(result)),
                          example && example->source ? *example->source : result.source, waiver);
        if (example) add_flow(*example, entry);
    }

    void add(const gate::Stage& stage, const gate::Finding& finding) {
        const std::string text =
            (finding.subject().empty() ? stage.name : finding.subject()) + ": " + finding.message;
        if (!finding.source) {
            notifications_.push_back(
                {{"level", finding.waiver.empty() ? "error" : "note"}, {"message", message(text)}});
            return;
        }
        const std::string name = stage.name == "slither" ? "slither/" + finding.name : stage.name;
        const std::string rule = rule_id(name, finding.waiver);
        declare(rule, "A finding of the gate: " + name,
                "Mend what the message describes, or waive it in assay.toml, with a reason.");
        add(rule, finding.status == gate::Status::failed, text, *finding.source, finding.waiver);
    }

    [[nodiscard]] Json finish() {
        if (results_.size() > most_results) drop_excess();
        Json driver = {{"name", "assay"}, {"version", ASSAY_VERSION}, {"rules", Json::array()}};
        for (const auto& [id, rule] : rules_) driver["rules"].push_back(rule);
        const auto is_error = [](const Json& note) { return note.at("level") == "error"; };
        const Json invocation = {
            {"executionSuccessful", std::ranges::none_of(notifications_, is_error)},
            {"toolExecutionNotifications", notifications_}};
        const Json one_run = {
            {"tool", {{"driver", driver}}},
            {"automationDetails", {{"id", fmt::format("assay/{}/", run_.command)}}},
            {"invocations", Json::array({invocation})},
            {"results", results_},
            {"properties", {{"outcome", run_.outcome()}}}};
        return {{"$schema",
                 "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                 "sarif-schema-2.1.0.json"},
                {"version", "2.1.0"},
                {"runs", Json::array({one_run})}};
    }

private:
    void drop_excess() {
        std::ranges::stable_partition(results_.get_ref<Json::array_t&>(), [](const Json& result) {
            return result.at("level") == "error";
        });
        const std::string text =
            fmt::format("{} more results are left out", results_.size() - most_results);
        notifications_.push_back({{"level", "warning"}, {"message", message(text)}});
        results_.erase(results_.begin() + most_results, results_.end());
    }

    /// Code scanning requires both descriptions, and the help.
    Json& declare(const std::string& id, const std::string& description, const char* advice) {
        const Json rule = {{"id", id},
                           {"shortDescription", message(description)},
                           {"fullDescription", message(description + ". " + advice)},
                           {"help", message(advice)}};
        return rules_.try_emplace(id, rule).first->second;
    }

    Json& add(const std::string& rule, bool is_error, const std::string& text,
              const check::SourceLine& place, std::string_view waiver) {
        // Either every result has suppressions or none has, and code scanning needs a location.
        Json entry = {{"ruleId", rule},
                      {"level", is_error ? "error" : "warning"},
                      {"message", message(text)},
                      {"locations", Json::array({location(place)})},
                      {"suppressions", Json::array()}};
        if (!waiver.empty()) {
            entry["level"] = "note";
            entry["suppressions"].push_back(
                {{"kind", "external"}, {"justification", printable(waiver)}});
        }
        return results_.emplace_back(std::move(entry));
    }

    void add_flow(const check::Counterexample& example, Json& entry) const {
        Json steps;
        for (const check::Call& call : example.calls) {
            for (const check::TraceLine& line : call.trace) {
                if (!line.source || line.is_detail) continue;
                Json place = location(*line.source);
                place["message"] = message(printable(line.text + " " + line.outcome));
                steps.push_back({{"location", place}, {"nestingLevel", line.depth}});
            }
        }
        // The failure is at the end.
        if (steps.size() > most_steps) steps.erase(steps.begin(), steps.end() - most_steps);
        if (!steps.empty()) entry["codeFlows"][0]["threadFlows"][0]["locations"] = steps;
    }

    /// Code scanning counts paths from the repository's root, which is where a job runs.
    [[nodiscard]] Json location(const check::SourceLine& place) const {
        fs::path file = place.file.empty() ? "." : place.file;
        if (run_.project != nullptr) {
            const fs::path folder =
                fs::path(run_.project->root).lexically_relative(fs::current_path());
            if (!folder.empty() && *folder.begin() != "..")
                file = (folder / file).lexically_normal();
        }
        return {{"physicalLocation",
                 {{"artifactLocation", {{"uri", to_uri(file)}}},
                  {"region", {{"startLine", std::max(place.line, 1U)}}}}}};
    }

    const Run& run_;
    std::map<std::string, Json> rules_;
    Json results_ = Json::array();
    Json notifications_ = Json::array();
};

}  // namespace

std::string to_sarif(const Run& run) {
    Log log(run);
    for (const check::Result& result : run.results) {
        if (!check::passes(result)) log.add(result);
    }
    for (const gate::Stage& stage : run.stages()) {
        for (const gate::Finding& finding : stage.findings) {
            if (!finding.result) log.add(stage, finding);
        }
    }
    return json_text(log.finish()) + "\n";
}

}  // namespace assay::report
