// One way through one call of the contract, as terms. A symbolic run starts from any state, and its
// path says which inputs take it. A concrete run is what the EVM did, and has only constants. A
// claim reads both kinds in the same way.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/contract.hpp"
#include "symbolic/state.hpp"
#include "symbolic/stop.hpp"

namespace assay::check::contract {

using symbolic::Data;
using term::Term;

/// A way in which the contract's state can come to change.
struct Door {
    enum class Kind : uint8_t {
        deployment,
        function,
        /// Calldata that names no function: `receive` if it is empty, or else `fallback`.
        fallback,
        /// Time passes, and ether arrives uninvited. No code runs.
        wait,
    };

    Kind kind = Kind::wait;
    const project::Function* function = nullptr;

    [[nodiscard]] std::string name() const;
    /// Whether the ABI says that it changes nothing. No proof rests on that.
    [[nodiscard]] bool is_view() const;
    friend bool operator==(const Door&, const Door&) = default;
};

struct Contents;
struct Run;

/// The contract's storage, or its transient storage. Read it through a Scene.
struct Table {
    symbolic::Entries writes;
    /// What lies beneath the writes; zeros if it is null.
    std::shared_ptr<const Contents> beneath;
};

/// The contract's state at one moment of a run.
struct Snapshot {
    Table storage;
    Table transient;
    Term balance;
    Term timestamp;
    Term number;
    /// How many of the run's events have happened.
    size_t position = 0;
    /// The position from which only the contract's own code has changed the state: 0, or that just
    /// after an open call that succeeded, or just after a gap.
    size_t since = 0;
    /// Whether it is the first moment at `since`.
    bool starts_segment = false;
    /// For the balances and code of other accounts.
    std::shared_ptr<const symbolic::World> world;
    /// Where a segment of a concrete run starts: the last moment before it that was not undone.
    const Run* earlier_run = nullptr;
    const Snapshot* earlier = nullptr;
};

/// What the code that is called can do to the contract.
enum class Reach : uint8_t {
    /// It is known, and the run goes through it: the contract, a library, a child, a precompile.
    known,
    /// It cannot enter the contract, which has no code yet.
    none,
    /// The call is static.
    reads,
    /// It has at most 2,300 gas, with which it can write only transient storage.
    stipend,
    /// It can call any function.
    open,
    /// It runs as the contract, by DELEGATECALL or CALLCODE.
    total,
};

/// Something that code did while it ran as the contract.
struct Event {
    enum class Kind : uint8_t {
        /// `slot` holds `value`.
        read,
        /// `slot` goes from `old` to `value`.
        write,
        /// BALANCE of `target`, or SELFBALANCE.
        balance_read,
        /// `words` are its topics.
        log,
        /// Creations too, whose `data` is their code.
        call,
        /// `value` goes to `target`.
        self_destruct,
        /// A watched instruction is about to run: `words` is the stack, top last, with `memory`.
        instruction,
        /// Made by a Monitor, with `tag`; otherwise like `instruction`.
        mark,
        /// A Monitor has forgotten part of the state, so events may be missing here.
        gap,
    };

    Kind kind = Kind::read;
    size_t pc = 0;
    /// Whether `pc` is in the contract's own code (creation code, for a deployment).
    bool is_in_own_code = true;
    /// Zero in the run's own frame.
    uint64_t depth = 0;
    /// Whether an inner frame that it was part of has failed. The run's own outcome is apart.
    bool is_undone = false;

    bool is_transient = false;
    Term slot;
    Term old;
    Term value;
    Term target;
    Data data;
    std::vector<Term> words;
    std::shared_ptr<const symbolic::Buffer> memory;
    size_t tag = 0;

    // Of a call
    symbolic::CallKind call_kind = symbolic::CallKind::call;
    Reach reach = Reach::known;
    bool succeeds = false;
    Data output;

    /// Not of a `read`, `balance_read` or `log`. For a call to unknown code, the value has left.
    Snapshot before;
    /// Of a `gap`, and of a call to unknown code.
    Snapshot after;
    /// In a concrete run: the calls that entered the contract during this one, by their place in
    /// the list of runs.
    std::vector<size_t> entered;
};

enum class Outcome : uint8_t {
    success,
    /// By REVERT, or by any fault; `exit` says which.
    revert,
    /// A Monitor ended it, since other runs stand for what follows.
    cut,
    /// It could not be followed further; `stop` says why.
    stopped,
};

struct Run {
    Door door;
    Term sender;
    Term origin;
    Term value;
    /// With the selector. For a deployment, the constructor's arguments.
    Data calldata;
    /// Ether for a function that takes none, or arguments that are too short or badly padded.
    bool is_malformed = false;
    /// The sender is the contract. There are such runs only if its code can call itself.
    bool is_own_call = false;
    symbolic::BlockEnvironment block;
    Term gas_price;
    /// The code that runs, with its immutables. For a deployment, the code that it leaves.
    std::shared_ptr<const symbolic::Code> code;

    /// Before the value arrives.
    Snapshot entry;
    std::vector<Event> events;
    /// Where it ended, before a revert undoes anything.
    Snapshot end;
    Outcome outcome = Outcome::success;
    symbolic::Exit exit = symbolic::Exit::success;
    /// What it returned, or reverted with.
    Data output;
    /// The last branch that its own frame took.
    size_t last_branch = 0;
    /// What looks like a return address on that frame's stack at the end, innermost first.
    std::vector<size_t> callers;
    /// With `stopped`. With another outcome, the run went past this bound and its end is a guess
    /// that covers every real one: nothing further could have an event but a read.
    std::optional<symbolic::Stop> stop;

    /// It may be infeasible, unless its standing says otherwise.
    symbolic::Path path;
    /// Whether it skips turns of a loop, so that no real run need match it.
    bool is_general = false;
    bool is_concrete = false;
    /// Of a concrete run: whether it was entered during another, and whether one of those failed.
    bool is_nested = false;
    bool is_undone = false;

    [[nodiscard]] bool succeeds() const { return outcome == Outcome::success; }
};

/// A stretch of a run in which nothing but the contract's own code changes its state.
struct Segment {
    const Snapshot* from = nullptr;
    const Snapshot* to = nullptr;
};

/// Those that lead to the end of the run, in order.
std::vector<Segment> segments_of(const Run& run);
/// Where the segment that holds a moment begins.
const Snapshot& start_of_segment(const Run& run, const Snapshot& moment);

}  // namespace assay::check::contract
