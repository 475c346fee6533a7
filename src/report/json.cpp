#include "report/json.hpp"

#include <nlohmann/json.hpp>

#include "base/hex.hpp"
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
    return json;
}

Json render_counterexample(const check::Counterexample& counterexample) {
    const bool assumed = counterexample.start == check::Counterexample::Start::assumed_state;
    Json json = {{"start", assumed ? "assumed-state" : "deployment"}};
    if (assumed) json["state"] = render_all(counterexample.state, render_value);
    json["values"] = render_all(counterexample.values, render_value);
    json["calls"] = render_all(counterexample.calls, render_call);
    json["failure"] = counterexample.failure;
    if (counterexample.source) json["source"] = render_source(*counterexample.source);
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
    if (result.fuzzed_calls != 0) json["fuzzedCalls"] = result.fuzzed_calls;
    if (!result.reason.empty()) json["reason"] = result.reason;
    if (result.counterexample)
        json["counterexample"] = render_counterexample(*result.counterexample);
    return json;
}

}  // namespace

std::string to_json(std::span<const check::Result> results, std::span<const std::string> warnings,
                    double seconds) {
    Json json = {{"version", json_version}, {"verdict", name_of(check::fold(results))}};
    if (results.empty()) json["reason"] = no_results;
    json["seconds"] = seconds;
    json["warnings"] = warnings;
    json["results"] = render_all(results, render_result);
    // Revert messages are any bytes at all, and this text too may reach a terminal.
    return json.dump(2, ' ', true, Json::error_handler_t::replace);
}

}  // namespace assay::report
