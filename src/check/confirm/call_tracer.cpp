#include "check/confirm/call_tracer.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "check/call_kind.hpp"
#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/deployment.hpp"
#include "check/cheats/text.hpp"
#include "evm/machine.hpp"

namespace assay::check {
namespace {

constexpr size_t most_lines = 10'000;
constexpr size_t longest_value = 200;

std::string shortened(std::string text) {
    if (text.size() > longest_value) text.replace(longest_value, text.npos, "...");
    return text;
}

std::string describe_value(const Word& value) {
    return value.is_zero() ? "" : "{value: " + to_decimal(value) + "}";
}

/// Nothing if the data is not of these types.
std::optional<std::string> describe_values(std::span<const project::AbiType> types, ByteView data,
                                           const std::map<Address, std::string>& labels) {
    const auto values = project::decode(types, data);
    if (!values) return std::nullopt;
    std::string list;
    for (size_t i = 0; i < types.size(); ++i) {
        const project::AbiValue& value = (*values)[i];
        const auto label = labels.find(to_address(value.word));
        const bool is_labelled =
            types[i].kind == project::AbiType::Kind::address && label != labels.end();
        if (i > 0) list += ", ";
        if (!types[i].name.empty()) list += types[i].name + " = ";
        list += shortened(is_labelled ? label->second : project::format_value(types[i], value));
    }
    return list;
}

/// These say something about the run that the calls around them do not.
bool is_telling(std::string_view cheatcode) {
    constexpr std::array<std::string_view, 8> prefixes{"expect", "mock",  "warp", "roll",
                                                       "deal",   "store", "etch", "revertTo"};
    return std::ranges::any_of(prefixes, [&](auto start) { return cheatcode.starts_with(start); });
}

/// A private key or a variable may be a secret.
bool may_hold_secret(const project::Signature& cheatcode) {
    constexpr std::array<std::string_view, 5> prefixes{"sign", "addr", "env", "rememberKey",
                                                       "createWallet"};
    const std::string& name = cheatcode.name;
    if (name == "broadcast" || name == "startBroadcast" || name == "getNonce") {
        return !cheatcode.inputs.empty() &&
               cheatcode.inputs[0].kind != project::AbiType::Kind::address;
    }
    return std::ranges::any_of(prefixes, [&](auto start) { return name.starts_with(start); });
}

}  // namespace

std::vector<NamedValue> name_values(std::span<const project::AbiType> types, ByteView data) {
    std::vector<NamedValue> named;
    const auto values = project::decode(types, data);
    for (size_t i = 0; values && i < types.size(); ++i) {
        named.push_back(
            {types[i].name, types[i].canonical(), project::format_value(types[i], (*values)[i])});
    }
    return named;
}

std::optional<size_t> CallTracer::add(TraceLine line) {
    std::vector<TraceLine>& trace = traces_.back();
    if (trace.size() == most_lines) trace.push_back({.text = "... and more"});
    if (trace.size() > most_lines) return std::nullopt;
    line.depth = frames_.size() - 1;
    trace.push_back(std::move(line));
    return trace.size() - 1;
}

std::string CallTracer::name_of(const Address& account) const {
    if (const auto label = labels_.find(account); label != labels_.end()) return label->second;
    const auto known = contracts_.find(account);
    return known != contracts_.end() && known->second ? known->second->name : to_hex(account);
}

std::string CallTracer::describe_call(const project::Signature& function, ByteView data,
                                      const Word& value) const {
    const ByteView arguments = data.subspan(sizeof(project::Selector));
    const auto decoded = describe_values(function.inputs, arguments, labels_);
    return function.name + describe_value(value) + "(" +
           decoded.value_or(shortened(to_hex(arguments))) + ")";
}

std::string CallTracer::describe_creation(const evm::Message& message) {
    const project::Contract* contract = project_.find_by_creation_code(message.init_code);
    if (contract == nullptr) return "new contract" + describe_value(message.value);
    const ByteView arguments = message.init_code.subspan(contract->creation.bytes.size());
    return "new " + contract->name + describe_value(message.value) + "(" +
           describe_values(contract->constructor_inputs, arguments, labels_).value_or("") + ")";
}

void CallTracer::enter_cheatcode(const evm::Message& message, TraceLine& line) {
    line.is_detail = true;
    const project::Signature* signature = find_cheatcode(message.data);
    if (signature == nullptr) return;
    const std::string& name = signature->name;
    const bool is_svm = to_word(message.code_address) == svm_address;
    const bool is_shown = !may_hold_secret(*signature);
    line.text = (is_svm ? "svm." : "vm.") +
                (is_shown ? describe_call(*signature, message.data, {}) : name + "(...)");
    line.is_detail = !is_telling(name);
    if (name == "label") {
        if (const auto values = project::decode_call(*signature, message.data)) {
            labels_[to_address((*values)[0].word)] = as_text((*values)[1].bytes);
        }
    }
    if (name.starts_with("random") || name == "setArbitraryStorage") {
        script_.obstacle = "Forge would choose the values of vm." + name + " itself";
    }
}

void CallTracer::enter(evm::Machine& machine, Host* host, std::optional<SourceLine> source) {
    const evm::Message& message = machine.get_message();
    Frame frame{.caller = message.caller};
    if (message.depth.value == 0) {
        frames_ = {frame};
        traces_.emplace_back();
        return;
    }
    TraceLine line{.source = std::move(source)};
    const Word callee = to_word(message.code_address);
    if (is_creation(message.kind)) {
        line.text = describe_creation(message);
    } else if (host != nullptr && (callee == vm_address || callee == svm_address)) {
        enter_cheatcode(message, line);
    } else if (host != nullptr && callee == deployer_address) {
        line.text = "vm.deployCode(...)";
    } else if (host != nullptr && callee == console_address) {
        line.text = "console.log: " + console_line(*host);
    } else {
        const project::Contract*& contract = contracts_[message.code_address];
        const ByteView code = machine.get_code(message.code_address);
        if (contract == nullptr || !contract->runtime.is_prefix_of(code)) {
            contract = project_.find_by_runtime_code(code);
        }
        const auto selector = project::leading_selector(message.data);
        if (contract != nullptr && selector) frame.function = contract->find_function(*selector);
        const bool delegates = message.kind == CallKind::delegate_call;
        const Word value = delegates ? Word{} : message.value;
        line.text = (delegates ? "delegate to " : "") + name_of(message.code_address) + ".";
        line.text += frame.function != nullptr ? describe_call(*frame.function, message.data, value)
                                               : "call" + describe_value(value) + "(" +
                                                     shortened(to_hex(message.data)) + ")";
    }
    frame.line = add(std::move(line));
    frames_.push_back(frame);
}

void CallTracer::start(evm::Machine& machine) {
    const evm::Message& message = machine.get_message();
    const Frame& frame = frames_.back();
    if (frames_.size() == 1) calldata_.push_back(to_bytes(message.data));
    if (frame.line && message.caller != frame.caller) {
        traces_.back()[*frame.line].text.insert(0, name_of(message.caller) + " → ");
    }
}

std::string CallTracer::describe_outcome(const Frame& frame, ByteView output, Exit exit) const {
    if (exit == Exit::revert) return "reverts with " + shortened(project_.describe_revert(output));
    if (exit != Exit::success) {
        std::string name{generated::name_of(exit)};
        std::ranges::replace(name, '_', ' ');
        return "fails: " + name;
    }
    if (frame.function == nullptr || frame.function->outputs.empty()) return "";
    return "returns " + describe_values(frame.function->outputs, output, labels_)
                            .value_or(shortened(to_hex(output)));
}

void CallTracer::leave(evm::Machine& machine, Exit exit) {
    const evm::Message& message = machine.get_message();
    const Frame frame = frames_.back();
    frames_.pop_back();
    const ByteView output = machine.get_output();
    if (is_creation(message.kind) && exit == Exit::success) {
        contracts_[message.target] = project_.find_by_runtime_code(output);
    }
    if (to_word(message.code_address) == svm_address && !output.empty()) {
        script_.answers[to_bytes(message.data)].push_back(to_bytes(output));
    }
    if (frame.line) traces_.back()[*frame.line].outcome = describe_outcome(frame, output, exit);
}

void CallTracer::log(const evm::Log& log, std::optional<SourceLine> source) {
    add({.text = "emit " + shortened(project_.describe_log(log.topics, log.data)),
         .source = std::move(source)});
}

void CallTracer::finish(Counterexample& counterexample) {
    const size_t first = traces_.size() - counterexample.calls.size();
    for (size_t i = 0; i < counterexample.calls.size(); ++i) {
        counterexample.calls[i].trace = std::move(traces_[first + i]);
    }
    Script& script = counterexample.script;
    // The first transaction is the creation.
    for (size_t i = 1; i < first; ++i) script.set_up.push_back(std::move(calldata_[i]));
    script.answers = std::move(script_.answers);
    script.obstacle = std::move(script_.obstacle);
}

}  // namespace assay::check
