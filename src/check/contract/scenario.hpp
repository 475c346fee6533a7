// A history of the contract with every choice made, and what the concrete EVM makes of it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/contract/run.hpp"
#include "check/result.hpp"

namespace assay::check::contract {

struct Answer;

/// A call of the contract, its deployment, or ether that arrives uninvited.
struct Move {
    Door door;
    Address sender;
    Word value;
    Bytes calldata;
    /// To the calls that it makes to unknown code, in order. Any other call succeeds with no data.
    std::vector<Answer> answers;

    // A move that is made during another has that one's.
    Address origin;
    Word timestamp;
    Word number;
    Word prev_randao;
    Word base_fee;
    Address coinbase;
};

/// What a stranger does when it is called.
struct Answer {
    Address callee;
    Reach reach = Reach::open;
    /// By which the stranger knows the call, where it cannot count.
    Bytes calldata;
    /// Made before it answers.
    std::vector<Move> moves;
    /// With `Reach::total`: slots that it overwrites.
    std::vector<std::pair<Word, Word>> writes;
    bool succeeds = true;
    Bytes output;
};

struct Scenario {
    /// The first is the deployment.
    std::vector<Move> moves;
    /// What the contract's address holds before that.
    Word first_balance;
    /// Accounts that must have code, though nothing calls them.
    std::vector<Address> contracts;
    /// The values of `Session::rigid` variables.
    std::map<Term, Word> rigid;

    /// If there is one, it replaces the contract's state after deployment.
    struct State {
        std::map<Word, Word> storage;
        Word balance;
    };
    std::optional<State> assumed;
};

struct Replay {
    /// In the order in which they began, so a run comes before those that it lets in.
    std::vector<Run> runs;
    /// Its calls, traces and strangers.
    Counterexample story;
    /// Why it could not be played, if so.
    std::string obstacle;
};

}  // namespace assay::check::contract
