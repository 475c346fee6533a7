// An entry is a file named after its key's hash, in one of 256 folders that share the size equally,
// so that making room reads only a small folder. It starts with a hash of its name and the rest.
#include "check/cache/proof_cache.hpp"

#include <sys/stat.h>

#include "base/atomic_file.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hex.hpp"
#include "check/cache/key.hpp"
#include "crypto/hashes.hpp"

namespace assay::check {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view format = "assay proof 1";
constexpr uint64_t folders = 256;
constexpr uint64_t disk_block = 4096;
constexpr size_t largest_entry = size_t{64} << 20U;

std::string seal(const fs::path& file, std::string_view body) {
    return std::string(as_text(crypto::sha256(as_bytes(file.filename().string().append(body)))));
}

void trim(const fs::path& folder, uint64_t size) {
    std::vector<std::tuple<time_t, uint64_t, fs::path>> files;
    std::error_code already_gone;
    for (const fs::path& file : fs::directory_iterator(folder, already_gone)) {
        struct stat facts{};
        if (lstat(file.c_str(), &facts) != 0) continue;
        files.emplace_back(facts.st_mtime, (facts.st_size / disk_block + 1) * disk_block, file);
    }
    std::ranges::sort(files, std::greater{});
    for (uint64_t total = 0; const auto& [used, bytes, file] : files) {
        total += bytes;
        if (total > size) fs::remove(file, already_gone);
    }
}

}  // namespace

ProofCache::ProofCache(fs::path folder, std::string build, uint64_t size)
    : folder_(std::move(folder)), build_(std::move(build)), size_(size) {
    // The libraries make it long, and it is hashed with every key.
    build_ = as_text(crypto::sha256(as_bytes(build_.append(format))));
}

ProofCache::~ProofCache() {
    for (const fs::path& folder : grown_) {
        try {
            trim(folder, size_ / folders);
        } catch (const fs::filesystem_error&) {
            continue;
        }
    }
}

fs::path ProofCache::file_of(const Key& key) const {
    const std::string name = to_hex(crypto::sha256(as_bytes(build_ + key.bytes()))).substr(2);
    return folder_ / name.substr(0, 2) / name;
}

std::optional<ProofCache::Entry> ProofCache::find(const Key& key) const {
    const fs::path file = file_of(key);
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) return std::nullopt;
    Entry entry;
    try {
        const std::string text = read_maybe_compressed(file, largest_entry);
        std::string_view body = std::string_view(text).substr(Hash::size());
        if (!text.starts_with(seal(file, body))) return std::nullopt;
        archive::read(body, entry);
    } catch (const InputError&) {
        return std::nullopt;
    } catch (const std::out_of_range&) {
        return std::nullopt;
    }
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
    for (Result& result : entry.results) {
        result.seconds = 0;
        result.vouchers.emplace_back(cache_voucher);
    }
    return entry;
}

void ProofCache::keep(const Key& key, const Entry& entry) {
    if (!std::ranges::all_of(entry.results, passes)) return;
    const fs::path file = file_of(key);
    std::string body;
    archive::write(body, entry);
    try {
        write_atomically(file, compress(seal(file, body) + body));
    } catch (const InputError&) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    grown_.insert(file.parent_path());
}

}  // namespace assay::check
