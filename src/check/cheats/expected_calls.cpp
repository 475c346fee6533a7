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

/// The last argument, which is one `bytes` or a list of them.
std::vector<Data> outputs_of(const Cheat& cheat) {
    const size_t last = cheat.signature.inputs.size() - 1;
    if (cheat.signature.inputs[last].components.empty()) return {cheat.bytes(last)};
    Host& host = cheat.host;
    const Term offset = cheat.word(last);
    const int64_t count =
        host.choose_size(word_at(host.path, cheat.arguments, offset), "mocked calls");
    if (count == 0) symbolic::unsupported("vm.mockCalls with no output");
    // The items of a list are encoded as arguments are.
    Cheat items = cheat;
    const Term start = host.store.add(offset, term::small(symbolic::word_size));
    items.arguments =
        slice(host.path, cheat.arguments, start, host.store.sub(cheat.arguments.size, start));
    std::vector<Data> outputs;
    outputs.reserve(count);
    for (int64_t i = 0; i < count; ++i) outputs.push_back(items.bytes(i));
    return outputs;
}

auto mock(bool reverts) {
    return [reverts](const Cheat& cheat) {
        Host& host = cheat.host;
        const Mock made{pattern_of(cheat), outputs_of(cheat), reverts};
        // Solidity calls no account that has no code.
        if (host.code(cheat.warmed_account()).empty()) {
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

void mock_function(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    state.stand_ins.insert(state.stand_ins.begin(),
                           {cheat.address(0), cheat.bytes(2), cheat.address(1)});
    cheat.host.set_cheats(std::move(state));
}

/// One for the whole of the calldata comes before one for its selector.
std::optional<Term> find_stand_in(Host& host, const FrameView& frame) {
    if (host.cheats().stand_ins.empty()) return std::nullopt;
    const Data calldata = host.calldata();
    const Term selector_size = term::small(sizeof(project::Selector));
    for (const bool is_whole : {true, false}) {
        for (const auto& [callee, data, code_address] : host.cheats().stand_ins) {
            if (!is_whole && data.size != selector_size) continue;
            if (!host.decide(host.theory.hashes.same_account(host.path, callee, frame.callee)))
                continue;
            if (host.decide((is_whole ? equal_data : starts_with)(host, calldata, data)))
                return code_address;
        }
    }
    return std::nullopt;
}

void clear_mocks(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    state.mocks.clear();
    cheat.host.set_cheats(std::move(state));
}

/// As under Forge, a mocked call still needs its ether, and moves it unless it reverts.
bool pay(Host& host, bool reverts) {
    const FrameView frame = host.frame();
    if (frame.kind != CallKind::call || frame.value == term::zero) return true;
    const Term funds = host.balance(frame.caller);
    if (host.decide(host.store.lt(funds, frame.value))) return false;
    if (reverts) return true;
    host.set_balance(frame.caller, host.store.sub(funds, frame.value));
    host.set_balance(frame.target, host.store.add(host.balance(frame.target), frame.value));
    return true;
}

Exit answer(Host& host, size_t mock) {
    const bool reverts = host.cheats().mocks[mock].reverts;
    const auto is_its_broadcast = [depth = host.frame().depth](const Prank& prank) {
        return prank.is_broadcast && prank.depth == depth;
    };
    // Forge answers before the broadcast has changed the sender and its nonce.
    if (host.frame().kind == CallKind::call &&
        std::ranges::any_of(host.cheats().pranks, is_its_broadcast))
        symbolic::unsupported("a mocked call that is broadcast");
    if (!pay(host, reverts)) return Exit::insufficient_balance;
    host.set_output(host.cheats().mocks[mock].outputs.front());
    if (host.cheats().mocks[mock].outputs.size() > 1) {
        CheatState state = host.cheats();
        std::vector<Data>& outputs = state.mocks[mock].outputs;
        outputs.erase(outputs.begin());
        host.set_cheats(std::move(state));
    }
    return reverts ? Exit::revert : Exit::success;
}

std::string describe_count(const term::Store& store, Term count) {
    return count.is_constant() ? to_decimal(store.value(count)) : "some";
}

}  // namespace

std::optional<Exit> watch_call(Host& host, FrameView frame) {
    if (frame.creates()) return std::nullopt;
    if (const std::optional<Term> code_address = find_stand_in(host, frame)) {
        frame.callee = *code_address;
        host.set_callee(frame.callee);
    }
    if (!host.cheats().expected_calls.empty()) {
        CheatState state = host.cheats();
        for (ExpectedCall& expected : state.expected_calls) {
            expected.seen = host.store.add(expected.seen, matches(host, expected.pattern, frame));
        }
        host.set_cheats(std::move(state));
    }
    for (size_t i = 0; i < host.cheats().mocks.size(); ++i) {
        if (host.decide(matches(host, host.cheats().mocks[i].pattern, frame)))
            return answer(host, i);
    }
    return std::nullopt;
}

void check_calls(Host& host, const Invocation& call) {
    if (host.cheats().expected_calls.empty()) return;
    term::Store& store = host.store;
    CheatState state = host.cheats();
    for (const auto& [pattern, count, is_exact, seen] : state.expected_calls) {
        if (host.decide(is_exact ? store.eq(count, seen) : store.le(count, seen))) continue;
        throw Stop{Stop::Kind::failed,
                   "vm.expectCall failed: calls expected: " + describe_count(store, count) +
                       ", made: " + describe_count(store, seen)};
    }
    // An induction needs moves to leave nothing behind, so only what can fail a test is kept.
    const bool is_move = call.role == Invocation::Role::move;
    std::erase_if(state.expected_calls, [&](const ExpectedCall& met) {
        return met.is_exact ? is_move && !call.conduct.reverts_fail
                            : is_move || !call.conduct.reverts_fail;
    });
    host.set_cheats(std::move(state));
}

Cheatcodes call_cheatcodes() {
    Cheatcodes table{{"clearMockedCalls()", clear_mocks},
                     {"mockFunction(address,address,bytes)", mock_function}};
    for (const std::string callee : {"(address,", "(address,uint256,"}) {
        table.push_back({"expectCall" + callee + "bytes)", expect});
        table.push_back({"expectCall" + callee + "bytes,uint64)", expect});
        table.push_back({"mockCalls" + callee + "bytes,bytes[])", mock(false)});
        for (const std::string rest : {"bytes,bytes)", "bytes4,bytes)"}) {
            table.push_back({"mockCall" + callee + rest, mock(false)});
            table.push_back({"mockCallRevert" + callee + rest, mock(true)});
        }
    }
    return table;
}

}  // namespace assay::check
