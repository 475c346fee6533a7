#include "chain/store/layout.hpp"

#include <algorithm>
#include <optional>

#include "base/atomic_file.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/rlp.hpp"
#include "chain/trie/sorted_root.hpp"

namespace assay::chain::layout {
namespace {

namespace fs = std::filesystem;

/// Its number rises when a key or a value changes its meaning.
constexpr std::string_view format = "assay store 1";
constexpr uint8_t state_tag = 's';

Bytes tagged(uint8_t tag, ByteView rest) {
    Bytes key;
    key.reserve(1 + (2 * Hash::size()));
    key.push_back(tag);
    append(key, rest);
    return key;
}

}  // namespace

void claim_folder(const fs::path& folder) {
    const fs::path marker = folder / "FORMAT";
    std::error_code error;
    if (fs::exists(marker, error)) {
        std::string found = read_file(marker, 1U << 10U);
        found.erase(found.find_last_not_of("\r\n") + 1);
        if (found == format) return;
        throw InputError(folder.string() + ": its format is \"" + found +
                         "\", but this version reads \"" + std::string(format) + "\"");
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename();
        if (name.starts_with('.') || name == "lost+found") continue;
        throw InputError(folder.string() + ": this is neither a store nor an empty folder");
    }
    write_atomically(marker, std::string(format) + "\n");
}

Bytes account_key(const Address& address) { return tagged(state_tag, crypto::keccak256(address)); }

Bytes slot_key(const Address& address, const Word& key) {
    Bytes joined = account_key(address);
    append(joined, crypto::keccak256(to_hash(key)));
    return joined;
}

Bytes code_key(const Hash& hash) { return tagged('c', hash); }

Bytes block_hash_key(uint64_t number) {
    return tagged('b', ByteView{to_hash(number)}.last(sizeof number));
}

void encode(Bytes& out, const StoredAccount& account) {
    const bool has_code = account.code_hash != crypto::empty_keccak256;
    rlp::encode_list(out, account.nonce, account.balance, uint64_t{account.may_have_storage},
                     has_code ? ByteView{account.code_hash} : ByteView{});
}

StoredAccount decode_account(ByteView encoded) {
    rlp::Reader fields = rlp::read_list(encoded);
    StoredAccount account{.nonce = fields.uint64(),
                          .balance = fields.word(),
                          .may_have_storage = fields.uint64() != 0};
    if (fields.rest().size() > 1) account.code_hash = fields.hash();
    return account;
}

Hash state_root(const Database::Snapshot& snapshot, const WriteSet& writes,
                const std::stop_token& stop) {
    SortedRoot accounts;
    SortedRoot storage;
    std::optional<std::pair<Hash, StoredAccount>> open;
    Bytes leaf;
    const auto close_account = [&] {
        if (!open) return;
        const auto& [key, account] = *open;
        leaf.clear();
        rlp::encode_list(leaf, account.nonce, account.balance, storage.take_root(),
                         account.code_hash);
        accounts.add(key, leaf);
    };
    snapshot.scan({&state_tag, 1}, writes, [&](ByteView key, ByteView value) {
        const auto last = from_view<Hash>(key.last(Hash::size()));
        if (key.size() == 1 + Hash::size()) {
            close_account();
            open.emplace(last, decode_account(value));
        } else {
            storage.add(last, value);
        }
        return !stop.stop_requested();
    });
    close_account();
    return accounts.take_root();
}

}  // namespace assay::chain::layout
