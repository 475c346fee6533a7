#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/expectations.hpp"
#include "check/cheats/rejection.hpp"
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
        expected.blames_callee = expected.calls_left > 1;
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

/// Forge also compares the two in words, so that "Empty()" expects that error.
bool is_described(Host& host, const project::Project& project, const Data& output,
                  const Data& description) {
    const auto bytes = constant_bytes(host.path, description);
    const std::string_view text = bytes ? as_text(*bytes) : "";
    const bool is_built_in = text.starts_with("panic: ") || text.starts_with("EvmError: ") ||
                             text.starts_with("custom error ");
    if (!is_built_in && !text.ends_with(')')) return false;
    const Term head = host.store.shr(word_at(host.path, output, term::zero), small(224));
    if (!is_built_in && head.is_constant()) {
        const auto selector = static_cast<project::Selector>(host.store.value(head).low());
        const std::string error = project.describe_revert(selector);
        if (text.substr(0, text.find('(')) != error.substr(0, error.find('('))) return false;
        if (text == error && text.ends_with("()") && output.size == small(sizeof selector))
            return true;
    }
    symbolic::unsupported("expecting Forge's own words for a revert");
}

/// In words, what follows an error with no arguments is left out.
bool is_same_plain_error(Host& host, const project::Project& project, const Data& output,
                         const Data& expected) {
    const auto bytes = constant_bytes(host.path, expected);
    const auto selector = bytes ? project::leading_selector(*bytes) : std::nullopt;
    if (!selector || !project.describe_revert(*selector).ends_with("()")) return false;
    const Data head = symbolic::word_data(host.store.constant(*selector), sizeof *selector);
    return host.decide(starts_with(host, output, head));
}

bool matches(Host& host, const project::Project& project, const ExpectedRevert& expected,
             const Data& output) {
    if (!expected.data) return true;
    const Data& data = *expected.data;
    if (expected.is_partial) return host.decide(starts_with(host, output, data));
    if (host.decide(equal_data(host, output, data)) || has_reason(host, output, data)) return true;
    // NOLINTNEXTLINE(readability-suspicious-call-argument): Forge tries both ways round
    if (has_reason(host, data, output) && host.decide(output.size)) return true;
    return is_same_plain_error(host, project, output, data) ||
           is_described(host, project, output, data);
}

[[noreturn]] void fail(const std::string& how) {
    throw Stop{Stop::Kind::failed, "vm.expectRevert failed: " + how};
}

/// To Forge, a frame that halts has not reverted.
bool is_revert(Exit exit) {
    return exit == Exit::revert || exit == Exit::insufficient_balance ||
           exit == Exit::call_too_deep;
}

void check_reverter(Host& host, const ExpectedRevert& expected, const FrameView& frame, Exit exit) {
    if (!expected.reverter) return;
    if (expected.blames_callee && !is_revert(exit))
        symbolic::unsupported("a halt where a count and a reverter are given");
    const std::optional<Term> blamed =
        expected.blames_callee ? frame.target : expected.first_to_revert;
    if (blamed && !host.decide(host.store.eq(*expected.reverter, *blamed)))
        fail("another contract reverts");
}

void check_failure(Host& host, const project::Project& project, const ExpectedRevert& expected,
                   const FrameView& frame, Exit exit) {
    if (exit == Exit::success) fail("the next call does not revert");
    const Data output = exit == Exit::revert ? host.output() : Data{};
    if (!matches(host, project, expected, output)) {
        const auto bytes = constant_bytes(host.path, output);
        fail("the call reverts with " + (bytes ? project.describe_revert(*bytes) : "other data"));
    }
    check_reverter(host, expected, frame, exit);
}

}  // namespace

Exit check_assumed_success(Host& host, const Invocation& call, const FrameView& frame, Exit exit) {
    const std::optional<uint64_t> depth = host.cheats().assumed_success;
    if (!depth || frame.depth > *depth || frame.creates()) return exit;
    CheatState state = host.cheats();
    state.assumed_success.reset();
    host.set_cheats(std::move(state));
    if (!is_revert(exit)) return exit;
    if (!follows_forge(call) || frame.depth == 0)
        throw Stop{Stop::Kind::discarded, "a call reverts after vm.assumeNoRevert"};
    if (host.cheats().expected_revert)
        symbolic::unsupported("vm.assumeNoRevert together with vm.expectRevert");
    set_rejection(host);
    return Exit::revert;
}

void blame_cheatcode(Host& host, const FrameView& frame) {
    if (!host.cheats().expected_revert || host.cheats().expected_revert->first_to_revert) return;
    CheatState state = host.cheats();
    state.expected_revert->first_to_revert = frame.target;
    host.set_cheats(std::move(state));
}

Exit check_revert(Host& host, const Start& start, const Invocation& call, const FrameView& frame,
                  Exit exit) {
    if (!host.cheats().expected_revert) return exit;
    CheatState state = host.cheats();
    ExpectedRevert& expected = *state.expected_revert;
    // Forge blames a creation that reverts further in on its creator.
    const bool is_blamed = is_revert(exit) && !(frame.creates() && frame.depth > expected.depth);
    if (is_blamed && !expected.first_to_revert) expected.first_to_revert = frame.target;
    const bool is_internal = frame.depth < expected.depth;
    const bool is_allowed = !is_internal || allows_internal_expect_revert(start, call);
    if (is_internal && exit == Exit::success && !(is_allowed && expected.calls_left == 0))
        fail("no call follows it");
    if (!is_allowed) {
        if (is_rejection(host, exit)) fail("a broken vm.assume follows it");
        state.expected_revert.reset();
    } else if (frame.depth <= expected.depth) {
        if (expected.calls_left > 0) {
            check_failure(host, *start.project, expected, frame, exit);
            host.roll_back();
            --expected.calls_left;
        } else if (exit != Exit::success) {
            fail("the next call reverts, and the count is 0");
        }
        if (expected.calls_left == 0) state.expected_revert.reset();
        if (state.expected_revert && frame.depth == 0) fail("too few calls revert");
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
