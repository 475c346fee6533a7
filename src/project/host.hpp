// What compiling needs from the operating system: programs, variables and scratch files.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace assay::project {

/// Each as "NAME=value".
std::vector<std::string> whole_environment();

/// The absolute path of an executable file, given its path or its name on the PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

struct Invocation {
    std::filesystem::path program;
    std::vector<std::string> arguments;
    /// "NAME=value". Of our own variables, it gets only those that locate the user's tools.
    std::vector<std::string> environment;
    std::filesystem::path folder = "/";
    std::string input;
    /// Kills it, and all that it has started.
    std::stop_token stop;
};

struct Completion {
    /// The exit status, or 128 plus the number of the signal that ended it.
    int status = 0;
    std::string output;
    std::string errors;
};

/// Runs a program to its end, with no shell.
Completion run(const Invocation& invocation);

/// Makes the file's folder too. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view text);

/// A new private folder, which is removed with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace assay::project
