// The step function of spec/Evm/Step.lean. The printed code is instantiated here and nowhere else.
#include "generated/execute.hpp"
#include "generated/frames.hpp"
#include "symbolic/domain.hpp"
#include "symbolic/stop.hpp"

namespace assay::symbolic {
namespace {

/// Between two looks at the clock.
constexpr unsigned instructions_per_step = 4096;

}  // namespace

void Domain::step() {
    Machine& machine = state.machine;
    if (machine.phase == Phase::leaving) return leave();
    const Exit exit = machine.phase == Phase::entering ? enter() : run_instructions();
    if (exit == Exit::call) return;
    machine.phase = exit == Exit::none ? Phase::running : Phase::leaving;
    machine.exit = exit;
}

Exit Domain::enter() {
    begin_step();
    if (is_metered()) fix_gas();
    if (interceptor_ != nullptr) {
        if (const auto answer = interceptor_->enter_frame(*this)) return *answer;
    }
    if (is_metered() && state.machine.is_havocked) {
        unsupported("a limit on gas after a loop that is not unrolled");
    }
    Message& message = frame().message;
    if (message.kind != CallKind::create && message.kind != CallKind::create2) {
        message.code_address = resolve(message.code_address);
        message.target = resolve(message.target);
    }
    frame().serial = theory.next_frame_serial();
    return generated::begin_frame(*this);
}

Exit Domain::run_instructions() {
    try {
        while (++instructions_ % instructions_per_step != 0) {
            if (const Exit exit = run_instruction(); exit != Exit::none) return exit;
            if (stops_at_landings && has_landed(state.machine)) return Exit::none;
        }
    } catch (const OutOfGas&) {
        return Exit::out_of_gas;
    }
    // An infeasible path may loop for ever.
    if (state.path.standing == Path::Standing::unchecked) settle();
    return Exit::none;
}

Exit Domain::run_instruction() {
    Frame& running = frame();
    running.pc = running.next_pc;
    if (settings.shows_instructions) interceptor_->before_instruction(*this);
    const uint8_t opcode = running.code->opcode_at(running.pc);
    const generated::OpcodeInfo& info = generated::opcode_table[opcode];
    if (!info.exists_in(settings.rules.fork)) return Exit::invalid_opcode;
    if (running.height < info.stack_need) return Exit::stack_underflow;
    if (running.height + info.stack_growth > generated::stack_limit) return Exit::stack_overflow;
    begin_instruction();
    if (opcode == generated::op::JUMPI) running.last_branch = running.pc;
    running.next_pc = running.pc + 1 + info.immediate_size;
    if (is_metered() && charge(Natural{uint64_t{info.base_gas}}) != Exit::none) {
        return Exit::out_of_gas;
    }
    const bool writes = opcode == generated::op::SSTORE;
    const bool is_watched = interceptor_ != nullptr && (writes || opcode == generated::op::SLOAD);
    const Term key = is_watched ? peek(0) : Term{};
    const Exit exit = generated::execute(*this, opcode);
    if (is_watched && exit == Exit::none) interceptor_->access_slot(*this, key, writes);
    return exit;
}

void Domain::leave() {
    begin_step();
    Machine& machine = state.machine;
    Exit exit = machine.exit;
    if (exit == Exit::success) {
        if (const Exit fault = generated::finish_frame(*this); fault != Exit::none) exit = fault;
    }
    if (interceptor_ != nullptr) exit = interceptor_->exit_frame(*this, exit);
    generated::leave_frame(*this, exit);
    if (machine.waiting == nullptr) {
        machine.phase = Phase::done;
        machine.exit = exit;
    } else {
        generated::resume_caller(*this, exit);
        machine.phase = Phase::running;
    }
}

}  // namespace assay::symbolic
