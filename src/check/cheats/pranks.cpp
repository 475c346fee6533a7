#include "check/cheats/pranks.hpp"

#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/lasting.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

/// As under Forge, a depth has one prank at most. The frame of a cheatcode has the depth of the
/// calls that follow it.
auto at_depth_of(const FrameView& frame) {
    return [depth = frame.depth](const Prank& prank) { return prank.depth == depth; };
}

/// The prank of this depth, or else the nearest of those further out.
const Prank* nearest_prank(const CheatState& state, uint64_t depth) {
    const Prank* nearest = nullptr;
    for (const Prank& prank : state.pranks) {
        if (prank.depth > depth || (nearest != nullptr && prank.depth < nearest->depth)) continue;
        nearest = &prank;
    }
    return nearest;
}

/// Comes before an answer that depends on whether a prank is in force.
void require_certainty(const Cheat& cheat) {
    if (std::ranges::any_of(cheat.host.cheats().pranks, &Prank::is_only_possible))
        symbolic::unsupported("vm." + cheat.signature.name + " after a call has left a prank");
}

void check_that_it_may_begin(const Cheat& cheat, const Prank& prank) {
    const CheatState& state = cheat.host.cheats();
    const Prank* outer = nearest_prank(state, prank.depth);
    if (std::ranges::any_of(state.pranks, &Prank::is_broadcast)) {
        cheat.refuse("a broadcast is in force");
    }
    if (outer == nullptr) return;
    if (cheat.is_strict() || prank.is_broadcast) {
        const bool may_replace =
            !prank.is_broadcast && !outer->is_waiting && outer->lasts == prank.lasts;
        if (may_replace) return;
        require_certainty(cheat);
        cheat.refuse("another prank is in force");
    }
    // Halmos forgets what `setUp` leaves, so its tests may start afresh.
    const bool is_own = outer->depth == prank.depth && outer->account == prank.account;
    if (is_own && !(outer->lasts && prank.lasts) && !outer->is_left_over) {
        symbolic::unsupported("vm." + cheat.signature.name + " during another prank");
    }
}

void begin(const Cheat& cheat, Prank prank) {
    const FrameView frame = cheat.host.frame();
    prank.depth = frame.depth;
    prank.account = frame.caller;
    prank.is_waiting = follows_forge(cheat.call);
    check_that_it_may_begin(cheat, prank);
    CheatState state = cheat.host.cheats();
    std::erase_if(state.pranks, at_depth_of(frame));
    state.pranks.push_back(prank);
    cheat.host.set_cheats(std::move(state));
}

auto start_prank(bool lasts) {
    return [lasts](const Cheat& cheat) {
        Prank prank{.sender = cheat.address(0), .lasts = lasts};
        for (size_t i = 1; i < cheat.signature.inputs.size(); ++i) {
            if (cheat.signature.inputs[i].kind == project::AbiType::Kind::address) {
                prank.origin = cheat.address(i);
            } else {
                prank.delegates = cheat.host.decide(cheat.word(i));
            }
        }
        if (prank.delegates && cheat.host.code(prank.sender).empty()) {
            cheat.refuse("an account with no code cannot delegate");
        }
        begin(cheat, prank);
    };
}

auto start_broadcast(bool lasts) {
    return [lasts](const Cheat& cheat) {
        const std::vector<project::AbiType>& inputs = cheat.signature.inputs;
        Term sender;
        if (inputs.empty()) {
            sender = sole_signer(cheat.host).value_or(cheat.host.get(Setting::origin));
        } else {
            const bool is_key = inputs[0].kind != project::AbiType::Kind::address;
            sender = is_key ? remember_key(cheat) : cheat.address(0);
        }
        begin(cheat, {.sender = sender, .origin = sender, .lasts = lasts, .is_broadcast = true});
    };
}

void stop_prank(const Cheat& cheat) {
    const FrameView frame = cheat.host.frame();
    CheatState state = cheat.host.cheats();
    std::erase_if(state.pranks, [&](const Prank& prank) {
        return !prank.is_broadcast && prank.depth == frame.depth;
    });
    cheat.host.set_cheats(std::move(state));
}

void stop_broadcast(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    if (std::erase_if(state.pranks, std::mem_fn(&Prank::is_broadcast)) == 0) {
        cheat.refuse("no broadcast is in force");
    }
    cheat.host.set_cheats(std::move(state));
}

/// Gives forge-std's `CallerMode`, the sender and the origin.
void read_callers(const Cheat& cheat) {
    require_certainty(cheat);
    Host& host = cheat.host;
    const uint64_t depth = host.frame().depth;
    const Term origin = host.get(Setting::origin);
    const Prank* prank = nearest_prank(host.cheats(), depth);
    // Forge's broadcast has no depth.
    if (prank == nullptr && std::ranges::any_of(host.cheats().pranks, &Prank::is_broadcast))
        symbolic::unsupported("vm.readCallers about the broadcast of an inner call");
    if (prank == nullptr) return cheat.answer({term::zero, origin, origin});
    const unsigned mode = (prank->is_broadcast ? 1 : 3) + (prank->lasts ? 1 : 0);
    cheat.answer({term::small(mode), prank->sender, prank->origin.value_or(origin)});
}

/// A creation takes its nonce as any other does.
void take_nonce(Host& host, const FrameView& frame, const Prank& broadcast) {
    if (frame.kind == CallKind::create2) symbolic::unsupported("CREATE2 during a broadcast");
    if (frame.kind == CallKind::static_call && !broadcast.lasts) {
        symbolic::unsupported("a static call after vm.broadcast");
    }
    if (frame.creates() || frame.kind == CallKind::static_call) return;
    host.set_nonce(broadcast.sender, host.store.add(host.nonce(broadcast.sender), term::one));
    host.commit();
    note_lasting(host, "broadcast");
}

/// Forge also sets the origin when the account of a prank calls from further in, as a linked
/// library does, and then keeps a copy of the prank that nothing ends.
void require_same_origin(Host& host, const FrameView& frame) {
    const Prank* outer = nearest_prank(host.cheats(), frame.depth);
    if (outer == nullptr || !outer->origin || outer->account != frame.caller) return;
    if (!outer->is_broadcast && *outer->origin != host.get(Setting::origin))
        symbolic::unsupported("a library's call during a prank that sets the origin");
}

}  // namespace

void apply_prank(Host& host, const FrameView& frame) {
    const auto is_its = [&](const Prank& prank) {
        return prank.depth == frame.depth &&
               (!prank.is_only_possible || prank.account == frame.caller);
    };
    const auto found = std::ranges::find_if(host.cheats().pranks, is_its);
    if (found == host.cheats().pranks.end()) return require_same_origin(host, frame);
    const Prank prank = *found;
    const bool lends_storage = frame.kind == CallKind::delegate_call && prank.delegates;
    if (!lends_storage && frame.caller != prank.account) return;
    host.set_caller(prank.sender);
    if (lends_storage) host.set_payment(prank.sender, frame.value);
    if (prank.is_broadcast) take_nonce(host, frame, prank);
    host.warm(prank.sender);
    if (prank.is_only_possible || (!prank.is_waiting && !prank.origin)) return;
    CheatState state = host.cheats();
    // Forge does not count that as a use.
    if (!lends_storage) std::ranges::find_if(state.pranks, at_depth_of(frame))->is_waiting = false;
    if (prank.origin) {
        state.origins.emplace_back(frame.depth, host.get(Setting::origin));
        host.set(Setting::origin, *prank.origin);
    }
    host.set_cheats(std::move(state));
}

void end_prank(Host& host, const FrameView& frame, const Invocation& call) {
    const auto is_spent = [&](const Prank& prank) {
        return prank.depth == frame.depth && !prank.lasts;
    };
    const auto& origins = host.cheats().origins;
    const bool has_origin = !origins.empty() && origins.back().first == frame.depth;
    if (!has_origin && std::ranges::none_of(host.cheats().pranks, is_spent)) return;
    CheatState state = host.cheats();
    // A creation that spends a prank makes Forge forget them all.
    if (std::erase_if(state.pranks, is_spent) > 0 && frame.creates() && follows_forge(call))
        std::erase_if(state.pranks, [](const Prank& prank) { return !prank.is_broadcast; });
    if (has_origin) {
        host.set(Setting::origin, state.origins.back().second);
        state.origins.pop_back();
    }
    host.set_cheats(std::move(state));
}

void leave_pranks_over(Host& host) {
    if (std::ranges::all_of(host.cheats().pranks, &Prank::is_left_over)) return;
    CheatState state = host.cheats();
    for (Prank& prank : state.pranks) prank.is_left_over = true;
    host.set_cheats(std::move(state));
}

Cheatcodes prank_cheatcodes() {
    Cheatcodes table{{"stopPrank()", stop_prank},
                     {"stopBroadcast()", stop_broadcast},
                     {"readCallers()", read_callers}};
    for (const std::string rest : {")", ",address)", ",bool)", ",address,bool)"}) {
        table.push_back({"prank(address" + rest, start_prank(false)});
        table.push_back({"startPrank(address" + rest, start_prank(true)});
    }
    for (const std::string parameters : {"()", "(address)", "(uint256)"}) {
        table.push_back({"broadcast" + parameters, start_broadcast(false)});
        table.push_back({"startBroadcast" + parameters, start_broadcast(true)});
    }
    return table;
}

}  // namespace assay::check
