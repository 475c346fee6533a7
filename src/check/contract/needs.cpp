#include "check/contract/needs.hpp"

#include <algorithm>

#include "check/ether.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {

void Needs::add(const Run& run, std::span<const Term> terms) {
    Subject& subject = runs_->subject;
    term::Store& store = subject.store;
    Hopeful hopeful(store);
    // That there is little ether in the world says nothing about how much the contract has.
    const Term is_little =
        store.lt(store.add(run.entry.balance, run.value), store.constant(all_ether));
    std::vector<Term> roots(std::from_range, terms);
    std::erase(roots, is_little);
    for (const Term term : term::subterms(store, roots)) {
        const auto is_later = [&](const Event& event) { return event.after.balance == term; };
        has_ether_ |= term == run.entry.balance || std::ranges::any_of(run.events, is_later);
        const Leaf* leaf = subject.leaf_of(term);
        if (leaf == nullptr || leaf->kind == Leaf::Kind::code_size) continue;
        if (leaf->kind == Leaf::Kind::ghost) {
            ghosts_.insert(leaf->ghost);
            continue;
        }
        const Term slot =
            leaf->kind == Leaf::Kind::sum ? leaf->family.pattern : store.operand(term, 0);
        const Change part{pattern_of(subject.theory, hopeful, &subject.contract.storage, slot),
                          Word::max(), leaf->kind == Leaf::Kind::transient};
        if (!std::ranges::contains(parts_, part)) parts_.push_back(part);
    }
}

void Needs::add(const Run& run) {
    if (!added_.insert(&run).second || waits(run)) return;
    std::vector<Term> terms = run.path.conditions;
    for (const Segment& segment : segments_of(run)) {
        for (const auto& [slot, value] : segment.to->storage.writes)
            terms.append_range(std::array{slot, value});
        for (const Ghost* ghost : ghosts_)
            terms.push_back(runs_->scene(run).ghost(*segment.to, *ghost));
    }
    add(run, terms);
}

bool Needs::is_served_by(const Run& run) const {
    if (!run.succeeds() || run.is_malformed) return false;
    const Effects& effects = runs_->effects(run);
    if (has_ether_ && (waits(run) || effects.spends || run.value != term::zero)) return true;
    Hopeful hopeful(runs_->subject.store);
    const auto is_changed = [&](const Change& part) {
        return !effects.bits_in(runs_->subject.theory, hopeful, part.pattern, part.is_transient)
                    .is_zero();
    };
    return std::ranges::any_of(parts_, is_changed) ||
           std::ranges::any_of(ghosts_,
                               [&](const Ghost* ghost) { return runs_->changes(run, *ghost); });
}

}  // namespace assay::check::contract
