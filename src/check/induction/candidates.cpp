#include "check/induction/candidates.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace assay::check {
namespace {

using term::Op;

constexpr size_t most_quantities = 24;
constexpr size_t most_in_pairs = 12;
constexpr size_t most_in_triples = 7;
constexpr size_t most_under_guards = 4;
constexpr size_t most_atoms = 16;
constexpr size_t most_guards = 8;
constexpr size_t most_limits = 6;
/// Larger ones are mostly nonlinear, and slow every query down.
constexpr size_t largest_atom = 10;
constexpr unsigned gathering_rounds = 3;

void add_new(std::vector<Term>& terms, Term term, size_t most) {
    if (terms.size() < most && !std::ranges::contains(terms, term)) terms.push_back(term);
}

/// Without repeats and constants.
std::vector<Term> tidy(std::vector<Term> terms) {
    std::erase_if(terms, [](Term term) { return term.is_constant(); });
    std::ranges::sort(terms);
    terms.erase(std::ranges::unique(terms).begin(), terms.end());
    return terms;
}

}  // namespace

Candidates::Candidates(symbolic::Theory& theory, Abstraction& abstraction, const Ghosts& ghosts,
                       const Transitions& moves, Term any_key, Term goal)
    : theory_(theory),
      store_(theory.store),
      abstraction_(abstraction),
      ghosts_(ghosts),
      any_key_(any_key),
      nothing_known_(theory.store),
      start_(abstraction, abstraction.start()) {
    gather({&goal, 1});
    for (const Transition& escape : moves.escapes) gather(escape.state.path.conditions);
    // A move that changes a quantity brings in all that it reads and writes.
    for (unsigned round = 0; round < gathering_rounds; ++round) {
        std::vector<Term> terms;
        for (const Transition& step : moves.steps) {
            Moment after(abstraction, step.state);
            const auto is_changed = [&](const Quantity& quantity) {
                return after(quantity.value) != quantity.value;
            };
            if (std::ranges::none_of(quantities_, is_changed)) continue;
            for (const Abstraction::Storage& storage : abstraction.storages()) {
                for (const auto& [slot, value] : after.writes(storage)) {
                    terms.push_back(value);
                    terms.push_back(abstraction.read(storage, after.path(), slot));
                }
            }
            for (const symbolic::Entry& balance : step.state.machine.world->balances) {
                if (balance.key.is_constant()) terms.push_back(balance.value);
            }
            terms.append_range(step.state.path.conditions);
        }
        gather(terms);
    }
}

/// A condition on a move's inputs says nothing of the state, and must never be assumed.
bool Candidates::is_about_state(Term term) {
    return std::ranges::all_of(term::subterms(store_, {&term, 1}), [&](Term part) {
        const Op op = store_.op(part);
        return (op != Op::Variable && op != Op::Apply) || abstraction_.is_about_state(part);
    });
}

void Candidates::add(Quantity quantity) {
    if (quantity.value.is_constant() || quantities_.size() == most_quantities) return;
    if (!std::ranges::contains(quantities_, quantity.value, &Quantity::value)) {
        quantities_.push_back(quantity);
    }
}

void Candidates::gather(std::span<const Term> terms) {
    for (const Term part : term::subterms(store_, terms)) {
        if (const auto* storage = abstraction_.storage_read_by(part)) {
            gather_slot(*storage, store_.operand(part, 0));
        } else if (abstraction_.is_balance(part) || abstraction_.is_setting(part)) {
            if (is_about_state(part)) add({part});
        } else if (store_.op(part) == Op::Eq || store_.op(part) == Op::Lt) {
            gather_comparison(part);
        }
    }
}

void Candidates::gather_slot(const Abstraction::Storage& storage, Term slot) {
    if (is_about_state(slot)) {
        const Term word = abstraction_.read(storage, nothing_known_, slot);
        for (const Field& field : fields_of(theory_, storage.layout, slot)) {
            add({field.in(store_, word)});
        }
    }
    for (const GhostSum& sum : ghosts_.sums()) {
        if (sum.storage != &storage || !is_entry(theory_, sum.pattern, slot)) continue;
        add({sum.total, sum.is_known});
        for (const Term any_slot : entries_like(sum.pattern)) {
            const Term word = abstraction_.read(storage, nothing_known_, any_slot);
            add({.value = sum.field.in(store_, word), .is_entry = true});
        }
    }
}

/// `m[key]`; or for a mapping of mappings, such as allowances, `m[contract][key]` for each
/// contract.
std::vector<Term> Candidates::entries_like(Term pattern) {
    std::vector<Term> keys = term::subterms(store_, {&pattern, 1});
    std::erase_if(keys, [&](Term part) { return store_.op(part) != Op::Variable; });
    if (keys.size() == 1) return {term::substitute(store_, pattern, {{keys[0], any_key_}})};
    const auto derived = theory_.hashes.derive(pattern);
    if (keys.size() != 2 || !derived) return {};
    if (keys[0] != derived->input.words[0]) std::swap(keys[0], keys[1]);
    std::vector<Term> slots;
    for (const Abstraction::Storage& owner : abstraction_.storages()) {
        if (owner.written.empty()) continue;
        Moment moment(abstraction_, abstraction_.state());
        moment.define(keys[0], any_key_);
        moment.define(keys[1], owner.at_start->address);
        slots.push_back(moment(pattern));
    }
    return slots;
}

void Candidates::gather_comparison(Term comparison) {
    const Term left = store_.operand(comparison, 0);
    const Term right = store_.operand(comparison, 1);
    const bool is_negation = right == term::zero && store_.is_boolean(left);
    const bool is_small = term::subterms(store_, {&comparison, 1}).size() <= largest_atom;
    if (!is_negation && is_small && is_about_state(comparison)) {
        add_new(atoms_, comparison, most_atoms);
    }
    if (store_.op(comparison) != Op::Lt) return;
    for (const Term side : {left, right}) {
        if (side.is_constant() && side != term::zero) add_new(limits_, side, most_limits);
    }
}

/// Those that are too wide to be flags come first.
std::vector<const Candidates::Quantity*> Candidates::numbers(size_t most) const {
    std::vector<const Quantity*> found;
    found.reserve(quantities_.size());
    for (const Quantity& quantity : quantities_) found.push_back(&quantity);
    std::ranges::stable_partition(found, [&](const Quantity* quantity) {
        return store_.facts(quantity->value).max > UINT8_MAX;
    });
    found.resize(std::min(found.size(), most));
    return found;
}

void Candidates::relate(std::span<const Quantity* const> pairs, size_t most_in_sums,
                        std::vector<Term>& out) {
    for (const Quantity* a : pairs) {
        for (const Quantity* b : pairs) {
            if (a == b) continue;
            const Term known = store_.both(a->is_known, b->is_known);
            out.push_back(store_.both(known, store_.le(a->value, b->value)));
            out.push_back(store_.both(known, store_.lt(a->value, b->value)));
        }
    }
    const auto parts = pairs.first(std::min(pairs.size(), most_in_sums));
    for (size_t i = 0; i < parts.size(); ++i) {
        for (const Quantity* b : parts.first(i)) {
            const Quantity* a = parts[i];
            const Term sum = store_.add(a->value, b->value);
            const Term fits = store_.both(store_.both(a->is_known, b->is_known),
                                          store_.is_zero(store_.add_overflows(a->value, b->value)));
            for (const Quantity* c : parts) {
                if (c == a || c == b) continue;
                const Term known = store_.both(fits, c->is_known);
                out.push_back(store_.both(known, store_.le(sum, c->value)));
                if (a->is_entry != c->is_entry || b->is_entry != c->is_entry) continue;
                out.push_back(store_.both(known, store_.eq(sum, c->value)));
            }
        }
    }
}

std::vector<Term> Candidates::relations() {
    std::vector<Term> out;
    // A value at the start is a constant, or is made of the start's own inputs.
    const auto initial = [&](Term value) {
        const Term first = start_(value);
        return is_about_state(first) ? first : term::zero;
    };
    for (const Quantity& quantity : quantities_) {
        const auto bound = [&](Term condition) {
            out.push_back(store_.both(quantity.is_known, condition));
        };
        const Term value = quantity.value;
        bound(store_.truth(value));
        bound(store_.le(value, initial(value)));
        bound(store_.le(initial(value), value));
        if (store_.facts(value).max <= UINT8_MAX) bound(store_.le(value, term::one));
        for (const Term limit : limits_) {
            bound(store_.le(value, limit));
            bound(store_.lt(value, limit));
            bound(store_.le(limit, value));
        }
    }
    for (const Term atom : atoms_) out.append_range(std::array{atom, store_.is_zero(atom)});

    const std::vector<const Quantity*> pairs = numbers(most_in_pairs);
    relate(pairs, most_in_triples, out);
    for (size_t i = 0; i < pairs.size(); ++i) {
        for (const Quantity* b : std::span(pairs).first(i)) {
            const Term known = store_.both(pairs[i]->is_known, b->is_known);
            for (const Op op : {Op::Add, Op::Sub}) {
                const Term mix = store_.make(op, pairs[i]->value, b->value);
                if (initial(mix) == term::zero) continue;
                out.push_back(store_.both(known, store_.eq(mix, initial(mix))));
            }
        }
    }
    return tidy(std::move(out));
}

std::vector<Term> Candidates::implications() {
    std::vector<Term> atoms = atoms_;
    for (const Quantity& quantity : quantities_) {
        if (quantity.is_known == term::one) {
            add_new(atoms, store_.is_zero(quantity.value), most_atoms + most_guards);
        }
    }
    std::vector<Term> literals;
    for (const Term atom : atoms) literals.append_range(std::array{atom, store_.is_zero(atom)});
    std::vector<Term> out;
    for (size_t i = 0; i < literals.size(); ++i) {
        for (size_t j = 0; j < i; ++j) out.push_back(store_.either(literals[i], literals[j]));
    }

    std::vector<Term> guarded;
    relate(numbers(most_under_guards), most_under_guards, guarded);
    const auto tests_flag = [&](Term atom) {
        if (store_.op(atom) != Op::Eq) return false;
        return store_.facts(store_.operand(atom, 0)).max <= UINT8_MAX;
    };
    std::erase_if(atoms, std::not_fn(tests_flag));
    atoms.resize(std::min(atoms.size(), most_guards));
    for (const Term guard : atoms) {
        for (const Term relation : guarded) {
            out.push_back(store_.implies(guard, relation));
            out.push_back(store_.either(guard, relation));
        }
    }
    return tidy(std::move(out));
}

}  // namespace assay::check
