// The two ways to compile: a Foundry project through Forge, and a lone file through solc.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "project/load.hpp"
#include "project/place.hpp"

namespace assay::project {

struct Fingerprint {
    /// Everything that decides the result, other than the text of Solidity files.
    std::string setup;
    /// The text of those that are not dependencies.
    std::string sources;
};

/// A compilation that is planned, and is carried out only if the cache lacks its result.
class Build {
public:
    virtual ~Build() = default;

    [[nodiscard]] virtual Fingerprint fingerprint() const = 0;
    /// Compiles these sources and their imports, or all if none is named, to a digest (digest.hpp).
    [[nodiscard]] virtual std::string compile(const std::vector<std::string>& sources) const = 0;
    [[nodiscard]] virtual Source::Role role_of(const std::filesystem::path& source) const = 0;

    /// The text to compile for a file, whose path is absolute or counts from `root`.
    [[nodiscard]] std::string read(const std::filesystem::path& source) const;
    /// Throws InputError if the file is not the project's, or the text imports from outside it.
    void replace(const std::filesystem::path& source, const std::string& text);
    /// Adds what the compiler does not know: the root, the roles and the warnings.
    [[nodiscard]] virtual Project complete(Project project) const;

    /// The absolute folder from which the paths of sources count.
    std::filesystem::path root;
    std::vector<std::string> warnings;
    std::stop_token stop;
    /// By path from `root`.
    std::map<std::filesystem::path, std::string> replaced;
};

/// As they are written, with their quotes.
std::set<std::string_view> imports_of(std::string_view text);

std::unique_ptr<Build> plan_forge_build(const Place& place, const LoadOptions& options);

std::unique_ptr<Build> plan_solc_build(const std::filesystem::path& file,
                                       const std::optional<std::string>& solc);

}  // namespace assay::project
