// Ethereum's state tests: one transaction on a given state, with the root that it must leave.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chain/block.hpp"
#include "chain/json/json.hpp"
#include "evm/state.hpp"

namespace assay::chain {

struct StateCase {
    std::string fork;
    /// Its place among the cases of that fork.
    size_t index = 0;
    /// Nothing if the fork is unknown.
    std::optional<evm::Rules> rules;
    /// With its sender. Nothing if it does not decode or is badly signed, and `fault` says which.
    std::optional<Transaction> transaction;
    std::string fault;

    Hash state_root;
    Hash logs_hash;
    /// Why the transaction is to be rejected.
    std::optional<std::string> exception;
    /// The oldest vectors do not say which transactions are invalid.
    bool marks_exceptions = true;
};

struct StateTest {
    std::string name;
    Word chain_id = 1;
    evm::Header header{};
    evm::State pre;
    std::vector<StateCase> cases;
};

/// Reads one member of a file's top-level object.
StateTest read_state_test(const JsonMember& member);

}  // namespace assay::chain
