// What cheatcodes remember. A revert does not undo it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "symbolic/data.hpp"

namespace assay::check {

using symbolic::Data;
using term::Term;

/// A change of sender for the calls that one account makes at one depth.
struct Prank {
    uint64_t depth = 0;
    Term account;
    Term sender;
    std::optional<Term> origin;
    bool lasts = false;
    /// From an earlier transaction.
    bool is_left_over = false;
    /// Forge lets no prank replace one that is still waiting for its first call.
    bool is_waiting = false;
    /// Whether it also lends its sender's storage to a DELEGATECALL.
    bool delegates = false;
    /// Each of its calls uses a nonce, as a transaction would.
    bool is_broadcast = false;
    /// In an induction, it stands for any that an earlier call may have left, or for none.
    bool is_only_possible = false;

    friend bool operator==(const Prank&, const Prank&) = default;
};

struct ExpectedRevert {
    /// Of the calls that must revert.
    uint64_t depth = 0;
    uint64_t calls_left = 1;
    std::optional<Data> data;
    /// Whether the data need only start the output.
    bool is_partial = false;
    std::optional<Term> reverter;
    /// Given a count above 1, Forge takes the callee for the reverter.
    bool blames_callee = false;
    /// Whose code has been the first to revert.
    std::optional<Term> first_to_revert;

    friend bool operator==(const ExpectedRevert&, const ExpectedRevert&) = default;
};

struct LogEntry {
    Term emitter;
    std::vector<Term> topics;
    Data data;

    friend bool operator==(const LogEntry&, const LogEntry&) = default;
};

struct ExpectedLog {
    /// Of the call that must emit it.
    uint64_t depth = 0;
    /// Whether to compare each of the four topics, and then the data.
    std::array<bool, 5> checks{true, true, true, true, true};
    std::optional<Term> emitter;
    /// How often it must be seen at least; or 0, if it must not be seen.
    uint64_t count = 1;
    /// The next log that the test emits.
    std::optional<LogEntry> model;
    /// How many logs had been seen by then.
    size_t first_candidate = 0;

    friend bool operator==(const ExpectedLog&, const ExpectedLog&) = default;
};

struct CallPattern {
    Term callee;
    std::optional<Term> value;
    /// Its size is constant.
    Data prefix;

    friend bool operator==(const CallPattern&, const CallPattern&) = default;
};

struct ExpectedCall {
    CallPattern pattern;
    Term count;
    /// Otherwise there may be more.
    bool is_exact = false;
    Term seen;

    friend bool operator==(const ExpectedCall&, const ExpectedCall&) = default;
};

struct Mock {
    CallPattern pattern;
    /// One for each call in turn. The last is for all that follow.
    std::vector<Data> outputs;
    bool reverts = false;

    friend bool operator==(const Mock&, const Mock&) = default;
};

/// Other code that runs in place of a callee's.
struct StandIn {
    Term callee;
    /// A selector, or the whole of the calldata.
    Data calldata;
    Term code_address;

    friend bool operator==(const StandIn&, const StandIn&) = default;
};

struct SlotAccess {
    Term account;
    Term key;
    bool writes = false;

    friend bool operator==(const SlotAccess&, const SlotAccess&) = default;
};

struct SlotRecording {
    std::vector<SlotAccess> accesses;
    bool is_on = true;
    bool has_been_read = false;

    friend bool operator==(const SlotRecording&, const SlotRecording&) = default;
};

/// A change that Forge keeps out of its journal, so that a revert does not undo it.
struct LastingChange {
    struct Deal {
        Term account;
        Term before;
        Term after;

        friend bool operator==(const Deal&, const Deal&) = default;
    };

    /// Of the innermost open frame in which it was made.
    uint64_t depth = 0;
    std::string cheatcode;
    /// What a revert leaves of any other change is not modelled.
    std::optional<Deal> deal;

    friend bool operator==(const LastingChange&, const LastingChange&) = default;
};

/// The accounts and the block at one moment, as one of the two machines keeps them.
struct Snapshot {
    virtual ~Snapshot() = default;
};

struct StorageSnapshot {
    std::shared_ptr<const Snapshot> world;
    Term account;

    friend bool operator==(const StorageSnapshot&, const StorageSnapshot&) = default;
};

struct Label {
    Term account;
    Data text;

    friend bool operator==(const Label&, const Label&) = default;
};

struct CheatState {
    std::vector<Prank> pranks;
    /// The origin to put back when the frame at each depth ends.
    std::vector<std::pair<uint64_t, Term>> origins;

    std::optional<ExpectedRevert> expected_revert;
    std::vector<ExpectedLog> expected_logs;
    /// Those since the first of `expected_logs`.
    std::vector<LogEntry> seen_logs;
    std::optional<std::vector<LogEntry>> recorded_logs;
    std::vector<ExpectedCall> expected_calls;
    /// In the order in which they are tried.
    std::vector<Mock> mocks;
    std::vector<StandIn> stand_ins;
    /// The depth of the next call, if a revert of it discards the run.
    std::optional<uint64_t> assumed_success;

    std::optional<SlotRecording> slots;
    std::vector<LastingChange> lasting_changes;

    /// By id; null once deleted.
    std::vector<std::shared_ptr<const Snapshot>> snapshots;
    std::vector<StorageSnapshot> storage_snapshots;

    /// The newest comes first.
    std::vector<Label> labels;
    /// The addresses of the keys that Forge holds.
    std::vector<Term> signers;
    /// Once a cheatcode has set it.
    std::optional<Term> excess_blob_gas;

    [[nodiscard]] bool watches_logs() const { return !expected_logs.empty() || recorded_logs; }
    [[nodiscard]] bool watches_slots() const { return slots && slots->is_on; }

    friend bool operator==(const CheatState&, const CheatState&) = default;
};

}  // namespace assay::check
