#include "check/equiv/induction.hpp"

#include <ranges>

#include "check/equiv/cycle.hpp"
#include "check/equiv/differences.hpp"
#include "symbolic/candidates.hpp"

namespace assay::check::equiv {
namespace {

constexpr size_t most_paths = 4096;
constexpr size_t deepest_nest = 8;
/// A side that is alone at a head goes round this often, in case it is only behind the other.
constexpr unsigned most_passes = 2;
constexpr size_t related_loops = 2;

/// The head of each side that moves, and zero for one that waits.
using Heads = std::array<Place, 2>;

/// How the turns of two loops are matched.
struct Strategy {
    bool summarises = true;
    /// The turns that each takes first, for a loop whose first turn is written out on the other.
    std::array<unsigned, 2> lead{0, 0};
    /// The turns of each in one step, for a loop that is unrolled on the other.
    std::array<unsigned, 2> pace{1, 1};
};

constexpr std::array<Strategy, 10> strategies{{{},
                                               {.summarises = false},
                                               {.lead = {1, 0}},
                                               {.lead = {0, 1}},
                                               {.pace = {2, 1}},
                                               {.pace = {1, 2}},
                                               {.pace = {4, 1}},
                                               {.pace = {1, 4}},
                                               {.pace = {3, 1}},
                                               {.pace = {1, 3}}}};

/// Thrown when something has been learnt about the shape of the loops.
struct Restart {};

/// Where the paths from a general pair have got to.
struct Frontier {
    std::vector<Pair> backs;
    std::vector<Pair> exits;
};

Place head_of(const Runner& runner) {
    return runner.pose == Pose::looping ? runner.trail->place : 0;
}

/// The place at which the trail first joined the cycle that it is on.
std::optional<Place> find_head(const Runner& runner) {
    std::vector<Place> places;
    for (const Trail* at = runner.trail.get(); at != nullptr; at = at->earlier.get()) {
        places.push_back(at->place);
    }
    if (places.empty()) return std::nullopt;
    const auto lap = std::ranges::find(places | std::views::drop(1), places.front());
    if (lap == places.end()) return std::nullopt;
    const std::set<Place> cycle(places.begin(), lap);
    return *std::ranges::find_if(places | std::views::reverse,
                                 [&](Place place) { return cycle.contains(place); });
}

class Prover {
public:
    Prover(Inputs& inputs, const solve::Limits& limits, const Accept& accept)
        : stepper(inputs, Callees::any, limits), store_(inputs.store), accept_(accept) {}

    bool learn_heads(const Pair& pair) {
        bool has_learnt = false;
        for (const size_t side : both_sides) {
            if (pair.sides[side].pose != Pose::paused) continue;
            const auto head = find_head(pair.sides[side]);
            has_learnt |= head && stepper.heads[side].insert(*head).second;
        }
        return has_learnt;
    }

    bool prove(std::span<const Pair> starts) {
        for (const Strategy& strategy : strategies) {
            const bool is_first = &strategy == strategies.data();
            if (!is_first && !(strategy.summarises ? has_paired_ : has_summarised_)) continue;
            strategy_ = strategy;
            if (attempt(starts)) return true;
        }
        return false;
    }

    Stepper stepper;

private:
    bool attempt(std::span<const Pair> starts) {
        while (true) {
            try {
                open_.clear();
                explore({std::from_range, starts});
                return true;
            } catch (const Restart&) {
                continue;
            } catch (const CannotClose&) {
                return false;
            } catch (const symbolic::Stop&) {
                return false;
            }
        }
    }

    Frontier explore(std::vector<Pair> work) {
        Frontier frontier;
        while (!work.empty()) {
            if (work.size() + frontier.backs.size() + frontier.exits.size() > most_paths) {
                throw CannotClose{};
            }
            Pair pair = std::move(work.back());
            work.pop_back();
            if (pair.has(Pose::paused)) {
                if (learn_heads(pair)) throw Restart{};
                for (Runner& runner : pair.sides) {
                    if (runner.pose == Pose::paused) resume(runner);
                }
            }
            const bool is_alone = !open_.empty() && std::ranges::contains(open_.back(), 0);
            if (is_alone) {
                follow_one(std::move(pair), work, frontier);
            } else {
                follow_both(std::move(pair), work, frontier);
            }
        }
        return frontier;
    }

    void follow_one(Pair pair, std::vector<Pair>& work, Frontier& frontier) {
        const size_t side = open_.back()[0] != 0 ? 0 : 1;
        if (!pair.stop && pair.sides[side].pose == Pose::running) {
            return stepper.advance(std::move(pair), side, work);
        }
        const bool is_back = !pair.stop && head_of(pair.sides[side]) == open_.back()[side];
        (is_back ? frontier.backs : frontier.exits).push_back(std::move(pair));
    }

    static void pass(Pair pair, size_t side, std::vector<Pair>& work) {
        resume(pair.sides[side]);
        ++pair.sides[side].passes;
        work.push_back(std::move(pair));
    }

    void follow_both(Pair pair, std::vector<Pair>& work, Frontier& frontier) {
        if (pair.is_over()) {
            if (!open_.empty()) return frontier.exits.push_back(std::move(pair));
            if (!accept_(stepper, pair)) throw CannotClose{};
            return;
        }
        const Heads heads{head_of(pair.sides[0]), head_of(pair.sides[1])};
        const Heads open = open_.empty() ? Heads{} : open_.back();
        // Another loop is taken to come after the open one, until it is seen to be within it.
        const bool leaves = !open_.empty() && !nests_.contains(open);
        for (const size_t side : both_sides) {
            if (heads[side] == 0 || !may_summarise(side, heads[side])) continue;
            if (leaves) return frontier.exits.push_back(std::move(pair));
            return summarise(std::move(pair), side, work);
        }
        if (pair.has(Pose::running)) {
            const size_t side = pair.sides[0].pose == Pose::running ? 0 : 1;
            return stepper.advance(std::move(pair), side, work);
        }
        if (!pair.has(Pose::looping)) return stepper.answer(std::move(pair), work);

        for (const size_t side : both_sides) {
            if (heads[side] == 0 || heads[side] != open[side]) continue;
            const unsigned pace = open == first_paired_ ? strategy_.pace[side] : 1;
            const unsigned passes = pair.sides[side].passes;
            if (passes + 1 < pace || (heads != open && passes + 1 < pace + most_passes)) {
                return pass(std::move(pair), side, work);
            }
        }
        if (heads == open) return frontier.backs.push_back(std::move(pair));
        const auto is_reached = [&](const Heads& outer) {
            return outer[0] == heads[0] || outer[1] == heads[1];
        };
        if (leaves || std::ranges::any_of(open_, is_reached)) {
            return frontier.exits.push_back(std::move(pair));
        }
        enter(std::move(pair), heads, work);
    }

    void enter(Pair pair, const Heads& heads, std::vector<Pair>& work) {
        const bool is_paired = !std::ranges::contains(heads, 0);
        if (is_paired && !has_paired_) first_paired_ = heads;
        has_paired_ |= is_paired;
        const bool is_led =
            heads == first_paired_ && !std::ranges::contains(pair.closed_heads, heads);
        for (const size_t side : both_sides) {
            const unsigned passes = !is_paired ? most_passes : (is_led ? strategy_.lead[side] : 0);
            if (heads[side] != 0 && pair.sides[side].passes < passes) {
                return pass(std::move(pair), side, work);
            }
        }
        if (std::ranges::contains(pair.closed_heads, heads)) {
            if (is_paired && nests_.insert(heads).second) throw Restart{};
            throw CannotClose{};
        }
        work.append_range(close(std::move(pair), heads, false));
    }

    bool may_summarise(size_t side, Place head) const {
        return strategy_.summarises && !rich_[side].contains(head);
    }

    void summarise(Pair pair, size_t side, std::vector<Pair>& work) {
        Heads heads{};
        heads[side] = head_of(pair.sides[side]);
        // A turn that left the loop and has come back made a call, or holds another loop.
        if (std::ranges::contains(pair.closed_heads, heads)) {
            rich_[side].insert(heads[side]);
            throw Restart{};
        }
        const size_t depth = open_.size();
        try {
            work.append_range(close(pair, heads, true));
            has_summarised_ = true;
        } catch (const CannotClose&) {
            open_.resize(depth);
            rich_[side].insert(heads[side]);
            work.push_back(std::move(pair));
        }
    }

    /// Gives the paths that leave the loop.
    std::vector<Pair> close(Pair entry, const Heads& heads, bool must_be_exact) {
        if (open_.size() == deepest_nest) throw CannotClose{};
        std::vector<size_t> movers;
        for (const size_t side : both_sides) {
            if (heads[side] != 0) movers.push_back(side);
        }
        Cycle cycle(stepper, std::move(entry), movers);
        open_.push_back(heads);
        std::optional<Guesses> guesses;
        Frontier frontier;
        while (!settle(cycle, guesses, frontier, must_be_exact)) {
        }
        open_.pop_back();
        cycle.check_agreement(frontier.backs);
        // Two loops that never end both run out of gas, but one alone must be shown to end.
        const Term is_last = store_.eq(cycle.turns(), store_.constant(UINT64_MAX));
        for (const Pair& back : frontier.backs) {
            if (movers.size() == 2) break;
            if (!is_ruled_out(stepper.inputs, back.path, is_last, stepper.limits()))
                throw CannotClose{};
        }
        const Turns turns = turns_of(cycle, *guesses);
        for (Pair& exit : frontier.exits) {
            for (const Turns& earlier : recent_loops(exit)) {
                relate(turns, earlier.count, exit.path);
            }
            relate(turns, term::zero, exit.path);
            if (!turns.conditions.empty()) exit.loops.push_back(turns);
            exit.closed_heads.push_back(heads);
        }
        return std::move(frontier.exits);
    }

    /// Explores one turn. Says whether the general pair, with its invariants, is kept by it.
    bool settle(Cycle& cycle, std::optional<Guesses>& guesses, Frontier& frontier,
                bool must_be_exact) {
        Pair general = cycle.general();
        for (const Turns& earlier : recent_loops(general)) {
            relate(earlier, cycle.turns(), general.path);
        }
        cycle.assume(general, term::one);
        for (const Term invariant :
             guesses ? guesses->invariants : usual_invariants(store_, cycle)) {
            cycle.assume(general, invariant);
        }
        frontier = explore({std::move(general)});
        if (must_be_exact) check_simplicity(cycle, frontier);
        if (cycle.widen(frontier.backs) || (guesses && cycle.split_groups(frontier.backs))) {
            guesses.reset();
            return false;
        }
        if (must_be_exact) check_exactness(cycle, frontier.backs);
        const bool was_guessed = guesses.has_value();
        if (!was_guessed) guesses = guess_invariants(stepper, cycle, frontier.backs);
        bool has_pruned = false;
        while (prune(cycle, guesses->invariants, frontier.backs)) has_pruned = true;
        return was_guessed && !has_pruned;
    }

    bool prune(Cycle& cycle, std::vector<Term>& invariants, std::span<Pair> backs) {
        bool has_pruned = false;
        for (Pair& back : backs) {
            const term::Substitution values = cycle.after(back);
            has_pruned |=
                symbolic::prune(stepper.inputs.theory, invariants, back.path,
                                symbolic::Premise::path_and_candidates, values, stepper.limits());
        }
        return has_pruned;
    }

    static void check_simplicity(const Cycle& cycle, const Frontier& frontier) {
        const auto is_simple = [&](const Pair& back) {
            return std::ranges::all_of(both_sides, [&](size_t side) {
                const Machine& before = cycle.entry().sides[side].machine;
                const Machine& after = back.sides[side].machine;
                return record_of(before).logs == record_of(after).logs &&
                       account_of(before).storage == account_of(after).storage;
            });
        };
        if (!std::ranges::all_of(frontier.backs, is_simple)) throw CannotClose{};
    }

    static void check_exactness(Cycle& cycle, std::span<Pair> backs) {
        if (!cycle.keeps_memory()) throw CannotClose{};
        if (backs.empty()) return;
        const term::Substitution first = cycle.after(backs.front());
        for (Pair& back : backs) {
            for (const auto& [variable, value] : cycle.after(back)) {
                if (value != first.at(variable) ||
                    cycle.nature_of(value) > Cycle::Nature::counted) {
                    throw CannotClose{};
                }
            }
        }
    }

    /// Only what a turn found in the data needs this. What it found of a counter is an invariant.
    static Turns turns_of(const Cycle& cycle, const Guesses& guesses) {
        Turns turns{.count = cycle.turns()};
        for (const auto& [invariant, condition] : guesses.earlier) {
            if (std::ranges::contains(guesses.invariants, invariant) &&
                cycle.reads_by_count(condition)) {
                turns.conditions.push_back(condition);
            }
        }
        return turns;
    }

    static std::vector<Turns> recent_loops(const Pair& pair) {
        return {std::from_range,
                std::span(pair.loops).last(std::min(pair.loops.size(), related_loops))};
    }

    /// States that the conditions held in a turn, if there was such a turn.
    void relate(const Turns& turns, Term turn, Path& path) {
        for (const Term condition : turns.conditions) {
            const Term then = substitute(store_, condition, {{turns.count, turn}});
            path.add(store_, store_.implies(store_.lt(turn, turns.count), then));
        }
    }

    term::Store& store_;
    const Accept& accept_;
    Strategy strategy_;
    /// The loops that are being closed, outermost first.
    std::vector<Heads> open_;
    /// Those that hold other loops.
    std::set<Heads> nests_;
    /// Those that cannot be summarised.
    std::array<std::set<Place>, 2> rich_;
    /// The two to which the strategy's lead and pace apply.
    Heads first_paired_{};
    bool has_paired_ = false;
    bool has_summarised_ = false;
};

}  // namespace

bool prove_by_induction(Inputs& inputs, const solve::Limits& limits, std::span<const Pair> starts,
                        std::span<const Pair> paused, const Accept& accept,
                        const std::function<Kept(Pair&)>& find_kept) try {
    Prover prover(inputs, limits, accept);
    prover.stepper.find_kept = find_kept;
    for (const Pair& pair : paused) prover.learn_heads(pair);
    return prover.prove(starts);
} catch (const symbolic::OutOfTime&) {
    return false;
}

}  // namespace assay::check::equiv
