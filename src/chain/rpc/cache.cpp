#include "chain/rpc/cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <tuple>
#include <vector>

#include "base/atomic_file.hpp"
#include "base/error.hpp"
#include "base/hex.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

namespace fs = std::filesystem;

/// Its number rises when the content of an entry changes.
constexpr std::string_view versioned_folder = "rpc-v1";
/// Trimming looks at every entry, so it waits for this share of the limit to be written.
constexpr uint64_t trimmings_per_limit = 8;
/// A short run trims only if it wrote this much.
constexpr uint64_t least_worth_trimming = 1U << 16U;

}  // namespace

RpcCache::RpcCache(const std::optional<fs::path>& folder, std::string_view node, uint64_t limit)
    : node_(to_hex(ByteView{crypto::keccak256(as_bytes(node))}.first(8)).substr(2)), limit_(limit) {
    if (folder) folder_ = *folder / versioned_folder;
}

RpcCache::~RpcCache() {
    if (written_ >= least_worth_trimming) trim();
}

fs::path RpcCache::path_of(const Hash& block, std::string_view kind) const {
    return *folder_ / fmt::format("{}-{}-{}.zst", to_hex(block).substr(2), node_, kind);
}

std::optional<fs::path> RpcCache::find(const Hash& block, std::string_view kind) const {
    std::error_code error;
    if (!folder_ || !fs::exists(path_of(block, kind), error)) return std::nullopt;
    fs::last_write_time(path_of(block, kind), fs::file_time_type::clock::now(), error);
    return path_of(block, kind);
}

void RpcCache::put(const Hash& block, std::string_view kind, std::string_view content) {
    if (!folder_) return;
    const std::string packed = compress(content);
    try {
        write_atomically(path_of(block, kind), packed);
    } catch (const InputError&) {
        return;
    }
    written_ += packed.size();
    if (written_ < limit_ / trimmings_per_limit) return;
    written_ = 0;
    trim();
}

void RpcCache::trim() const {
    std::error_code error;
    std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> entries;
    for (fs::directory_iterator entry(*folder_, error), end; entry != end; entry.increment(error)) {
        const uint64_t size = entry->file_size(error);
        if (!error) entries.emplace_back(entry->last_write_time(error), size, entry->path());
    }
    std::ranges::sort(entries, std::greater{});
    uint64_t total = 0;
    for (const auto& [used, size, path] : entries) {
        total += size;
        if (total > limit_) fs::remove(path, error);
    }
}

}  // namespace assay::chain
