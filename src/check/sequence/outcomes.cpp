#include "check/sequence/outcomes.hpp"

#include "check/machine/symbolic_host.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using symbolic::Stop;

constexpr auto feasibility_budget = 250ms;
constexpr auto longest_unrolling = 1s;
constexpr uint32_t least_turns = 2;

}  // namespace

symbolic::Settings Runner::settings() const {
    return {start->rules, limits, effort.length.value_or(default_length)};
}

Outcomes Runner::run(const Invocation& call, symbolic::State state, uint32_t most_exits) {
    const Obligation obligation{start, {call}};
    Referee referee(obligation);
    referee.step = start->calls.size();
    SymbolicInterceptor interceptor(referee);
    interceptor.coverage = start->coverage;
    interceptor.most_instructions = effort.instructions;
    symbolic::Settings watched = settings();
    watched.shows_instructions = start->coverage != nullptr || effort.instructions;
    symbolic::Explorer explorer(theory, watched, &interceptor);
    explorer.start(std::move(state), message_for(theory.store, call));

    Outcomes outcomes;
    const auto began = solve::Clock::now();
    for (uint32_t exits = 0;; explorer.start_next_round()) {
        const size_t before = outcomes.successes.size();
        while (auto ending = explorer.next()) take(*std::move(ending), outcomes);
        outcomes.failure = explorer.failure();
        if (outcomes.failure || explorer.paused().empty()) break;
        if (outcomes.successes.size() > before) ++exits;
        const uint32_t turns = explorer.most_forks() - 1;
        const bool is_tired =
            exits >= most_exits || solve::Clock::now() - began > longest_unrolling;
        const bool gives_up = !effort.loop_turns && turns >= least_turns && is_tired;
        if (!gives_up && turns < effort.loop_turns.value_or(default_loop_turns)) continue;
        for (const symbolic::State& paused : explorer.paused()) {
            outcomes.stops.push_back({paused, Stop{Stop::Kind::bounded, loop_turns_reason, turns}});
        }
        break;
    }
    assumptions.insert_range(referee.assumptions);
    return outcomes;
}

void Runner::take(symbolic::Ending ending, Outcomes& outcomes) {
    if (ending.stop) {
        if (ending.stop->kind != Stop::Kind::discarded) outcomes.stops.push_back(std::move(ending));
        return;
    }
    if (ending.state.machine.exit != Exit::success) return;
    symbolic::Path& path = ending.state.path;
    if (path.standing == symbolic::Path::Standing::unchecked) {
        const solve::Limits brief = symbolic::within(limits, feasibility_budget);
        if (path.check(theory, brief).status == solve::Status::Unsat) return;
    }
    outcomes.successes.push_back(std::move(ending.state));
}

}  // namespace assay::check
