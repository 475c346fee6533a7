#include "check/cheats/pranks.hpp"

#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

/// The frame of a cheatcode has the depth and caller of the calls that follow it.
auto made_by(const FrameView& frame) {
    return [&](const Prank& prank) {
        return prank.depth == frame.depth && prank.account == frame.caller;
    };
}

auto start(bool lasts) {
    return [lasts](const Cheat& cheat) {
        const FrameView frame = cheat.host.frame();
        CheatState state = cheat.host.cheats();
        const auto earlier = std::ranges::find_if(state.pranks, made_by(frame));
        // Halmos forgets what `setUp` leaves, so its tests may start afresh. Forge's may not.
        const bool may_replace = earlier == state.pranks.end() || (earlier->lasts && lasts) ||
                                 (earlier->is_left_over && !cheat.conduct.reverts_fail);
        if (!may_replace) {
            symbolic::unsupported("vm." + cheat.signature.name + " during another prank");
        }
        std::erase_if(state.pranks, made_by(frame));
        Prank prank{frame.depth, frame.caller, cheat.address(0), std::nullopt, lasts};
        if (cheat.signature.inputs.size() == 2) prank.origin = cheat.address(1);
        state.pranks.push_back(prank);
        cheat.host.set_cheats(std::move(state));
    };
}

void stop(const Cheat& cheat) {
    const FrameView frame = cheat.host.frame();
    CheatState state = cheat.host.cheats();
    std::erase_if(state.pranks, made_by(frame));
    cheat.host.set_cheats(std::move(state));
}

}  // namespace

void apply_prank(Host& host, const FrameView& frame) {
    if (frame.kind == CallKind::delegate_call) {
        // As under Forge, it keeps its sender, but uses up a single prank.
        const auto is_spent = [&](const Prank& prank) {
            return !prank.lasts && prank.depth == frame.depth && prank.account == frame.target;
        };
        if (std::ranges::none_of(host.cheats().pranks, is_spent)) return;
        CheatState state = host.cheats();
        std::erase_if(state.pranks, is_spent);
        return host.set_cheats(std::move(state));
    }
    const auto found = std::ranges::find_if(host.cheats().pranks, made_by(frame));
    if (found == host.cheats().pranks.end()) return;
    const Prank prank = *found;
    host.set_caller(prank.sender);
    if (prank.lasts && !prank.origin) return;
    CheatState state = host.cheats();
    if (!prank.lasts) std::erase_if(state.pranks, made_by(frame));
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
    return {
        {"prank(address)", start(false)},
        {"prank(address,address)", start(false)},
        {"startPrank(address)", start(true)},
        {"startPrank(address,address)", start(true)},
        {"stopPrank()", stop},
    };
}

}  // namespace assay::check
