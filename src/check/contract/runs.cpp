#include "check/contract/runs.hpp"

#include <algorithm>

namespace assay::check::contract {

void Effects::add(const Effects& more) {
    for (const Change& change : more.changes) {
        if (!std::ranges::contains(changes, change)) changes.push_back(change);
    }
    spends |= more.spends;
    is_anything |= more.is_anything;
}

Word Effects::bits_in(symbolic::Theory& theory, symbolic::Reasoner& path, Term slot,
                      bool is_transient) const {
    Word bits = is_anything ? Word::max() : Word{};
    for (const Change& change : changes) {
        if (change.is_transient != is_transient || (change.bits & ~bits).is_zero()) continue;
        if (theory.hashes.same_slot(path, slot, change.pattern) != term::zero) bits |= change.bits;
    }
    return bits;
}

Word changed_bits(term::Store& store, Term old, Term value) {
    Word bits;
    for (unsigned from = 0; from < 256 && old != value; from += 8) {
        if (store.slice(old, from, 8) != store.slice(value, from, 8)) bits |= Field{from, 8}.mask();
    }
    return bits;
}

Runs::Runs(Subject& about) : subject(about), explored(explore(about)), idle_(idle_run(about)) {
    Effects all_effects;
    for (const Run& run : all()) {
        if (!deploys(run)) all_effects.add(effects(run));
    }
    if (all_effects.is_anything) return;
    subject.changing.emplace();
    for (const Change& change : all_effects.changes) {
        subject.changing->emplace_back(change.pattern, change.is_transient);
    }
}

std::vector<Door> Runs::doors() const {
    std::vector<Door> doors;
    for (const Run& run : all()) {
        if (!std::ranges::contains(doors, run.door)) doors.push_back(run.door);
    }
    return doors;
}

std::vector<const Run*> Runs::exact(const Door& door) {
    std::span<const Run> runs = all();
    if (std::ranges::contains(explored.inexact, door)) {
        auto found = std::ranges::find(exact_, door, [](const auto& entry) { return entry.first; });
        if (found == exact_.end())
            found = exact_.emplace(found, door, explore_exactly(subject, door));
        runs = found->second;
    }
    const auto is_opaque = [&](const Event& event) {
        return lets_in(event) && event.target == subject.self;
    };
    std::vector<const Run*> chosen;
    for (const Run& run : runs) {
        if (run.door != door || run.is_general || run.is_own_call || run.stop) continue;
        if (std::ranges::none_of(run.events, is_opaque)) chosen.push_back(&run);
    }
    return chosen;
}

Scene& Runs::scene(const Run& run) {
    std::unique_ptr<Scene>& scene = scenes_[&run];
    if (!scene) scene = std::make_unique<Scene>(subject, run);
    return *scene;
}

const Effects& Runs::effects(const Run& run) {
    const auto [entry, is_new] = effects_.try_emplace(&run);
    Effects& effects = entry->second;
    if (!is_new || run.outcome == Outcome::revert) return effects;
    symbolic::Reasoner& path = scene(run).path();
    const auto note = [&](const Table& table, bool is_transient) {
        const project::Contract& contract = subject.contract;
        const auto& layout = is_transient ? contract.transient_storage : contract.storage;
        for (const auto& [slot, value] : table.writes) {
            const Term old = table.beneath ? table.beneath->read(path, slot) : term::zero;
            const Word bits = changed_bits(subject.store, old, value);
            if (bits.is_zero()) continue;
            effects.add({{{pattern_of(subject.theory, path, &layout, slot), bits, is_transient}}});
        }
    };
    for (const Segment& segment : segments_of(run)) {
        note(segment.to->storage, false);
        note(segment.to->transient, true);
    }
    effects.is_anything = run.outcome == Outcome::stopped;
    for (const Event& event : run.events) {
        using enum Event::Kind;
        if (event.kind == call || event.kind == self_destruct) {
            effects.spends |= event.value != term::zero;
            effects.is_anything |= event.reach == Reach::total;
            if (event.reach == Reach::stipend) note(event.before.transient, true);
        } else if (event.kind == gap) {
            const Contents& contents = *event.after.storage.beneath;
            effects.is_anything |= !contents.kept;
            for (const Term pattern : contents.patterns) effects.add({{{pattern, Word::max()}}});
        }
    }
    effects.spends |= effects.is_anything;
    return effects;
}

bool Runs::changes(const Run& run, const Ghost& ghost) {
    if (run.outcome == Outcome::revert) return false;
    Scene& seen = scene(run);
    return run.outcome == Outcome::stopped ||
           std::ranges::any_of(segments_of(run), [&](const Segment& segment) {
               return seen.ghost(*segment.from, ghost) != seen.ghost(*segment.to, ghost);
           });
}

}  // namespace assay::check::contract
