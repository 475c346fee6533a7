// Blocks and their parts in the JSON of Ethereum's RPC, and accounts in that of geth's tools.
#pragma once

#include <vector>

#include "chain/block.hpp"
#include "chain/json/json.hpp"
#include "evm/state.hpp"

namespace assay::chain {

Header read_header(const Json& json);
Transaction read_transaction(const Json& json);
/// The result of `eth_getBlockByNumber` with whole transactions. It has no ommers, only hashes.
Block read_block(const Json& json);

/// The `current...` members of the `env` of a state test or transition. What is absent is zero.
evm::Header read_current_block(const Json& env);

std::vector<evm::Withdrawal> read_withdrawals(const Json& json);
std::vector<evm::AccessEntry> read_access_list(const Json& json);
std::vector<SignedAuthorization> read_authorizations(const Json& json);

/// From address to `balance`, `nonce`, `code` and `storage`, of which any may be left out.
evm::State read_accounts(const Json& json);

}  // namespace assay::chain
