#include "check/referee.hpp"

#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/pranks.hpp"
#include "check/sequence/circumstances.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::Stop;

constexpr uint64_t forge_chain_id = 31337;
constexpr uint64_t panic_selector = 0x4e487b71;
constexpr unsigned panic_size = 36;

}  // namespace

void Referee::set_scene(Host& host) const {
    host.set(Setting::chain_id, host.store.constant(forge_chain_id));
    for (const Setting setting : {Setting::number, Setting::timestamp, Setting::blob_base_fee}) {
        host.set(setting, term::one);
    }
    for (const Endowment& account : obligation_.start->accounts) {
        const Term address = host.store.constant(to_word(account.address));
        host.set_balance(address, host.store.constant(account.balance));
        if (account.nonce != 0) host.set_nonce(address, host.store.constant(account.nonce));
        if (account.code.empty()) continue;
        host.set_code(address, symbolic::constant_data(host.store, account.code));
    }
}

void Referee::begin_transaction(Host& host) const {
    const Invocation& call = obligation_.call(step);
    if (step == 0) set_scene(host);
    if (call.role == Invocation::Role::move) {
        arrange_move(host, call);
    } else {
        const Term sender = host.store.constant(to_word(call.sender));
        host.set(Setting::origin, sender);
        host.warm(sender);
    }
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
    const Data arguments = host.grant({.types = call.function->inputs});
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
    if (frame.callee.is_constant()) {
        const Word callee = host.store.value(frame.callee);
        if (callee == vm_address || callee == svm_address) {
            return run_cheatcode(host, *obligation_.start->project, callee);
        }
        if (callee == console_address) return Exit::success;
    } else {
        avoid_cheatcodes(host, frame.callee);
    }
    apply_prank(host, frame);
    return std::nullopt;
}

void Referee::exit_frame(Host& host, Exit exit) {
    const FrameView frame = host.frame();
    restore_origin(host, frame);
    judge(host, frame, exit);
}

void Referee::judge(Host& host, const FrameView& frame, Exit exit) {
    // Before 0.8, Solidity's assert runs INVALID, which leaves nothing for a caller to pass on.
    if (exit == Exit::invalid_opcode) {
        const auto [code, pc] = host.position();
        const auto line = locator.line_at(code, pc);
        if (line && line->text.starts_with("assert(")) {
            throw Stop{Stop::Kind::failed, "INVALID: assertion failed"};
        }
    }
    if (frame.depth == 0 && obligation_.call(step).role == Invocation::Role::claim) {
        judge_claim(host, exit);
    }
    if (frame.depth == 0 && exit == Exit::success) judge_flag(host);
    if (frame.depth == 0 && exit == Exit::revert) judge_revert(host);
}

void Referee::judge_claim(Host& host, Exit exit) const {
    if (exit == Exit::revert) {
        const auto data = constant_bytes(host.path, host.output());
        throw Stop{Stop::Kind::failed,
                   data ? obligation_.start->project->describe_revert(*data) : "it reverts"};
    }
    if (exit != Exit::success) throw Stop{Stop::Kind::failed, std::string(name_of(exit))};
    const std::vector<project::AbiType>& outputs = obligation_.call(step).function->outputs;
    if (outputs.empty() || outputs[0].kind != project::AbiType::Kind::boolean) return;
    if (!host.decide(word_at(host.path, host.output(), term::zero))) {
        throw Stop{Stop::Kind::failed, "it returns false"};
    }
}

void Referee::judge_flag(Host& host) const {
    const Invocation& call = obligation_.call(step);
    if (call.failure_flag == nullptr) return;
    const Term slot = host.storage(host.store.constant(to_word(call.target)),
                                   host.store.constant(call.failure_flag->slot));
    if (host.decide(host.store.slice(slot, 8 * call.failure_flag->offset, 8))) {
        throw Stop{Stop::Kind::failed, "the DSTest failure flag is set"};
    }
}

void Referee::judge_revert(Host& host) {
    term::Store& store = host.store;
    const Data output = host.output();
    const Term has_size = store.eq(output.size, term::small(panic_size));
    if (has_size == term::zero) return;
    const Term selector = store.shr(word_at(host.path, output, term::zero), term::small(224));
    const Term is_panic = store.eq(selector, store.constant(panic_selector));
    if (is_panic == term::zero) return;
    const Term is_assertion = store.eq(word_at(host.path, output, term::small(4)), term::one);
    if (host.decide(store.both(has_size, store.both(is_panic, is_assertion)))) {
        throw Stop{Stop::Kind::failed, "Panic(0x01): assertion failed"};
    }
}

}  // namespace assay::check
