// The two ways to compile: a Foundry project through Forge, and a lone file through solc.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/project.hpp"

namespace assay::project {

/// A compilation that is planned, and is carried out only if the cache lacks its result.
class Build {
public:
    virtual ~Build() = default;

    /// Everything that decides the result, other than the text of imported files.
    [[nodiscard]] virtual std::string fingerprint() const = 0;
    /// Gives the result as a digest (project/digest.hpp).
    [[nodiscard]] virtual std::string compile() const = 0;
    [[nodiscard]] virtual Source::Role role_of(const std::filesystem::path& source) const = 0;

    /// The absolute folder from which the paths of sources count.
    std::filesystem::path root;
    std::vector<std::string> warnings;
};

/// `target` is `root`, or the one file or folder in it that is wanted.
std::unique_ptr<Build> plan_forge_build(const std::filesystem::path& root,
                                        const std::filesystem::path& target,
                                        const std::optional<std::string>& solc);

std::unique_ptr<Build> plan_solc_build(const std::filesystem::path& file,
                                       const std::optional<std::string>& solc);

}  // namespace assay::project
