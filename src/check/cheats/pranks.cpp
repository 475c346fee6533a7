#include "check/cheats/pranks.hpp"

#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/lasting.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

/// The frame of a cheatcode has the depth and caller of the calls that follow it.
auto made_by(const FrameView& frame) {
    return [&](const Prank& prank) {
        return prank.depth == frame.depth && prank.account == frame.caller;
    };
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
        if (!may_replace) cheat.refuse("another prank is in force");
        return;
    }
    // Halmos forgets what `setUp` leaves, so its tests may start afresh.
    const auto own = std::ranges::find_if(state.pranks, made_by(cheat.host.frame()));
    if (own != state.pranks.end() && !(own->lasts && prank.lasts) && !own->is_left_over) {
        symbolic::unsupported("vm." + cheat.signature.name + " during another prank");
    }
}

void begin(const Cheat& cheat, Prank prank) {
    const FrameView frame = cheat.host.frame();
    prank.depth = frame.depth;
    prank.account = frame.caller;
    prank.is_waiting = cheat.is_strict();
    check_that_it_may_begin(cheat, prank);
    CheatState state = cheat.host.cheats();
    std::erase_if(state.pranks, made_by(frame));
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
        Term sender = cheat.host.get(Setting::origin);
        if (!inputs.empty()) {
            const bool is_key = inputs[0].kind != project::AbiType::Kind::address;
            sender = is_key ? address_of_key(cheat) : cheat.address(0);
        }
        begin(cheat, {.sender = sender, .origin = sender, .lasts = lasts, .is_broadcast = true});
    };
}

void stop_prank(const Cheat& cheat) {
    const FrameView frame = cheat.host.frame();
    CheatState state = cheat.host.cheats();
    std::erase_if(state.pranks,
                  [&](const Prank& prank) { return !prank.is_broadcast && made_by(frame)(prank); });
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
    Host& host = cheat.host;
    const uint64_t depth = host.frame().depth;
    const Term origin = host.get(Setting::origin);
    const Prank* prank = nearest_prank(host.cheats(), depth);
    // A single prank is forgotten as its call begins.
    if (depth > 1 && (prank == nullptr || prank->depth < depth)) {
        symbolic::unsupported("vm.readCallers about the prank of an outer call");
    }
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

}  // namespace

void apply_prank(Host& host, const FrameView& frame) {
    const bool is_delegated = frame.kind == CallKind::delegate_call;
    const auto is_its = [&](const Prank& prank) {
        return prank.depth == frame.depth &&
               prank.account == (is_delegated ? frame.target : frame.caller);
    };
    const auto found = std::ranges::find_if(host.cheats().pranks, is_its);
    if (found == host.cheats().pranks.end()) return;
    Prank prank = *found;
    // As under Forge, a DELEGATECALL that keeps its sender still uses up a single prank.
    if (is_delegated && !prank.delegates) {
        if (prank.lasts) return;
        prank.origin.reset();
    } else {
        host.set_caller(prank.sender);
        if (is_delegated) host.set_payment(prank.sender, frame.value);
        if (prank.is_broadcast) take_nonce(host, frame, prank);
    }
    if (prank.lasts && !prank.is_waiting && !prank.origin) return;
    CheatState state = host.cheats();
    std::ranges::find_if(state.pranks, is_its)->is_waiting = false;
    if (!prank.lasts) std::erase_if(state.pranks, is_its);
    if (prank.origin) {
        state.origins.emplace_back(frame.depth, host.get(Setting::origin));
        host.set(Setting::origin, *prank.origin);
    }
    host.set_cheats(std::move(state));
}

void restore_origin(Host& host, const FrameView& frame) {
    if (host.cheats().origins.empty() || host.cheats().origins.back().first != frame.depth) return;
    CheatState state = host.cheats();
    host.set(Setting::origin, state.origins.back().second);
    state.origins.pop_back();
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
