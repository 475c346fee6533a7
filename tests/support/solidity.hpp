// Solidity projects that live for one test.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "project/host.hpp"
#include "project/load.hpp"

namespace assay::test {

/// Sets an environment variable until the end of the scope.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value)
        : name_(name), before_(environment_variable(name)) {
        setenv(name, value.c_str(), 1);
    }
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

private:
    const char* name_;
    std::optional<std::string> before_;
};

class Folder {
public:
    /// From the path of each file to its text.
    explicit Folder(const std::map<std::string, std::string>& files = {}) {
        for (const auto& [name, text] : files) write(name, text);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return scratch_.path(); }
    std::filesystem::path operator/(const std::string& name) const { return path() / name; }

    void write(const std::string& name, const std::string& text) const {
        project::write_file(path() / name, text);
    }

    void write_script(const std::string& name, const std::string& commands) const {
        write(name, "#!/bin/sh\n" + commands + "\n");
        std::filesystem::permissions(path() / name, std::filesystem::perms::owner_all);
    }

private:
    project::ScratchFolder scratch_;
};

/// Compiles the text as Test.t.sol.
inline project::Project compile(const std::string& source) {
    return project::load(Folder({{"Test.t.sol", source}}) / "Test.t.sol");
}

/// The message of the InputError that the action must throw.
template <class Action>
std::string input_error(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

inline ::testing::AssertionResult has(std::string_view text, std::string_view part) {
    if (text.contains(part)) return ::testing::AssertionSuccess() << "it is in: " << text;
    return ::testing::AssertionFailure() << "`" << part << "` is not in: " << text;
}

}  // namespace assay::test
