#include "check/induction/induction.hpp"

#include "check/induction/candidates.hpp"
#include "check/machine/symbolic_host.hpp"

namespace assay::check {
namespace {

using symbolic::State;
using symbolic::Stop;

/// A loop that is left on more turns than this is taken to have no bound.
constexpr uint32_t most_exits = 12;

std::string describe(const Stop& stop) {
    if (stop.kind == Stop::Kind::failed) return "may fail an assertion, from some state";
    if (stop.kind == Stop::Kind::unknown) return "may get to where " + stop.reason;
    return "may go past " + std::to_string(stop.limit) + " " + stop.reason;
}

}  // namespace

Induction::Induction(Runner& runner, const System& system, State start)
    : runner_(runner),
      system_(system),
      any_key_(runner.theory.store.variable("key")),
      start_(std::move(start)) {}

Induction::Attempt Induction::find_transitions() {
    const std::vector<Invocation>& moves = system_.moves;
    // Only the paths of a whole round in which nothing widens are kept.
    for (size_t clean = 0, next = 0; clean < moves.size(); ++next) {
        const Invocation& move = moves[next % moves.size()];
        const std::string name = name_of(move);
        Outcomes outcomes = runner_.run(move, abstraction_->state(), most_exits);
        if (outcomes.failure) return std::unexpected(name + ": " + *outcomes.failure);
        for (auto& [state, stop] : outcomes.stops) {
            transitions_.escapes.push_back({name + " " + describe(*stop), std::move(state)});
        }
        bool grew = false;
        for (State& state : outcomes.successes) {
            if (const auto escape = abstraction_->escape_in(state)) {
                transitions_.escapes.push_back({name + " " + *escape, std::move(state)});
            } else {
                grew |= abstraction_->widen(state);
                abstraction_->assume_short_arrays(state);
                transitions_.steps.push_back({name, std::move(state)});
            }
        }
        clean = grew ? 0 : clean + 1;
        if (grew) transitions_ = {};
    }
    return {};
}

std::expected<Term, std::string> Induction::condition_of(const Invocation& claim) {
    term::Store& store = runner_.theory.store;
    State state = abstraction_->state();
    // The claim must hold for all values of its inputs, whatever those of the move before it.
    rename_next_inputs(state);
    const std::vector<Term> given = state.path.conditions;
    const Outcomes outcomes = runner_.run(claim, std::move(state), most_exits);
    if (outcomes.failure) return std::unexpected(name_of(claim) + ": " + *outcomes.failure);
    Term holds = term::one;
    for (const symbolic::Ending& ending : outcomes.stops) {
        Term takes_it = term::one;
        for (const Term condition : ending.state.path.conditions) {
            if (!std::ranges::contains(given, condition))
                takes_it = store.both(takes_it, condition);
        }
        holds = store.both(holds, store.is_zero(takes_it));
    }
    return holds;
}

Induction::Attempt Induction::prepare() {
    if (!abstraction_) abstraction_.emplace(runner_, start_);
    transitions_ = {};
    if (auto found = find_transitions(); !found) return found;
    const auto goal = condition_of(system_.claim);
    if (!goal) return std::unexpected(goal.error());
    goal_ = *goal;
    return {};
}

template <class Prove>
Induction::Attempt Induction::attempt(const Prove& prove) {
    try {
        if (!goal_) {
            if (auto prepared = prepare(); !prepared) return prepared;
        }
        Ghosts ghosts(runner_.theory, *abstraction_);
        Houdini houdini(runner_, *abstraction_, ghosts, transitions_, any_key_);
        const std::optional<std::string> obstacle = prove(houdini, ghosts, *goal_);
        if (obstacle) return std::unexpected(*obstacle);
        return {};
    } catch (const symbolic::OutOfTime&) {
        return std::unexpected("it timed out");
    } catch (const Stop& stop) {
        return std::unexpected(stop.reason);
    }
}

Induction::Attempt Induction::prove_alone() {
    return attempt([&](Houdini& houdini, const Ghosts& /*ghosts*/, Term goal) {
        houdini.prove({goal}, goal, false);
        return houdini.obstacle_to(goal);
    });
}

Induction::Attempt Induction::prove_with_help() {
    return attempt([&](Houdini& houdini, const Ghosts& ghosts, Term goal) {
        std::vector<Term> claims{goal};
        for (const Invocation& other : system_.other_claims) {
            if (const auto condition = condition_of(other)) claims.push_back(*condition);
        }
        const auto prove_with = [&](const std::vector<Term>& guesses, bool persists) {
            std::vector<Term> all = claims;
            all.append_range(guesses);
            houdini.prove(std::move(all), goal, persists);
            return houdini.obstacle_to(goal);
        };
        std::optional<std::string> obstacle = prove_with({}, true);
        if (!obstacle) return obstacle;
        Candidates candidates(runner_.theory, *abstraction_, ghosts, transitions_, any_key_, goal);
        std::vector<Term> guesses = candidates.relations();
        obstacle = prove_with(guesses, true);
        if (!obstacle) return obstacle;
        guesses.append_range(candidates.implications());
        return prove_with(guesses, false);
    });
}

}  // namespace assay::check
