#include "check/contract/entrances.hpp"

#include <algorithm>

#include "check/contract/recorder.hpp"
#include "check/contract/scene_parts.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;

constexpr auto admission_budget = 200ms;

Term follows(term::Store& store, Trend trend, Term old, Term now) {
    if (trend == Trend::is_set_once) return store.implies(old, store.eq(old, now));
    return trend == Trend::rises ? store.le(old, now) : store.le(now, old);
}

/// Makes the lock say what the path shows of its bits, if anything.
bool fix_value(Scene& scene, Term bits, Lock& lock) {
    term::Store& store = scene.store;
    const symbolic::Path& path = scene.run.path;
    if (!bits.is_constant() && path.witness) {
        lock.value = path.witness->evaluate(bits);
        if (scene.path().implies(store.eq(bits, store.constant(lock.value)))) return true;
        lock.value = 0;
        lock.differs = scene.path().implies(bits);
        if (lock.differs) return true;
    }
    // Without a layout, a flag is known only by the bits that were set.
    const term::Facts facts = store.facts(bits);
    lock.mask = lock.mask & (facts.must | ~facts.may);
    lock.value = facts.must;
    return !lock.mask.is_zero();
}

}  // namespace

size_t Entrance::limit_of(const Run& run) const {
    if (reach != Reach::reads && reach != Reach::stipend) return SIZE_MAX;
    const auto is_beyond = [&](const Event& event) {
        if (event.depth > 0) return false;
        if (event.kind == Event::Kind::write) return reach == Reach::reads || !event.is_transient;
        return event.kind == Event::Kind::self_destruct ||
               (event.kind == Event::Kind::log && reach == Reach::reads);
    };
    const auto first = std::ranges::find_if(run.events, is_beyond);
    return first == run.events.end() ? SIZE_MAX : first - run.events.begin();
}

Entrances::Entrances(Runs& runs) : runs_(runs), subject_(runs.subject) {
    all_.push_back(entrance_for(Reach::none, {}));
    std::map<std::tuple<const project::Function*, Door::Kind, size_t>, size_t> loops;
    std::map<std::pair<Reach, std::vector<Lock>>, size_t> indices;
    for (const Run& run : runs.all()) {
        for (const Event& event : run.events) {
            if (event.kind == Event::Kind::gap && event.tag == skipped_turns) {
                const auto [loop, is_new] =
                    loops.try_emplace({run.door.function, run.door.kind, event.pc}, all_.size());
                if (is_new) all_.push_back({.reach = Reach::known});
                of_call_.emplace(&event, loop->second);
            }
            if (!lets_in(event)) continue;
            std::vector<Lock> locks;
            if (event.reach != Reach::total) locks = locks_at(run, event.before);
            const auto [known, is_new] = indices.try_emplace({event.reach, locks});
            if (is_new) known->second = index_for(event.reach, std::move(locks));
            of_call_.emplace(&event, known->second);
        }
    }
}

std::vector<Lock> Entrances::locks_at(const Run& run, const Snapshot& moment) {
    term::Store& store = subject_.store;
    Scene& scene = runs_.scene(run);
    std::vector<Lock> locks;
    const auto read = [&](const Snapshot& at, const Lock& lock) {
        const Term word =
            lock.is_transient ? scene.transient(at, lock.slot) : scene.storage(at, lock.slot);
        return store.bit_and(word, store.constant(lock.mask));
    };
    if (moment.since > 0) {
        const Event& last = run.events[moment.since - 1];
        const bool is_gap = last.kind == Event::Kind::gap;
        for (const Lock& lock : is_gap ? locks_at(run, last.before) : all_[of(last)].locks) {
            const Term before = read(is_gap ? last.before : last.after, lock);
            if (read(moment, lock) == before) locks.push_back(lock);
        }
    }
    std::set<std::pair<Term, bool>> slots;
    for (const Event& event : std::span(run.events).first(moment.position)) {
        const bool has_slot = event.kind == Event::Kind::read || event.kind == Event::Kind::write;
        if (has_slot && event.slot.is_constant()) slots.emplace(event.slot, event.is_transient);
    }
    const project::Contract& contract = subject_.contract;
    for (const auto& [slot, is_transient] : slots) {
        const auto& layout = is_transient ? contract.transient_storage : contract.storage;
        for (const Field& field : fields_of(subject_.theory, &layout, slot)) {
            Lock lock{slot, is_transient, field.mask()};
            if (fix_value(scene, read(moment, lock), lock)) locks.push_back(lock);
        }
    }
    return locks;
}

bool Entrances::admits(const Lock& lock, const Run& run) {
    const auto reads_it = [&](const Event& event) {
        return event.kind == Event::Kind::read && event.slot == lock.slot;
    };
    if (std::ranges::none_of(run.events, reads_it)) return true;
    const auto [entry, is_new] = admissions_.try_emplace({lock, &run});
    if (is_new) {
        term::Store& store = subject_.store;
        Scene& scene = runs_.scene(run);
        const Term word = lock.is_transient ? scene.transient(run.entry, lock.slot)
                                            : scene.storage(run.entry, lock.slot);
        // The rest of the path may be hard, and seldom has a bearing.
        std::vector<Term> query = run.path.conditions;
        const auto is_about_lock = [&](Term part) {
            return subject_.leaf_of(part) != nullptr && store.operand(part, 0) == lock.slot;
        };
        std::erase_if(query, [&](Term condition) {
            return std::ranges::none_of(term::subterms(store, {&condition, 1}), is_about_lock);
        });
        const Term is_equal =
            store.eq(store.bit_and(word, store.constant(lock.mask)), store.constant(lock.value));
        query.push_back(lock.differs ? store.is_zero(is_equal) : is_equal);
        entry->second =
            subject_.ask(query, admission_budget, run.path.witness).status != solve::Status::Unsat;
    }
    return entry->second;
}

bool Entrances::may_admit(const Event& call, const Run& run) {
    if (!of_call_.contains(&call)) return true;
    return std::ranges::all_of(all_[of(call)].locks,
                               [&](const Lock& lock) { return admits(lock, run); });
}

Entrance Entrances::entrance_for(Reach reach, std::vector<Lock> locks) {
    Entrance entrance{reach, std::move(locks)};
    const bool is_weak = reach == Reach::reads || reach == Reach::stipend;
    for (const Run& run : runs_.all()) {
        if (deploys(run) || (run.is_own_call && reach == Reach::none)) continue;
        const bool ends_transaction = waits(run) && !run.end.transient.beneath;
        if ((waits(run) && is_weak) || (ends_transaction && reach != Reach::none)) continue;
        if (!std::ranges::all_of(entrance.locks,
                                 [&](const Lock& lock) { return admits(lock, run); })) {
            continue;
        }
        entrance.admitted.push_back(&run);
        if (run.outcome == Outcome::revert || reach == Reach::reads) continue;
        if (entrance.limit_of(run) != SIZE_MAX) continue;
        entrance.effective.push_back(&run);
        entrance.effects.add(runs_.effects(run));
        entrance.demands_invariants |= !is_weak && !waits(run) && !run.door.is_view();
    }
    entrance.effects.is_anything |= reach == Reach::total;
    entrance.effects.spends |= reach == Reach::total;
    entrance.demands_invariants |= reach == Reach::none;
    return entrance;
}

size_t Entrances::index_for(Reach reach, std::vector<Lock> locks) {
    std::erase_if(locks, [&](const Lock& lock) {
        return std::ranges::all_of(runs_.all(), [&](const Run& run) {
            return deploys(run) || !run.succeeds() || admits(lock, run);
        });
    });
    std::ranges::sort(locks);
    locks.erase(std::ranges::unique(locks).begin(), locks.end());
    while (true) {
        const auto found = std::ranges::find_if(all_, [&](const Entrance& other) {
            return other.reach == reach && other.locks == locks;
        });
        if (found != all_.end()) return found - all_.begin();
        Entrance entrance = entrance_for(reach, locks);
        symbolic::Reasoner anywhere(subject_.store);
        const auto is_opened = [&](const Lock& lock) {
            const Word bits =
                entrance.effects.bits_in(subject_.theory, anywhere, lock.slot, lock.is_transient);
            return !(bits & lock.mask).is_zero();
        };
        if (std::erase_if(locks, is_opened) == 0) all_.push_back(std::move(entrance));
    }
}

bool Entrances::keeps_to(const Entrance& entrance, Term pattern, const Field& field, Trend trend) {
    const auto [entry, is_new] =
        trends_.try_emplace({&entrance - all_.data(), pattern, field.from, field.width, trend});
    if (!is_new) return entry->second;
    term::Store& store = subject_.store;
    for (const Run* run : entrance.effective) {
        Scene& scene = runs_.scene(*run);
        if (runs_.effects(*run).bits_in(subject_.theory, scene.path(), pattern, false).is_zero())
            continue;
        if (std::ranges::contains(run->events, Event::Kind::gap, &Event::kind)) return false;
        for (const auto& [from, to] : segments_of(*run)) {
            for (const auto& [slot, value] : to->storage.writes) {
                if (!scene.parts().tables.may_match({&pattern, 1}, slot)) continue;
                const Term old = field.in(store, scene.storage(*from, slot));
                const Term now = field.in(store, scene.storage(*to, slot));
                if (!scene.path().implies(follows(store, trend, old, now))) return false;
            }
        }
    }
    return entry->second = true;
}

void Entrances::add_trends(const Entrance& entrance, Scene& scene, const Event& call,
                           Term application, std::vector<Term>& facts) {
    if (entrance.effects.is_anything) return;
    term::Store& store = subject_.store;
    const project::StorageLayout* layout = &subject_.contract.storage;
    const Term slot = store.operand(application, 0);
    const Term pattern = pattern_of(subject_.theory, scene.path(), layout, slot);
    for (const Field& field : fields_of(subject_.theory, layout, slot)) {
        for (const Trend trend : {Trend::rises, Trend::falls, Trend::is_set_once}) {
            if (!keeps_to(entrance, pattern, field, trend)) continue;
            facts.push_back(follows(store, trend, field.in(store, scene.storage(call.before, slot)),
                                    field.in(store, scene.storage(call.after, slot))));
        }
    }
}

void Entrances::frame(const Run& run, Term application, std::vector<Term>& facts) {
    const Leaf* leaf = subject_.leaf_of(application);
    if (leaf == nullptr || leaf->since == 0 || leaf->is_of_deployment) return;
    const Event& call = run.events.at(leaf->since - 1);
    const auto found = of_call_.find(&call);
    if (found == of_call_.end() || !lets_in(call)) return;
    const Entrance& entrance = all_[found->second];
    term::Store& store = subject_.store;
    Scene& scene = runs_.scene(run);
    const std::vector<Term> operands(std::from_range, store.operands(application));
    if (leaf->kind == Leaf::Kind::ghost) {
        const auto changes = [&](const Run* other) { return runs_.changes(*other, *leaf->ghost); };
        if (entrance.effects.is_anything || std::ranges::any_of(entrance.effective, changes))
            return;
        facts.push_back(store.eq(application, scene.ghost(call.before, *leaf->ghost)));
    } else if (leaf->kind == Leaf::Kind::sum) {
        const Family family = scene.parts().tables.family_of(*leaf, operands);
        const Word bits =
            entrance.effects.bits_in(subject_.theory, scene.path(), family.pattern, false);
        if (leaf->limb != 0 || !(bits & family.field.mask()).is_zero()) return;
        facts.push_back(
            scene.integers().equal(scene.sum(call.after, family), scene.sum(call.before, family)));
    } else {
        const bool is_transient = leaf->kind == Leaf::Kind::transient;
        const Word bits =
            entrance.effects.bits_in(subject_.theory, scene.path(), operands[0], is_transient);
        if (!bits.is_zero() && !is_transient) add_trends(entrance, scene, call, application, facts);
        if (bits == Word::max()) return;
        const Term old = is_transient ? scene.transient(call.before, operands[0])
                                      : scene.storage(call.before, operands[0]);
        // Whole fields compare more easily than masked words.
        for (unsigned from = 0; from < 256; ++from) {
            unsigned width = 0;
            while (from + width < 256 && ((bits >> (from + width)) & 1).is_zero()) ++width;
            const Field field{from, width};
            if (width > 0)
                facts.push_back(store.eq(field.in(store, application), field.in(store, old)));
            from += width;
        }
    }
}

std::vector<Term> Entrances::ether_frames(const Run& run) {
    std::vector<Term> facts;
    for (const Event& event : run.events) {
        if (event.kind != Event::Kind::call || event.reach == Reach::known || !event.succeeds)
            continue;
        if (lets_in(event) && (!of_call_.contains(&event) || all_[of(event)].effects.spends))
            continue;
        facts.push_back(subject_.store.le(event.before.balance, event.after.balance));
    }
    return facts;
}

}  // namespace assay::check::contract
