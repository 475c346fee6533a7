#include "tools/simulate/decoder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/hex.hpp"

namespace assay::simulate {
namespace {

using hooks::Action;
using project::with_checksum;

constexpr size_t longest_data = 132;

/// Each with what it returns.
constexpr auto common_functions = std::to_array<std::array<std::string_view, 2>>({
    {"name()", "(string)"},
    {"symbol()", "(string)"},
    {"decimals()", "(uint8)"},
    {"totalSupply()", "(uint256)"},
    {"balanceOf(address)", "(uint256)"},
    {"allowance(address,address)", "(uint256)"},
    {"transfer(address,uint256)", "(bool)"},
    {"transferFrom(address,address,uint256)", "(bool)"},
    {"approve(address,uint256)", "(bool)"},
    {"increaseAllowance(address,uint256)", "(bool)"},
    {"permit(address,address,uint256,uint256,uint8,bytes32,bytes32)", "()"},
    {"mint(address,uint256)", "()"},
    {"burn(uint256)", "()"},
    {"deposit()", "()"},
    {"withdraw(uint256)", "()"},
    {"deposit(uint256,address)", "(uint256)"},
    {"redeem(uint256,address,address)", "(uint256)"},
    {"ownerOf(uint256)", "(address)"},
    {"safeTransferFrom(address,address,uint256)", "()"},
    {"safeTransferFrom(address,address,uint256,bytes)", "()"},
    {"safeTransferFrom(address,address,uint256,uint256,bytes)", "()"},
    {"setApprovalForAll(address,bool)", "()"},
    {"supportsInterface(bytes4)", "(bool)"},
    {"owner()", "(address)"},
    {"transferOwnership(address)", "()"},
    {"renounceOwnership()", "()"},
    {"grantRole(bytes32,address)", "()"},
    {"implementation()", "(address)"},
    {"upgradeTo(address)", "()"},
    {"upgradeToAndCall(address,bytes)", "()"},
    {"multicall(bytes[])", "(bytes[])"},
    {"latestRoundData()", "(uint80,int256,uint256,uint256,uint80)"},
    {"getReserves()", "(uint112,uint112,uint32)"},
    {"swap(uint256,uint256,address,bytes)", "()"},
    {"swap(address,bool,int256,uint160,bytes)", "(int256,int256)"},
    {"swapExactTokensForTokens(uint256,uint256,address[],address,uint256)", "(uint256[])"},
    {"swapExactETHForTokens(uint256,address[],address,uint256)", "(uint256[])"},
    {"swapExactTokensForETH(uint256,uint256,address[],address,uint256)", "(uint256[])"},
    {"execute(bytes,bytes[],uint256)", "()"},
});

/// Each with its parameters, of which the starred are topics.
constexpr auto common_events = std::to_array<std::array<std::string_view, 2>>({
    {"Transfer(address,address,uint256)", "*from *to value"},
    {"Transfer(address,address,uint256)", "*from *to *id"},
    {"Approval(address,address,uint256)", "*owner *spender value"},
    {"Approval(address,address,uint256)", "*owner *spender *id"},
    {"ApprovalForAll(address,address,bool)", "*owner *operator approved"},
    {"TransferSingle(address,address,address,uint256,uint256)", "*operator *from *to id value"},
    {"Deposit(address,uint256)", "*to value"},
    {"Withdrawal(address,uint256)", "*from value"},
    {"OwnershipTransferred(address,address)", "*from *to"},
    {"Upgraded(address)", "*implementation"},
    {"Sync(uint112,uint112)", "reserve0 reserve1"},
    {"Swap(address,uint256,uint256,uint256,uint256,address)", "*sender in0 in1 out0 out1 *to"},
});

project::Contract common_interfaces() {
    project::Contract common;
    for (const auto& [signature, results] : common_functions) {
        common.functions.emplace_back(project::parse_signature(signature),
                                      project::parse_type(results).components);
    }
    for (const auto& [signature, names] : common_events) {
        project::Event& event = common.events.emplace_back(project::parse_signature(signature));
        for (const auto piece : std::views::split(names, ' ')) {
            const bool is_topic = piece.front() == '*';
            event.inputs[event.is_indexed.size()].name = std::string_view(piece).substr(is_topic);
            event.is_indexed.push_back(is_topic);
        }
    }
    return common;
}

std::string shortened(ByteView data) {
    if (data.size() <= longest_data) return to_hex(data);
    return fmt::format("{}… ({} bytes)", to_hex(data.first(longest_data)), data.size());
}

std::string_view prefix_of(Action action) {
    switch (action) {
        case Action::call: return "";
        case Action::call_code: return "callcode ";
        case Action::delegate_call: return "delegatecall ";
        case Action::static_call: return "staticcall ";
        case Action::create:
        case Action::create2: return "new ";
        case Action::self_destruct: return "selfdestruct to ";
    }
    std::unreachable();
}

}  // namespace

Decoder::Decoder(project::Project project) : project_(std::move(project)) {
    project_.contracts.push_back(common_interfaces());
}

const project::Contract* Decoder::contract_at(Step& step, const Address& address) const {
    const std::optional<evm::Account> account = step.after.account(address);
    if (!account || !account->code) return nullptr;
    return project_.find_by_runtime_code(account->code_bytes());
}

const project::Function* Decoder::function_of(project::Selector selector,
                                              const project::Contract* contract) const {
    if (const auto* own = contract != nullptr ? contract->find_function(selector) : nullptr) {
        return own;
    }
    for (const project::Contract& other : project_.contracts) {
        if (const project::Function* function = other.find_function(selector)) return function;
    }
    return nullptr;
}

std::string Decoder::outcome_of(const hooks::Call& call) const {
    if (call.exit == evm::Exit::revert) return "reverts: " + project_.describe_revert(call.output);
    if (call.exit != evm::Exit::success) return fmt::format("fails: {}", name_of(call.exit));
    return call.output.empty() || call.creates() ? "" : "returns " + shortened(call.output);
}

check::TraceLine Decoder::line_of(Step& step, const hooks::Call& call) const {
    const project::Contract* contract = contract_at(step, call.to);
    const std::string address = with_checksum(call.to);
    check::TraceLine line{.depth = call.depth, .outcome = outcome_of(call)};
    line.text = fmt::format("{}{}", prefix_of(call.action),
                            contract != nullptr ? contract->name + "@" + address : address);
    const bool pays = !call.value.is_zero() && call.action != Action::delegate_call;
    const std::string payment = pays ? fmt::format("{{value: {}}}", to_decimal(call.value)) : "";
    if (call.creates() || call.input.empty()) {
        line.text += payment;
        return line;
    }

    const auto selector = call.is_precompile ? std::nullopt : project::leading_selector(call.input);
    const project::Function* function = selector ? function_of(*selector, contract) : nullptr;
    const auto arguments = function != nullptr ? decode_call(*function, call.input) : std::nullopt;
    line.text +=
        arguments ? "." + format_call(*function, *arguments).insert(function->name.size(), payment)
                  : payment + " " + shortened(call.input);
    if (!arguments || call.exit != evm::Exit::success || function->outputs.empty()) return line;
    if (const auto results = project::decode(function->outputs, call.output)) {
        std::vector<std::string> texts;
        for (const auto& [type, value] : std::views::zip(function->outputs, *results)) {
            texts.push_back(format_value(type, value));
        }
        line.outcome = fmt::format("returns {}", fmt::join(texts, ", "));
    }
    return line;
}

std::vector<check::TraceLine> Decoder::trace_of(Step& step) const {
    const hooks::Trace& trace = step.rehearsal.trace;
    std::vector<check::TraceLine> lines;
    auto log = trace.logs.begin();
    // How many calls each has made so far.
    std::vector<unsigned> made(trace.calls.size());
    const auto is_due = [&](size_t next) {
        if (log->call >= next || made[log->call] < log->position) return false;
        // It waits for all that lies below the last of those calls.
        return next == made.size() || trace.calls[next].depth <= trace.calls[log->call].depth + 1;
    };
    for (size_t next = 0; next <= trace.calls.size(); ++next) {
        for (; log != trace.logs.end() && is_due(next); ++log) {
            lines.push_back({.depth = trace.calls[log->call].depth + 1,
                             .text = "emit " + project_.describe_log(log->topics, log->data)});
        }
        if (next == trace.calls.size()) break;
        if (next > 0) ++made[trace.calls[next].parent];
        lines.push_back(line_of(step, trace.calls[next]));
    }
    return lines;
}

std::string Decoder::name_of_slot(Step& step, const Address& contract, const Word& slot) const {
    std::vector<std::string_view> names;
    if (const project::Contract* known = contract_at(step, contract)) {
        for (const project::StorageVariable& variable : known->storage.variables) {
            if (variable.slot == slot) names.push_back(variable.name);
        }
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace assay::simulate
