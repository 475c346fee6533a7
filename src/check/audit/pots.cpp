#include "check/audit/pots.hpp"

#include <algorithm>

#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

/// Whether the run pays the entry, or moves another number by it, and leaves it as it is.
bool spends(Survey& survey, const Run& run, const Variable& amount, Term key) {
    if (!changes_in(survey, amount, run).empty()) return false;
    const Term entry = entry_of(survey, amount, {key});
    const auto pays = [&](const Payment& payment) {
        return survey.contains(payment.amount, entry);
    };
    const auto moves = [&](const Variable& other) {
        return other.is_number() &&
               std::ranges::any_of(changes_in(survey, other, run), [&](const Change& change) {
                   return survey.contains(change.after, entry);
               });
    };
    return std::ranges::any_of(payments_of(survey.session.scene(run)), pays) ||
           std::ranges::any_of(variables_of(survey), moves);
}

struct Pots {
    std::deque<Pot> all;
};

/// An amount is owed until one of its flags has a value that some run sets as it spends it.
Pots find_pots(Survey& survey) {
    term::Store& store = survey.store;
    const auto is_field = [](const Variable& one) { return one.keys.size() == 1 && !one.item; };
    Pots pots;
    for (const Variable& amount : variables_of(survey)) {
        if (!amount.is_number() || !is_field(amount)) continue;
        std::vector<const Variable*> parts{&amount};
        std::set<Term> ends;
        for (const Variable& flag : variables_of(survey)) {
            if (!is_field(flag) || flag.keys.front().type != amount.keys.front().type) continue;
            for (const Change& change : changes_of(survey, flag)) {
                if (!change.after.is_constant() ||
                    !spends(survey, *change.run, amount, change.keys.front()))
                    continue;
                ends.insert(store.eq(flag.value, change.after));
                if (parts.back() != &flag) parts.push_back(&flag);
            }
        }
        Term owed = amount.value;
        for (const Term is_over : ends) owed = store.ite(is_over, term::zero, owed);
        if (!ends.empty()) pots.all.emplace_back(survey, std::move(parts), owed);
    }
    return pots;
}

}  // namespace

Pot::Pot(Survey& survey, std::vector<const Variable*> parts, Term owed)
    : survey_(survey),
      parts_(std::move(parts)),
      key_(amount().keys.front().placeholder),
      owed_(owed) {
    sum_ = {"owed", [this](Scene& scene, const Segment& segment, Term) {
                return scene.integers().low_word(sum_after(scene, segment));
            }};
    is_lost_ = {"lost count", [this](Scene& scene, const Segment& segment, Term before) {
                    if (has_stray_write(scene)) return term::one;
                    const Wide sum = sum_after(scene, segment);
                    const Term fits = scene.integers().equal(sum, scene.integers().low_word(sum));
                    return scene.store.ite(fits, before, term::one);
                }};
}

Wide Pot::sum_after(Scene& scene, const Segment& segment) const {
    contract::Arithmetic& integers = scene.integers();
    const auto owed_at = [&](const Snapshot& moment, Term key) {
        return survey_.with(survey_.at(scene, moment, owed_), {{key_, key}});
    };
    std::set<Term> keys;
    for (const Variable* part : parts_) {
        for (const auto& written : keys_used(survey_, *part, scene.run, Event::Kind::write))
            keys.insert(written.front());
    }
    Wide total = sum(scene, *segment.from);
    for (const Term key : keys) {
        Term is_first = term::one;
        for (const Term other : keys) {
            if (other < key) is_first = scene.store.both(is_first, scene.store.ne(other, key));
        }
        const Term before = owed_at(*segment.from, key);
        const Term after = owed_at(*segment.to, key);
        if (before != after)
            total = integers.add(total,
                                 integers.select(is_first, integers.subtract(after, before), {}));
    }
    return total;
}

/// One that may be to an entry whose key cannot be told.
bool Pot::has_stray_write(Scene& scene) const {
    return std::ranges::any_of(events_of(scene.run, Event::Kind::write), [&](const Event* write) {
        return !write->is_transient && std::ranges::any_of(parts_, [&](const Variable* part) {
            if (keys_in(survey_, *part, write->slot)) return false;
            return survey_.is_possible(
                scene.run,
                scene.theory.hashes.same_slot(scene.path(), write->slot, part->place->pattern));
        });
    });
}

Term Pot::is_exact(Scene& scene, const Snapshot& moment) const {
    const Term is_kept = scene.store.is_zero(scene.ghost(moment, is_lost_));
    if (!moment.starts_segment) return is_kept;
    // No term exceeds a true sum. So this says the same, and gives more to a run that starts here.
    const Term is_part = scene.store.le(survey_.at(scene, moment, owed_), sum(scene, moment));
    return scene.store.both(is_kept, survey_.for_all(scene, key_, is_part));
}

const std::deque<Pot>& pots_of(Survey& survey) { return survey.once(find_pots).all; }

std::vector<Claim> pot_hints(Survey& survey) {
    std::vector<Claim> hints;
    for (const Pot& pot : pots_of(survey)) {
        const auto is_by_amount = [&](const Change& change) {
            return std::ranges::contains(variables_in(survey, survey.rewound(change.after)),
                                         &pot.amount());
        };
        for (const Variable& total : variables_of(survey)) {
            if (!total.is_number() || !total.keys.empty() ||
                std::ranges::none_of(changes_of(survey, total), is_by_amount))
                continue;
            const auto is_sum = [&survey, &pot, &total](Scene& scene, const Snapshot& moment) {
                return scene.store.both(
                    pot.is_exact(scene, moment),
                    scene.store.eq(pot.sum(scene, moment), survey.at(scene, moment, total.value)));
            };
            hints.push_back(hint(total.name + " is what is owed of " + pot.amount().name, is_sum));
        }
    }
    return hints;
}

}  // namespace assay::check::properties
