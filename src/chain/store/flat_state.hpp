// The whole state of a chain at its last block: in memory, or in memory over a database.
#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

#include "chain/store/database.hpp"
#include "chain/trie/state_trie.hpp"
#include "evm/state.hpp"

namespace assay::chain {

class FlatState final : public evm::Source {
public:
    /// The database may be null, and must otherwise outlive it.
    explicit FlatState(Database* database) : database_(database) {}

    std::optional<evm::Account> account(const Address& address) override;
    Word storage(const Address& address, const Word& key) override;

    /// Takes the changes of a state that has this one as its source.
    void apply(const evm::State& state, const ChangeSet& changes);

    /// Adds all that the database lacks.
    void collect(WriteSet& writes) const;
    /// Says that this has been written.
    void mark_written();
    /// Frees its memory. All must have been written.
    void forget();

    [[nodiscard]] size_t bytes() const;
    [[nodiscard]] size_t unwritten_entries() const {
        return unwritten_accounts_.size() + unwritten_slots_.size();
    }

private:
    struct AccountRecord {
        Address address;
        bool exists = false;
        bool may_have_storage = false;
        bool is_unwritten = false;
        /// Whether the database still has storage from before it was deleted.
        bool is_wiped = false;
        /// How often it was deleted. Slots from an earlier life are stale.
        uint32_t life = 0;
        evm::Account account;
    };

    struct SlotRecord {
        Word key;
        Word value;
        evm::Index owner = evm::no_index;
        uint32_t life = 0;
        bool is_unwritten = false;
    };

    evm::Index find(const Address& address);
    evm::Index find_slot(evm::Index owner, const Word& key, bool reads);
    evm::SharedCode code_of(const Hash& hash);

    Database* database_;
    evm::Table<AccountRecord> accounts_;
    evm::Table<SlotRecord> slots_;
    std::unordered_map<Hash, evm::SharedCode> codes_;
    size_t code_bytes_ = 0;
    std::vector<evm::Index> unwritten_accounts_;
    std::vector<evm::Index> unwritten_slots_;
    std::vector<evm::SharedCode> unwritten_codes_;
};

}  // namespace assay::chain
