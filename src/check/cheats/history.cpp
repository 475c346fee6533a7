// Cheatcodes that keep the past: snapshots, and recorded logs.
#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/lasting.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::word_size;
using symbolic::words_data;

void snapshot(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    cheat.answer({cheat.host.store.constant(state.snapshots.size())});
    state.snapshots.push_back(cheat.host.take_snapshot());
    cheat.host.set_cheats(std::move(state));
}

void restore(Host& host, const Snapshot& snapshot) {
    if (host.cheats().excess_blob_gas)
        symbolic::unsupported("going back to a snapshot after vm.blobBaseFee");
    host.restore(snapshot);
}

/// Answers whether there is such a snapshot.
auto use_snapshot(bool restores, bool deletes) {
    return [=](const Cheat& cheat) {
        Host& host = cheat.host;
        CheatState state = host.cheats();
        for (size_t id = 0; id < state.snapshots.size(); ++id) {
            if (!state.snapshots[id]) continue;
            if (!host.decide(host.store.eq(cheat.word(0), host.store.constant(id)))) continue;
            if (restores) restore(host, *state.snapshots[id]);
            if (deletes) state.snapshots[id] = nullptr;
            host.set_cheats(std::move(state));
            if (restores) note_lasting(host, cheat.signature.name);
            return cheat.answer({term::one});
        }
        cheat.answer({term::zero});
    };
}

void delete_snapshots(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    for (auto& snapshot : state.snapshots) snapshot = nullptr;
    cheat.host.set_cheats(std::move(state));
}

/// The id is the number of the first snapshot that held the same.
void snapshot_storage(const Cheat& cheat) {
    Host& host = cheat.host;
    CheatState state = host.cheats();
    std::vector<StorageSnapshot>& earlier = state.storage_snapshots;
    Term id = host.store.constant(earlier.size() + 1);
    for (size_t i = earlier.size(); i-- > 0;) {
        const Term is_same = host.same_storage(cheat.address(0), earlier[i]);
        id = host.store.ite(is_same, host.store.constant(i + 1), id);
    }
    earlier.push_back({host.take_snapshot(), cheat.address(0)});
    host.set_cheats(std::move(state));
    cheat.answer({id});
}

void record_logs(const Cheat& cheat) {
    CheatState state = cheat.host.cheats();
    state.recorded_logs.emplace();
    cheat.host.set_cheats(std::move(state));
}

/// As the struct (bytes32[] topics, bytes data, address emitter).
Data encode(Host& host, const LogEntry& log) {
    term::Store& store = host.store;
    std::vector<Term> words{term::small(3 * word_size),
                            store.constant((4 + log.topics.size()) * word_size), log.emitter,
                            store.constant(log.topics.size())};
    words.append_range(log.topics);
    words.push_back(log.data.size);
    const Term padded = symbolic::padded_size(store, log.data.size);
    return concat(host.path, words_data(store, words),
                  slice(host.path, log.data, term::zero, padded));
}

void get_recorded_logs(const Cheat& cheat) {
    Host& host = cheat.host;
    CheatState state = host.cheats();
    const std::vector<LogEntry> logs = state.recorded_logs.value_or(std::vector<LogEntry>{});
    std::vector<Term> heads{term::small(word_size), host.store.constant(logs.size())};
    Data tails;
    for (const LogEntry& log : logs) {
        heads.push_back(host.store.add(tails.size, host.store.constant(logs.size() * word_size)));
        tails = concat(host.path, tails, encode(host, log));
    }
    host.set_output(concat(host.path, words_data(host.store, heads), tails));
    // As under Forge, this starts a recording if there was none.
    state.recorded_logs.emplace();
    host.set_cheats(std::move(state));
}

}  // namespace

Cheatcodes history_cheatcodes() {
    return {
        {"snapshot()", snapshot},
        {"snapshotState()", snapshot},
        {"revertTo(uint256)", use_snapshot(true, false)},
        {"revertToState(uint256)", use_snapshot(true, false)},
        {"revertToAndDelete(uint256)", use_snapshot(true, true)},
        {"revertToStateAndDelete(uint256)", use_snapshot(true, true)},
        {"deleteSnapshot(uint256)", use_snapshot(false, true)},
        {"deleteStateSnapshot(uint256)", use_snapshot(false, true)},
        {"deleteSnapshots()", delete_snapshots},
        {"deleteStateSnapshots()", delete_snapshots},
        {"snapshotStorage(address)", snapshot_storage},
        {"recordLogs()", record_logs},
        {"getRecordedLogs()", get_recorded_logs},
    };
}

}  // namespace assay::check
