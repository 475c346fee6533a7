#include "check/cheats/slots.hpp"

#include "check/cheats/cheatcodes.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::word_size;

/// Each access copies those before it.
constexpr size_t most_accesses = 10'000;

void record(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    state.slots = SlotRecording{};
    cheat.host.set_cheats(std::move(state));
}

void stop(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    if (state.slots) state.slots->is_on = false;
    cheat.host.set_cheats(std::move(state));
}

/// As under Forge, a write counts as a read too.
void accesses(const Cheat& cheat) {
    Host& host = cheat.host;
    CheatState state = host.cheats();
    if (!state.slots) symbolic::unsupported("vm.accesses without a vm.record of its own");
    std::vector<Term> reads;
    std::vector<Term> writes;
    for (const SlotAccess& access : state.slots->accesses) {
        const Term is_its =
            host.theory.hashes.same_account(host.path, access.account, cheat.address(0));
        if (!host.decide(is_its)) continue;
        reads.push_back(access.key);
        if (access.writes) writes.push_back(access.key);
    }
    std::vector<Term> words{term::small(2 * word_size),
                            host.store.constant((3 + reads.size()) * word_size)};
    for (const std::vector<Term>* keys : {&reads, &writes}) {
        words.push_back(host.store.constant(keys->size()));
        words.append_range(*keys);
    }
    host.set_output(symbolic::words_data(host.store, words));
    state.slots->has_been_read = true;
    host.set_cheats(std::move(state));
}

}  // namespace

void watch_slot(Host& host, Term key, bool writes) {
    CheatState state = host.cheats();
    if (state.slots && state.slots->accesses.size() < most_accesses) {
        state.slots->accesses.push_back({host.frame().target, key, writes});
    } else {
        state.slots.reset();
    }
    host.set_cheats(std::move(state));
}

void end_read_recording(Host& host) {
    const std::optional<SlotRecording>& slots = host.cheats().slots;
    if (!slots || !slots->is_on || !slots->has_been_read) return;
    CheatState state = host.cheats();
    state.slots.reset();
    host.set_cheats(std::move(state));
}

Cheatcodes slot_cheatcodes() {
    return {{"record()", record}, {"stopRecord()", stop}, {"accesses(address)", accesses}};
}

}  // namespace assay::check
