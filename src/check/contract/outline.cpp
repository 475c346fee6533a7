#include "check/contract/outline.hpp"

#include <algorithm>
#include <set>

#include "check/contract/tables.hpp"
#include "generated/opcodes.hpp"
#include "symbolic/strangers.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

namespace op = generated::op;
using project::AbiType;

constexpr const char* forgotten = "forgotten";

/// Whether the instruction can do nothing but read or write data, at a place that is not constant.
bool is_vague(symbolic::Domain& domain, uint8_t opcode) {
    const auto varies = [&](size_t depth) { return !domain.peek(depth).is_constant(); };
    switch (opcode) {
        case op::MLOAD:
        case op::MSTORE:
        case op::MSTORE8:
        case op::CALLDATALOAD: return varies(0);
        case op::KECCAK256: return varies(0) || varies(1);
        case op::MCOPY:
        case op::CODECOPY:
        case op::CALLDATACOPY: return varies(0) || varies(1) || varies(2);
        // Any other range may be out of bounds.
        case op::RETURNDATACOPY:
            return domain.peek(1) == term::zero && domain.peek(2) == domain.get_return_data().size;
        default: return false;
    }
}

/// The patterns of the slots that some runs write, and the places of their calls, by whether the
/// selector is a constant.
struct Marks {
    std::set<std::pair<Term, bool>> slots;
    std::set<size_t> unnamed_calls;
    std::set<size_t> named_calls;
};

Marks marks_of(Subject& subject, std::span<const Run> runs) {
    term::Store& store = subject.store;
    symbolic::Reasoner anywhere(store);
    Marks marks;
    for (const Run& run : runs) {
        if (run.outcome == Outcome::revert) continue;
        for (const Event& event : run.events) {
            if (event.kind == Event::Kind::write) {
                const project::Contract& contract = subject.contract;
                const auto& layout =
                    event.is_transient ? contract.transient_storage : contract.storage;
                marks.slots.emplace(pattern_of(subject.theory, anywhere, &layout, event.slot),
                                    event.is_transient);
            }
            if (event.kind != Event::Kind::call) continue;
            const Term selector = store.slice(word_at(anywhere, event.data, term::zero), 224, 32);
            (selector.is_constant() ? marks.named_calls : marks.unnamed_calls).insert(event.pc);
        }
    }
    return marks;
}

}  // namespace

bool has_nested_arrays(std::span<const AbiType> types) {
    return std::ranges::any_of(types, [](const AbiType& type) {
        return (type.kind == AbiType::Kind::dynamic_array && type.components[0].is_dynamic()) ||
               has_nested_arrays(type.components);
    });
}

void forget_memory(symbolic::Domain& domain) {
    const std::string name =
        "memory#" + std::to_string(term::Store::index(domain.store.variable("a new memory")));
    symbolic::Buffer& memory = domain.state.machine.frame.memory;
    memory = {};
    memory.below =
        any_words(domain.theory, name, domain.store.constant(symbolic::farthest_offset)).layers;
}

bool skip_data_instruction(symbolic::Domain& domain) {
    symbolic::Frame& frame = domain.state.machine.frame;
    const uint8_t opcode = frame.code->opcode_at(frame.pc);
    const generated::OpcodeInfo& info = generated::opcode_table[opcode];
    if (frame.height < info.stack_need || !is_vague(domain, opcode)) return false;
    frame.height += info.stack_change;
    if (opcode == op::MLOAD || opcode == op::CALLDATALOAD || opcode == op::KECCAK256) {
        frame.stack[frame.height - 1] = domain.store.variable(forgotten);
    } else {
        forget_memory(domain);
    }
    frame.next_pc = ++frame.pc;
    return true;
}

bool has_forgotten_word(const term::Store& store, Term term) {
    return std::ranges::any_of(term::subterms(store, {&term, 1}), [&](Term part) {
        return store.op(part) == term::Op::Variable && store.name(part).starts_with(forgotten);
    });
}

bool is_faithful(Subject& subject, std::span<const Run> outline, std::span<const Run> detailed) {
    const Marks vague = marks_of(subject, outline);
    const Marks known = marks_of(subject, detailed);
    const auto is_blurred = [&](size_t pc) {
        return known.named_calls.contains(pc) || !known.unnamed_calls.contains(pc);
    };
    return std::ranges::none_of(vague.unnamed_calls, is_blurred) &&
           std::ranges::includes(known.slots, vague.slots);
}

}  // namespace assay::check::contract
