// The datasets that come from the tree of calls, in the words of Parity's `trace_block`.

#include <array>
#include <string>
#include <utility>

#include "generated/block.hpp"
#include "hooks/datasets/rows.hpp"
#include "project/abi.hpp"

namespace assay::hooks {
namespace {

using enum ColumnType;
using namespace std::string_view_literals;

std::string_view type_of(const Call& call) {
    if (call.action == Action::self_destruct) return "suicide";
    return call.creates() ? "create" : "call";
}

Cell call_type_of(const Call& call) {
    constexpr std::array names = {"call"sv, "call_code"sv, "delegate_call"sv, "static_call"sv};
    return call.action < Action::create ? names.at(std::to_underlying(call.action)) : Cell();
}

Cell error_of(evm::Exit exit) {
    using enum evm::Exit;
    switch (exit) {
        case success: return {};
        case revert: return "Reverted"sv;
        case out_of_gas: return "Out of gas"sv;
        case invalid_opcode: return "Bad instruction"sv;
        case invalid_jump: return "Bad jump destination"sv;
        case stack_underflow: return "Stack underflow"sv;
        case stack_overflow: return "Out of stack"sv;
        case return_data_out_of_bounds: return "Out of bounds"sv;
        case precompile_failure: return "Built-in failed"sv;
        case write_in_static_context: return "Mutable Call In Static Context"sv;
        default: return name_of(exit);
    }
}

std::optional<Bytes> reason_of(const Call& call) {
    if (call.exit != evm::Exit::revert) return std::nullopt;
    static const project::Signature error = project::parse_signature("Error(string)");
    const auto arguments = decode_call(error, call.output);
    return arguments ? std::optional(arguments->front().bytes) : std::nullopt;
}

/// Nodes leave out inner calls to precompiles that carry no ether.
bool is_listed(const Call& call) {
    return !call.is_precompile || call.depth == 0 || !call.value.is_zero();
}

void add_calls(const ExecutedBlock& block, const Trace& trace, Rows& rows) {
    const std::vector<Call>& calls = trace.calls;
    std::vector<unsigned> subtraces(calls.size());
    std::vector<std::string> places(calls.size());
    for (size_t i = 1; i < calls.size(); ++i) {
        if (!is_listed(calls[i])) continue;
        const size_t parent = calls[i].parent;
        places[i] = places[parent] + (parent == 0 ? "" : "_") + std::to_string(subtraces[parent]++);
    }
    for (size_t i = 0; i < calls.size(); ++i) {
        const Call& call = calls[i];
        if (!is_listed(call)) continue;
        const bool is_frame = call.action != Action::self_destruct;
        const bool is_call = is_frame && !call.creates();
        const bool succeeded = call.exit == evm::Exit::success;
        const bool has_result = is_frame && (succeeded || call.exit == evm::Exit::revert);
        const bool has_created = call.creates() && succeeded;
        rows.add(
            {call.from, cell_if(!call.creates(), call.to), call.value, cell_if(is_frame, call.gas),
             cell_if(is_call, call.input), call_type_of(call), cell_if(call.creates(), call.input),
             Cell(), type_of(call), cell_if(has_result, call.gas_used),
             cell_if(has_result && !has_created, call.output), cell_if(has_created, call.output),
             cell_if(has_created, call.to), places[i], subtraces[i], block.hash,
             error_of(call.exit), call.is_reverted, reason_of(call)});
    }
}

void fill_traces(const ExecutedBlock& block, Rows& rows) {
    size_t count = 1 + block.block.ommers.size();
    for (const ExecutedTransaction& each : block.transactions) count += each.trace->calls.size();
    rows.reserve(count);
    for_each_transaction(block, rows, [&](const ExecutedTransaction& transaction) {
        add_calls(block, *transaction.trace, rows);
    });
    if (!rows.enter_end()) return;
    const Cell none;
    for (const Reward& reward : block.rewards()) {
        rows.add({reward.author, none, reward.value, none, none, none, none,
                  reward.is_for_ommer ? "uncle"sv : "reward"sv, "reward"sv, none, none, none, none,
                  ""sv, uint64_t{0}, block.hash, none, false, none});
    }
}

void fill_native_transfers(const ExecutedBlock& block, Rows& rows) {
    size_t transfers = 0;
    bool is_wanted = false;
    const auto add = [&](const Address& from, const Address& to, const Word& value,
                         std::string_view type) {
        if (is_wanted) rows.add({block.hash, transfers, from, to, value, type});
        ++transfers;
    };
    for (const ExecutedTransaction& transaction : block.transactions) {
        is_wanted = rows.enter(transaction);
        for (const Call& call : transaction.trace->calls) {
            if (call.moves_ether()) add(call.from, call.to, call.value, type_of(call));
        }
    }
    is_wanted = rows.enter_end();
    for (const Reward& reward : block.rewards()) add({}, reward.author, reward.value, "reward");
    for (const evm::Withdrawal& withdrawal : block.block.withdrawals) {
        add({}, withdrawal.address, generated::wei_per_gwei * withdrawal.gwei.value, "withdrawal");
    }
}

}  // namespace

Dataset traces_dataset() {
    return {.name = "traces",
            .needs = {.calls = true, .call_data = true},
            .columns = {{"action_from", address},
                        {"action_to", address},
                        {"action_value", decimal},
                        {"action_gas", number},
                        {"action_input", bytes},
                        {"action_call_type", label},
                        {"action_init", bytes},
                        {"action_reward_type", label},
                        {"action_type", label},
                        {"result_gas_used", number},
                        {"result_output", bytes},
                        {"result_code", bytes},
                        {"result_address", address},
                        {"trace_address", label},
                        {"subtraces", index},
                        {"block_hash", hash},
                        {"error", label},
                        {"reverted", boolean},
                        {"revert_reason", text}},
            .fill = fill_traces};
}

Dataset native_transfers_dataset() {
    return {.name = "native_transfers",
            .needs = {.calls = true},
            .columns = {{"block_hash", hash},
                        {"transfer_index", index},
                        {"from_address", address},
                        {"to_address", address},
                        {"value", amount},
                        {"transfer_type", label}},
            .fill = fill_native_transfers};
}

}  // namespace assay::hooks
