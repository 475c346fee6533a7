#include "project/load.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "project/build.hpp"
#include "project/cache.hpp"
#include "project/host.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> enclosing_project(fs::path place) {
    for (; place.has_relative_path(); place = place.parent_path()) {
        std::error_code not_a_folder;
        if (fs::is_regular_file(place / "foundry.toml", not_a_folder)) return place;
    }
    return std::nullopt;
}

fs::path resolved(const fs::path& path) {
    std::error_code error;
    fs::path target = fs::canonical(path, error);
    if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
    return target;
}

std::unique_ptr<Build> plan(const fs::path& path, const LoadOptions& options) {
    const fs::path target = resolved(path);
    const bool is_folder = fs::is_directory(target);
    if (!is_folder && target.extension() != ".sol") {
        throw InputError(path.string() + ": is neither a Foundry project nor a .sol file");
    }
    // A file inside a project needs that project's remappings and settings.
    const auto root = enclosing_project(target);
    if (root && (is_folder || find_program("forge"))) {
        return plan_forge_build(*root, target, options);
    }
    if (!is_folder) return plan_solc_build(target, options.solc);
    for (const char* usual : {"src", "test", "contracts"}) {
        if (fs::is_directory(target / usual)) return plan_forge_build(target, target, options);
    }
    throw InputError(target.string() +
                     ": is not a Foundry project: it has no foundry.toml, src or test folder");
}

}  // namespace

fs::path root_of(const fs::path& path) {
    const fs::path target = resolved(path);
    return enclosing_project(target).value_or(fs::is_directory(target) ? target
                                                                       : target.parent_path());
}

Project load(const fs::path& path, const LoadOptions& options) try {
    const std::unique_ptr<Build> build = plan(path, options);
    for (const auto& [source, text] : options.replaced) build->replace(source, text);
    build->stop = options.stop;
    Project project = build_with_cache(*build, options.on_compile);
    project.root = build->root;
    project.fails_on_revert = build->fails_on_revert;
    for (Source& source : project.sources) source.role = build->role_of(source.path);
    for (const std::string& warning : build->warnings) project.warnings.push_back(warning);
    return project;
} catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

}  // namespace assay::project
