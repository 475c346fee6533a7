#pragma once

#include <map>
#include <optional>
#include <string>

#include "check/result.hpp"
#include "project/project.hpp"
#include "project/source_map.hpp"

namespace assay::check {

/// Finds the sources of running code.
class Locator {
public:
    explicit Locator(const project::Project& project) : project_(project) {}

    /// Null for code that is not the project's. It lasts as long as the locator.
    const project::SourceMap* map_of(ByteView code);
    std::optional<SourceLine> line_at(ByteView code, size_t pc);
    [[nodiscard]] SourceLine line_of(const project::SourceRange& range) const;

private:
    const project::Project& project_;
    std::map<std::string, std::optional<project::SourceMap>, std::less<>> maps_;
};

/// " at src/Vault.sol:12", or nothing.
std::string at_place(const std::optional<SourceLine>& line);

}  // namespace assay::check
