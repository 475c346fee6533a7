// Printed from spec/Evm/Records.lean by ./dev generate. Do not edit.
#pragma once

#include <vector>

#include "base/bytes.hpp"
#include "base/natural.hpp"
#include "base/word.hpp"

namespace assay::generated {

/// One entry of an access list. EELS: `transactions.py`, `Access`.
struct AccessEntry {
    Address address{};
    std::vector<Word> keys{};
};

/// EELS: `fork_types.py`, `Authorization`.
struct Authorization {
    Word chain_id{};
    Address delegate{};
    Natural nonce{};
    /// Whether the signature is valid; only then does `authority` mean anything.
    bool is_signed{};
    Address authority{};
};

/// A transaction of any type. What its type lacks is zero or empty. EELS: `transactions.py`.
struct Transaction {
    Natural type{};
    /// False only for a legacy transaction that is signed for any chain.
    bool has_chain_id{};
    Word chain_id{};
    Address sender{};
    Natural nonce{};
    Natural gas{};
    /// For types 0 and 1, this and the priority fee are both the gas price.
    Word max_fee_per_gas{};
    Word max_priority_fee_per_gas{};
    bool is_creation{};
    Address to{};
    Word value{};
    Bytes data{};
    std::vector<AccessEntry> access_list{};
    Word max_fee_per_blob_gas{};
    std::vector<Word> blob_hashes{};
    std::vector<Authorization> authorizations{};
};

/// EELS: `blocks.py`, `Log`.
struct Log {
    Address address{};
    std::vector<Word> topics{};
    Bytes data{};
};

/// EELS: `blocks.py`, `Withdrawal`.
struct Withdrawal {
    Natural index{};
    Natural validator_index{};
    Address address{};
    Natural gwei{};
};

/// The fields of a header that the rules read; those that its fork lacks are zero.
struct Header {
    Word parent_hash{};
    bool has_ommers{};
    Address coinbase{};
    Word difficulty{};
    Natural number{};
    Natural gas_limit{};
    Natural gas_used{};
    Natural timestamp{};
    Bytes extra_data{};
    Word prev_randao{};
    Natural nonce{};
    Word base_fee{};
    Natural blob_gas_used{};
    Natural excess_blob_gas{};
    Word parent_beacon_root{};
};

}  // namespace assay::generated
