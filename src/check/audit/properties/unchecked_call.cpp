// When an outgoing call reverts or a token returns false, the function reverts or records the
// failure in storage. A record is a write that the function does not make when the call works.
#include <algorithm>

#include "check/audit/callees.hpp"
#include "check/audit/counterpart.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/property.hpp"
#include "check/contract/runs.hpp"

namespace assay::check::properties {
namespace {

using symbolic::CallKind;

bool is_outgoing(const Run& run, const Event& event) {
    if (event.kind != Event::Kind::call || event.is_undone) return false;
    // A constructor may probe for what another contract offers.
    if (event.call_kind == CallKind::static_call)
        return is_call(run.door) && event.reach != Reach::known;
    return event.call_kind != CallKind::create && event.call_kind != CallKind::create2;
}

/// The functions by which a token may say that it has failed.
struct Reporters {
    std::set<project::Selector> all{selectors::transfer, selectors::transfer_from,
                                    selectors::approve};
};

Reporters find_reporters(Survey& survey) {
    Reporters reporters;
    for (const project::Node* member : callees_named(survey)) {
        const project::Node& function = *member->declaration();
        if (function.results().size() == 1 && function.results().front()->type() == "bool" &&
            function.text("stateMutability").ends_with("payable") &&
            mentions(function.name(),
                     {"transfer", "mint", "burn", "approve", "allowance", "send", "move", "pull"}))
            reporters.all.insert(declared_selector(function));
    }
    return reporters;
}

Term fails(Survey& survey, Scene& scene, const Event& call) {
    if (!call.succeeds) return term::one;
    const auto selector = selector_of(scene, call);
    if (!selector || !survey.once(find_reporters).all.contains(*selector)) return term::zero;
    term::Store& store = scene.store;
    return store.both(store.le(term::small(symbolic::word_size), call.output.size),
                      store.is_zero(returned_word(scene, call, 0)));
}

std::vector<const Event*> writes_after(const Run& run, size_t position) {
    std::vector<const Event*> writes = events_of(run, Event::Kind::write);
    std::erase_if(writes, [&](const Event* write) {
        return write->is_transient || write->before.position < position;
    });
    return writes;
}

/// Where the field that one write changes is a constant in both, or is computed by the same kind of
/// step. After a call that works the state is another, so the terms themselves differ.
bool are_alike(Survey& survey, Scene& scene, const Event& call, const Event& a, const Event& b) {
    term::Store& store = survey.store;
    // A key that is read after the call may have been written before it, as a counter is.
    const Term slot = survey.rewound(b.slot);
    if (survey.rewound(a.slot) != slot && a.slot != scene.at(call.before, slot)) return false;
    const Word changed = contract::changed_bits(store, a.old, a.value);
    return std::ranges::all_of(fields_of(survey.theory, &survey.contract.storage, a.slot),
                               [&](const Field& field) {
                                   if ((field.mask() & changed).is_zero()) return true;
                                   const Term first = field.in(store, a.value);
                                   const Term second = field.in(store, b.value);
                                   if (first.is_constant() && second.is_constant())
                                       return first == second;
                                   if (field.in(store, b.old) == second) return false;
                                   const std::set ops{store.op(first), store.op(second)};
                                   return ops != std::set{term::Op::Add, term::Op::Sub};
                               });
}

/// The runs that come to the same call in the same way, and see it work.
std::vector<const Run*> where_it_works(Survey& survey, const Run& run, size_t position) {
    std::vector<const Run*> others;
    const auto is_same = [](const Event& a, const Event& b) {
        return a.kind == b.kind && a.pc == b.pc;
    };
    std::vector<const Run*> all;
    for (const Run& other : survey.session.runs()) all.push_back(&other);
    if (!std::ranges::contains(all, &run)) all = survey.session.exact_runs(run.door);
    for (const Run* other : all) {
        if (other->door != run.door || !lasts(*other) || other->events.size() <= position) continue;
        if (!std::ranges::equal(std::span(run.events).first(position + 1),
                                std::span(other->events).first(position + 1), is_same))
            continue;
        const Term failure = fails(survey, survey.session.scene(*other), other->events[position]);
        if (!survey.is_certain(*other, failure)) others.push_back(other);
    }
    return others;
}

/// Whether it takes back a mark that the run made before the call, such as `paid`.
bool resets_flag(Scene& scene, const Event& write, size_t position) {
    term::Store& store = scene.store;
    const Word bits = contract::changed_bits(store, write.old, write.value);
    const auto part_of = [&](Term word) { return store.bit_and(word, store.constant(bits)); };
    const auto is_mark = [&](const Event* earlier) {
        return earlier->before.position < position && earlier->slot == write.slot &&
               part_of(earlier->value).is_constant() &&
               part_of(earlier->value) != part_of(write.value);
    };
    return part_of(write.value).is_constant() &&
           std::ranges::any_of(events_of(scene.run, Event::Kind::write), is_mark);
}

/// Whether it adds the very amount that was not paid, which may be none.
bool adds_amount(Scene& scene, const Event& write, const Event& call) {
    const Term step = scene.store.sub(write.value, write.old);
    return !step.is_constant() && (step == call.value || step == argument_of(scene, call, 1));
}

Term records(Survey& survey, Scene& scene, size_t position, std::span<const Run* const> others) {
    term::Store& store = scene.store;
    const Event& call = scene.run.events[position];
    Term is_recorded = term::zero;
    for (const Event* write : writes_after(scene.run, position)) {
        const auto makes_it = [&](const Run* other) {
            return std::ranges::any_of(writes_after(*other, position), [&](const Event* same) {
                return are_alike(survey, scene, call, *write, *same);
            });
        };
        if (call.succeeds && survey.contains(write->value, returned_word(scene, call, 0)))
            return term::one;
        if (std::ranges::any_of(others, makes_it)) continue;
        if (!others.empty() && adds_amount(scene, *write, call)) return term::one;
        // To write a status counts even where the slot already held it.
        const auto writes_there = [&](const Run* other) {
            return std::ranges::contains(writes_after(*other, position), write->pc, &Event::pc);
        };
        const bool is_status = !others.empty() && !survey.contains(write->value, write->old) &&
                               std::ranges::all_of(others, writes_there);
        is_recorded = store.either(
            is_recorded, is_status || (!others.empty() && resets_flag(scene, *write, position))
                             ? term::one
                             : store.ne(write->old, write->value));
    }
    return is_recorded;
}

/// Whether it leaves undone what it would have done, or tries another way.
bool handles_otherwise(Survey& survey, const Run& run, size_t position,
                       std::span<const Run* const> others) {
    const auto changes_for_good = [&](const Event* write) {
        Scene& scene = survey.session.scene(run);
        // A lock ends as it began, or at a constant.
        const std::vector<const Event*> writes = events_of(run, Event::Kind::write);
        const Term old = (*std::ranges::find(writes, write->slot, &Event::slot))->old;
        const Term last = scene.storage(run.end, write->slot);
        if (write->is_transient || last == old) return false;
        return !write->slot.is_constant() ||
               std::ranges::count(writes, write->slot, &Event::slot) == 1;
    };
    const bool has_done_nothing =
        std::ranges::none_of(events_of(run, Event::Kind::write), changes_for_good);
    return !others.empty() && std::ranges::all_of(others, [&](const Run* other) {
        return (has_done_nothing &&
                writes_after(*other, position).size() > writes_after(run, position).size()) ||
               events_of(*other, Event::Kind::call).size() <
                   events_of(run, Event::Kind::call).size();
    });
}

void judge(Survey& survey, Scene& scene, Statement& statement, bool is_lenient) {
    const Run& run = scene.run;
    if (!lasts(run) || run.door.is_view()) return;
    note_reached(statement);
    for (size_t i = 0; i < run.events.size(); ++i) {
        const Event& call = run.events[i];
        const Term failure = is_outgoing(run, call) ? fails(survey, scene, call) : term::zero;
        if (!survey.is_possible(run, failure)) continue;
        const std::vector<const Run*> others = where_it_works(survey, run, i);
        if (is_lenient && handles_otherwise(survey, run, i, others)) continue;
        statement.checks.push_back(
            {.holds = scene.store.implies(failure, records(survey, scene, i, others)),
             .failure = run.door.name() + " succeeds, and records nothing, although " +
                        (call.succeeds ? "a token returns false" : "its call fails"),
             .pc = call.is_in_own_code ? std::optional(call.pc) : std::nullopt});
    }
}

Reading read(Survey& survey) {
    const auto calls_out = [](const Run& run) {
        return !run.door.is_view() && std::ranges::any_of(run.events, [&](const Event& event) {
            return is_outgoing(run, event) && event.reach != Reach::known;
        });
    };
    if (std::ranges::none_of(survey.session.runs(), calls_out))
        return not_found(survey, "it calls no other account");
    const auto claim = [&](bool is_lenient) {
        const auto of_run = [&survey, is_lenient](Scene& scene, Statement& statement) {
            judge(survey, scene, statement, is_lenient);
        };
        return Claim{.text =
                         "When a call fails or a token returns false, the function reverts, or "
                         "changes storage as it does not when the call works",
                     .of_run = through_counterparts(survey, of_run),
                     .concerns = [](const Door& door) { return !door.is_view(); }};
    };
    return {.claim = claim(false),
            .weakest = {claim(true)},
            .reason =
                "a failure is not recorded, but the function then leaves its work undone or tries "
                "another way"};
}

}  // namespace

Property unchecked_call() {
    return {"unchecked-call",
            {},
            {"high",
             "Revert unless the call succeeds and the token returns true, or record what is still "
             "owed."},
            read};
}

}  // namespace assay::check::properties
