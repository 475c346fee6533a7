#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace assay::chain {

/// What a node said about blocks, on disk. An entry is named by the hash of its block, so a
/// reorganisation or another chain cannot be taken for it, and by the node, so a faulty one spoils
/// no other. A cache that cannot be written only costs time. Threads and processes may share it.
class RpcCache {
public:
    /// With no folder it holds nothing. Past the limit, the least recently used entries go.
    RpcCache(const std::optional<std::filesystem::path>& folder, std::string_view node,
             uint64_t limit);
    RpcCache(const RpcCache&) = delete;
    RpcCache& operator=(const RpcCache&) = delete;
    ~RpcCache();

    [[nodiscard]] bool is_on() const { return folder_.has_value(); }
    /// A file for `read_maybe_compressed`, which may be damaged or vanish.
    [[nodiscard]] std::optional<std::filesystem::path> find(const Hash& block,
                                                            std::string_view kind) const;
    void put(const Hash& block, std::string_view kind, std::string_view content);

private:
    [[nodiscard]] std::filesystem::path path_of(const Hash& block, std::string_view kind) const;
    void trim() const;

    std::optional<std::filesystem::path> folder_;
    std::string node_;
    uint64_t limit_;
    /// Since the last trimming.
    std::atomic<uint64_t> written_ = 0;
};

}  // namespace assay::chain
