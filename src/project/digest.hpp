// A digest is the JSON that the cache stores: the compiler's output, with the syntax trees, which
// are most of its size, compressed, and the few facts that every run needs taken out of them.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/build.hpp"

namespace assay::project {

/// Raise this when the digest, or the way that a build is run, changes.
inline constexpr int digest_version = 4;

/// The standard JSON input that compiles one file.
std::string solc_request(const Build& build, const std::filesystem::path& file,
                         const std::vector<std::string>& remappings);

/// Throws InputError if the output holds a compile error.
std::string digest_solc_output(const Build& build, const std::string& output,
                               const std::filesystem::path& file);

/// From the build-info files that Forge wrote for the copy of `root` below `mirror`.
std::string digest_forge_reports(const std::vector<std::filesystem::path>& reports,
                                 const std::filesystem::path& root,
                                 const std::filesystem::path& mirror);

/// The fresh digest, and from the earlier one the `reusable` sources with all that they import.
/// Nothing if the two disagree about the text of one of those.
std::optional<std::string> merge_digests(const std::string& fresh, const std::string& earlier,
                                         const std::set<std::string>& reusable);

/// Leaves the roles to the caller. Throws InputError if the text is damaged.
Project read_digest(const std::string& text);

}  // namespace assay::project
