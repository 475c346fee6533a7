// The requests and replies that the C++ EVM, spec/Runner/Serve.lean and eels.py share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evm/evm.hpp"

namespace assay::differential {

inline constexpr Word chain_id = 1;
inline constexpr Word deposit_contract = 0x00000000219ab540356cbb839cbe05303d7705fa_w;

struct Case {
    struct Parent {
        evm::Fork fork;
        evm::Header header;
    };
    struct Body {
        bool is_dao = false;
        std::vector<evm::Header> ommers;
        std::vector<evm::Withdrawal> withdrawals;
    };

    struct Limits {
        std::vector<evm::Header> ommers;
        Natural size;
        Natural dao_block;
    };

    evm::Fork fork = evm::Fork::frontier;
    evm::Header header;
    /// With one, the header is checked against it and nothing runs.
    std::optional<Parent> parent;
    /// With these, the block is held to its limits and nothing runs.
    std::optional<Limits> limits;
    evm::State state;
    std::vector<evm::Transaction> transactions;
    /// With one, they run as a whole block. Without, an invalid transaction is skipped.
    std::optional<Body> body;
};

std::string write_case(const Case& written);
Case read_case(std::string_view line);

/// Readies the EVM to run a case's transactions on a state.
void enter(evm::Evm& evm, const Case& entered, evm::State& state);

/// Runs a case on its own state. Returns whether its header or block is valid.
bool execute(evm::Evm& evm, Case& executed);

std::string reply_to(evm::Evm& evm, Case asked);

}  // namespace assay::differential
