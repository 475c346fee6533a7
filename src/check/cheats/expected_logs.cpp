#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/expectations.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::Stop;

constexpr size_t data_check = 4;

void expect(const Cheat& cheat) {
    ExpectedLog expected{.depth = cheat.host.frame().depth};
    for (size_t i = 0; i < cheat.signature.inputs.size(); ++i) {
        if (cheat.signature.inputs[i].kind == project::AbiType::Kind::address) {
            expected.emitter = cheat.address(i);
        } else {
            expected.checks.at(i + 1) = cheat.host.decide(cheat.word(i));
        }
    }
    CheatState state = cheat.host.cheats();
    state.expected_logs.push_back(expected);
    cheat.host.set_cheats(std::move(state));
}

Term matches(Host& host, const ExpectedLog& expected, const LogEntry& log) {
    term::Store& store = host.store;
    const LogEntry& model = *expected.model;
    if (model.topics.size() != log.topics.size()) return term::zero;
    Term all = expected.emitter ? store.eq(*expected.emitter, log.emitter) : term::one;
    for (size_t i = 0; i < log.topics.size(); ++i) {
        if (!expected.checks.at(i)) continue;
        all = store.both(all, host.theory.hashes.equal(host.path, model.topics[i], log.topics[i]));
    }
    if (all == term::zero || !expected.checks[data_check]) return all;
    return store.both(all, equal_data(host, model.data, log.data));
}

/// The expected logs must come in order, and others may come between them.
Term are_all_seen(Host& host, const CheatState& state) {
    const std::vector<ExpectedLog>& expected = state.expected_logs;
    // For each n, whether the logs so far hold the first n of those expected.
    std::vector<Term> found(expected.size() + 1, term::zero);
    found[0] = term::one;
    for (size_t seen = 0; seen < state.seen_logs.size(); ++seen) {
        for (size_t n = expected.size(); n-- > 0;) {
            if (found[n] == term::zero || seen < expected[n].first_candidate) continue;
            const Term is_next = matches(host, expected[n], state.seen_logs[seen]);
            found[n + 1] = host.store.either(found[n + 1], host.store.both(found[n], is_next));
        }
    }
    return found.back();
}

bool lacks_model(const ExpectedLog& expected) { return !expected.model; }

}  // namespace

void watch_log(Host& host, LogEntry log) {
    CheatState state = host.cheats();
    if (state.recorded_logs) state.recorded_logs->push_back(log);
    // Of several that wait for their event, Forge fills the last first.
    const auto waiting =
        std::find_if(state.expected_logs.rbegin(), state.expected_logs.rend(), lacks_model);
    if (waiting != state.expected_logs.rend()) {
        waiting->model = std::move(log);
        waiting->first_candidate = state.seen_logs.size();
    } else if (!state.expected_logs.empty()) {
        state.seen_logs.push_back(std::move(log));
    }
    host.set_cheats(std::move(state));
}

void check_logs(Host& host, const FrameView& frame, Exit exit) {
    if (host.cheats().expected_logs.empty()) return;
    CheatState state = host.cheats();
    // Forge passes over static calls and creations, and so lets a test prepare its arguments.
    const bool is_the_call =
        !frame.creates() && frame.kind != CallKind::static_call &&
        std::ranges::contains(state.expected_logs, frame.depth, &ExpectedLog::depth);
    // A call that fails leaves the expectations for the next one.
    if ((!is_the_call || exit != Exit::success) && frame.depth != 0) return;
    if (exit == Exit::success) {
        if (std::ranges::any_of(state.expected_logs, lacks_model)) {
            throw Stop{Stop::Kind::failed, "vm.expectEmit failed: no event follows it"};
        }
        if (!host.decide(are_all_seen(host, state))) {
            throw Stop{Stop::Kind::failed, "vm.expectEmit failed: no log is the expected one"};
        }
    }
    state.expected_logs.clear();
    state.seen_logs.clear();
    host.set_cheats(std::move(state));
}

Cheatcodes log_cheatcodes() {
    return {
        {"expectEmit()", expect},
        {"expectEmit(address)", expect},
        {"expectEmit(bool,bool,bool,bool)", expect},
        {"expectEmit(bool,bool,bool,bool,address)", expect},
    };
}

}  // namespace assay::check
