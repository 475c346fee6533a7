#include "report/json.hpp"

#include <nlohmann/json.hpp>

#include "base/hex.hpp"
#include "base/json_text.hpp"
#include "check/audit/audit.hpp"
#include "check/cache/proof_cache.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;

template <class Items, class Render>
Json render_all(const Items& items, const Render& render) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(render(item));
    return list;
}

Json render_source(const check::SourceLine& source) {
    return {{"file", source.file}, {"line", source.line}, {"text", source.text}};
}

Json render_value(const check::NamedValue& value) {
    return {{"name", value.name}, {"type", value.type}, {"value", value.value}};
}

Json render_bound(const check::Bound& bound) {
    return {{"what", bound.what},
            {"limit", bound.limit},
            {"flag", bound.flag},
            {"statedByUser", bound.stated_by_user}};
}

Json render_trace_line(const check::TraceLine& line) {
    Json json = {{"depth", line.depth}, {"text", line.text}};
    if (!line.outcome.empty()) json["outcome"] = line.outcome;
    if (line.source) json["source"] = render_source(*line.source);
    return json;
}

Json render_call(const check::Call& call) {
    Json json = {{"sender", to_hex(call.sender)},
                 {"to", to_hex(call.to)},
                 {"value", to_hex(call.value)},
                 {"calldata", to_hex(call.calldata)}};
    if (call.is_wait) json["wait"] = true;
    if (call.origin) json["origin"] = to_hex(*call.origin);
    if (call.timestamp) json["timestamp"] = to_hex(*call.timestamp);
    if (call.block_number) json["blockNumber"] = to_hex(*call.block_number);
    if (!call.contract.empty()) json["contract"] = call.contract;
    if (!call.function.empty()) {
        json["function"] = call.function;
        json["arguments"] = render_all(call.arguments, render_value);
    }
    json["trace"] = render_all(call.trace, render_trace_line);
    return json;
}

Json render_stranger(const check::Stranger& stranger) {
    return {{"address", to_hex(stranger.address)},
            {"role", stranger.role},
            {"code", to_hex(stranger.code)},
            {"conduct", stranger.conduct}};
}

Json render_difference(const check::Difference& difference) {
    const auto side = [](const check::Difference::Side& one) {
        return Json{{"name", one.name}, {"lines", one.lines}};
    };
    return {{"common", difference.common}, {"a", side(difference.a)}, {"b", side(difference.b)}};
}

Json render_counterexample(const check::Counterexample& counterexample) {
    const bool assumed = counterexample.start == check::Counterexample::Start::assumed_state;
    Json json = {{"start", assumed ? "assumed-state" : "deployment"}};
    if (assumed) json["state"] = render_all(counterexample.state, render_value);
    json["values"] = render_all(counterexample.values, render_value);
    json["calls"] = render_all(counterexample.calls, render_call);
    if (!counterexample.strangers.empty()) {
        json["strangers"] = render_all(counterexample.strangers, render_stranger);
    }
    if (counterexample.difference)
        json["difference"] = render_difference(*counterexample.difference);
    json["failure"] = counterexample.failure;
    if (counterexample.source) json["source"] = render_source(*counterexample.source);
    if (!counterexample.rerun.empty()) json["rerun"] = counterexample.rerun;
    if (!counterexample.why_no_rerun.empty()) json["whyNoRerun"] = counterexample.why_no_rerun;
    return json;
}

Json render_result(const check::Result& result) {
    Json json = {{"kind", name_of(result.kind)},
                 {"contract", result.contract},
                 {"name", result.name},
                 {"source", render_source(result.source)},
                 {"verdict", name_of(result.verdict)},
                 {"seconds", result.seconds},
                 {"assumptions", result.assumptions},
                 {"bounds", render_all(result.bounds, render_bound)},
                 {"reverts", result.reverts}};
    if (check::is_cached(result)) json["cached"] = true;
    if (result.fuzzed_calls != 0) json["fuzzedCalls"] = result.fuzzed_calls;
    if (!result.contract_file.empty()) json["contractFile"] = result.contract_file;
    if (!result.signature.empty()) json["signature"] = result.signature;
    if (!result.claim.empty()) json["claim"] = result.claim;
    if (!result.bindings.empty()) json["bindings"] = render_all(result.bindings, render_value);
    if (!result.vouchers.empty()) json["vouchers"] = result.vouchers;
    if (!result.remarks.empty()) json["remarks"] = result.remarks;
    if (result.is_coverage_only) json["coverageOnly"] = true;
    if (result.advice) {
        json["severity"] = result.advice->severity;
        json["fix"] = result.advice->fix;
    }
    if (!result.logs.empty()) json["logs"] = result.logs;
    if (!result.reason.empty()) json["reason"] = result.reason;
    if (result.counterexample)
        json["counterexample"] = render_counterexample(*result.counterexample);
    return json;
}

/// Halmos calls 2 a time-out, 3 being stuck, and 4 a test in which every path reverts.
int halmos_exit_code(const check::Result& result) {
    if (check::passes(result)) return 0;
    if (result.verdict == check::Verdict::refuted) return 1;
    if (result.verdict == check::Verdict::vacuous) return 4;
    return result.reason.contains("timed out") || result.reason.contains("out of time") ? 2 : 3;
}

Json render_for_halmos(const check::Result& result, bool is_minimal) {
    Json json = {
        {"name", result.signature.empty() ? result.name : result.signature},
        {"exitcode", halmos_exit_code(result)},
        {"num_models", result.counterexample ? 1 : 0},
        {"models", nullptr},
        {"num_paths", nullptr},
        {"time", nullptr},
        {"num_bounded_loops", std::ranges::count(result.bounds, "--loop", &check::Bound::flag)},
        {"verdict", name_of(result.verdict)}};
    if (is_minimal) return json;
    json["time"] = {result.seconds, result.seconds, 0};
    json["models"] = Json::array();
    if (result.counterexample)
        json["models"].push_back(render_counterexample(*result.counterexample));
    return json;
}

Json render_inapplicable(const check::Inapplicable& entry) {
    return {{"contract", entry.contract},
            {"file", entry.contract_file},
            {"name", entry.property},
            {"reason", entry.reason}};
}

Json render_run(std::span<const check::Result> results, std::span<const std::string> warnings,
                double seconds) {
    Json json = {{"version", json_version}, {"verdict", name_of(check::fold(results))}};
    if (results.empty()) json["reason"] = no_results;
    json["seconds"] = seconds;
    json["warnings"] = warnings;
    json["results"] = render_all(results, render_result);
    return json;
}

}  // namespace

std::string to_json(std::span<const check::Result> results, std::span<const std::string> warnings,
                    double seconds) {
    return json_text(render_run(results, warnings, seconds));
}

std::string to_json(const check::Audit& audit, std::span<const std::string> warnings,
                    double seconds) {
    Json json = render_run(audit.results, warnings, seconds);
    if (audit.results.empty()) json["reason"] = no_properties;
    json["inapplicable"] = render_all(audit.inapplicable, render_inapplicable);
    return json_text(json);
}

std::string to_halmos_json(std::span<const check::Result> results, bool is_minimal) {
    const bool all_pass = !results.empty() && std::ranges::all_of(results, check::passes);
    Json json = {{"version", json_version},
                 {"exitcode", all_pass ? 0 : 1},
                 {"test_results", Json::object()}};
    for (const check::Result& result : results) {
        json["test_results"][result.contract_id()].push_back(render_for_halmos(result, is_minimal));
    }
    return json_text(json);
}

}  // namespace assay::report
