#pragma once

#include <filesystem>
#include <functional>
#include <map>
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
    /// Turns the optimiser and via-IR off, whatever the project asks for.
    bool unoptimised = false;
    /// For a project that assay itself lays out: no variable or user's foundry.toml applies.
    bool ignores_environment = false;
    /// Text to compile in place of these files, by `Source::path`. Nothing is written to them, and
    /// it may import only files of the project and its libraries.
    std::map<std::string, std::string> replaced;
};

/// The project that holds the path, or else its own folder. Throws InputError.
std::filesystem::path root_of(const std::filesystem::path& path);

/// Compiles a Foundry or Hardhat project or one .sol file, running and writing nothing in it.
/// Throws InputError on a missing compiler, a bad configuration or a compile error.
Project load(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace assay::project
