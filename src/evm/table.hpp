#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/carry.hpp"
#include "base/word.hpp"

namespace assay::evm {

/// The place of an entry in a Table.
using Index = uint32_t;
inline constexpr Index no_index = UINT32_MAX;

/// The hash of a key and of what owns it. Contracts choose their keys, so it is seeded by an
/// address, which differs from run to run.
inline uint32_t table_hash(const Word& key, Index owner = 0) {
    const auto fold = [](uint64_t a, uint64_t b) {
        const Carried product = multiply_add(a, b, 0, 0);
        return product.value ^ product.carry;
    };
    const uint64_t seed = reinterpret_cast<uintptr_t>(&no_index) * 0x9e3779b97f4a7c15U;
    const uint64_t low = fold(key.limbs[0] ^ seed, key.limbs[1] ^ std::rotl(seed, 17));
    const uint64_t high = fold(key.limbs[2] ^ std::rotl(seed, 31), key.limbs[3] ^ ~seed);
    return static_cast<uint32_t>(fold(low ^ high ^ owner, 0xa4093822299f31d1U));
}

/// A hash table whose entries keep their indices, which a journal can therefore hold. Entries lie
/// in the order in which they were added, and are only ever removed all at once.
template <typename Entry>
class Table {
public:
    Table() = default;
    Table(Table&&) noexcept = default;
    Table& operator=(Table&&) noexcept = default;
    ~Table() = default;

    Table(const Table& other) { *this = other; }
    /// A copy has room to grow, or the first entry added would move all the others.
    Table& operator=(const Table& other) {
        if (this == &other) return *this;
        entries_.reserve(other.entries_.size() + (other.entries_.size() / 2));
        entries_ = other.entries_;
        buckets_ = other.buckets_;
        return *this;
    }

    Entry& operator[](Index index) { return entries_[index]; }
    const Entry& operator[](Index index) const { return entries_[index]; }
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
    [[nodiscard]] Index index_of(const Entry& entry) const { return &entry - entries_.data(); }

    /// The entry that has this hash and matches, or no_index.
    template <typename Match>
    [[nodiscard]] Index find(uint32_t hash, Match matches) const {
        if (buckets_.empty()) return no_index;
        const size_t mask = buckets_.size() - 1;
        for (size_t place = hash & mask;; place = (place + 1) & mask) {
            const Bucket bucket = buckets_[place];
            if (bucket.index == no_index) return no_index;
            if (bucket.hash == hash && matches(entries_[bucket.index])) return bucket.index;
        }
    }

    /// Adds an entry that is not in the table yet.
    Index add(uint32_t hash, Entry entry) {
        if (3 * entries_.size() >= buckets_.size()) grow();
        const auto index = static_cast<Index>(entries_.size());
        entries_.push_back(std::move(entry));
        place({hash, index});
        return index;
    }

    /// Takes time in proportion to the entries, however large the table once was.
    void clear() {
        if (entries_.empty()) return;
        buckets_.assign(least_buckets, {});
        entries_.clear();
    }

private:
    struct Bucket {
        uint32_t hash = 0;
        Index index = no_index;
    };

    static constexpr size_t least_buckets = 64;

    void place(Bucket bucket) {
        const size_t mask = buckets_.size() - 1;
        size_t place = bucket.hash & mask;
        while (buckets_[place].index != no_index) place = (place + 1) & mask;
        buckets_[place] = bucket;
    }

    [[gnu::noinline]] void grow() {
        const size_t size = std::max(least_buckets, 2 * buckets_.size());
        for (const Bucket bucket : std::exchange(buckets_, std::vector<Bucket>(size))) {
            if (bucket.index != no_index) place(bucket);
        }
    }

    std::vector<Entry> entries_;
    /// A power of two of them, at most a third full, probed in a line.
    std::vector<Bucket> buckets_;
};

}  // namespace assay::evm
