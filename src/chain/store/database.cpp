#include "chain/store/database.hpp"

#include <rocksdb/cache.h>
#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/snapshot.h>
#include <rocksdb/table.h>

#include <algorithm>
#include <numeric>

#include "chain/source_error.hpp"

namespace assay::chain {
namespace {

constexpr size_t largest_write_buffer = size_t{64} << 20U;
constexpr int write_buffers = 2;
constexpr double filter_bits_per_key = 10;

rocksdb::Slice to_slice(ByteView bytes) { return as_text(bytes); }
ByteView to_view(const rocksdb::Slice& slice) { return as_bytes(slice.ToStringView()); }

void require(const rocksdb::Status& status, const std::string& name, const char* action) {
    if (!status.ok())
        throw SourceError(name + ": cannot " + action + " the store: " + status.ToString());
}

rocksdb::Options options_for(size_t memory) {
    rocksdb::Options options;
    options.create_if_missing = true;
    options.write_buffer_size = std::min(memory / 8, largest_write_buffer);
    options.max_write_buffer_number = write_buffers;
    options.max_bytes_for_level_base = 4 * options.write_buffer_size;
    options.level0_file_num_compaction_trigger = 2;
    // Most of an entry is a hash.
    options.compression = rocksdb::kNoCompression;
    options.max_open_files = 512;
    options.info_log_level = rocksdb::WARN_LEVEL;
    options.keep_log_file_num = 1;
    options.stats_dump_period_sec = 0;
    // A full disk is to end the run, not to be waited out or brought on early.
    options.max_bgerror_resume_count = 0;
    options.allow_fallocate = false;

    // Indexes and filters grow with the state, so they are cut up and live in the cache too.
    rocksdb::BlockBasedTableOptions table;
    table.block_cache =
        rocksdb::NewLRUCache(memory - (write_buffers * options.write_buffer_size), 2);
    table.cache_index_and_filter_blocks = true;
    table.pin_l0_filter_and_index_blocks_in_cache = true;
    table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
    table.partition_filters = true;
    table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(filter_bits_per_key));
    table.data_block_index_type = rocksdb::BlockBasedTableOptions::kDataBlockBinaryAndHash;
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
    return options;
}

class RocksSnapshot final : public Database::Snapshot {
public:
    RocksSnapshot(rocksdb::DB& database, const std::string& name)
        : database_(database), name_(name), snapshot_(&database) {
        options_.snapshot = snapshot_.snapshot();
        // One pass over everything would push out all that the replay needs.
        options_.fill_cache = false;
    }

    void scan(ByteView prefix, const WriteSet& writes,
              const Database::Visit& visit) const override {
        const rocksdb::Slice start = to_slice(prefix);
        const std::unique_ptr<rocksdb::Iterator> stored(database_.NewIterator(options_));
        stored->Seek(start);
        size_t next = 0;
        while (next < writes.size() && to_slice(writes.key(next)).compare(start) < 0) ++next;
        for (bool goes_on = true; goes_on;) {
            require(stored->status(), name_, "read");
            const bool has_stored = stored->Valid() && stored->key().starts_with(start);
            const bool has_written =
                next < writes.size() && to_slice(writes.key(next)).starts_with(start);
            if (!has_stored && !has_written) return;
            int order = has_stored ? -1 : 1;
            if (has_stored && has_written)
                order = stored->key().compare(to_slice(writes.key(next)));
            if (order < 0) {
                goes_on = visit(to_view(stored->key()), to_view(stored->value()));
            } else {
                goes_on = writes.value(next).empty() || visit(writes.key(next), writes.value(next));
                ++next;
            }
            if (order <= 0) stored->Next();
        }
    }

private:
    rocksdb::DB& database_;
    const std::string& name_;
    rocksdb::ManagedSnapshot snapshot_;
    rocksdb::ReadOptions options_;
};

}  // namespace

void WriteSet::add(ByteView key, ByteView value) {
    keys_.add([&](Bytes& out) { append(out, key); });
    values_.add([&](Bytes& out) { append(out, value); });
}

void WriteSet::sort() {
    order_.resize(keys_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](size_t index) { return as_text(keys_[index]); });
}

struct Database::Parts {
    std::string name;
    std::unique_ptr<rocksdb::DB> database;
    std::string value;
};

Database::Database(const std::filesystem::path& folder, size_t memory)
    : parts_(std::make_unique<Parts>(folder.string())) {
    const rocksdb::Status status =
        rocksdb::DB::Open(options_for(memory), parts_->name, &parts_->database);
    if (status.IsIOError() && status.ToString().contains("lock file")) {
        throw SourceError(parts_->name + ": another process is using the store");
    }
    require(status, parts_->name, "open");
}

Database::~Database() = default;

ByteView Database::get(ByteView key) {
    const rocksdb::Status status = parts_->database->Get({}, to_slice(key), &parts_->value);
    if (status.IsNotFound()) return {};
    require(status, parts_->name, "read");
    return as_bytes(parts_->value);
}

void Database::write(const WriteSet& writes) {
    rocksdb::WriteBatch batch;
    for (size_t i = 0; i < writes.size(); ++i) {
        const rocksdb::Slice key = to_slice(writes.key(i));
        const ByteView value = writes.value(i);
        require(value.empty() ? batch.Delete(key) : batch.Put(key, to_slice(value)), parts_->name,
                "write");
    }
    rocksdb::WriteOptions options;
    options.sync = true;
    require(parts_->database->Write(options, &batch), parts_->name, "write");
}

std::unique_ptr<Database::Snapshot> Database::snapshot() {
    return std::make_unique<RocksSnapshot>(*parts_->database, parts_->name);
}

}  // namespace assay::chain
