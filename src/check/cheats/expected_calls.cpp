// Calls that are counted or mocked.
#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/expectations.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::Stop;

/// The first arguments are the callee, perhaps a value, and the start of the calldata.
CallPattern pattern_of(const Cheat& cheat) {
    CallPattern pattern{.callee = cheat.address(0)};
    const auto second = cheat.signature.inputs[1].kind;
    if (second == project::AbiType::Kind::unsigned_integer) pattern.value = cheat.word(1);
    pattern.prefix = cheat.selector_or_bytes(pattern.value ? 2 : 1);
    const int64_t size = cheat.host.choose_size(pattern.prefix.size, "bytes of a call's pattern");
    pattern.prefix.size = cheat.host.store.constant(size);
    return pattern;
}

Term matches(Host& host, const CallPattern& pattern, const FrameView& frame) {
    // The value that a DELEGATECALL inherits is not sent.
    if (pattern.value && frame.kind == CallKind::delegate_call) return term::zero;
    Term all = host.theory.hashes.same_account(host.path, pattern.callee, frame.callee);
    if (pattern.value) all = host.store.both(all, host.store.eq(*pattern.value, frame.value));
    if (all == term::zero) return all;
    return host.store.both(all, starts_with(host, host.calldata(), pattern.prefix));
}

/// Forge keeps one expectation for a callee and calldata, whatever the value.
bool is_same_call(Host& host, const CallPattern& a, const CallPattern& b) {
    const Term same_callee = host.store.eq(a.callee, b.callee);
    return host.decide(host.store.both(same_callee, equal_data(host, a.prefix, b.prefix)));
}

void expect(const Cheat& cheat) {
    Host& host = cheat.host;
    const auto& inputs = cheat.signature.inputs;
    const bool is_exact = !inputs.back().is_dynamic();
    const ExpectedCall expected{pattern_of(cheat),
                                is_exact ? cheat.word(inputs.size() - 1) : term::one, is_exact,
                                term::zero};
    CheatState state = host.cheats();
    const auto earlier = std::ranges::find_if(state.expected_calls, [&](const ExpectedCall& other) {
        return is_same_call(host, other.pattern, expected.pattern);
    });
    if (earlier == state.expected_calls.end()) {
        state.expected_calls.push_back(expected);
    } else if (is_exact || earlier->is_exact) {
        throw Stop{Stop::Kind::failed, "vm.expectCall with a count is set twice for one call"};
    } else {
        earlier->count = host.store.add(earlier->count, term::one);
    }
    host.set_cheats(std::move(state));
}

auto mock(bool reverts) {
    return [reverts](const Cheat& cheat) {
        Host& host = cheat.host;
        const Mock made{pattern_of(cheat), cheat.bytes(cheat.signature.inputs.size() - 1), reverts};
        // Solidity calls no account that has no code.
        if (host.code(made.pattern.callee).empty()) {
            host.set_code(made.pattern.callee, {.size = term::one});
        }
        // Longer patterns come first, then those with a value, and then the newest.
        const auto rank = [&](const Mock& other) {
            return std::pair(host.store.value(other.pattern.prefix.size).low(),
                             other.pattern.value.has_value());
        };
        CheatState state = host.cheats();
        const auto place = std::ranges::lower_bound(state.mocks, rank(made), std::greater{}, rank);
        state.mocks.insert(place, made);
        host.set_cheats(std::move(state));
    };
}

void clear_mocks(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    state.mocks.clear();
    cheat.host.set_cheats(std::move(state));
}

/// As under Forge, a mocked call still moves its ether.
bool pay(Host& host) {
    const FrameView frame = host.frame();
    if (frame.kind != CallKind::call || frame.value == term::zero) return true;
    const Term funds = host.balance(frame.caller);
    if (host.decide(host.store.lt(funds, frame.value))) return false;
    host.set_balance(frame.caller, host.store.sub(funds, frame.value));
    host.set_balance(frame.target, host.store.add(host.balance(frame.target), frame.value));
    return true;
}

std::string describe_count(const term::Store& store, Term count) {
    return count.is_constant() ? to_decimal(store.value(count)) : "some";
}

}  // namespace

std::optional<Exit> watch_call(Host& host, const FrameView& frame) {
    if (frame.creates()) return std::nullopt;
    if (!host.cheats().expected_calls.empty()) {
        CheatState state = host.cheats();
        for (ExpectedCall& expected : state.expected_calls) {
            expected.seen = host.store.add(expected.seen, matches(host, expected.pattern, frame));
        }
        host.set_cheats(std::move(state));
    }
    for (const Mock& mock : host.cheats().mocks) {
        if (!host.decide(matches(host, mock.pattern, frame))) continue;
        if (!mock.reverts && !pay(host)) return Exit::insufficient_balance;
        host.set_output(mock.output);
        return mock.reverts ? Exit::revert : Exit::success;
    }
    return std::nullopt;
}

void check_calls(Host& host) {
    if (host.cheats().expected_calls.empty()) return;
    term::Store& store = host.store;
    CheatState state = host.cheats();
    for (const auto& [pattern, count, is_exact, seen] : std::exchange(state.expected_calls, {})) {
        if (host.decide(is_exact ? store.eq(count, seen) : store.le(count, seen))) continue;
        throw Stop{Stop::Kind::failed,
                   "vm.expectCall failed: calls expected: " + describe_count(store, count) +
                       ", made: " + describe_count(store, seen)};
    }
    host.set_cheats(std::move(state));
}

Cheatcodes call_cheatcodes() {
    Cheatcodes table{{"clearMockedCalls()", clear_mocks}};
    for (const std::string callee : {"(address,", "(address,uint256,"}) {
        table.push_back({"expectCall" + callee + "bytes)", expect});
        table.push_back({"expectCall" + callee + "bytes,uint64)", expect});
        for (const std::string rest : {"bytes,bytes)", "bytes4,bytes)"}) {
            table.push_back({"mockCall" + callee + rest, mock(false)});
            table.push_back({"mockCallRevert" + callee + rest, mock(true)});
        }
    }
    return table;
}

}  // namespace assay::check
