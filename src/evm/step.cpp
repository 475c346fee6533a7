// The loop of spec/Evm/Step.lean, with its way of running instructions one by one.

#include "evm/machine.hpp"
#include "evm/threaded/loop.hpp"
#include "generated/execute.hpp"
#include "generated/frames.hpp"

namespace assay::evm {

Exit Machine::run_frames() {
    const Frame* outermost = frame_;
    Exit exit = Exit::call;
    while (true) {
        if (exit == Exit::call) {
            exit = enter();
        } else {
            exit = leave(exit);
            if (frame_ == outermost) return exit;
            generated::resume_caller(*this, exit);
            exit = Exit::none;
        }
        if (exit == Exit::none) exit = run_code();
    }
}

Exit Machine::enter() {
    std::optional<Exit> answer;
    if (interceptor_ != nullptr) answer = interceptor_->enter_frame(*this);
    if (tracer_ != nullptr) tracer_->enter_frame(*this);
    return answer.value_or(Exit::none) != Exit::none ? *answer : generated::begin_frame(*this);
}

Exit Machine::leave(Exit exit) {
    if (exit == Exit::success) {
        const Exit fault = generated::finish_frame(*this);
        if (fault != Exit::none) exit = fault;
    }
    if (interceptor_ != nullptr) exit = interceptor_->exit_frame(*this, exit);
    generated::leave_frame(*this, exit);
    if (tracer_ != nullptr) tracer_->exit_frame(*this, exit);
    return interceptor_ != nullptr ? interceptor_->report_frame(*this, exit) : exit;
}

Exit Machine::run_code() { return tracer_ != nullptr ? run_stepping() : run_threaded(*frame_); }

Exit Machine::run_stepping() {
    Frame& frame = *frame_;
    if (frame.resume != nullptr) leave_threaded(frame);
    while (true) {
        frame.pc = frame.next_pc;
        // Past the end of the code lies its padding, which reads as STOP.
        const uint8_t opcode = *(frame.program->code.data() + frame.pc);
        if (tracer_->ignores[opcode]) {
            ASSAY_TRY(run_instruction(opcode));
            continue;
        }
        const Step step{.pc = frame.pc,
                        .opcode = opcode,
                        .gas = frame.gas,
                        .stack = {frame.bottom, frame.top},
                        .memory = frame.memory.bytes(),
                        .depth = frame.message.depth.value,
                        .refund = get_refund().value};
        tracer_->before_instruction(*this, step);
        const Exit exit = run_instruction(opcode);
        tracer_->after_instruction(step.gas - frame.gas, exit);
        if (exit != Exit::none) return exit;
    }
}

Exit Machine::run_instruction(uint8_t opcode) {
    const generated::OpcodeInfo& info = generated::opcode_table[opcode];
    if (!info.exists_in(rules_.fork)) return Exit::invalid_opcode;
    frame_->next_pc = frame_->pc + 1 + info.immediate_size;
    const size_t height = frame_->top - frame_->bottom;
    if (height < info.stack_need) {
        // An instruction pops before it pays, but DUP and SWAP pop nothing, and pay first.
        const bool only_reads = info.stack_change >= 0 && info.stack_need + info.stack_change > 1;
        return only_reads && frame_->gas < info.base_gas ? Exit::out_of_gas : Exit::stack_underflow;
    }
    ASSAY_TRY(charge(Nat{uint64_t{info.base_gas}}));
    if (height + info.stack_growth > generated::stack_limit) return Exit::stack_overflow;
    if (opcode == generated::op::SELFDESTRUCT) return self_destruct();
    return generated::execute(*this, opcode);
}

Exit Machine::self_destruct() {
    if (interceptor_ == nullptr) return generated::op_selfdestruct(*this);
    const Address heir = to_address(peek(0));
    const Word estate = read(frame_->message.target).balance;
    const Exit exit = generated::op_selfdestruct(*this);
    if (exit == Exit::success) interceptor_->self_destruct(*this, heir, estate);
    return exit;
}

}  // namespace assay::evm
