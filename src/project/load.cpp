#include "project/load.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "project/build.hpp"
#include "project/cache.hpp"
#include "project/fresh_build.hpp"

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
    require_project(path);
    const fs::path target = resolved(path);
    // A file inside a project needs that project's remappings and settings.
    if (fs::is_directory(target) || (enclosing_project(target) && find_program("forge"))) {
        return plan_forge_build(root_of(target), target, options);
    }
    return plan_solc_build(target, options.solc);
}

}  // namespace

void require_project(const fs::path& path) {
    const fs::path target = resolved(path);
    if (!fs::is_directory(target)) {
        if (target.extension() == ".sol") return;
        throw InputError(path.string() + ": is neither a Foundry project nor a .sol file");
    }
    if (enclosing_project(target)) return;
    for (const char* usual : {"src", "test", "contracts"}) {
        if (fs::is_directory(target / usual)) return;
    }
    throw InputError(target.string() +
                     ": is not a Foundry project: it has no foundry.toml, src or test folder");
}

fs::path root_of(const fs::path& path) {
    const fs::path target = resolved(path);
    return enclosing_project(target).value_or(fs::is_directory(target) ? target
                                                                       : target.parent_path());
}

Project load(const fs::path& path, const LoadOptions& options) try {
    const std::unique_ptr<Build> build = plan(path, options);
    for (const auto& [source, text] : options.replaced) build->replace(source, text);
    build->stop = options.stop;
    return build->complete(build_with_cache(*build, options.on_compile));
} catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

}  // namespace assay::project
