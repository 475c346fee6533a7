#include "check/clauses/inner/state_footprint.hpp"

#include <algorithm>

#include "check/induction/slots.hpp"
#include "check/search/layout.hpp"
#include "symbolic/strangers.hpp"
#include "term/walk.hpp"

namespace assay::check::inner {
namespace {

using contract::Event;

constexpr size_t most_cells = 32;

/// Whether a term means the same in every turn.
bool is_rigid(const StateFootprint::Turn& turn, Term term) {
    const term::Store& store = turn.domain.store;
    return std::ranges::all_of(subterms(store, {&term, 1}), [&](Term part) {
        const bool is_symbol =
            store.op(part) == term::Op::Variable ||
            (store.op(part) == term::Op::Apply && !turn.domain.theory.hashes.is_hash(part));
        return !is_symbol || turn.settled.contains(part);
    });
}

/// The bits that a write may change: all but those of the packed variables that it is shown to
/// keep.
Word bits_changed(const StateFootprint::Turn& turn, const Event& write) {
    term::Store& store = turn.domain.store;
    Word bits = Word::max();
    for (const Field& field : fields_of(turn.domain.theory, &turn.layout, write.slot)) {
        const Term is_kept = store.eq(field.in(store, write.old), field.in(store, write.value));
        if (field.width < 256 && turn.domain.implies(is_kept)) bits = bits & ~field.mask();
    }
    return bits;
}

}  // namespace

void StateFootprint::forget(contract::Probe& probe, const project::StorageLayout& layout,
                            const std::string& name) const {
    symbolic::Domain& domain = probe.domain();
    term::Store& store = domain.store;
    if (reach_ >= Reach::return_data) {
        domain.set_return_data(symbolic::any_bytes(domain.theory, "returned#" + name));
    }
    if (reach_ >= Reach::everything) return probe.forget_everything();
    if (reach_ == Reach::ether) probe.forget_ether();
    probe.forget(patterns_);
    size_t count = 0;
    for (const auto& [key, bits] : cells_) {
        const symbolic::Types::Slot slot = domain.find_own_slot(key);
        const std::string word = "stored#" + name + "." + std::to_string(count++);
        Term any = domain.theory.symbols.variable(word, Word::max());
        any = store.ite(is_array_length(domain.theory, layout, key), store.slice(any, 0, 64), any);
        const Term kept = store.bit_and(domain.get_storage(slot), store.constant(~bits));
        domain.set_storage(slot, store.bit_or(kept, store.bit_and(any, store.constant(bits))));
    }
}

void StateFootprint::add_pattern(Term pattern) {
    if (!std::ranges::contains(patterns_, pattern)) patterns_.push_back(pattern);
}

void StateFootprint::add_write(const Turn& turn, Term slot, const Word& bits) {
    if (is_rigid(turn, slot) && (cells_.size() < most_cells || cells_.contains(slot))) {
        cells_[slot] = cells_[slot] | bits;
    } else {
        add_pattern(pattern_of(turn.domain.theory, turn.domain, &turn.layout, slot));
    }
}

void StateFootprint::add(const Turn& turn, const Event& event) {
    Reach needed = Reach::storage;
    if (event.kind == Event::Kind::write && !event.is_transient) {
        add_write(turn, event.slot, bits_changed(turn, event));
    } else if (event.kind == Event::Kind::write || event.kind == Event::Kind::self_destruct) {
        needed = Reach::everything;
    } else if (event.kind == Event::Kind::call) {
        using enum symbolic::CallKind;
        const bool reenters = event.reach == contract::Reach::open ||
                              event.reach == contract::Reach::total ||
                              (event.reach == contract::Reach::stipend &&
                               event.after.transient.beneath != event.before.transient.beneath);
        const bool only_reads =
            event.call_kind == static_call || event.reach == contract::Reach::reads;
        needed = event.call_kind == create || event.call_kind == create2 ? Reach::accounts
                 : reenters                                              ? Reach::everything
                 : only_reads                                            ? Reach::return_data
                                                                         : Reach::ether;
    }
    reach_ = std::max(reach_, needed);
}

void StateFootprint::add(const Turn& turn, const StateFootprint& inner) {
    reach_ = std::max(reach_, inner.reach_);
    for (const Term pattern : inner.patterns_) add_pattern(pattern);
    for (const auto& [slot, bits] : inner.cells_) add_write(turn, slot, bits);
}

}  // namespace assay::check::inner
