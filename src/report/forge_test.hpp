// A counterexample as a Foundry test.
#pragma once

#include <expected>
#include <filesystem>
#include <string>

#include "check/result.hpp"
#include "project/project.hpp"

namespace assay::report {

/// For a word of a command that the user is invited to paste into a shell.
std::string quoted_for_shell(const std::string& word);

/// Writes a test unless a file that assay did not write is there. Says why not, if so.
std::optional<std::string> replace_written_test(const std::filesystem::path& file,
                                                const std::string& test);

/// Writes a test into the folder that fails under `forge test` for as long as the counterexample
/// holds. Gives its path from the project's root, or why there is no test. The folder is
/// absolute. It replaces no file but one that it wrote.
std::expected<std::filesystem::path, std::string> write_forge_test(
    const check::Result& result, const std::filesystem::path& folder,
    const project::Project& project);

}  // namespace assay::report
