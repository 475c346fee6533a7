#include "hooks/recorder.hpp"

#include <utility>

#include "base/error.hpp"
#include "evm/machine.hpp"
#include "generated/accounts.hpp"

namespace assay::hooks {

static_assert(std::to_underlying(Action::create2) == std::to_underlying(evm::CallKind::create2));

Trace Recorder::take() {
    for (Call& call : trace_.calls) {
        call.is_reverted = call.exit != evm::Exit::success || trace_.calls[call.parent].is_reverted;
    }
    open_.clear();
    // A copy has just the room that it needs, and the buffers here serve the next transaction.
    Trace taken{trace_.calls, trace_.logs, storage_};
    trace_.calls.clear();
    trace_.logs.clear();
    return taken;
}

Call& Recorder::add_call() {
    Call& call = trace_.calls.emplace_back();
    call.depth = open_.size();
    if (!open_.empty()) {
        call.parent = open_.back();
        call.position = trace_.calls[call.parent].subcalls++;
    }
    return call;
}

ByteView Recorder::keep(ByteView data) {
    if (!keeps_data_) return {};
    kept_bytes_ += data.size();
    if (kept_bytes_ > most_traced_bytes) {
        throw InputError("the calls pass more data than the 1 GiB that a trace may hold");
    }
    return storage_->copy(data);
}

std::optional<evm::Exit> Recorder::enter_frame(evm::Machine& machine) {
    const evm::Message& message = machine.get_message();
    Call& call = add_call();
    open_.push_back(trace_.calls.size() - 1);
    if (message.kind != evm::CallKind::system) call.action = static_cast<Action>(message.kind);
    call.from = call.action == Action::delegate_call ? message.target : message.caller;
    call.to = message.code_address;
    call.value = message.value;
    call.gas = message.gas.value;
    call.input = keep(call.creates() ? message.init_code : message.data);
    call.is_precompile = generated::is_precompile(machine, machine.get_rules(), call.to);
    return std::nullopt;
}

evm::Exit Recorder::report_frame(evm::Machine& machine, evm::Exit exit) {
    Call& call = trace_.calls[open_.back()];
    open_.pop_back();
    if (call.creates()) call.to = machine.get_message().target;
    call.gas_used = call.gas - machine.gas_left().value;
    call.output = keep(machine.get_output());
    call.exit = exit;
    return exit;
}

void Recorder::log(evm::Machine& /*machine*/, const evm::Log& log) {
    if (!keeps_data_) return;
    const evm::Log kept{log.address, storage_->copy(log.topics), keep(log.data)};
    trace_.logs.push_back({kept, open_.back(), trace_.calls[open_.back()].subcalls});
}

void Recorder::self_destruct(evm::Machine& machine, const Address& heir, const Word& estate) {
    Call& call = add_call();
    call.action = Action::self_destruct;
    call.from = machine.get_message().target;
    call.to = heir;
    call.value = estate;
}

}  // namespace assay::hooks
