// Halmos's flags, and what each means here.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/conduct.hpp"
#include "check/effort.hpp"
#include "project/flags.hpp"
#include "project/tests.hpp"

namespace assay::check {

struct FlagInfo {
    enum class Scope : uint8_t {
        anywhere,
        /// It runs a program or names a file, so a project's own files cannot set it.
        user_only,
        /// It tunes or debugs a part of Halmos that assay does not have.
        no_effect,
    };

    std::string_view name;
    Scope scope = Scope::no_effect;
    /// Empty for a flag that takes no value.
    std::string_view value_name{};
    std::string_view help{};
};

std::span<const FlagInfo> halmos_flags();

/// The command line overrides a function's tag, which overrides its contract's, and then the file.
struct Settings {
    project::Flags file;
    project::Flags command_line;
    /// Whether the user chose the limit for each result, which no flag then changes.
    bool timeout_is_stated = false;

    /// For the whole run: whether a flag is set, and not to false or 0.
    [[nodiscard]] bool is_on(const std::string& name) const;
    /// Adds the flags' selection to the user's.
    void select(project::TestFilter& filter) const;

    /// For one function of a test contract, or with none for its constructor. Bounds that the
    /// effort already has are the user's, and stay. Throws InputError on a bad flag.
    void apply(const project::Project& project, const project::Contract& contract,
               const project::Function* function, Effort& effort, Conduct& conduct) const;

    /// Throws InputError on a bad flag. Gives a warning for each that the project may not set.
    [[nodiscard]] std::vector<std::string> review(const project::Project& project,
                                                  std::span<const project::Test> tests) const;
};

}  // namespace assay::check
