// The state of spec/Evm/Machine.lean, over terms. Copies share all but the running frame.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "generated/domain.hpp"
#include "symbolic/code.hpp"
#include "symbolic/path.hpp"
#include "symbolic/scalars.hpp"

namespace assay::symbolic {

using generated::CallKind;
using generated::Exit;
using generated::Rules;

struct Types {
    using Bool = symbolic::Bool;
    using Nat = symbolic::Nat;
    using Word = Term;
    using Words = std::span<const Term>;
    using Address = Term;
    using Bytes = Data;
    struct Slot {
        Term address;
        Term key;
    };
};

using Message = generated::Message<Types>;
using TransactionEnvironment = generated::TransactionEnvironment<Types>;
using BlockEnvironment = generated::BlockEnvironment<Types>;

struct Entry {
    Term key;
    Term value;

    friend bool operator==(const Entry&, const Entry&) = default;
};

/// A log of writes, oldest first. Two keys are never the same term, but may have the same value.
using Entries = std::vector<Entry>;

/// What the slots of an account hold until they are written.
struct ArbitraryStorage {
    term::Function values;
    /// A condition under which a slot holds the length of an array, which is below 2^64.
    std::function<Term(Theory&, Term slot)> is_length;
    /// If there is one, it gives a slot's value in place of `values`.
    std::function<Term(Reasoner&, Term slot)> read;
};

/// The code of the accounts that have none listed. Each function takes an address.
struct UnknownCode {
    term::Function sizes;
    term::Function hashes;
    /// It also takes the index of a word.
    term::Function words;
    /// Code does not change within a transaction, so an account that had some then has it still.
    std::shared_ptr<const UnknownCode> earlier;
};

/// An account that has, or may come to have, code or storage.
struct Account {
    Term address;
    std::shared_ptr<const Code> code;
    Entries storage;
    /// The storage when the transaction began, once it has been written.
    std::shared_ptr<const Entries> original;
    /// Without this, slots hold zero until they are written.
    std::shared_ptr<const ArbitraryStorage> arbitrary;
    Entries transient;
    std::shared_ptr<const ArbitraryStorage> arbitrary_transient;
    std::vector<Term> warm_slots;
    bool is_created = false;
    bool is_doomed = false;
};

struct World {
    /// The path shows their addresses to differ.
    std::vector<std::shared_ptr<const Account>> accounts;
    Entries balances;
    /// Without this, accounts hold no ether until they are given some.
    std::shared_ptr<const ArbitraryStorage> arbitrary_balances;
    Entries nonces;
    /// Without this, they begin at zero.
    std::shared_ptr<const ArbitraryStorage> arbitrary_nonces;
    /// Without this, only listed accounts have code.
    std::shared_ptr<const UnknownCode> unknown_code;
    std::vector<Term> warm_accounts;
    /// Whether unknown code has run in this transaction, and may have warmed or written anything.
    bool has_lost_prices = false;
};

/// How far memory has grown. Few programs ask, so symbolic ranges are only listed.
struct Extent {
    uint64_t least = 0;
    /// Each has an offset as its key, and a size.
    Entries ranges;

    friend bool operator==(const Extent&, const Extent&) = default;
};

/// How often a frame has forked at one instruction, reached through one chain of internal calls.
struct Site {
    uint64_t id = 0;
    uint32_t forks = 0;
};

struct Frame {
    Message message;
    std::shared_ptr<const World> checkpoint;
    std::shared_ptr<const Code> code;
    Buffer memory;
    Extent extent;
    Data return_data;
    Data output;

    /// What lies above `height` has been popped, and is kept so that a step can be undone.
    std::vector<Term> stack;
    size_t height = 0;
    Nat gas;
    size_t pc = 0;
    size_t next_pc = 0;
    /// Where the last JUMPI was, to explain a revert.
    size_t last_branch = 0;

    /// The same on two paths only if they parted after the frame began.
    uint32_t serial = 0;
    uint32_t gas_readings = 0;
    std::vector<Site> sites;
};

struct Waiting {
    Frame frame;
    std::shared_ptr<const Waiting> next;
};

/// What an interceptor keeps for each path. It is shared, so it is replaced and never changed.
struct Attachment {
    virtual ~Attachment() = default;
};

enum class Phase : uint8_t { entering, running, leaving, done };

struct Machine {
    Phase phase = Phase::done;
    /// With `leaving` and `done`.
    Exit exit = Exit::none;
    Frame frame;
    std::shared_ptr<const Waiting> waiting;
    std::shared_ptr<const World> world = std::make_shared<const World>();
    BlockEnvironment block;
    TransactionEnvironment transaction;
    std::shared_ptr<const Attachment> attachment;
    /// For an interceptor that counts them.
    uint64_t instructions = 0;
    /// Whether it has skipped turns of a loop, and so lost track of prices and the size of memory.
    bool is_havocked = false;
};

struct State {
    Machine machine;
    Path path;
};

}  // namespace assay::symbolic
