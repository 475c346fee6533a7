#include <algorithm>
#include <ranges>

#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/expectations.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using Kind = project::AbiType::Kind;
using symbolic::Stop;

constexpr size_t data_check = 4;
constexpr uint64_t greatest_count = 1000;

bool is_forbidden(const ExpectedLog& expected) { return expected.count == 0; }
bool lacks_model(const ExpectedLog& expected) { return !expected.model; }

void expect(const Cheat& cheat) {
    ExpectedLog expected{.depth = cheat.host.frame().depth};
    for (size_t i = 0; i < cheat.signature.inputs.size(); ++i) {
        switch (cheat.signature.inputs[i].kind) {
            case Kind::address: expected.emitter = cheat.address(i); break;
            case Kind::unsigned_integer: expected.count = cheat.number(i, greatest_count); break;
            default: expected.checks.at(i + 1) = cheat.host.decide(cheat.word(i));
        }
    }
    CheatState state = cheat.host.cheats();
    // Forge would take the model of the earlier one from whatever is emitted third.
    if (std::ranges::any_of(state.expected_logs, lacks_model))
        symbolic::unsupported("vm.expectEmit twice with no event between");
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

/// Whether Forge adds up the logs of several emitters depends on the order of a hash table.
void require_one_emitter(Host& host, const ExpectedLog& repeated, std::span<const LogEntry> logs) {
    std::optional<Term> emitter;
    for (const LogEntry& log : logs | std::views::drop(repeated.first_candidate)) {
        if (matches(host, repeated, log) == term::zero) continue;
        if (emitter.value_or(log.emitter) != log.emitter)
            symbolic::unsupported("counting the logs of several emitters");
        emitter = log.emitter;
    }
}

/// The expected logs must come in order, and others may come between them.
Term are_all_seen(Host& host, const CheatState& state) {
    std::vector<const ExpectedLog*> expected;
    for (const ExpectedLog& log : state.expected_logs) {
        if (log.count > 1 && !log.emitter) require_one_emitter(host, log, state.seen_logs);
        expected.insert(expected.end(), log.count, &log);
    }
    // For each n, whether the logs so far hold the first n of those expected.
    std::vector<Term> found(expected.size() + 1, term::zero);
    found[0] = term::one;
    for (size_t seen = 0; seen < state.seen_logs.size(); ++seen) {
        for (size_t n = expected.size(); n-- > 0;) {
            if (found[n] == term::zero || seen < expected[n]->first_candidate) continue;
            const Term is_next = matches(host, *expected[n], state.seen_logs[seen]);
            found[n + 1] = host.store.either(found[n + 1], host.store.both(found[n], is_next));
        }
    }
    return found.back();
}

}  // namespace

void watch_log(Host& host, LogEntry log) {
    CheatState state = host.cheats();
    if (state.recorded_logs) state.recorded_logs->push_back(log);
    for (const ExpectedLog& expected : state.expected_logs) {
        if (is_forbidden(expected) && expected.model && host.decide(matches(host, expected, log)))
            throw Stop{Stop::Kind::failed, "vm.expectEmit failed: its count is 0, and it is seen"};
    }
    const auto waiting = std::ranges::find_if(state.expected_logs, lacks_model);
    if (waiting != state.expected_logs.end()) {
        if (log.topics.empty())
            throw Stop{Stop::Kind::failed, "vm.expectEmit failed: the event has no topic"};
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
        std::erase_if(state.expected_logs, is_forbidden);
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
    Cheatcodes table;
    for (const std::string checks : {"", "bool,bool,bool,bool,"}) {
        for (const std::string rest : {"", "address,", "uint64,", "address,uint64,"}) {
            std::string parameters = checks + rest;
            if (!parameters.empty()) parameters.pop_back();
            table.push_back({"expectEmit(" + parameters + ")", expect});
        }
    }
    return table;
}

}  // namespace assay::check
