#include "project/place.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/error.hpp"
#include "project/fresh_build.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

bool has_file(const fs::path& folder, const std::string& name) {
    std::error_code not_a_folder;
    return fs::is_regular_file(folder / name, not_a_folder);
}

bool is_project(const fs::path& folder) {
    return has_file(folder, "foundry.toml") || hardhat_script_in(folder);
}

/// Forge needs no foundry.toml.
bool has_remappings(const fs::path& folder) { return has_file(folder, "remappings.txt"); }

std::optional<Place> enclosing(const fs::path& target, bool (*is_root)(const fs::path&)) {
    for (fs::path folder = target; folder.has_relative_path(); folder = folder.parent_path()) {
        if (!is_root(folder)) continue;
        const fs::path root = fs::canonical(folder);
        return Place{root, folder == target ? root : root / target.lexically_relative(folder)};
    }
    return std::nullopt;
}

/// As at the top of a monorepo.
std::vector<fs::path> projects_below(const fs::path& folder, unsigned depth) {
    std::vector<fs::path> found;
    std::error_code not_a_folder;
    for (const fs::path& inner : fs::directory_iterator(folder, not_a_folder)) {
        const std::string name = inner.filename();
        if (name.starts_with('.') || name == "lib" || name == "node_modules") continue;
        if (is_project(inner)) {
            found.push_back(inner);
        } else if (depth > 1) {
            found.append_range(projects_below(inner, depth - 1));
        }
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace

Place place_of(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (const size_t colon = path.native().find(".sol:"); error && colon != std::string::npos) {
        throw InputError(fmt::format("{}: here, write `{}.sol --contract {}`", path.string(),
                                     path.native().substr(0, colon),
                                     path.native().substr(colon + 5)));
    }
    if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
    // A link belongs to the project that holds it, wherever it leads.
    fs::path written = fs::absolute(path).lexically_normal();
    if (!written.has_filename()) written = written.parent_path();
    if (!fs::equivalent(written, real, error)) written = real;
    for (const auto is_root : {is_project, has_remappings}) {
        for (const fs::path& target : {written, real}) {
            if (const auto place = enclosing(target, is_root)) return *place;
        }
    }
    return fs::is_directory(real) ? Place{real, real} : Place{real.parent_path(), real, true};
}

fs::path root_of(const fs::path& path) { return place_of(path).root; }

void require_project(const fs::path& path) {
    const Place place = place_of(path);
    if (!fs::is_directory(place.target)) {
        if (place.target.extension() == ".sol") return;
        throw InputError(path.string() + ": is neither a Foundry project nor a .sol file" +
                         (path.extension() == ".spec" ? "; `assay build` takes a .spec" : ""));
    }
    if (is_project(place.root)) return;
    // A folder of sources may be a project of its own, whose settings must not be passed over.
    const std::vector<fs::path> inner = projects_below(place.root, 2);
    if (!inner.empty()) {
        std::string names;
        for (const fs::path& project : inner | std::views::take(10)) {
            names += "\n  " + fs::proximate(project).string();
        }
        throw InputError(path.string() +
                         ": is not a Foundry project; name one of those in it:" + names);
    }
    for (const char* usual : {"src", "test", "contracts"}) {
        if (fs::is_directory(place.root / usual)) return;
    }
    throw InputError(path.string() +
                     ": is not a Foundry project: it has no foundry.toml, src or test folder; to "
                     "take one .sol file, name it");
}

std::optional<fs::path> hardhat_script_in(const fs::path& folder) {
    if (has_file(folder, "foundry.toml")) return std::nullopt;
    for (const char* extension : {"ts", "js", "cjs", "mjs", "cts", "mts"}) {
        const std::string name = std::string("hardhat.config.") + extension;
        if (has_file(folder, name)) return folder / name;
    }
    return std::nullopt;
}

bool is_within(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

}  // namespace assay::project
