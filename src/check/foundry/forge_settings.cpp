#include "check/foundry/forge_settings.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "check/machine/outside.hpp"
#include "project/tests.hpp"

namespace assay::check {
namespace {

constexpr std::string_view mark = "forge-config:";

/// The NatSpec comments that stand just before a definition. Forge reads no others.
std::string natspec_of(const project::Project& project, const project::SourceRange& range) {
    std::string_view before = project.sources.at(range.source).text;
    before = before.substr(0, range.offset);
    std::string natspec;
    while (!(before = trimmed(before)).empty()) {
        size_t start = before.rfind('\n') + 1;
        if (!trimmed(before.substr(start)).starts_with("//")) {
            start = before.ends_with("*/") ? before.rfind("/*") : before.npos;
            if (start == before.npos) break;
        }
        const std::string_view comment = trimmed(before.substr(start));
        if (comment.starts_with("///") || comment.starts_with("/**"))
            natspec.append(comment).append("\n");
        before = before.substr(0, start);
    }
    return natspec;
}

std::optional<std::string> value_in(std::string_view natspec, const std::string& key) {
    for (const std::string_view line : pieces_of(natspec, '\n')) {
        const size_t start = line.find(mark);
        const size_t equals = line.find('=', start);
        if (equals == line.npos) continue;
        std::string name(line.substr(0, equals).substr(start + mark.size()));
        std::erase_if(name, [](char letter) { return blank_space.contains(letter); });
        if (replace_all(name, "-", "_") != replace_all(key, "-", "_")) continue;
        std::string_view value = trimmed(line.substr(equals + 1));
        if (value.starts_with('"') || value.starts_with('\'')) value.remove_prefix(1);
        return std::string(value.substr(0, value.find_first_of("\"' \t#*")));
    }
    return std::nullopt;
}

std::optional<std::string> stated(const Start& start, const Invocation& call, const char* key) {
    const project::SourceRange& contract = start.calls.front().contract->definition;
    std::string natspec;
    // The comment of an inherited function is for its own contract alone.
    if (call.function != nullptr && contract.covers(call.function->definition))
        natspec = natspec_of(*start.project, call.function->definition);
    natspec += natspec_of(*start.project, contract);
    const auto chosen = value_in(natspec, start.outside->settings.profile + "." + key);
    return chosen ? chosen : value_in(natspec, std::string("default.") + key);
}

bool is_on(const Start& start, const Invocation& call, const char* key, bool otherwise) {
    const auto value = stated(start, call, key);
    return value ? *value == "true" : otherwise;
}

bool has_transient_storage(const project::Project& project) {
    const auto declares = [](const project::Contract& contract) {
        return !contract.transient_storage.variables.empty();
    };
    const auto writes = [](const project::Source& source) {
        return source.text.contains("tstore(");
    };
    return std::ranges::any_of(project.contracts, declares) ||
           std::ranges::any_of(project.sources, writes);
}

}  // namespace

bool fails_on_revert(const Start& start, const Invocation& call) {
    return is_on(start, call, "invariant.fail_on_revert", start.project->fails_on_revert);
}

bool allows_internal_expect_revert(const Start& start, const Invocation& call) {
    return is_on(start, call, "allow_internal_expect_revert",
                 start.project->allows_internal_expect_revert);
}

bool isolates(const Start& start, const Invocation& call) {
    return is_on(start, call, "isolate", start.outside->settings.isolates);
}

std::optional<std::string> difference_from_forge(const Start& start, const Invocation& test) {
    const project::Test kind{test.contract, test.function};
    if (!kind.is_forges() && !kind.is_invariant()) return std::nullopt;
    if (kind.is_forges() && test.contract->find_function("beforeTestSetup(bytes4)") != nullptr)
        return "beforeTestSetup is not supported";
    if (kind.is_invariant()) {
        if (is_on(start, test, "invariant.call_override", start.outside->settings.overrides_calls))
            return "`call_override` is not supported";
        if (stated(start, test, "invariant"))
            return "a table of settings in a comment is not supported";
    }
    if (stated(start, test, "sender")) return "`sender` in a comment is not supported";
    const auto version = stated(start, test, "evm_version");
    if (version && lower_case(*version) != lower_case(test.contract->evm_version))
        return "another `evm_version` in a comment is not supported";
    if (isolates(start, test) && has_transient_storage(*start.project))
        return "transient storage is not supported where `isolate` is set";
    return std::nullopt;
}

}  // namespace assay::check
