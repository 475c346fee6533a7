#pragma once

#include "check/cheats/slots.hpp"
#include "evm/observers.hpp"
#include "generated/opcodes.hpp"

namespace assay::check {

/// Tells `vm.record` of the slots that the concrete EVM uses, and passes all on to another tracer.
class SlotTracer final : public evm::Tracer {
public:
    explicit SlotTracer(Host& host) : host_(host) {}

    /// That may be null.
    evm::Tracer& in_front_of(evm::Tracer* next) {
        next_ = next;
        return *this;
    }

    void enter_frame(evm::Machine& machine) override {
        if (next_ != nullptr) next_->enter_frame(machine);
    }
    void before_instruction(evm::Machine& machine, const evm::Step& step) override {
        opcode_ = step.opcode;
        if (!step.stack.empty()) top_ = step.stack.back();
        if (passes_on()) next_->before_instruction(machine, step);
    }
    void after_instruction(uint64_t cost, Exit exit) override {
        if (passes_on()) next_->after_instruction(cost, exit);
        const bool writes = opcode_ == generated::op::SSTORE;
        if (exit != Exit::none || (!writes && opcode_ != generated::op::SLOAD)) return;
        if (host_.cheats().watches_slots()) watch_slot(host_, host_.store.constant(top_), writes);
    }
    void exit_frame(evm::Machine& machine, Exit exit) override {
        if (next_ != nullptr) next_->exit_frame(machine, exit);
    }

private:
    [[nodiscard]] bool passes_on() const { return next_ != nullptr && !next_->ignores[opcode_]; }

    Host& host_;
    evm::Tracer* next_ = nullptr;
    uint8_t opcode_ = 0;
    Word top_;
};

}  // namespace assay::check
