#include "check/cheats/lasting.hpp"

#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

void note(Host& host, LastingChange change) {
    CheatState state = host.cheats();
    change.depth = host.frame().depth - 1;
    state.lasting_changes.push_back(std::move(change));
    host.set_cheats(std::move(state));
}

/// Forge undoes each transfer by its amount, which leaves the difference that the deal made.
void redo(Host& host, const LastingChange& change) {
    const std::string what = "the revert of a call that has used vm." + change.cheatcode;
    if (!change.deal) symbolic::unsupported(what);
    term::Store& store = host.store;
    const auto [account, before, after] = *change.deal;
    const Term raised = store.add(host.balance(account), after);
    if (host.decide(store.either(store.lt(raised, after), store.lt(raised, before)))) {
        symbolic::unsupported(what + " on ether that it moved");
    }
    host.set_balance(account, store.sub(raised, before));
}

}  // namespace

bool can_be_reverted(Host& host) { return host.frame().depth > 1; }

void note_lasting_deal(Host& host, Term account, Term balance) {
    if (!can_be_reverted(host)) return;
    note(host, {.cheatcode = "deal", .deal = {{account, host.balance(account), balance}}});
}

void note_lasting(Host& host, const std::string& cheatcode) {
    if (can_be_reverted(host)) note(host, {.cheatcode = cheatcode});
}

void carry_lasting_changes(Host& host, const FrameView& frame, Exit exit) {
    const std::vector<LastingChange>& changes = host.cheats().lasting_changes;
    if (changes.empty() || changes.back().depth < frame.depth) return;
    CheatState state = host.cheats();
    const bool has_failed = exit != Exit::success;
    if (has_failed) host.roll_back();
    for (LastingChange& change : state.lasting_changes) {
        if (change.depth < frame.depth) continue;
        if (has_failed) redo(host, change);
        --change.depth;
    }
    if (has_failed) host.commit();
    if (frame.depth == 1) state.lasting_changes.clear();
    host.set_cheats(std::move(state));
}

}  // namespace assay::check
