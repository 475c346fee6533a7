// The two sides, part of the way along one path. Each runs by itself up to its next call, or its
// end, and there they are compared. So what they compute alike is one term before any solver runs.
#pragma once

#include <optional>

#include "check/equiv/inputs.hpp"
#include "symbolic/stop.hpp"

namespace assay::check::equiv {

struct Logged {
    /// How many calls came before it.
    unsigned calls = 0;
    std::vector<Term> topics;
    Data data;

    friend bool operator==(const Logged&, const Logged&) = default;
};

/// A hash of symbolic length.
struct Hashed {
    Data input;
    Term hash;
};

/// What a side has done that its machine does not keep.
struct Record final : symbolic::Attachment {
    /// Those that are yet to be compared.
    std::vector<Logged> logs;
    std::vector<Hashed> hashes;
    /// Of SELFDESTRUCT.
    std::optional<Term> heir;
};

const Record& record_of(const Machine& machine);
Record& edit_record(Machine& machine);
/// The contract's account.
inline const symbolic::Account& account_of(const Machine& machine) {
    return *machine.world->accounts.front();
}

/// Names a JUMPDEST and the chain of internal calls that led to it.
using Place = uint64_t;

struct Trail {
    Place place = 0;
    std::shared_ptr<const Trail> earlier;
    unsigned length = 1;
};

enum class Pose : uint8_t {
    running,
    /// Its frame is that of a call or a creation, which waits for an answer.
    calling,
    /// At a known head of a loop.
    looping,
    /// It has forked at one site as often as it may for now.
    paused,
    ended,
};

struct Runner {
    Machine machine;
    Pose pose = Pose::running;
    /// The newest place comes first.
    std::shared_ptr<const Trail> trail;
    /// How often it has gone past a head since the two last met.
    unsigned passes = 0;
    /// How many of its calls may have changed what a callee answers.
    unsigned epoch = 0;
    /// Whether the call that it waits at is to be run by the EVM itself.
    bool is_admitted = false;
    bool has_skipped_turns = false;
    /// Whether it has done, by itself, what a static call forbids.
    bool has_written = false;

    [[nodiscard]] bool has_failed() const {
        return pose == Pose::ended && machine.exit != symbolic::Exit::success;
    }
};

/// What unknown code does in one call. A counterexample turns these into real code.
struct Exchange {
    struct Reentry {
        Data calldata;
        Term value;
    };

    Term callee;
    Data calldata;
    /// None if it has too little gas to look that up.
    std::optional<unsigned> epoch;
    bool is_static = false;
    bool succeeds = true;
    Data output;
    std::optional<Reentry> reentry{};
    /// Ether that it forces on the contract.
    Term gift{};
    /// Under DELEGATECALL.
    std::optional<symbolic::Entry> write{};
};

/// That each of some conditions on `count` held for every value below the one that it has.
struct Turns {
    Term count;
    std::vector<Term> conditions;
};

struct Pair {
    std::array<Runner, 2> sides;
    Path path;
    /// Their calls have differed, so only a revert with the same data can make them equivalent.
    bool has_parted = false;
    bool has_been_meddled_with = false;
    unsigned calls = 0;
    /// Why the path cannot be followed further, if so.
    std::optional<symbolic::Stop> stop;
    Data calldata;
    std::vector<Exchange> exchanges;
    /// The loops that it has left by induction.
    std::vector<Turns> loops;
    std::vector<std::array<Place, 2>> closed_heads;

    [[nodiscard]] bool has(Pose pose) const {
        return sides[0].pose == pose || sides[1].pose == pose;
    }
    [[nodiscard]] bool is_over() const {
        return stop || (sides[0].pose == Pose::ended && sides[1].pose == Pose::ended);
    }
};

/// The pairs that stand for every call through a door. The name is that of the calldata.
std::vector<Pair> pairs_at(Inputs& inputs, const Door& door, const std::string& name = "calldata");

/// A slot of the contract, whichever frame is running.
Term read_slot(symbolic::Domain& domain, Term self, bool is_transient, Term key);

}  // namespace assay::check::equiv
