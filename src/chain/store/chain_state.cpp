#include "chain/store/chain_state.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/encoding.hpp"
#include "chain/source_error.hpp"
#include "chain/store/layout.hpp"

namespace assay::chain {
namespace {

// Shares of the memory budget. The rest is for the blocks being read, the EVM, and the copies that
// a commit and a root make of what is unwritten.
constexpr size_t database_percent = 55;
constexpr size_t flat_state_percent = 12;

/// What a kill can cost, if the output allows commits this often.
constexpr auto commit_interval = std::chrono::milliseconds(500);
/// Larger batches are no faster, and their copies take more memory.
constexpr size_t entries_in_a_batch = 1U << 17U;
/// A trie frees nothing, so each write to it counts.
constexpr size_t bytes_per_trie_write = 400;

constexpr std::string_view condemned_key = "mismatch";

std::unique_ptr<Database> open(const std::optional<std::filesystem::path>& folder, size_t memory) {
    if (!folder) return nullptr;
    layout::claim_folder(*folder);
    return std::make_unique<Database>(*folder, memory / 100 * database_percent);
}

}  // namespace

ChainState::ChainState(const Genesis& genesis, const std::optional<std::filesystem::path>& folder,
                       size_t memory)
    : name_(folder.value_or("").string()),
      memory_(memory),
      database_(open(folder, memory)),
      flat_(database_.get()) {
    const Bytes record = database_ ? to_bytes(database_->get(as_bytes(layout::head_key))) : Bytes{};
    record.empty() ? start_from(genesis) : resume(record, header_hash(genesis.header));
}

void ChainState::start_from(const Genesis& genesis) {
    const ChangeSet all = ChangeSet::whole(genesis.state);
    if (!database_) update_root(genesis.state, all);
    advance(genesis.header, genesis.state, all);
    if (database_) commit();
}

void ChainState::resume(ByteView record, const Hash& genesis_hash) {
    rlp::Reader fields = rlp::read_list(record);
    checked_through = fields.uint64();
    head_ = decode_header(fields.bytes());
    if (const Hash own = block_hash(0).value_or(Hash{}); own != genesis_hash) {
        throw InputError(fmt::format("{}: the store is of the chain whose genesis is {}, not {}",
                                     name_, to_hex(own), to_hex(genesis_hash)));
    }
    if (const ByteView number = database_->get(as_bytes(condemned_key)); !number.empty()) {
        throw InputError(fmt::format(
            "{}: its state did not match the header of block {}, so it is of no further use", name_,
            rlp::Reader(number).uint64()));
    }
}

std::optional<Hash> ChainState::block_hash(uint64_t number) {
    if (number > head_.number.value) return std::nullopt;
    const uint64_t age = head_.number.value - number;
    if (age < hashes_.size()) return hashes_[hashes_.size() - 1 - age];
    const ByteView stored = database_->get(layout::block_hash_key(number));
    return stored.size() == Hash::size() ? std::optional(from_view<Hash>(stored)) : std::nullopt;
}

Hash ChainState::update_root(const evm::State& state, const ChangeSet& changes) {
    trie_bytes_ += (changes.accounts.size() + changes.slots.size()) * bytes_per_trie_write;
    if (trie_bytes_ + flat_.bytes() > memory_) {
        throw SourceError(
            fmt::format("at block {} the state outgrows the memory budget; pass --store FOLDER, or "
                        "raise --memory",
                        head_.number.value + 1));
    }
    return trie_.update(state, changes);
}

void ChainState::advance(const Header& header, const evm::State& state, const ChangeSet& changes) {
    flat_.apply(state, changes);
    head_ = header;
    hashes_.push_back(header_hash(header));
}

ChainState::RootJob ChainState::root_job() {
    WriteSet writes;
    flat_.collect(writes);
    return [snapshot = database_->snapshot(),
            writes = std::move(writes)](const std::stop_token& stop) mutable {
        writes.sort();
        return layout::state_root(*std::exchange(snapshot, nullptr), writes, stop);
    };
}

void ChainState::condemn(uint64_t number) {
    Bytes value;
    rlp::encode(value, number);
    WriteSet writes;
    writes.add(as_bytes(condemned_key), value);
    writes.sort();
    database_->write(writes);
}

bool ChainState::wants_commit() const {
    // Past half, there is still time for the output to reach a point at which it is durable.
    const bool is_filling = flat_.bytes() > memory_ / 100 * flat_state_percent / 2;
    return is_filling || flat_.unwritten_entries() > entries_in_a_batch ||
           Clock::now() - committed_at_ > commit_interval;
}

bool ChainState::needs_commit() const { return flat_.bytes() > memory_ / 100 * flat_state_percent; }

void ChainState::commit() {
    WriteSet writes;
    flat_.collect(writes);
    uint64_t number = head_.number.value + 1 - hashes_.size();
    for (const Hash& hash : hashes_) writes.add(layout::block_hash_key(number++), hash);
    Bytes header;
    encode(header, head_);
    Bytes record;
    rlp::encode_list(record, checked_through, header);
    writes.add(as_bytes(layout::head_key), record);
    writes.sort();
    database_->write(writes);

    flat_.mark_written();
    hashes_.clear();
    if (flat_.bytes() > memory_ / 100 * flat_state_percent / 2) flat_.forget();
    committed_at_ = Clock::now();
}

}  // namespace assay::chain
