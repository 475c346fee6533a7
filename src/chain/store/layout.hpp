// What a store's keys and values are. docs/store.md has the table.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stop_token>

#include "chain/store/database.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain::layout {

/// Marks an empty folder as a store, or checks that it is one of this version. Throws InputError.
void claim_folder(const std::filesystem::path& folder);

// Keys are hashed as in the tries, and an account's slots come right after it, so that one pass in
// order gives the state root.
Bytes account_key(const Address& address);
Bytes slot_key(const Address& address, const Word& key);
Bytes code_key(const Hash& hash);
Bytes block_hash_key(uint64_t number);
inline constexpr std::string_view head_key = "head";

struct StoredAccount {
    uint64_t nonce = 0;
    Word balance;
    Hash code_hash = crypto::empty_keccak256;
    /// False only if it has no storage, which spares a search.
    bool may_have_storage = false;
};

void encode(Bytes& out, const StoredAccount& account);
StoredAccount decode_account(ByteView encoded);

/// Of the state that the snapshot would hold after the writes. Meaningless if it was stopped.
Hash state_root(const Database::Snapshot& snapshot, const WriteSet& writes,
                const std::stop_token& stop);

}  // namespace assay::chain::layout
