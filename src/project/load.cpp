#include "project/load.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hex.hpp"
#include "crypto/keccak.hpp"
#include "project/build.hpp"
#include "project/digest.hpp"
#include "project/host.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_cached_builds = 200;

std::optional<fs::path> enclosing_project(fs::path place) {
    for (; place.has_relative_path(); place = place.parent_path()) {
        std::error_code not_a_folder;
        if (fs::is_regular_file(place / "foundry.toml", not_a_folder)) return place;
    }
    return std::nullopt;
}

std::unique_ptr<Build> plan(const fs::path& path, const std::optional<std::string>& solc) {
    std::error_code error;
    const fs::path target = fs::canonical(path, error);
    if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
    const bool is_folder = fs::is_directory(target);
    if (!is_folder && target.extension() != ".sol") {
        throw InputError(path.string() + ": is neither a Foundry project nor a .sol file");
    }
    // A file inside a project needs that project's remappings and settings.
    const auto root = enclosing_project(target);
    if (root && (is_folder || find_program("forge"))) return plan_forge_build(*root, target, solc);
    if (!is_folder) return plan_solc_build(target, solc);
    for (const char* usual : {"src", "test", "contracts"}) {
        if (fs::is_directory(target / usual)) return plan_forge_build(target, target, solc);
    }
    throw InputError(target.string() +
                     ": is not a Foundry project: it has no foundry.toml, src or test folder");
}

std::optional<fs::path> cache_entry(const Build& build) {
    std::optional<fs::path> cache = environment_variable("XDG_CACHE_HOME");
    if (const auto home = environment_variable("HOME"); home && !cache) cache = *home + "/.cache";
    if (!cache) return std::nullopt;
    const std::string key = to_hex(crypto::keccak256(as_bytes(build.fingerprint()))).substr(2);
    return *cache / "assay" / "builds" / fmt::format("v{}-{}.json", digest_version, key);
}

/// Forge gives the compiler a file with its CR LF line ends turned into LF.
bool is_current(const Source& source, const fs::path& root) {
    const std::string text = read_file(root / source.path);
    return text == source.text ||
           std::ranges::equal(
               text | std::views::split(std::string_view("\r\n")) | std::views::join_with('\n'),
               source.text);
}

std::optional<Project> recall(const fs::path& entry, const fs::path& root) {
    try {
        Project project = read_digest(read_file(entry));
        for (const Source& source : project.sources) {
            if (!is_current(source, root)) return std::nullopt;
        }
        std::error_code read_only;
        fs::last_write_time(entry, fs::file_time_type::clock::now(), read_only);
        return project;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void forget_least_used(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    std::error_code already_gone;
    for (const fs::path& entry : fs::directory_iterator(folder)) {
        entries.emplace_back(fs::last_write_time(entry, already_gone), entry);
    }
    std::ranges::sort(entries, std::greater{});
    for (const auto& entry : entries | std::views::drop(most_cached_builds)) {
        fs::remove(entry.second, already_gone);
    }
}

void remember(const fs::path& entry, const std::string& digest, Project& project) {
    try {
        // Another run may be reading, so the entry appears whole or not at all.
        const fs::path partial = fmt::format("{}.{}", entry.string(), getpid());
        write_file(partial, digest);
        fs::rename(partial, entry);
        forget_least_used(entry.parent_path());
    } catch (const std::runtime_error& error) {
        project.warnings.push_back(fmt::format("the build is not cached: {}", error.what()));
    }
}

}  // namespace

Project load(const fs::path& path, const LoadOptions& options) try {
    const std::unique_ptr<Build> build = plan(path, options.solc);
    const auto entry = cache_entry(*build);
    std::optional<Project> project = entry ? recall(*entry, build->root) : std::nullopt;
    if (!project) {
        if (options.on_compile) options.on_compile();
        const std::string digest = build->compile();
        project = read_digest(digest);
        if (entry) remember(*entry, digest, *project);
    }
    for (Source& source : project->sources) source.role = build->role_of(source.path);
    for (const std::string& warning : build->warnings) project->warnings.push_back(warning);
    return std::move(*project);
} catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

}  // namespace assay::project
