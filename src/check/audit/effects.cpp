#include "check/audit/effects.hpp"

#include <algorithm>

#include "check/contract/recorder.hpp"

namespace assay::check::properties {
namespace {

using symbolic::CallKind;

constexpr unsigned selector_size = 4;
constexpr project::Selector is_valid_signature = 0x1626ba7e;
constexpr Term ecrecover = term::one;

}  // namespace

std::vector<std::vector<Segment>> unbroken_stretches(const Run& run) {
    std::vector<std::vector<Segment>> groups{{{&run.entry, &run.end}}};
    for (const Event& event : run.events) {
        const bool is_gap = event.kind == Event::Kind::gap;
        const bool lets_in =
            event.kind == Event::Kind::call && event.reach == Reach::open && event.succeeds;
        if (event.is_undone || (!is_gap && !lets_in)) continue;
        groups.back().back().to = &event.before;
        if (is_gap) groups.emplace_back();
        groups.back().push_back({&event.after, &run.end});
    }
    return groups;
}

std::vector<Segment> own_stretches(const Run& run) {
    std::vector<Segment> stretches;
    for (const std::vector<Segment>& group : unbroken_stretches(run)) stretches.append_range(group);
    return stretches;
}

bool skips_view(const Run& run) {
    return std::ranges::any_of(run.events, [](const Event& event) {
        return event.kind == Event::Kind::gap && event.tag != contract::skipped_turns;
    });
}

Wide rise_over(Survey& survey, Scene& scene, std::span<const Segment> stretches, Term formula) {
    contract::Arithmetic& integers = scene.integers();
    Wide rise;
    for (const Segment& stretch : stretches) {
        const Term before = survey.at(scene, *stretch.from, formula);
        const Term after = survey.at(scene, *stretch.to, formula);
        if (before != after) rise = integers.add(rise, integers.subtract(after, before));
    }
    return rise;
}

Term own_change(Survey& survey, Scene& scene, Term formula) {
    Term changes = term::zero;
    for (const Segment& stretch : own_stretches(scene.run)) {
        const Term differs = scene.store.ne(survey.at(scene, *stretch.from, formula),
                                            survey.at(scene, *stretch.to, formula));
        changes = scene.store.either(changes, differs);
    }
    return changes;
}

std::vector<const Event*> events_of(const Run& run, Event::Kind kind) {
    std::vector<const Event*> events;
    for (const Event& event : run.events) {
        if (event.kind == kind && !event.is_undone) events.push_back(&event);
    }
    return events;
}

std::optional<project::Selector> selector_of(Scene& scene, const Event& call) {
    const Term first = scene.word(call.data, term::zero);
    const Term selector = scene.store.slice(first, 256 - (8 * selector_size), 8 * selector_size);
    if (!selector.is_constant()) return std::nullopt;
    return static_cast<project::Selector>(scene.store.value(selector).low());
}

Term argument_of(Scene& scene, const Event& call, size_t index) {
    const size_t offset = selector_size + (index * symbolic::word_size);
    return scene.word(call.data, scene.store.constant(offset));
}

Term returned_word(Scene& scene, const Event& call, size_t index) {
    const Term word = scene.word(call.output, scene.store.constant(index * symbolic::word_size));
    for (const Term part : term::subterms(scene.store, {&word, 1})) {
        if (scene.store.op(part) == term::Op::Apply) return part;
    }
    return word;
}

bool contains_outside(Survey& survey, Term whole, Term part,
                      const std::function<bool(Term)>& hides) {
    term::Substitution hidden;
    for (const Term inner : term::subterms(survey.store, {&whole, 1})) {
        if (inner != part && hides(inner)) hidden[inner] = survey.caller;
    }
    return survey.contains(term::substitute(survey.store, whole, hidden), part);
}

bool contains_unhashed(Survey& survey, Term whole, Term part) {
    return contains_outside(survey, whole, part,
                            [&](Term inner) { return survey.theory.hashes.is_hash(inner); });
}

bool is_hash_of_any_length(Survey& survey, Term term) {
    const term::Store& store = survey.store;
    return store.op(term) == term::Op::Apply && !survey.theory.hashes.is_hash(term) &&
           store.info(store.function(term)).name.starts_with("keccak");
}

bool checks_signature(Scene& scene) {
    return std::ranges::any_of(events_of(scene.run, Event::Kind::call), [&](const Event* call) {
        return call->target == ecrecover || selector_of(scene, *call) == is_valid_signature;
    });
}

std::vector<Payment> payments_of(Scene& scene) {
    std::vector<Payment> payments;
    for (const Event* call : events_of(scene.run, Event::Kind::call)) {
        if (!call->succeeds || call->call_kind != CallKind::call) continue;
        if (call->value != term::zero) {
            payments.push_back({call, std::nullopt, scene.self(), call->target, call->value});
        }
        const auto word = [&](size_t index) { return argument_of(scene, *call, index); };
        const auto account = [&](size_t index) {
            return scene.store.slice(word(index), 0, symbolic::address_bits);
        };
        const auto selector = selector_of(scene, *call);
        if (selector == selectors::transfer || selector == selectors::mint) {
            payments.push_back({call, call->target, scene.self(), account(0), word(1)});
        } else if (selector == selectors::transfer_from) {
            payments.push_back({call, call->target, account(0), account(1), word(2)});
        }
    }
    return payments;
}

}  // namespace assay::check::properties
