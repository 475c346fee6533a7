// Guesses at what holds at the heads of loops. Any guess is safe, since only those that every turn
// is shown to keep are used.
#include "check/equiv/cycle.hpp"
#include "symbolic/candidates.hpp"

namespace assay::check::equiv {
namespace {

using term::Op;
using Cell = Cycle::Cell;
using Nature = Cycle::Nature;

constexpr size_t most_thresholds = 8;
constexpr size_t most_entry_conditions = 8;

class Guesser {
public:
    Guesser(term::Store& store, Cycle& cycle) : store_(store), cycle_(cycle) {}

    /// What the last turn met, one by one and as a whole.
    void from_turns(std::span<Pair> backs) {
        Term any = term::zero;
        for (const Pair& back : backs) {
            Term all = term::one;
            for (const Term condition : cycle_.conditions_since(back)) {
                find_thresholds(condition);
                if (cycle_.nature_of(condition) > Nature::counted) continue;
                all = store_.both(all, condition);
                guesses.earlier.emplace(add_for_last_turn(condition), condition);
            }
            any = store_.either(any, all);
        }
        if (backs.size() > 1) guesses.earlier.emplace(add_for_last_turn(any), any);
    }

    void from_cells(std::span<Pair> backs) {
        for (const Cell& cell : cycle_.cells()) {
            if (cell.stride == term::zero || (is_scratch(cell) && !cell.is_free_pointer()))
                continue;
            for (const Term threshold : thresholds_) {
                add(store_.le(cell.now, threshold));
                add(store_.le(threshold, cell.now));
            }
            if (cell.stride) continue;
            add(store_.le(cell.first, cell.now));
            add(store_.le(cell.now, cell.first));
            for (const unsigned bits : {1U, 8U, 16U, 32U, 64U, 96U, 128U, 160U}) {
                add(store_.le(cell.now, store_.constant(term::low_mask(bits))));
            }
        }
        if (backs.empty()) return;
        std::vector<term::Substitution> values;
        for (Pair& back : backs) values.push_back(cycle_.after(back));
        std::vector<Total> totals;
        for (const auto& [variable, first] : std::map(std::from_range, cycle_.on_entry())) {
            if (variable == cycle_.turns()) continue;
            from_step(variable, first, values.front().at(variable));
            Total total{.change = store_.sub(variable, first)};
            for (const term::Substitution& after : values)
                total.steps.push_back(store_.sub(after.at(variable), variable));
            bound_by_turns(total);
            for (const Total& other : totals) relate(total, other);
            totals.push_back(std::move(total));
        }
    }

    Guesses guesses;

private:
    /// How far a variable has moved since entry, and how far it moves on each path of a turn.
    struct Total {
        Term change;
        std::vector<Term> steps{};
    };

    /// A sum of bounded items is bounded by their number.
    void bound_by_turns(const Total& total) {
        Word most;
        for (const Term step : total.steps) most = std::max(most, store_.facts(step).max);
        if (most.is_zero() || bit_length(most) > 192) return;
        add(store_.le(total.change, store_.mul(cycle_.turns(), store_.constant(most))));
    }

    /// One side may count what is left, or what does not match, where the other counts the rest.
    void relate(const Total& a, const Total& b) {
        for (const bool adds : {true, false}) {
            const auto join = [&](Term x, Term y) {
                return adds ? store_.add(x, y) : store_.sub(x, y);
            };
            const Term step = join(a.steps.front(), b.steps.front());
            const auto is_step = [&](Term x, Term y) { return join(x, y) == step; };
            if (step.is_constant() && std::ranges::equal(a.steps, b.steps, is_step))
                add(store_.eq(join(a.change, b.change), store_.mul(cycle_.turns(), step)));
        }
    }

    bool is_scratch(const Cell& cell) const {
        return cell.home == Cycle::Home::memory && cell.key < term::small(symbolic::start_of_heap);
    }

    void from_step(Term variable, Term first, Term next) {
        const Term turns = cycle_.turns();
        if (cycle_.nature_of(next) <= Nature::counted) {
            add(store_.eq(variable, store_.ite(turns, in_last_turn(next), first)));
        }
        if (!cycle_.is_lock_step()) from_series(variable, first, store_.sub(next, variable));
        if (first.is_constant()) return;
        const std::span<const Term> known = cycle_.entry().path.conditions;
        for (const Term condition : known.last(std::min(known.size(), most_entry_conditions))) {
            const Term general = substitute(store_, condition, {{first, variable}});
            if (general != condition) add(general);
        }
    }

    /// A loop that has no partner may stand against the formula for an arithmetic series.
    void from_series(Term variable, Term first, Term item) {
        const Term turns = cycle_.turns();
        const Nature nature = cycle_.nature_of(item);
        if (nature == Nature::rigid) {
            add(store_.eq(variable, store_.add(first, store_.mul(turns, item))));
        } else if (nature == Nature::counted && !cycle_.reads_by_count(item)) {
            const Term ends =
                store_.add(substitute(store_, item, {{turns, term::zero}}), in_last_turn(item));
            const Term sum = store_.sub(variable, first);
            add(store_.eq(store_.mul(sum, term::small(2)), store_.mul(turns, ends)));
        }
    }

    void find_thresholds(Term condition) {
        for (const Term part : subterms(store_, {&condition, 1})) {
            if (store_.op(part) != Op::Lt && store_.op(part) != Op::Eq) continue;
            for (const size_t i : both_sides) {
                const Term bound = store_.operand(part, i);
                const Term other = store_.operand(part, 1 - i);
                const Nature nature = cycle_.nature_of(other);
                if (store_.is_boolean(other) || cycle_.nature_of(bound) != Nature::rigid ||
                    nature == Nature::rigid || nature == Nature::passing) {
                    continue;
                }
                if (thresholds_.size() < most_thresholds) thresholds_.insert(bound);
                // A loop that ends on an equality stays on one side of it.
                if (store_.op(part) == Op::Eq) add(store_.le(other, bound));
            }
        }
    }

    Term in_last_turn(Term term) {
        const Term turns = cycle_.turns();
        return substitute(store_, term, {{turns, store_.sub(turns, term::one)}});
    }

    Term add_for_last_turn(Term condition) {
        return add(store_.implies(cycle_.turns(), in_last_turn(condition)));
    }

    Term add(Term condition) {
        if (!condition.is_constant() && !std::ranges::contains(guesses.invariants, condition)) {
            guesses.invariants.push_back(condition);
        }
        return condition;
    }

    term::Store& store_;
    Cycle& cycle_;
    std::set<Term> thresholds_;
};

}  // namespace

std::vector<Term> usual_invariants(term::Store& store, const Cycle& cycle) {
    std::vector<Term> invariants;
    for (const Cell& cell : cycle.cells()) {
        if (cell.stride || !cell.is_free_pointer()) continue;
        invariants.push_back(store.le(cell.first, cell.now));
        invariants.push_back(store.le(cell.now, store.constant(Word{1} << 72)));
    }
    return invariants;
}

Guesses guess_invariants(Stepper& stepper, Cycle& cycle, std::span<Pair> backs) {
    Guesser guesser(stepper.store, cycle);
    guesser.guesses.invariants = usual_invariants(stepper.store, cycle);
    guesser.from_turns(backs);
    guesser.from_cells(backs);
    prune(stepper.inputs.theory, guesser.guesses.invariants, cycle.entry().path,
          symbolic::Premise::path_alone, cycle.on_entry(), stepper.limits());
    return std::move(guesser.guesses);
}

}  // namespace assay::check::equiv
