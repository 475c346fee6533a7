#include "project/load.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "project/build.hpp"
#include "project/cache.hpp"
#include "project/fresh_build.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<Build> plan(const fs::path& path, const LoadOptions& options) {
    require_project(path);
    const Place place = place_of(path);
    // A file inside a project needs that project's remappings and settings.
    return place.is_lone_file ? plan_solc_build(place.target, options.solc)
                              : plan_forge_build(place, options);
}

}  // namespace

Project load(const fs::path& path, const LoadOptions& options) try {
    const std::unique_ptr<Build> build = plan(path, options);
    for (const auto& [source, text] : options.replaced) build->replace(source, text);
    build->stop = options.stop;
    return build->complete(build_with_cache(*build, options.on_compile));
} catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

}  // namespace assay::project
