// Keys and values on disk. RocksDB is slow to compile, and so stays behind this header.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "chain/byte_strings.hpp"

namespace assay::chain {

/// Writes, with one at most for each key. An empty value deletes its key.
class WriteSet {
public:
    void add(ByteView key, ByteView value);
    /// Do this once, after the last `add`.
    void sort();

    [[nodiscard]] size_t size() const { return order_.size(); }
    [[nodiscard]] ByteView key(size_t place) const { return keys_[order_[place]]; }
    [[nodiscard]] ByteView value(size_t place) const { return values_[order_[place]]; }

private:
    ByteStrings keys_;
    ByteStrings values_;
    std::vector<size_t> order_;
};

/// It throws SourceError.
class Database {
public:
    /// Returns whether to go on.
    using Visit = std::function<bool(ByteView key, ByteView value)>;

    /// The database at one moment, which another thread may read while it changes.
    class Snapshot {
    public:
        virtual ~Snapshot() = default;
        /// Visits in order the keys that have the prefix, as they would be after the writes.
        virtual void scan(ByteView prefix, const WriteSet& writes, const Visit& visit) const = 0;
    };

    /// Makes the folder if need be. Its caches and buffers take about `memory` bytes.
    Database(const std::filesystem::path& folder, size_t memory);
    ~Database();

    /// Empty if the key is absent. Valid until the next call.
    ByteView get(ByteView key);
    /// All or none of them outlast a crash, and all do once this has returned.
    void write(const WriteSet& writes);
    /// It must not outlive the database.
    [[nodiscard]] std::unique_ptr<Snapshot> snapshot();

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace assay::chain
