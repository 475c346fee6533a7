// A build that owes nothing to any cache, and whose copy stays for Forge's tests and for Slither.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "project/host.hpp"
#include "project/load.hpp"

namespace assay::project {

/// A copy of a project, below a scratch folder, that Forge has compiled.
struct ForgeCopy {
    /// The copy of the project's root.
    std::filesystem::path folder;
    /// Forge's build-info files.
    std::vector<std::filesystem::path> reports;
    /// Runs Forge there. Its arguments are those that follow any subcommand.
    Invocation forge;
    /// The one file or folder that is wanted, from the root; or empty.
    std::filesystem::path target;
};

struct FreshBuild {
    Project project;
    ForgeCopy copy;
};

/// Always through Forge, so a lone file gets a project of its own. `skip` replaces that of
/// foundry.toml. Throws InputError.
FreshBuild build_afresh(const std::filesystem::path& path, const std::filesystem::path& scratch,
                        const std::vector<std::string>& skip, const LoadOptions& options);

/// Throws InputError unless the path is a Foundry project or a .sol file.
void require_project(const std::filesystem::path& path);

}  // namespace assay::project
