// A call of the two with every choice made, and what the concrete EVM makes of it.
#pragma once

#include <expected>

#include "check/equiv/pair.hpp"
#include "evm/types.hpp"

namespace assay::check::equiv {

using Slots = std::map<Word, Word>;

/// An Exchange, in values.
struct Reply {
    struct Act {
        bool succeeds = true;
        Bytes output;
        /// Whether it moves the epoch on.
        bool ticks = false;
        /// The calldata and value with which it first calls the contract.
        std::optional<std::pair<Bytes, Word>> reentry;
        Word gift;
        std::optional<std::pair<Word, Word>> write;

        friend bool operator==(const Act&, const Act&) = default;
    };

    Bytes calldata;
    std::optional<unsigned> epoch;
    Act act;
};

struct Scenario {
    struct Account {
        Word balance;
        uint64_t nonce = 0;
        Bytes code;
        std::vector<Reply> replies;
    };

    bool creates = false;
    Address self;
    Address sender;
    Address origin;
    Word value;
    /// Or the constructor's arguments.
    Bytes calldata;
    Word gas_price;
    std::vector<Word> blob_hashes;
    evm::BlockEnvironment block;
    std::array<Bytes, 2> codes;
    /// Immutables and libraries.
    std::map<std::string, Word> blanks;
    Slots storage;
    Slots transient;
    /// Before the value moves. The contract's has no code.
    std::map<Address, Account> accounts;
};

/// Finds plain values that take the pair's path and meet the condition. The error is empty if there
/// are none, and otherwise says why none were found.
std::expected<Scenario, std::string> find_scenario(Inputs& inputs, const Pair& pair, Term condition,
                                                   const solve::Limits& limits);

/// An account that counts the calls which may have changed what a callee answers.
Address clock_address();
/// Gives each account that has replies the code that makes them, and adds the clock if they ask it.
void write_callees(Scenario& scenario);

/// One thing that the definition of equivalence observes, or an answer to a call.
struct Event {
    enum class Kind : uint8_t {
        log,
        write,
        transient_write,
        call,
        answer,
        destruction,
        immutable,
        /// Of code other than the side's own runtime code.
        deployment,
        outcome,
    };

    Kind kind = Kind::log;
    /// How many calls it is within.
    unsigned depth = 0;
    evm::CallKind call_kind{};
    Address account{};
    /// Topics, a slot, or a salt.
    std::vector<Word> words{};
    Word value{};
    /// The limit of a call, if it fixes one.
    std::optional<uint64_t> gas{};
    bool succeeds = false;
    /// Or an immutable's name.
    Bytes data{};

    friend bool operator==(const Event&, const Event&) = default;
};

struct Observation {
    /// The last is the outcome. A write is listed at the next call, or at the end.
    std::vector<Event> events;
    uint64_t gas_used = 0;
    /// What a constructor has returned.
    std::optional<Bytes> deployed;
    /// Whether it ran out of gas, or read it other than to pass it on.
    bool minds_gas = false;
    /// The opcodes that it ran, the slots that it used, and the accounts that it asked about.
    std::array<bool, 256> has_run{};
    std::set<Word> slots;
    std::set<Word> transient_slots;
    std::set<Address> accounts;
    std::map<Word, Bytes> preimages;
};
using Observations = std::array<Observation, 2>;

enum class Patience : uint32_t { little = 400'000, much = 5'000'000 };

/// Nothing if a side runs more instructions than there is patience for.
std::optional<Observations> play(const Match& match, const Scenario& scenario,
                                 Patience patience = Patience::much);
bool differ(const Observations& observations);

Counterexample describe(const Match& match, const Scenario& scenario,
                        const Observations& observations);
/// A test that fails under Forge for as long as the two differ, or why there can be none.
std::expected<std::string, std::string> forge_test(const Scenario& scenario,
                                                   const Observations& observations,
                                                   const std::string& failure);

}  // namespace assay::check::equiv
