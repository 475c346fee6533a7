#include "symbolic/candidates.hpp"

#include <algorithm>
#include <set>

namespace assay::symbolic {
namespace {

using namespace std::chrono_literals;
using solve::Status;
using term::Op;
using term::zero;
using Cell = Havoc::Cell;
using Nature = Havoc::Nature;

constexpr size_t most_thresholds = 16;
constexpr auto joint_budget = 500ms;
constexpr auto single_budget = 100ms;

class Proposer {
public:
    Proposer(term::Store& store, const Havoc& havoc) : store_(store), havoc_(havoc) {
        for (const Cell& cell : havoc.cells()) {
            const bool is_scratch =
                cell.home == Havoc::Home::memory && store.value(cell.key) < free_memory_pointer;
            if (!is_scratch && cell.stride != zero) cells_.push_back(cell);
        }
    }

    /// What the loop compares with, and then the symbolic words that it keeps on the stack.
    void find_thresholds(std::span<const Term> conditions) {
        for (const Term part : subterms(store_, conditions)) {
            if (store_.op(part) != Op::Lt && store_.op(part) != Op::Eq) continue;
            if (havoc_.nature_of(part) == Nature::rigid) continue;
            add_threshold(store_.operand(part, 0));
            add_threshold(store_.operand(part, 1));
        }
    }

    void find_thresholds_in_stack() {
        const Frame& frame = havoc_.entry().machine.frame;
        for (size_t i = frame.height; i-- > 0;) {
            if (!frame.stack[i].is_constant()) add_threshold(frame.stack[i]);
        }
    }

    void propose_orders() {
        // With few turns, no stride has wrapped.
        for (const unsigned bits : {40U, 64U}) {
            add(store_.lt(havoc_.turns(), store_.constant(Word{1} << bits)));
        }
        for (const Cell& cell : cells_) {
            add_both_orders(cell.now, cell.first);
            for (const Term threshold : thresholds_) add_both_orders(cell.now, threshold);
            for (const Cell& other : cells_) {
                if (cell.stride || &other == &cell) continue;
                add_both_orders(cell.now, other.now);
                if (other.stride || &other < &cell) continue;
                for (const Op op : {Op::Add, Op::Sub}) {
                    add(store_.eq(store_.make(op, cell.now, other.now),
                                  store_.make(op, cell.first, other.first)));
                }
            }
        }
    }

    /// A sum of bounded items is bounded by their number.
    void propose_growth(const term::Substitution& turn) {
        for (const Cell& cell : cells_) {
            if (cell.stride) continue;
            const Word most = store_.facts(store_.sub(turn.at(cell.now), cell.now)).max;
            if (most.is_zero() || bit_length(most) > 192) continue;
            add(store_.le(store_.sub(cell.now, cell.first),
                          store_.mul(havoc_.turns(), store_.constant(most))));
        }
    }

    void propose_last_turn(Term condition) {
        if (havoc_.nature_of(condition) != Nature::counted) return;
        const Term turns = havoc_.turns();
        const Term before = substitute(store_, condition, {{turns, store_.sub(turns, term::one)}});
        add(store_.implies(turns, before));
    }

    /// The goal; the goal once a counter has passed an index; and the goal so far.
    void propose_goal(Term goal) {
        const Nature nature = havoc_.nature_of(goal);
        if (nature == Nature::rigid || nature == Nature::passing) return;
        add(goal);
        if (nature == Nature::counted) return;
        for (const Cell& counter : cells_) {
            if (!counter.stride || !counter.stride->is_constant()) continue;
            const Term previous = store_.sub(counter.now, *counter.stride);
            for (const Term threshold : thresholds_) {
                if (threshold.is_constant()) continue;
                add(store_.implies(store_.lt(threshold, counter.now), goal));
                for (const Term so_far : {counter.now, previous}) {
                    add(substitute(store_, goal, {{threshold, so_far}}));
                }
            }
        }
    }

    std::set<Term> candidates;

private:
    void add_threshold(Term term) {
        if (thresholds_.size() < most_thresholds && havoc_.nature_of(term) == Nature::rigid) {
            thresholds_.insert(term);
        }
    }

    void add(Term condition) {
        if (!condition.is_constant()) candidates.insert(store_.truth(condition));
    }

    void add_both_orders(Term a, Term b) {
        add(store_.le(a, b));
        add(store_.le(b, a));
    }

    term::Store& store_;
    const Havoc& havoc_;
    std::vector<Cell> cells_;
    std::set<Term> thresholds_;
};

}  // namespace

std::vector<Term> propose_candidates(term::Store& store, const Havoc& havoc,
                                     std::span<const Term> conditions, std::span<const Term> goals,
                                     std::span<const term::Substitution> turns) {
    Proposer proposer(store, havoc);
    proposer.find_thresholds(goals);
    proposer.find_thresholds(conditions);
    proposer.find_thresholds_in_stack();
    proposer.propose_orders();
    for (const term::Substitution& turn : turns) proposer.propose_growth(turn);
    for (const Term condition : conditions) proposer.propose_last_turn(condition);
    for (const Term goal : goals) proposer.propose_goal(goal);
    return {std::from_range, proposer.candidates};
}

bool prune(Theory& theory, std::vector<Term>& candidates, const Path& path, Premise premise,
           const term::Substitution& values, const solve::Limits& limits) {
    term::Store& store = theory.store;
    const size_t at_first = candidates.size();
    const auto refute = [&](Term claim, const solve::Limits& brief) {
        if (limits.reached()) throw OutOfTime{};
        std::vector<Term> query = path.conditions;
        if (premise == Premise::path_and_candidates) query.append_range(candidates);
        query.push_back(store.is_zero(claim));
        return theory.solver.check(query, path.witness, brief);
    };
    while (true) {
        const std::vector<Term> claims = substitute(store, candidates, values);
        Term all = term::one;
        for (const Term claim : claims) all = store.both(all, claim);
        const solve::Answer joint = refute(all, within(limits, joint_budget));
        if (joint.status == Status::Unsat) break;
        std::vector<Term> kept;
        for (size_t i = 0; i < claims.size(); ++i) {
            const bool holds =
                joint.status == Status::Sat
                    ? joint.model->holds(claims[i])
                    : refute(claims[i], within(limits, single_budget)).status == Status::Unsat;
            if (holds) kept.push_back(candidates[i]);
        }
        if (kept.size() == candidates.size()) break;
        candidates = std::move(kept);
    }
    return candidates.size() < at_first;
}

}  // namespace assay::symbolic
