// Proofs from earlier runs. docs/cache.md says what is kept, and under which key.
#pragma once

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/result.hpp"

namespace assay::check {

class Key;

inline constexpr std::string_view cache_voucher = "cache";

inline bool is_cached(const Result& result) {
    return std::ranges::contains(result.vouchers, cache_voucher);
}

/// What a test has asked of the world beyond its excerpt, and a hash of the answer.
struct Inquiry {
    enum class About : uint8_t { variable, contracts };

    About about = About::variable;
    std::string name;
    Hash answer;

    friend auto operator<=>(const Inquiry&, const Inquiry&) = default;
};

/// Threads and processes may share one folder. No failure to read or write it is an error.
class ProofCache {
public:
    struct Entry {
        std::vector<Result> results;
        /// The results stand only while these have the same answers.
        std::vector<Inquiry> inquiries{};
        /// Of a built-in property that has no result: why it does not apply.
        std::string excuse{};
    };

    static constexpr uint64_t default_size = uint64_t{256} << 20U;

    /// Entries of another `build` are never found.
    ProofCache(std::filesystem::path folder, std::string build, uint64_t size = default_size);
    ProofCache(const ProofCache&) = delete;
    ProofCache& operator=(const ProofCache&) = delete;
    /// Brings the folder back within its size, by removing what was used longest ago.
    ~ProofCache();

    /// Its results are marked as cached, and have taken no time.
    [[nodiscard]] std::optional<Entry> find(const Key& key) const;
    /// Does nothing unless every result passes: any other may change with more time.
    void keep(const Key& key, const Entry& entry);

private:
    [[nodiscard]] std::filesystem::path file_of(const Key& key) const;

    std::filesystem::path folder_;
    std::string build_;
    uint64_t size_;
    std::mutex mutex_;
    std::set<std::filesystem::path> grown_;
};

}  // namespace assay::check
