#include "check/foundry/forge_settings.hpp"

#include <regex>

namespace assay::check {
namespace {

/// The lines of comment that stand just above a definition.
std::string comment_before(const project::Project& project, const project::SourceRange& range) {
    const std::string_view before =
        std::string_view(project.sources.at(range.source).text).substr(0, range.offset);
    size_t start = before.size();
    while (start > 0) {
        const size_t line = before.substr(0, start - 1).rfind('\n') + 1;
        const size_t first = before.find_first_not_of(" \t\r\n", line);
        if (first < start && before[first] != '/' && before[first] != '*') break;
        start = line;
    }
    return std::string(before.substr(start));
}

/// The key is a regular expression.
std::optional<bool> stated(const project::Project& project, const Invocation& test,
                           const std::string& key) {
    std::string comments = comment_before(project, test.contract->definition);
    if (test.function != nullptr)
        comments.insert(0, comment_before(project, test.function->definition));
    if (!comments.contains("forge-config:")) return std::nullopt;
    const std::regex setting(R"(forge-config:\s*default\.)" + key + R"(\s*=\s*(\w+))");
    std::smatch found;
    if (!std::regex_search(comments, found, setting)) return std::nullopt;
    return found[1] == "true";
}

}  // namespace

bool fails_on_revert(const project::Project& project, const Invocation& test) {
    return stated(project, test, "invariant.fail.on.revert").value_or(project.fails_on_revert);
}

bool allows_internal_expect_revert(const project::Project& project, const Invocation& test) {
    return stated(project, test, "allow.internal.expect.revert")
        .value_or(project.allows_internal_expect_revert);
}

}  // namespace assay::check
