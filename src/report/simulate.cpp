#include "report/simulate.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/hex.hpp"
#include "base/json_text.hpp"
#include "base/strings.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;
using project::with_checksum;
using simulate::StepReport;

std::string_view status_of(const StepReport& step) {
    constexpr std::array<std::string_view, 3> names{"success", "failure", "invalid"};
    return names[std::to_underlying(step.status)];
}

std::string_view outcome_of(const simulate::Expectation& expectation) {
    return expectation.holds ? "tested" : "failed";
}

std::string describe(const simulate::Slippage& slippage, const std::string& loss) {
    if (!slippage.limit) return "no limit was found in the calldata, so all may be lost: " + loss;
    const lang::Integer hundredths = slippage.worst_loss() * 10'000 / slippage.amount;
    return fmt::format("at worst it {} {} {} ({:.2f}%)", slippage.limits_input ? "costs" : "gives",
                       loss, slippage.limits_input ? "more" : "less", hundredths.get_d() / 100);
}

template <class Items, class Describe>
std::string section(std::string_view heading, const Items& items, const Describe& describe) {
    std::string text;
    for (const auto& item : items) text += "    " + printable(describe(item)) + "\n";
    return text.empty() ? text : fmt::format("  {}\n{}", heading, text);
}

std::string text_of(const StepReport& step) {
    std::string text = section("Trace", step.trace, [](const check::TraceLine& line) {
        return std::string(size_t{2} * line.depth, ' ') + line.text +
               (line.outcome.empty() ? "" : "  " + line.outcome);
    });
    text += section("Assets", step.assets, [](const simulate::AssetChange& change) {
        return with_checksum(change.account) + (change.amount > 0 ? "  +" : "  ") + change.text;
    });
    text += section("Approvals", step.approvals, [](const auto& change) {
        return fmt::format("{} lets {} take {}", with_checksum(change.first.owner),
                           with_checksum(change.first.spender), change.second);
    });
    text += section("Storage", step.storage, [](const simulate::StorageChange& change) {
        return fmt::format("{}  {}: {} → {}", with_checksum(change.address),
                           change.name.empty() ? to_hex(change.key) : change.name,
                           to_hex(change.before), to_hex(change.after));
    });
    if (step.slippage) {
        text += "  Slippage\n    " +
                printable(describe(step.slippage->first, step.slippage->second)) + "\n";
    }
    text += section("Values", step.values, [](const check::NamedValue& value) {
        return value.name + " = " + value.value;
    });
    text += section("Expected", step.expectations, [](const simulate::Expectation& expectation) {
        return fmt::format("{}  {}", outcome_of(expectation), expectation.condition);
    });
    return text + section("WARNING", step.warnings, [](const simulate::Warning& warning) {
               return warning.kind + ": " + warning.message;
           });
}

Json with_asset(const simulate::Asset& asset, Json json) {
    json["token"] = asset.token ? Json(to_hex(*asset.token)) : Json();
    if (asset.id) json["id"] = to_decimal(*asset.id);
    return json;
}

Json json_of(const StepReport& step) {
    Json json = {{"sender", to_hex(step.sender)},
                 {"status", status_of(step)},
                 {"reason", step.reason},
                 {"gasUsed", step.gas_used},
                 {"paysForGas", !step.is_free}};
    for (const char* list :
         {"trace", "assets", "approvals", "storage", "warnings", "expectations"}) {
        json[list] = Json::array();
    }
    for (const check::TraceLine& line : step.trace) {
        json["trace"].push_back(
            {{"depth", line.depth}, {"text", line.text}, {"outcome", line.outcome}});
    }
    for (const auto& [account, asset, amount, text] : step.assets) {
        json["assets"].push_back(
            with_asset(asset, {{"account", to_hex(account)}, {"change", amount.get_str()}}));
    }
    for (const auto& [approval, text] : step.approvals) {
        json["approvals"].push_back(
            with_asset(approval.asset, {{"owner", to_hex(approval.owner)},
                                        {"spender", to_hex(approval.spender)},
                                        {"forAll", approval.is_for_all},
                                        {"before", to_decimal(approval.before)},
                                        {"after", to_decimal(approval.after)}}));
    }
    for (const simulate::StorageChange& change : step.storage) {
        json["storage"].push_back({{"address", to_hex(change.address)},
                                   {"slot", to_hex(change.key)},
                                   {"name", change.name},
                                   {"before", to_hex(change.before)},
                                   {"after", to_hex(change.after)}});
    }
    for (const auto& [kind, message] : step.warnings) {
        json["warnings"].push_back({{"kind", kind}, {"message", message}});
    }
    for (const simulate::Expectation& expectation : step.expectations) {
        json["expectations"].push_back(
            {{"condition", expectation.condition}, {"outcome", outcome_of(expectation)}});
    }
    for (const check::NamedValue& value : step.values) json["values"][value.name] = value.value;
    if (step.slippage) {
        const simulate::Slippage& slippage = step.slippage->first;
        json["slippage"] = with_asset(
            slippage.asset, {{"limits", slippage.limits_input ? "input" : "output"},
                             {"amount", slippage.amount.get_str()},
                             {"limit", slippage.limit ? Json(slippage.limit->get_str()) : Json()},
                             {"worstLoss", slippage.worst_loss().get_str()}});
    }
    return json;
}

}  // namespace

std::string to_text(const simulate::Simulation& simulation) {
    std::string text = simulation.position == 0
                           ? fmt::format("At the start of block {}\n", simulation.block)
                           : fmt::format("In block {}, after {} of its transactions\n",
                                         simulation.block, simulation.position);
    size_t warnings = 0;
    size_t failed = 0;
    size_t checks = 0;
    size_t number = 0;
    for (const StepReport& step : simulation.steps) {
        text += fmt::format("\nStep {} from {}: {}", ++number, with_checksum(step.sender),
                            step.reason.empty() ? "success" : printable(step.reason));
        text += step.status == StepReport::Status::invalid
                    ? ", so it is invalid\n"
                    : fmt::format(", {} gas{}\n", step.gas_used,
                                  step.is_free ? ", for which the sender cannot pay" : "");
        text += text_of(step);
        warnings += step.warnings.size();
        checks += step.expectations.size();
        failed += std::ranges::count(step.expectations, false, &simulate::Expectation::holds);
    }
    text += "\n" + counted(warnings, "warning");
    if (failed > 0) return text + fmt::format("; {} of {} expectations failed\n", failed, checks);
    if (checks == 0) return text + "\n";
    return text + "; the expectations held. They are tested on these steps alone, not proved\n";
}

std::string to_json(const simulate::Simulation& simulation) {
    Json json = {{"version", json_version},
                 {"block", simulation.block},
                 {"position", simulation.position},
                 {"steps", Json::array()}};
    for (const StepReport& step : simulation.steps) json["steps"].push_back(json_of(step));
    return json_text(json);
}

std::string to_json(const watch::Alert& alert) {
    Json json = {{"version", json_version},
                 {"alert", alert.kind},
                 {"pending", alert.is_pending},
                 {"block", alert.block},
                 {"message", alert.message}};
    if (alert.contract) json["contract"] = to_hex(*alert.contract);
    if (alert.transaction) json["transaction"] = to_hex(*alert.transaction);
    if (alert.sender) json["sender"] = to_hex(*alert.sender);
    if (alert.clause != nullptr) {
        json["source"] = {{"file", alert.clause->file}, {"line", alert.clause->line}};
    }
    for (const Hash& hash : alert.transactions) json["transactions"].push_back(to_hex(hash));
    return json_line(json);
}

}  // namespace assay::report
