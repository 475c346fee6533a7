#include "check/clauses/inner/places.hpp"

#include <algorithm>

#include "check/clauses/inner/doors.hpp"
#include "lang/reach.hpp"

namespace assay::check::inner {
namespace {

constexpr const char* via_ir = "a via-IR build keeps no map of its locals";

bool lies_in(const Instruction& instruction, const Node& node) {
    return instruction.range && node.range().covers(*instruction.range);
}

/// Whether evaluating it changes nothing and cannot revert.
bool is_inert(const Node& condition) {
    std::vector<const Node*> parts = condition.descendants();
    parts.push_back(&condition);
    return std::ranges::all_of(parts, [](const Node* part) {
        if (part->is("BinaryOperation") || part->is("UnaryOperation")) {
            constexpr std::string_view harmless = " < <= > >= == != && || ! & | ^ ~ << >> ";
            return harmless.contains(" " + std::string(part->text("operator")) + " ") &&
                   part->references("function").empty();
        }
        if (part->type().starts_with("enum") || part->type().contains(" calldata")) {
            return part->parent()->text("memberName") == "length";
        }
        return part->is("Identifier") || part->is("Literal") || part->is("MemberAccess") ||
               part->is("TupleExpression");
    });
}

}  // namespace

bool is_plain(const project::CompilerSettings& compiler) {
    const auto is_on = [&](const std::string& step) {
        return compiler.json.contains('"' + step + "\":true");
    };
    return !compiler.optimizer && !compiler.via_ir && !is_on("inliner") && !is_on("deduplicate");
}

Places::Places(const project::Project& project, const project::Contract& contract, bool of_creation)
    : syntax_(*project.syntax),
      contract_(syntax_.of(contract)),
      is_via_ir_(contract.compiler.via_ir),
      is_optimised_(!is_plain(contract.compiler)),
      listing_(of_creation ? contract.creation : contract.runtime) {
    for (const contract::Door& door : all_doors(contract)) {
        if ((door.kind == contract::Door::Kind::deployment) != of_creation) continue;
        reachable_.insert_range(code_behind(project, contract, door));
    }
    for (const Jump& jump : listing_.jumps()) {
        if (jump.may_close_short_loop() && (is_via_ir_ || loop_of(*jump.jump) == nullptr)) {
            other_heads_.insert(jump.target->pc);
        }
    }
}

/// The optimiser makes one function of two whose code is the same.
bool Places::may_call(const Instruction& jump, const Node& function) const {
    if (!jump.is_call) return lies_in(jump, function);
    if (jump.range == function.range()) return true;
    const Node* call = jump.range ? syntax_.at(*jump.range) : nullptr;
    if (call == nullptr) return false;
    const Node* callee = call->is("FunctionCall") ? call->child("expression") : call;
    return lang::code_named_by(*callee, contract_) == &function;
}

const Instruction* Places::entry_of(const Node& function) const {
    const auto call = std::ranges::find_if(listing_.jumps(), [&](const Jump& jump) {
        return jump.jump->is_call && jump.target->range == function.range();
    });
    if (call == listing_.jumps().end()) {
        // The code that decodes an external function's arguments has its range too.
        const bool is_first = !is_optimised_ && function.text("functionSelector").empty() &&
                              function.text("kind") != "receive" &&
                              function.text("kind") != "fallback";
        return is_first ? listing_.first_landing(function.range()) : nullptr;
    }
    if (!is_optimised_) return call->target;
    const bool is_shared = std::ranges::any_of(listing_.jumps(), [&](const Jump& jump) {
        return jump.target == call->target && !may_call(*jump.jump, function);
    });
    return is_shared || listing_.is_one_block(*call->target) ? nullptr : call->target;
}

Routine Places::routine_at(const Instruction& entry, const Node& function) const {
    Routine routine{&function};
    for (const Jump& jump : listing_.jumps()) {
        if (jump.target == &entry && !jump.jump->is_call) routine.turns.insert(jump.jump->pc);
    }
    return routine;
}

std::optional<std::string> Places::add_function(const Node& definition) {
    const bool is_named = reachable_.contains(&definition);
    if (is_via_ir_) return is_named ? std::optional(via_ir) : std::nullopt;
    if (definition.text("kind") == "constructor") {
        return "the constructor of a base has no beginning or end of its own in the bytecode";
    }
    const Instruction* entry = entry_of(definition);
    if (entry == nullptr) {
        if (!is_named) return std::nullopt;
        const std::string name(definition.name());
        if (!definition.text("functionSelector").empty())
            return name + " is in the code of a linked library";
        return is_optimised_ ? "the optimiser has inlined or merged " + name
                             : name + " was not found in the bytecode";
    }
    routines_[entry->pc] = routine_at(*entry, definition);
    routines_[entry->pc].exits = listing_.exits_from(*entry);
    return std::nullopt;
}

const Node* Places::loop_of(const Instruction& instruction) const {
    if (!instruction.range) return nullptr;
    for (const char* kind : {"ForStatement", "WhileStatement", "DoWhileStatement", "YulForLoop"}) {
        const Node* loop = syntax_.at(*instruction.range, kind);
        if (loop != nullptr && loop->range() == instruction.range) return loop;
    }
    return nullptr;
}

/// Nothing if another loop turns to the same place.
std::optional<Head> Places::head_at(const Jump& back, const Node& loop) const {
    Head head{&loop};
    if (head.is_after_test()) return head;
    for (const Jump& jump : listing_.jumps()) {
        if (jump.target != back.target || !jump.goes_back() || jump.jump->is_call) continue;
        const Node* turning = loop_of(*jump.jump);
        if (turning != nullptr && turning != &loop) return std::nullopt;
        head.turns.insert(jump.jump->pc);
    }
    return head;
}

std::optional<std::string> Places::add_loop(const Node& loop) {
    std::vector<Layout> layouts;
    std::map<size_t, Routine> hosts;
    for (const Node* function : reachable_) {
        if (!function->is("FunctionDefinition")) continue;
        const std::vector<Layout> own = layouts_at(loop, *function, contract_);
        layouts.append_range(own);
        if (own.empty() || function->text("kind") == "constructor") continue;
        const Instruction* entry = entry_of(*function);
        if (entry == nullptr && !is_via_ir_)
            return "the function around the loop was not found in the bytecode";
        if (entry != nullptr) hosts[entry->pc] = routine_at(*entry, *function);
    }
    if (layouts.empty()) return std::nullopt;
    if (is_via_ir_) return via_ir;
    const bool is_do = loop.is("DoWhileStatement");
    if (is_do && !is_inert(*loop.child("condition"))) {
        return "the condition of a `do` loop with an invariant must have no effect, and no way to "
               "revert";
    }

    std::map<size_t, Head> heads;
    for (const Jump& jump : listing_.jumps()) {
        const bool is_turn = jump.jump->range == loop.range() && jump.goes_back() &&
                             !jump.jump->is_call && jump.is_conditional() == is_do;
        if (!is_turn) continue;
        auto head = head_at(jump, loop);
        const Instruction& place = is_do ? *jump.push : *jump.target;
        if (!head || heads_.contains(place.pc))
            return "two loops begin at one place in the bytecode";
        head->layouts = layouts;
        heads[place.pc] = *std::move(head);
    }
    // Each way to the loop has its own copy of it.
    if (heads.size() < layouts.size()) return "the loop was not found in the bytecode";
    heads_.merge(heads);
    routines_.merge(hosts);
    return std::nullopt;
}

void Places::remove_loop(const Node& loop) {
    std::erase_if(heads_, [&](const auto& entry) { return entry.second.loop == &loop; });
}

std::set<size_t> Places::watched() const {
    std::set<size_t> places;
    for (const auto& [pc, routine] : routines_) {
        places.insert(pc);
        places.insert_range(routine.exits);
        places.insert_range(routine.turns);
    }
    for (const auto& [pc, head] : heads_) {
        places.insert(pc);
        places.insert_range(head.turns);
    }
    // What is seen next after a jump then tells whether it was taken.
    for (const Jump& jump : listing_.jumps()) {
        if (jump.is_conditional() && places.contains(jump.jump->pc))
            places.insert(jump.jump->pc + 1);
    }
    return places;
}

}  // namespace assay::check::inner
