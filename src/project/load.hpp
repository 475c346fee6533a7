#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "project/project.hpp"

namespace assay::project {

struct LoadOptions {
    /// The compiler, by path or by name. It is never taken from the project's own files.
    std::optional<std::string> solc;
    /// Called before a compiler runs, which it does not when the cache has the answer.
    std::function<void()> on_compile;
    /// Ends the compiler, and so the loading, with an InputError.
    std::stop_token stop;
};

/// The Foundry project that holds the path, or else its own folder. Throws InputError.
std::filesystem::path root_of(const std::filesystem::path& path);

/// Compiles a Foundry project or one .sol file, without running or writing anything in its folder.
/// Throws InputError on a missing compiler, a bad configuration or a compile error.
Project load(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace assay::project
