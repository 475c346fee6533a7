#include "check/machine/referee.hpp"

#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/deployment.hpp"
#include "check/cheats/expectations.hpp"
#include "check/cheats/lasting.hpp"
#include "check/cheats/pranks.hpp"
#include "check/cheats/rejection.hpp"
#include "check/cheats/slots.hpp"
#include "check/cheats/text.hpp"
#include "check/ether.hpp"
#include "check/machine/forked_chain.hpp"
#include "check/sequence/circumstances.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::Stop;

constexpr unsigned panic_size = 36;
constexpr size_t most_logs = 200;
/// Forge takes a target's revert with these words for a broken assertion.
constexpr std::string_view failure_words = "assertion failed";

bool calls_a_tool(const Host& host, const FrameView& frame) {
    if (frame.depth == 0 || !frame.callee.is_constant()) return false;
    const Word callee = host.store.value(frame.callee);
    return callee == vm_address || callee == svm_address || callee == console_address;
}

/// No chain has so much ether, but `vm.deal` may give it. Forge then fails the call.
bool overfills(Host& host, const Conduct& conduct) {
    const FrameView frame = host.frame();
    if (frame.kind != CallKind::call || frame.value == term::zero || !frame.target.is_constant())
        return false;
    term::Store& store = host.store;
    const Term balance = host.balance(frame.target);
    if (!conduct.reverts_fail && !balance.is_constant()) return false;
    if (!host.decide(store.le(store.constant(all_ether), balance))) return false;
    const Term wraps = store.lt(store.add(balance, frame.value), balance);
    return host.decide(store.both(wraps, store.is_zero(store.eq(frame.caller, frame.target))));
}

bool is_assertion_to_forge(Host& host, Exit exit) {
    if (exit == Exit::invalid_opcode) {
        constexpr uint8_t invalid = 0xfe;
        const auto [code, pc] = host.position();
        return pc < code.size() && code[pc] == invalid;
    }
    const auto data =
        exit == Exit::revert ? constant_bytes(host.path, host.output()) : std::nullopt;
    return data && project::leading_selector(*data) == project::error_selector &&
           as_text(*data).contains(failure_words);
}

}  // namespace

void Referee::set_scene(Host& host) const {
    const project::TestBlock& block = obligation_.start->project->test_block;
    for (const auto& [setting, value] : {std::pair{Setting::chain_id, block.chain_id},
                                         {Setting::number, block.number},
                                         {Setting::timestamp, block.timestamp},
                                         {Setting::base_fee, block.base_fee},
                                         {Setting::gas_price, block.gas_price},
                                         {Setting::coinbase, block.coinbase},
                                         {Setting::difficulty, block.difficulty},
                                         {Setting::prev_randao, block.prev_randao}}) {
        host.set(setting, host.store.constant(value));
    }
    host.set(Setting::blob_base_fee, term::one);
    if (const ForkedChain* forked = chain_of(*obligation_.start)) forked->set_scene(host);
    for (const Endowment& account : obligation_.start->accounts) {
        const Term address = host.store.constant(to_word(account.address));
        host.set_balance(address, host.store.constant(account.balance));
        if (account.nonce != 0) host.set_nonce(address, host.store.constant(account.nonce));
        if (account.code.empty()) continue;
        host.set_code(address, symbolic::constant_data(host.store, account.code));
    }
}

void Referee::begin_transaction(Host& host) {
    const Invocation& call = obligation_.call(step);
    if (step == 0) set_scene(host);
    if (constructs_test()) begin_construction(host, *obligation_.start);
    if (call.role == Invocation::Role::move) {
        arrange_move(host, call);
    } else {
        const Term sender = host.store.constant(to_word(call.sender));
        host.set(Setting::origin, sender);
        host.warm(sender);
    }
    if (constructs_test() || call.role == Invocation::Role::move) before_ = scene_of(host);
    if (obligation_.start->rules.warm_coinbase) host.warm(host.get(Setting::coinbase));
    host.warm(host.store.constant(to_word(call.target)));
    if (call.creates()) {
        return host.set_creation_code(symbolic::constant_data(host.store, call.creation_code));
    }
    if (call.function == nullptr) {
        if (!call.contract->has_fallback) return;
        return host.set_calldata(
            host.grant({.kind = Wish::Kind::calldata, .contract = call.contract}));
    }
    const Data selector = symbolic::word_data(host.store.constant(call.function->selector), 4);
    const Data arguments =
        host.grant({.types = call.function->inputs, .lengths = &call.conduct.lengths});
    host.set_calldata(symbolic::concat(host.path, selector, arguments));
}

void Referee::avoid_cheatcodes(Host& host, Term callee) {
    for (const Word& address : {vm_address, svm_address}) {
        const Term same =
            host.theory.hashes.same_account(host.path, callee, host.store.constant(address));
        if (host.path.implies(host.store.is_zero(same))) continue;
        assumptions.insert("a symbolic address that is called is not that of the cheatcodes");
        host.assume(host.store.is_zero(same), "a symbolic address is that of the cheatcodes");
    }
}

std::optional<Exit> Referee::enter_frame(Host& host) {
    const FrameView frame = host.frame();
    if (frame.depth == 0) {
        if (obligation_.call(step).role == Invocation::Role::wait) {
            arrange_wait(host);
            return Exit::success;
        }
        begin_transaction(host);
        return std::nullopt;
    }
    if (calls_a_tool(host, frame)) {
        const Word callee = host.store.value(frame.callee);
        const Invocation& call = obligation_.call(step);
        if (callee != console_address)
            return run_cheatcode(host, *obligation_.start, call, callee, assumptions);
        if (call.role == Invocation::Role::move && console_line(host).starts_with(failure_words))
            symbolic::unsupported("logging a failed assertion, which Forge may take for one");
        if (call.conduct.keeps_logs) keep_log(host);
        return Exit::success;
    }
    if (!frame.callee.is_constant()) avoid_cheatcodes(host, frame.callee);
    end_read_recording(host);
    apply_prank(host, frame);
    const std::optional<Exit> answer = watch_call(host, frame);
    if (!answer && overfills(host, obligation_.call(step).conduct))
        return Exit::insufficient_balance;
    return answer;
}

void Referee::keep_log(Host& host) {
    host.drop_if_infeasible();
    std::string line = console_line(host);
    if (logs.size() < most_logs && !std::ranges::contains(logs, line))
        logs.push_back(std::move(line));
}

Exit Referee::exit_frame(Host& host, Exit exit) {
    const FrameView frame = host.frame();
    if (calls_a_tool(host, frame)) {
        if (exit != Exit::success) blame_cheatcode(host, frame);
        return exit;
    }
    if (frame.callee.is_constant() && host.store.value(frame.callee) == deployer_address) {
        end_deployment(host, frame);
        return exit;
    }
    const Invocation& call = obligation_.call(step);
    end_prank(host, frame, call);
    exit = check_assumed_success(host, call, frame, exit);
    const Exit reported = check_revert(host, *obligation_.start, call, frame, exit);
    carry_lasting_changes(host, frame, exit);
    check_logs(host, frame, exit);
    if (reported == Exit::invalid_opcode && !host.cheats().expected_revert)
        judge_old_assertion(host);
    return frame.depth == 0 ? end_transaction(host, reported) : reported;
}

Exit Referee::end_transaction(Host& host, Exit exit) {
    const Invocation& call = obligation_.call(step);
    const bool is_move = call.role == Invocation::Role::move;
    if (exit == Exit::success) {
        if (call.role == Invocation::Role::claim) judge_claim(host);
        judge_flag(host);
        if (!call.creates()) check_calls(host, call);
    } else {
        judge_failure(host, exit);
        if (!is_move || !outlasts_its_failure(host, before_)) return exit;
    }
    leave_pranks_over(host);
    if (constructs_test()) end_construction(host, *obligation_.start, before_);
    if (is_move) end_move(host, before_);
    return Exit::success;
}

/// Before 0.8, Solidity's assert runs INVALID, which leaves nothing for a caller to pass on.
void Referee::judge_old_assertion(Host& host) {
    const auto [code, pc] = host.position();
    const auto line = locator.line_at(code, pc);
    const std::string text = line ? line->text : "";
    if (text.contains("assert(") || text.substr(0, text.find_first_of(" \t/")) == "assert") {
        throw Stop{Stop::Kind::failed, "INVALID: assertion failed"};
    }
}

void Referee::judge_failure(Host& host, Exit exit) {
    const Invocation& call = obligation_.call(step);
    const bool is_claim = call.role == Invocation::Role::claim;
    if (follows_forge(call) && is_rejection(host, exit)) {
        if (is_claim) assumptions.insert("the invariant's own vm.assume holds, or Forge fails it");
        throw Stop{Stop::Kind::discarded, broken_assumption};
    }
    if (is_claim || call.conduct.reverts_fail) fail_by(host, exit);
    if (call.role == Invocation::Role::move && is_assertion_to_forge(host, exit))
        fail_by(host, exit);
    if (exit == Exit::revert) judge_panic(host);
}

/// Only the concrete machine's words are shown to the user, and its output is constant.
void Referee::fail_by(Host& host, Exit exit) const {
    if (exit != Exit::revert) throw Stop{Stop::Kind::failed, std::string(name_of(exit))};
    const auto data = constant_bytes(host.path, host.output());
    const std::string reason = data ? obligation_.start->project->describe_revert(*data) : "";
    throw Stop{Stop::Kind::failed,
               reason.starts_with("Panic(") ? reason : "it reverts with " + reason};
}

void Referee::judge_claim(Host& host) const {
    const std::vector<project::AbiType>& outputs = obligation_.call(step).function->outputs;
    if (outputs.empty() || outputs[0].kind != project::AbiType::Kind::boolean) return;
    if (!host.decide(word_at(host.path, host.output(), term::zero))) {
        throw Stop{Stop::Kind::failed, "it returns false"};
    }
}

void Referee::judge_flag(Host& host) const {
    const Invocation& call = obligation_.call(step);
    constexpr const char* failure = "the DSTest failure flag is set";
    if (call.reads_flag && host.decide(word_at(host.path, host.output(), term::zero)))
        throw Stop{Stop::Kind::failed, failure};
    if (call.failure_flag == nullptr) return;
    const Term slot = host.storage(host.store.constant(to_word(call.target)),
                                   host.store.constant(call.failure_flag->slot));
    if (host.decide(host.store.slice(slot, 8 * call.failure_flag->offset, 8))) {
        throw Stop{Stop::Kind::failed, failure};
    }
}

void Referee::judge_panic(Host& host) const {
    term::Store& store = host.store;
    const Data output = host.output();
    const Term has_size = store.eq(output.size, term::small(panic_size));
    if (has_size == term::zero) return;
    const Term selector = store.shr(word_at(host.path, output, term::zero), term::small(224));
    const Term is_panic = store.eq(selector, store.constant(project::panic_selector));
    if (is_panic == term::zero) return;
    const std::vector<Word> codes =
        obligation_.call(step).conduct.panic_codes.value_or(std::vector<Word>{1});
    Term is_listed = codes.empty() ? term::one : term::zero;
    for (const Word& code : codes) {
        const Term is_it =
            store.eq(word_at(host.path, output, term::small(4)), store.constant(code));
        is_listed = store.either(is_listed, is_it);
    }
    if (host.decide(store.both(has_size, store.both(is_panic, is_listed))))
        fail_by(host, Exit::revert);
}

}  // namespace assay::check
