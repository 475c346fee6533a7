#include "check/contract/leaper.hpp"

#include <algorithm>
#include <set>

#include "check/call_kind.hpp"
#include "check/contract/outline.hpp"
#include "check/contract/remainder.hpp"
#include "generated/opcodes.hpp"
#include "symbolic/merge.hpp"
#include "symbolic/strangers.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

namespace op = generated::op;
using symbolic::Domain;
using symbolic::Frame;

constexpr const char* forgotten = "a forgotten word";

/// A JUMPDEST that a path has passed, with those before it.
struct Passage : symbolic::Attachment {
    std::shared_ptr<const Passage> earlier;
    size_t pc = 0;
    std::vector<Term> stack;
    /// If the path went on from any state: the words of the stack that it forgot.
    std::optional<std::set<size_t>> open;
};

bool is_same_call(const term::Store& store, const Passage& passage, const Frame& frame) {
    return passage.pc == frame.pc &&
           symbolic::have_same_landings(store, *frame.code, passage.stack,
                                        std::span(frame.stack).first(frame.height));
}

/// No state that is forgotten stands for one with more children.
bool has_created(Probe& probe) {
    return std::ranges::any_of(probe.events(),
                               [](const Event* event) { return is_creation(event->call_kind); });
}

/// To read through pointers that may be any is slow, and would tell nothing.
void skip_loads(Domain& domain) {
    Frame& frame = domain.state.machine.frame;
    while (true) {
        const uint8_t opcode = frame.code->opcode_at(frame.pc);
        if (opcode == op::MSIZE) symbolic::unsupported("MSIZE after a loop that is not unrolled");
        if (opcode == op::KECCAK256 && frame.height >= 2 && !domain.peek(1).is_constant()) {
            --frame.height;
        } else if (opcode != op::MLOAD || frame.height == 0) {
            return;
        }
        frame.stack[frame.height - 1] = domain.store.variable(forgotten);
        frame.next_pc = ++frame.pc;
    }
}

/// Whether a slot still shows which variable it is part of.
bool is_rooted(symbolic::Theory& theory, Term slot) {
    if (slot.is_constant()) return true;
    std::set<Term> seen;
    for (std::vector pending{slot}; !pending.empty();) {
        const Term part = pending.back();
        pending.pop_back();
        if (!seen.insert(part).second) continue;
        const std::span<const Term> operands = theory.store.operands(part);
        if (theory.store.op(part) == term::Op::Add) {
            pending.append_range(operands);
        } else if (theory.hashes.is_hash(part) && !operands.empty()) {
            if (operands.back().is_constant()) return true;
            pending.push_back(operands.back());
        }
    }
    return false;
}

/// Claims find their variables by the form of a slot, and would overlook one that has lost it.
void demand_rooted_slot(Domain& domain) {
    const Frame& frame = domain.state.machine.frame;
    const uint8_t opcode = frame.code->opcode_at(frame.pc);
    if ((opcode == op::SLOAD || opcode == op::SSTORE) && frame.height > 0 &&
        !is_rooted(domain.theory, domain.peek(0)))
        symbolic::unsupported("a slot that comes from a loop that is not unrolled");
}

class Leaper final : public Monitor {
public:
    explicit Leaper(std::vector<Door> doors) : doors_(std::move(doors)) {}

    [[nodiscard]] bool asks_for(const Door& door, size_t /*pc*/) const override {
        return std::ranges::contains(doors_, door);
    }

    void before_instruction(Probe& probe) override {
        Domain& domain = probe.domain();
        const symbolic::Machine& machine = domain.state.machine;
        if (machine.waiting || !machine.frame.gas.is_ample()) return;
        if (machine.is_havocked) {
            skip_loads(domain);
            demand_rooted_slot(domain);
        }
        if (machine.frame.code->opcode_at(machine.frame.pc) != op::JUMPDEST) return;
        pass(probe);
        leap(domain);
    }

private:
    void forget_memory(Domain& domain, symbolic::Machine& machine) {
        machine.frame.memory = {};
        machine.frame.memory.below = any_bytes(domain).layers;
        machine.frame.sites.clear();
        machine.is_havocked = true;
    }

    Data any_bytes(Domain& domain) {
        return symbolic::any_bytes(domain.theory, "forgotten bytes " + std::to_string(++names_));
    }

    /// A path that comes back goes on from any state, and ends once it is back within that.
    void pass(Probe& probe) {
        Domain& domain = probe.domain();
        Frame& frame = domain.state.machine.frame;
        const auto now = std::make_shared<Passage>();
        now->earlier = std::static_pointer_cast<const Passage>(probe.note());
        const Passage* last = now->earlier.get();
        while (last != nullptr && !is_same_call(domain.store, *last, frame))
            last = last->earlier.get();
        if (last != nullptr && !has_created(probe)) {
            std::set<size_t> open = last->open.value_or(std::set<size_t>{});
            for (size_t i = 0; i < frame.height; ++i) {
                if (frame.stack[i] != last->stack[i]) open.insert(i);
            }
            if (open == last->open) probe.cut();
            for (const size_t i : open) frame.stack[i] = domain.store.variable(forgotten);
            now->open = std::move(open);
            now->earlier = last->earlier;
            forget_memory(domain, domain.state.machine);
            domain.set_return_data(any_bytes(domain));
            probe.forget_everything();
        }
        now->pc = frame.pc;
        now->stack.assign_range(std::span(frame.stack).first(frame.height));
        probe.set_note(now);
    }

    void leap(Domain& domain) {
        const size_t pc = domain.state.machine.frame.pc;
        if (plain_.contains(pc)) return;
        const auto landings = past_silent_loops(domain.store, domain.state.machine.frame);
        if (!landings) return void(plain_.insert(pc));
        for (const Landing& landing : *landings) {
            symbolic::State state = domain.state;
            Frame& frame = state.machine.frame;
            frame.height = landing.stack.size();
            frame.stack.resize(std::max(frame.stack.size(), frame.height));
            for (size_t i = 0; i < frame.height; ++i) {
                const std::optional<Term>& known = landing.stack[i];
                frame.stack[i] = known ? *known : domain.store.variable(forgotten);
            }
            frame.next_pc = landing.pc;
            state.machine.instructions = pc + 1;
            forget_memory(domain, state.machine);
            domain.pending.push_back(std::move(state));
        }
        throw symbolic::Stop{.kind = symbolic::Stop::Kind::infeasible};
    }

    std::vector<Door> doors_;
    /// Where no loop was found to leap over. It only saves looking again.
    std::set<size_t> plain_;
    size_t names_ = 0;
};

}  // namespace

std::unique_ptr<Monitor> leap_over_loops(std::span<const Run> runs) {
    std::vector<Door> doors;
    bool is_needed = false;
    for (const Run& run : runs) {
        if (run.door.function == nullptr || !run.stop) continue;
        is_needed |= (run.outcome == Outcome::stopped || is_outline(run)) && !run.door.is_view();
        if (!std::ranges::contains(doors, run.door)) doors.push_back(run.door);
    }
    return is_needed ? std::make_unique<Leaper>(std::move(doors)) : nullptr;
}

bool leaps_in(const Monitor* monitor, const Door& door) {
    const auto* leaper = dynamic_cast<const Leaper*>(monitor);
    return leaper != nullptr && leaper->asks_for(door, 0);
}

bool has_forgotten(const term::Store& store, Term term) {
    return std::ranges::any_of(term::subterms(store, {&term, 1}), [&](Term part) {
        return store.op(part) == term::Op::Variable && store.name(part) == forgotten;
    });
}

}  // namespace assay::check::contract
