// An entry is a digest, in a file named after the two parts of its build's fingerprint. The name
// only finds it: it is believed as far as the sources that it holds equal those on disk.
#include "project/cache.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "base/atomic_file.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hex.hpp"
#include "crypto/keccak.hpp"
#include "project/cache_folder.hpp"
#include "project/digest.hpp"
#include "project/host.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_entries = 200;

struct Entry {
    std::string digest;
    Project project;
};

/// Those used last come first.
std::vector<fs::path> entries_in(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    std::error_code absent;
    for (const fs::path& entry : fs::directory_iterator(folder, absent)) {
        entries.emplace_back(fs::last_write_time(entry, absent), entry);
    }
    std::ranges::sort(entries, std::greater{});
    return entries | std::views::values | std::ranges::to<std::vector>();
}

class Cache {
public:
    Cache(fs::path folder, const Fingerprint& fingerprint) : folder_(std::move(folder)) {
        const auto hash = [](const std::string& text) {
            return to_hex(crypto::keccak256(as_bytes(text))).substr(2);
        };
        prefix_ = fmt::format("v{}-{}-", digest_version, hash(fingerprint.setup));
        file_ = folder_ / (prefix_ + hash(fingerprint.sources) + ".json");
    }

    /// The entry for these very sources, or else the one with this set-up that was used last.
    [[nodiscard]] std::optional<Entry> closest() const {
        if (auto entry = read(file_)) return entry;
        for (const fs::path& file : entries_in(folder_)) {
            if (file.filename().native().starts_with(prefix_)) return read(file);
        }
        return std::nullopt;
    }

    void store(const std::string& digest) const {
        // Another run may be reading, so the entry appears whole or not at all.
        write_atomically(file_, digest);
        std::error_code already_gone;
        for (const fs::path& file : entries_in(folder_) | std::views::drop(most_entries)) {
            fs::remove(file, already_gone);
        }
    }

private:
    static std::optional<Entry> read(const fs::path& file) {
        try {
            std::string digest = read_file(file);
            Project project = read_digest(digest);
            std::error_code read_only;
            fs::last_write_time(file, fs::file_time_type::clock::now(), read_only);
            return Entry{std::move(digest), std::move(project)};
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    fs::path folder_;
    std::string prefix_;
    fs::path file_;
};

/// Forge gives the compiler a file with its CR LF line ends turned into LF.
bool is_current(const Source& source, const Build& build) {
    if (!fs::is_regular_file(build.root / source.path)) return false;
    const std::string text = build.read(source.path);
    return text == source.text ||
           std::ranges::equal(
               text | std::views::split(std::string_view("\r\n")) | std::views::join_with('\n'),
               source.text);
}

/// The paths of the sources that have changed, and of all that import one, however indirectly.
std::set<std::string> outdated_sources(const Project& project, const Build& build) {
    std::set<std::string> outdated;
    for (const Source& source : project.sources) {
        if (!is_current(source, build)) outdated.insert(source.path);
    }
    const auto is_outdated = [&](const std::string& path) { return outdated.contains(path); };
    for (size_t known = 0; known < outdated.size();) {
        known = outdated.size();
        for (const Source& source : project.sources) {
            if (std::ranges::any_of(source.imports, is_outdated)) outdated.insert(source.path);
        }
    }
    return outdated;
}

std::string update(const Build& build, const Entry& entry, const std::set<std::string>& outdated) {
    std::vector<std::string> to_compile;
    std::set<std::string> reusable;
    for (const Source& source : entry.project.sources) {
        if (build.role_of(source.path) == Source::Role::dependency) continue;
        if (outdated.contains(source.path)) {
            to_compile.push_back(source.path);
        } else {
            reusable.insert(source.path);
        }
    }
    if (reusable.empty()) return build.compile({});
    const auto merged = merge_digests(build.compile(to_compile), entry.digest, reusable);
    return merged ? *merged : build.compile({});
}

}  // namespace

Project build_with_cache(const Build& build, const std::function<void()>& on_compile) {
    const auto folder = cache_folder_outside(build.root, "builds");
    if (!folder) {
        if (on_compile) on_compile();
        Project project = read_digest(build.compile({}));
        project.warnings.push_back(fmt::format("nothing is cached, since {} is within {}",
                                               user_cache_folder().string(), build.root.string()));
        return project;
    }
    const Cache cache(*folder, build.fingerprint());
    std::optional<Entry> entry = cache.closest();
    std::set<std::string> outdated;
    if (entry) outdated = outdated_sources(entry->project, build);
    if (entry && outdated.empty()) return std::move(entry->project);

    if (on_compile) on_compile();
    const std::string digest = entry ? update(build, *entry, outdated) : build.compile({});
    Project project = read_digest(digest);
    try {
        cache.store(digest);
    } catch (const std::runtime_error& error) {
        project.warnings.push_back(fmt::format("the build is not cached: {}", error.what()));
    }
    return project;
}

}  // namespace assay::project
