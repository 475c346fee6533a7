// What is to be rewritten, and which contracts a change to its file can reach.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "project/project.hpp"
#include "project/syntax.hpp"

namespace assay::rewrite {

struct Subject {
    const project::Project* project = nullptr;
    const project::Contract* contract = nullptr;
    /// Null if the whole contract is to be rewritten.
    const project::Node* function = nullptr;
    /// All that have code, and are in the contract's file or import it. A rewrite must keep the
    /// behaviour of each.
    std::vector<const project::Contract*> users{};
    /// Those that only deploy one of the users, so that their bytes must change with its bytes.
    std::vector<const project::Contract*> factories{};
    /// Functions and modifiers of the file that others could use, but no user's code holds, and
    /// what they name. No proof would cover a change to them.
    std::vector<const project::Node*> unused{};
    /// Whether the file has CR LF, and the project's text of it only LF.
    bool has_lost_line_ends = false;

    [[nodiscard]] const project::Source& source() const {
        return project->sources[contract->definition.source];
    }
};

/// The path is a file or a project's folder. Throws InputError unless just one thing matches.
Subject find_subject(const project::Project& project, const std::filesystem::path& path,
                     const std::optional<std::string>& contract,
                     const std::optional<std::string>& function);

}  // namespace assay::rewrite
