#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/expectations.hpp"
#include "check/foundry/forge_settings.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using Kind = project::AbiType::Kind;
using symbolic::Stop;
using term::small;

/// As under Forge, the call returns enough zeros for any likely return type.
constexpr uint64_t dummy_output_size = 8192;

auto expect(bool is_partial) {
    return [is_partial](const Cheat& cheat) {
        CheatState state = cheat.host.cheats();
        if (state.expected_revert) {
            throw Stop{Stop::Kind::failed, "vm.expectRevert is called twice before any other call"};
        }
        ExpectedRevert expected{.depth = cheat.host.frame().depth, .is_partial = is_partial};
        for (size_t i = 0; i < cheat.signature.inputs.size(); ++i) {
            switch (cheat.signature.inputs[i].kind) {
                case Kind::address: expected.reverter = cheat.address(i); break;
                case Kind::unsigned_integer: expected.calls_left = cheat.number(i, 1000); break;
                default: expected.data = cheat.selector_or_bytes(i);
            }
        }
        if (expected.calls_left == 0) symbolic::unsupported("vm.expectRevert with a count of 0");
        state.expected_revert = expected;
        cheat.host.set_cheats(std::move(state));
    };
}

void assume_success(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    if (state.assumed_success) cheat.refuse("no call has followed the last one");
    state.assumed_success = cheat.host.frame().depth;
    cheat.host.set_cheats(std::move(state));
}

/// Forge takes the text of an `Error(string)` for the whole of it.
bool has_reason(Host& host, const Data& output, const Data& reason) {
    term::Store& store = host.store;
    constexpr unsigned head_size = 68;
    const Term selector = store.shr(word_at(host.path, output, term::zero), small(224));
    Term is_error = store.eq(selector, store.constant(project::error_selector));
    is_error = store.both(is_error, store.eq(word_at(host.path, output, small(4)), small(32)));
    is_error = store.both(is_error, store.eq(word_at(host.path, output, small(36)), reason.size));
    is_error =
        store.both(is_error, store.le(store.add(reason.size, small(head_size)), output.size));
    if (!host.decide(is_error)) return false;
    const Data text = slice(host.path, output, small(head_size), reason.size);
    return host.decide(equal_data(host, text, reason));
}

bool matches(Host& host, const ExpectedRevert& expected, const Data& output) {
    if (!expected.data) return true;
    if (expected.is_partial) return host.decide(starts_with(host, output, *expected.data));
    return host.decide(equal_data(host, output, *expected.data)) ||
           has_reason(host, output, *expected.data);
}

[[noreturn]] void fail(const std::string& how) {
    throw Stop{Stop::Kind::failed, "vm.expectRevert failed: " + how};
}

}  // namespace

void check_assumed_success(Host& host, const FrameView& frame, Exit exit) {
    const std::optional<uint64_t> depth = host.cheats().assumed_success;
    if (!depth || frame.depth > *depth || frame.creates()) return;
    if (exit == Exit::revert || exit == Exit::insufficient_balance) {
        throw Stop{Stop::Kind::discarded, "a call reverts after vm.assumeNoRevert"};
    }
    CheatState state = host.cheats();
    state.assumed_success.reset();
    host.set_cheats(std::move(state));
}

Exit check_revert(Host& host, const project::Project& project, const Invocation& call,
                  const FrameView& frame, Exit exit) {
    if (!host.cheats().expected_revert) return exit;
    CheatState state = host.cheats();
    ExpectedRevert& expected = *state.expected_revert;
    // Forge blames a creation that reverts further in on its creator.
    const bool is_blamed =
        exit != Exit::success && !(frame.creates() && frame.depth > expected.depth);
    if (is_blamed && !expected.first_to_revert) expected.first_to_revert = frame.target;
    const bool is_internal = frame.depth < expected.depth;
    if (is_internal && exit == Exit::success) fail("no call follows it");
    if (is_internal && !allows_internal_expect_revert(project, call)) {
        state.expected_revert.reset();
    } else if (frame.depth <= expected.depth) {
        if (exit == Exit::success) fail("the next call does not revert");
        const Data output = exit == Exit::revert ? host.output() : Data{};
        if (!matches(host, expected, output)) {
            const auto bytes = constant_bytes(host.path, output);
            fail("the call reverts with " +
                 (bytes ? project.describe_revert(*bytes) : "other data"));
        }
        if (expected.reverter &&
            !host.decide(host.store.eq(*expected.reverter, *expected.first_to_revert))) {
            fail("another contract reverts");
        }
        expected.first_to_revert.reset();
        if (--expected.calls_left == 0) state.expected_revert.reset();
        if (state.expected_revert && frame.depth == 0) fail("too few calls revert");
        host.roll_back();
        // Forge has such a creation give the address 1.
        if (frame.creates()) host.set_payment(term::one, term::zero);
        host.set_output({.size = host.store.constant(dummy_output_size)});
        exit = Exit::success;
    }
    host.set_cheats(std::move(state));
    return exit;
}

Cheatcodes revert_cheatcodes() {
    Cheatcodes table{{"assumeNoRevert()", assume_success},
                     {"expectPartialRevert(bytes4)", expect(true)},
                     {"expectPartialRevert(bytes4,address)", expect(true)}};
    for (const std::string data : {"", "bytes4,", "bytes,"}) {
        for (const std::string rest : {"", "address,", "uint64,", "address,uint64,"}) {
            std::string parameters = data + rest;
            if (!parameters.empty()) parameters.pop_back();
            table.push_back({"expectRevert(" + parameters + ")", expect(false)});
        }
    }
    return table;
}

}  // namespace assay::check
