#include "check/sequence/deepening.hpp"

#include <algorithm>

#include "check/confirm/confirm.hpp"
#include "check/machine/symbolic_host.hpp"
#include "check/sequence/settings.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using symbolic::State;
using Kind = symbolic::Stop::Kind;

/// A hard question waits for the end of its level, so that it cannot hide an easy counterexample.
constexpr auto first_budget = 250ms;
/// Each way out of a move's loop multiplies the sequences. Those of a claim lead nowhere.
constexpr uint32_t exits_of_move = 3;
constexpr uint32_t exits_of_claim = 32;
constexpr size_t most_nodes = 20'000;

/// Whether a move has only let time pass, so that a wait in its place does as much.
bool is_idle(const term::Store& store, const State& before, const State& after) {
    const auto has_only_risen = [&](Term old, Term now) {
        return store.op(now) == term::Op::Ite && std::ranges::contains(store.operands(now), old);
    };
    const auto is_same = [](const auto& a, const auto& b) {
        return a->code == b->code && a->storage == b->storage && a->arbitrary == b->arbitrary;
    };
    symbolic::Machine old = before.machine;
    symbolic::Machine now = after.machine;
    const auto old_settings = settings_in(old);
    const auto new_settings = settings_in(now);
    for (size_t i = 0; i < setting_count; ++i) {
        if (*old_settings[i] == *new_settings[i]) continue;
        if (i >= clock_count || !has_only_risen(*old_settings[i], *new_settings[i])) return false;
    }
    return old.world->balances == now.world->balances && old.world->nonces == now.world->nonces &&
           std::ranges::equal(old.world->accounts, now.world->accounts, is_same) &&
           cheats_of(before) == cheats_of(after);
}

}  // namespace

Deepening::Deepening(Runner& runner, const System& system, State start, OnSequence on_sequence)
    : runner_(runner),
      system_(system),
      on_sequence_(std::move(on_sequence)),
      first_new_account_(start.machine.world->accounts.size()),
      parents_{{{}, std::move(start)}} {}

std::optional<unsigned> Deepening::depth() const {
    return levels_ == 0 ? std::nullopt : std::optional(levels_ - 1);
}

void Deepening::deepen_to(unsigned depth) {
    while (levels_ <= depth && !findings.counterexample && finish_level()) {
        parents_ = std::exchange(next_.nodes, {});
        std::ranges::reverse(parents_);
        ++levels_;
    }
}

bool Deepening::finish_level() {
    for (; !parents_.empty(); parents_.pop_back()) {
        Brood brood;
        const Node& parent = parents_.back();
        if (!(levels_ == 0 ? judge(parent, brood) : expand(parent, brood))) return false;
        // The rest of the level is still judged, but leads no further.
        if (next_.nodes.size() <= most_nodes) next_.nodes.append_range(std::move(brood.nodes));
        next_.questions.append_range(std::move(brood.questions));
    }
    std::vector<Question> open = std::exchange(next_.questions, {});
    for (size_t i = 0; i < open.size() && !findings.counterexample; ++i) {
        const auto left = runner_.limits.deadline - solve::Clock::now();
        const auto share = left / std::ssize(std::span(open).subspan(i));
        if (!settle(open[i], symbolic::within(runner_.limits, share))) {
            next_.questions.push_back(std::move(open[i]));
        }
    }
    if (findings.counterexample || !next_.questions.empty()) return false;
    if (next_.nodes.size() <= most_nodes) return true;
    obstacle_ = "too many sequences to hold in memory";
    return false;
}

bool Deepening::expand(const Node& node, Brood& brood) {
    for (const Invocation& move : moves_in(node.state)) {
        std::vector<Invocation> calls = node.calls;
        calls.push_back(move);
        Outcomes outcomes = runner_.run(move, node.state, exits_of_move);
        if (!take_stops(outcomes, calls, brood)) return false;
        for (State& state : outcomes.successes) {
            const bool is_wait = move.role == Invocation::Role::wait;
            if (!is_wait && is_idle(runner_.theory.store, node.state, state)) continue;
            on_sequence_(calls, state);
            if (!judge({calls, std::move(state)}, brood)) return false;
        }
    }
    return true;
}

bool Deepening::judge(Node node, Brood& brood) {
    std::vector<Invocation> calls = node.calls;
    calls.push_back(system_.claim);
    Outcomes outcomes = runner_.run(system_.claim, node.state, exits_of_claim);
    reaches_claim_ |= std::ranges::any_of(outcomes.successes, [](const State& state) {
        return state.path.standing == symbolic::Path::Standing::witnessed;
    });
    brood.nodes.push_back(std::move(node));
    return take_stops(outcomes, calls, brood);
}

bool Deepening::take_stops(Outcomes& outcomes, const std::vector<Invocation>& calls, Brood& brood) {
    for (symbolic::Ending& ending : outcomes.stops) {
        Question question{calls, std::move(ending)};
        if (!settle(question, symbolic::within(runner_.limits, first_budget))) {
            brood.questions.push_back(std::move(question));
        }
        if (findings.counterexample) return false;
    }
    if (outcomes.failure) obstacle_ = *outcomes.failure;
    return !outcomes.failure;
}

bool Deepening::settle(Question& question, const solve::Limits& limits) {
    const solve::Answer answer = question.ending.state.path.check(runner_.theory, limits);
    if (answer.status == solve::Status::Unsat) return true;
    if (answer.status == solve::Status::Unknown) {
        obstacle_ = answer.reason;
        return false;
    }
    if (question.ending.stop->kind != Kind::failed) {
        record(question);
        return true;
    }
    const Obligation obligation{system_.start, question.calls};
    auto found = confirm(runner_.theory, obligation, obligation.call_count() - 1,
                         question.ending.state, runner_.limits);
    if (found) {
        findings.counterexample = *std::move(found);
    } else if (runner_.limits.reached()) {
        obstacle_ = found.error();
        return false;
    } else if (!findings.doubt) {
        findings.doubt = found.error();
    }
    return true;
}

void Deepening::record(const Question& question) {
    const symbolic::Stop& stop = *question.ending.stop;
    const Effort& effort = runner_.effort;
    const std::string what = stop.reason + " in " + name_of(question.calls.back());
    if (stop.kind == Kind::unknown) {
        if (!findings.doubt) findings.doubt = what;
    } else if (stop.kind == Kind::too_long) {
        add_bound({what, stop.limit, "--length", effort.length.has_value()});
    } else if (stop.reason == loop_turns_reason) {
        add_bound({what, stop.limit, "--loop", effort.loop_turns.has_value()});
    } else {
        add_bound({what, stop.limit, stop.flag, !stop.flag.empty()});
    }
}

void Deepening::add_bound(Bound bound) {
    const auto same = std::ranges::find(findings.bounds, bound.what, &Bound::what);
    if (same == findings.bounds.end()) {
        findings.bounds.push_back(std::move(bound));
    } else {
        same->limit = std::min(same->limit, bound.limit);
    }
}

std::vector<Invocation> Deepening::moves_in(const State& state) {
    std::vector<Invocation> moves = system_.moves;
    if (!system_.moves_of_new_contract) return moves;
    for (const auto& account :
         std::span(state.machine.world->accounts).subspan(first_new_account_)) {
        if (!account->code || account->code->bytes().empty()) continue;
        if (!account->address.is_constant()) {
            add_bound({.what = "calls of new contracts whose addresses are symbolic", .limit = 0});
            continue;
        }
        const Address address = to_address(runner_.theory.store.value(account->address));
        moves.append_range(system_.moves_of_new_contract(address, account->code->bytes()));
    }
    return moves;
}

}  // namespace assay::check
