#include "check/clauses/inner/moments.hpp"

#include <algorithm>

#include "check/clauses/modifies.hpp"

namespace assay::check::inner {
namespace {

using clauses::Frame;
using clauses::Place;
using contract::Scene;
using contract::Statement;
using lang::Expr;
using lang::Tag;
using symbolic::unsupported;
using term::Term;
using Kind = lang::Variable::Kind;

/// A variable whose first word is at `index` of one event's stack, with the memory of another.
Place place_at(Scene& scene, const Expr& variable, const Event& event, size_t index,
               const Event& seen) {
    const Term word = event.words.at(index);
    if (variable.type->is_scalar()) return {.at = word};
    if (variable.location == lang::Location::storage) return {Place::Kind::storage, word};
    if (variable.location == lang::Location::memory) {
        return {.kind = Place::Kind::memory, .at = word, .memory = seen.memory};
    }
    if (event.depth > 0) unsupported("calldata, in a call of the contract by itself,");
    Place place{.kind = Place::Kind::encoded, .at = word, .data = scene.run.calldata};
    using enum lang::Type::Kind;
    if (variable.type->kind == dynamic_array || variable.type->kind == bytes) {
        place.length = event.words.at(index + 1);
    }
    return place;
}

Place argument_of(Scene& scene, const Expr& node, const Activation& call, const Event& seen) {
    if (node.variable.kind != Kind::argument || call.entry == nullptr) {
        unsupported("`" + node.text + "` as it was on entry");
    }
    const size_t offset = words_of(call.function->parameters().first(node.variable.index));
    return place_at(scene, node, *call.entry, call.base + offset, seen);
}

/// An external function's `old` is from before its ether arrives.
const contract::Snapshot& entry_of(const contract::Run& run, const Activation& call) {
    const auto is_inner = [](const Event& event) { return event.kind == Event::Kind::instruction; };
    const project::Function* door = run.door.function;
    const bool is_outermost =
        call.entry == nullptr ||
        (door != nullptr && door->definition == call.function->range() &&
         call.entry == std::to_address(std::ranges::find_if(run.events, is_inner)));
    return is_outermost ? run.entry : call.entry->before;
}

Frame frame_at(const contract::Run& run, const Arrival& arrival) {
    const auto place_of = [arrival](Scene& scene, const Expr& node) {
        const Activation& call = arrival.activation;
        if (node.is_old)
            return argument_of(scene, node, call, call.entry ? *call.entry : *arrival.event);
        const auto found = arrival.layout->offsets.find(node.variable.declaration);
        if (found == arrival.layout->offsets.end()) unsupported("`" + node.text + "` here");
        return place_at(scene, node, *arrival.event, call.base + found->second, *arrival.event);
    };
    return {&arrival.event->before, &entry_of(run, arrival.activation), place_of};
}

/// An argument is the word that it was on entry; what it points to is as it is `now`.
Frame frame_of(const Activation& call, const Event& now) {
    const auto place_of = [call, &now](Scene& scene, const Expr& node) {
        if (node.variable.kind != Kind::result || node.is_old || &now != call.exit) {
            return argument_of(scene, node, call, node.is_old ? *call.entry : now);
        }
        const size_t offset = words_of(call.function->results().first(node.variable.index));
        return place_at(scene, node, now, call.base - 1 + offset, now);
    };
    return {&now.before, &call.entry->before, place_of};
}

bool names_the_message(const Expr& expression) {
    return std::ranges::any_of(lang::parts_of(expression), [](const Expr* part) {
        return part->kind == Expr::Kind::context && part->context >= lang::Context::sender &&
               part->context <= lang::Context::calldata_size;
    });
}

Term unknowable(Moments& moments, const std::string& reason) {
    *moments.obstacle = reason;
    return moments.scene.store.variable("unsupported", 1);
}

Term holds_in(Moments& moments, Frame frame, const Event& event, const Expr& condition) {
    if (event.depth > 0 && names_the_message(condition)) {
        return unknowable(moments, "`msg`, in a call of the contract by itself, is not supported");
    }
    frame.obstacle = moments.obstacle;
    return clauses::holds(moments.scene, frame, condition);
}

void doubt_if_torn(Moments& moments, const History& history, const Node* function) {
    if (!history.torn.contains(function)) return;
    moments.statement.checks.push_back(
        {.holds = unknowable(moments, "it is called in a loop that has no invariant")});
}

template <class Holds>
void state_arrivals(Moments& moments, const Node& loop, const Holds& holds) {
    const History history = history_of(moments.scene.store, moments.places, moments.scene.run);
    size_t tests = 0;
    for (const Arrival& arrival : history.arrivals) {
        if (arrival.head->loop != &loop) continue;
        if (tests == 0) doubt_if_torn(moments, history, arrival.activation.function);
        const Event& event = *arrival.event;
        const Term is_true =
            arrival.layout == nullptr
                ? unknowable(moments, "the stack at the loop is not as solc lays it out")
                : holds(arrival);
        if (event.kind == Event::Kind::mark) {
            moments.statement.grants.push_back({event.before.position, is_true});
            continue;
        }
        moments.statement.checks.push_back(
            {.position = event.before.position,
             .holds = is_true,
             .failure = tests++ == 0 ? "it is false before the loop first tests its condition"
                                     : "it is false before test " + std::to_string(tests) +
                                           " of the loop's condition",
             .pc = event.pc});
    }
}

/// Whether a call that did not return was ended by a revert.
bool is_reverted(const contract::Run& run, const Activation& call) {
    if (call.entry->depth == 0) return run.outcome == contract::Outcome::revert;
    return call.entry->is_undone;
}

Term leaves_the_rest(Moments& moments, const lang::FunctionClauses& group, const Activation& call) {
    std::vector<const Expr*> locations;
    for (const lang::Clause& clause : group.clauses) {
        for (const Expr& location : clause.locations) locations.push_back(&location);
    }
    const auto names_it = [](const Expr* location) { return names_the_message(*location); };
    if (call.entry->depth > 0 && std::ranges::any_of(locations, names_it)) {
        return unknowable(moments, "`msg`, in a call of the contract by itself, is not supported");
    }
    Frame frame = frame_of(call, *call.entry);
    frame.now = &call.exit->before;
    frame.obstacle = moments.obstacle;
    return clauses::changes_only(moments.scene, frame, locations);
}

void state_call(Moments& moments, const lang::FunctionClauses& group, const lang::Clause& clause,
                const Activation& call) {
    const contract::Run& run = moments.scene.run;
    const auto on_entry = [&](const lang::Clause& one) {
        return holds_in(moments, frame_of(call, *call.entry), *call.entry, one.condition);
    };
    Statement& statement = moments.statement;
    const size_t entered = call.entry->before.position;
    if (clause.tag == Tag::assume) return statement.grants.push_back({entered, on_entry(clause)});
    if (clause.tag == Tag::precondition) {
        const Term holds = on_entry(clause);
        statement.checks.push_back({entered,
                                    holds,
                                    {},
                                    group.name + " is called, though the clause is false",
                                    call.entry->pc});
        return statement.grants.push_back({entered + 1, holds});
    }

    Statement::Check check{.holds = term::one, .pc = call.entry->pc};
    Term is_required = term::one;
    for (const lang::Clause* required : preconditions_of(group, clause)) {
        check.given.push_back({check.given.size(), on_entry(*required)});
        is_required = moments.scene.store.both(is_required, check.given.back().holds);
    }
    if (call.exit != nullptr) check.position = call.exit->before.position;
    if (call.exit == nullptr && run.succeeds() && !is_reverted(run, call)) {
        check.holds = unknowable(moments, group.name + " may end the call without returning");
    } else if (clause.tag == Tag::ensures_err) {
        if (call.exit == nullptr && is_reverted(run, call)) check.holds = on_entry(clause);
        check.failure = group.name + " reverts, though the clause is false on entry";
    } else if (call.exit == nullptr) {
        return;
    } else if (clause.tag == Tag::modifies) {
        check.holds = leaves_the_rest(moments, group, call);
        check.failure = group.name + " changes a variable that is not listed";
    } else {
        const bool is_guard = clause.tag == Tag::guard;
        check.holds =
            is_guard ? on_entry(clause)
                     : holds_in(moments, frame_of(call, *call.exit), *call.exit, clause.condition);
        check.failure = group.name + (is_guard ? " returns, though the clause is false on entry"
                                               : " returns, and the clause is false");
        statement.grants.push_back(
            {check.position + 1, moments.scene.store.implies(is_required, check.holds)});
    }
    statement.checks.push_back(std::move(check));
}

}  // namespace

std::vector<const lang::Clause*> preconditions_of(const lang::FunctionClauses& group,
                                                  const lang::Clause& clause) {
    std::vector<const lang::Clause*> found;
    if (clause.tag == Tag::guard || clause.tag == Tag::precondition) return found;
    for (const lang::Clause& other : group.clauses) {
        if (other.tag == Tag::precondition) found.push_back(&other);
    }
    return found;
}

void Moments::state_invariant(const Node& loop, const Expr& condition) {
    state_arrivals(*this, loop, [&](const Arrival& arrival) {
        return holds_in(*this, frame_at(scene.run, arrival), *arrival.event, condition);
    });
}

void Moments::state_test(const Node& loop, const Expr& condition) {
    state_arrivals(*this, loop, [&](const Arrival& arrival) {
        const Event& event = *arrival.event;
        const Term holds = holds_in(*this, frame_at(scene.run, arrival), event, condition);
        return scene.store.eq(scene.store.truth(event.words.back()), holds);
    });
}

void Moments::state_calls(const lang::FunctionClauses& group, const lang::Clause& clause) {
    const History history = history_of(scene.store, places, scene.run);
    if (clause.tag != Tag::assume && clause.tag != Tag::precondition)
        doubt_if_torn(*this, history, group.definition);
    for (const Activation& call : history.activations) {
        if (call.function != group.definition) continue;
        if (call.is_sound) {
            state_call(*this, group, clause, call);
        } else if (clause.tag != Tag::assume) {
            statement.checks.push_back(
                {.holds = unknowable(*this, "the stack at the call is not as solc lays it out")});
        }
    }
}

}  // namespace assay::check::inner
