#include "tools/simulate/simulate.hpp"

#include <fmt/format.h>

#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/json/records.hpp"
#include "chain/senders.hpp"
#include "hooks/condition.hpp"

namespace assay::simulate {
namespace {

using chain::Json;

struct Found {
    chain::Transaction transaction;
    /// Nothing while it is pending.
    std::optional<uint64_t> block;
};

Found look_up(chain::Node& node, const Hash& hash) {
    const chain::RpcCall call{"eth_getTransactionByHash", fmt::format(R"(["{}"])", to_hex(hash)),
                              true};
    const auto found = node.client().call(call, [&](const Json& json) -> std::optional<Found> {
        if (json.is_null()) return std::nullopt;
        Found read{chain::read_transaction(json), std::nullopt};
        if (chain::transaction_hash(read.transaction) != hash) json.fail("it has another hash");
        json.read("blockNumber", read.block);
        return read;
    });
    if (!found)
        throw InputError(fmt::format("{} knows no transaction {}", node.name(), to_hex(hash)));
    return *found;
}

/// Runs the block's transactions up to that one, and says how many those are.
size_t run_up_to(const Hash& hash, chain::Block block, const evm::Rules& rules,
                 Simulator& simulator) {
    std::vector<chain::Transaction>& transactions = block.transactions;
    const size_t position =
        std::ranges::find(transactions, hash, chain::transaction_hash) - transactions.begin();
    if (position == transactions.size()) {
        throw InputError(to_hex(hash) + " is not in the block that the node named");
    }
    transactions.resize(position + 1);
    if (chain::recover_senders(transactions, rules)) {
        throw InputError("the block of " + to_hex(hash) + " has an invalid signature");
    }
    simulator.begin(std::move(block));
    for (size_t i = 0; i < position; ++i) {
        const auto step = simulator.run(simulator.block().transactions[i]);
        if (!step->is_valid()) {
            throw InputError(fmt::format("on the node's state, transaction {} of the block is {}",
                                         i, name_of(step->rehearsal.rejection)));
        }
        simulator.keep(*step);
    }
    return position;
}

void anticipate(std::span<const Request> requests, Simulator& simulator) {
    std::vector<chain::Transaction> transactions;
    std::vector<Override> overrides;
    for (const Request& request : requests) {
        transactions.push_back(request.transaction);
        overrides.append_range(request.overrides);
    }
    simulator.anticipate(std::move(transactions), overrides);
}

std::string extent_of(const Approval& approval, Simulator& simulator, Step& step) {
    if (approval.after.is_zero()) return "none of " + project::with_checksum(*approval.asset.token);
    if (approval.is_for_all || bit_length(approval.after) >= 128) {
        return "all of " + project::with_checksum(*approval.asset.token);
    }
    return describe_amount(simulator, step, approval.asset, lang::to_integer(approval.after));
}

StepReport report_on(Step& step, Simulator& simulator, const std::set<Address>& wallets,
                     const Decoder& decoder) {
    StepReport report{.sender = step.transaction.sender};
    if (!step.is_valid()) {
        report.reason = name_of(step.rehearsal.rejection);
        return report;
    }
    report.status = step.succeeded() ? StepReport::Status::success : StepReport::Status::failure;
    if (!step.succeeded()) {
        report.reason = step.calls().empty() ? std::string(name_of(step.rehearsal.receipt.outcome))
                                             : decoder.outcome_of(step.calls().front());
    }
    report.gas_used = step.rehearsal.receipt.gas_used;
    report.is_free = step.is_free;
    report.trace = decoder.trace_of(step);

    std::map<Address, Holdings> assets = asset_changes(simulator, step, wallets);
    for (const auto& [account, holdings] : assets) {
        for (const auto& [asset, amount] : holdings) {
            report.assets.push_back(
                {account, asset, amount, describe_amount(simulator, step, asset, amount)});
        }
    }
    const std::vector<Approval> approvals = approval_changes(simulator, step);
    for (const Approval& approval : approvals) {
        report.approvals.emplace_back(approval, extent_of(approval, simulator, step));
    }
    for (const chain::SlotChange& change : step.changes().slots) {
        report.storage.push_back({change, decoder.name_of_slot(step, change.address, change.key)});
    }
    report.warnings = find_warnings(simulator, step, wallets, assets, approvals);
    if (const auto slippage = find_slippage(simulator, step, assets[report.sender])) {
        report.slippage = {
            *slippage, describe_amount(simulator, step, slippage->asset, slippage->worst_loss())};
    }
    return report;
}

void evaluate(const Plan& plan, std::span<const hooks::Condition> conditions, hooks::Moment& moment,
              StepReport& report) {
    for (size_t i = 0; i < plan.probes.size(); ++i) {
        const hooks::Probe& probe = plan.probes[i];
        if (probe.name.empty() || probe.results.empty()) continue;
        const auto& result = moment.call(i);
        const project::AbiType& type = probe.results.front();
        report.values.push_back(
            {probe.name, type.canonical(),
             result && result->values ? format_value(type, result->values->front()) : "undefined"});
    }
    for (size_t i = 0; i < conditions.size(); ++i) {
        report.expectations.push_back({plan.expectations[i], conditions[i].holds(moment)});
    }
}

/// Fetches the transactions that the plan names by hash. Gives the block that it starts within.
std::optional<uint64_t> look_up_hashes(chain::Node& node, Plan& plan) {
    std::optional<uint64_t> within;
    if (plan.before) {
        within = look_up(node, *plan.before).block;
        if (!within) throw InputError("--before: that transaction is not in a block yet");
    }
    for (Request& request : plan.requests) {
        if (!request.hash) continue;
        Found found = look_up(node, *request.hash);
        request.transaction = std::move(found.transaction);
        request.is_signed = true;
        if (&request == plan.requests.data() && found.block && !plan.block && !plan.before) {
            plan.before = request.hash;
            within = found.block;
        }
    }
    return within;
}

/// Recovers its sender too, if it is signed.
void validate(Request& request, size_t index, const chain::Schedule& schedule,
              Simulator& simulator) {
    if (request.is_signed && chain::recover_senders({&request.transaction, 1}, simulator.rules())) {
        throw InputError(fmt::format("the signature of step {} is invalid", index + 1));
    }
    if (request.chain_id && request.chain_id != schedule.chain_id) {
        throw InputError(fmt::format("step {} is for chain {}, and the node's is {}", index + 1,
                                     to_decimal(*request.chain_id),
                                     to_decimal(*schedule.chain_id)));
    }
}

}  // namespace

Simulation simulate(chain::Node& node, const chain::Schedule& schedule, Plan plan,
                    const Decoder& decoder) {
    std::vector<hooks::Condition> conditions;
    conditions.reserve(plan.expectations.size());
    for (const std::string& text : plan.expectations) {
        conditions.emplace_back(text, plan.probes, std::span<const hooks::Column>{}, "--expect");
    }
    const std::optional<uint64_t> within = look_up_hashes(node, plan);

    if (within) plan.block = *within - 1;
    Simulator simulator(node, schedule, plan.block ? node.header(*plan.block) : node.tip());
    Simulation simulation;
    if (within) {
        const chain::HashedHeader header = node.header(*within);
        simulation.position = run_up_to(*plan.before, node.block(header).block,
                                        schedule.fork_of(header.header).rules, simulator);
    } else {
        simulator.begin_next();
    }
    simulation.block = simulator.block().header.number.value;

    for (size_t index = 0; index < plan.requests.size(); ++index) {
        validate(plan.requests[index], index, schedule, simulator);
    }
    // A past transaction, run where it was, has been fetched with its block.
    if (plan.requests.size() != 1 || !plan.before || plan.before != plan.requests[0].hash) {
        anticipate(plan.requests, simulator);
    }
    for (const Request& request : plan.requests) {
        const size_t index = simulation.steps.size();
        plan.wallets.insert(request.transaction.sender);
        for (const Override& given : request.overrides) simulator.state().apply(given);
        if (request.time) simulator.set_time(*request.time);
        const auto step = request.is_signed ? simulator.run(request.transaction)
                                            : simulator.run_unsigned(request.transaction);
        StepReport& report =
            simulation.steps.emplace_back(report_on(*step, simulator, plan.wallets, decoder));
        if (!step->is_valid()) continue;
        const hooks::ExecutedBlock block = simulator.executed();
        const hooks::ExecutedTransaction executed = step->executed(simulation.position + index);
        hooks::Moment moment(block, &executed, plan.probes);
        evaluate(plan, conditions, moment, report);
        simulator.keep(*step);
    }
    return simulation;
}

}  // namespace assay::simulate
