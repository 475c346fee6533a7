#include "project/tests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "base/error.hpp"

namespace assay::project {
namespace {

bool is_test_name(std::string_view name, Source::Role role) {
    for (const std::string_view prefix : {"check", "prove", "invariant"}) {
        if (!name.starts_with(prefix)) continue;
        const std::string_view rest = name.substr(prefix.size());
        if (rest.starts_with('_')) return true;
        // Outside tests, `checkRole` is an ordinary function; `checkpoint` is one anywhere.
        if (role != Source::Role::test) return false;
        return rest.empty() ? prefix == "invariant" : rest[0] < 'a' || rest[0] > 'z';
    }
    return false;
}

std::regex compile_pattern(const std::string& pattern) {
    try {
        return std::regex(pattern);
    } catch (const std::regex_error& error) {
        throw InputError(
            fmt::format("`{}` is not a regular expression: {}", pattern, error.what()));
    }
}

}  // namespace

TestSelection::TestSelection(const Project& project, const TestFilter& filter) {
    for (const std::string& name : filter.contracts) {
        const auto found = project.find_contracts(name);
        if (found.empty()) throw InputError(fmt::format("no contract is named `{}`", name));
        named_.append_range(found);
    }
    const auto search_for = [](const std::optional<std::string>& pattern) {
        return [regex = compile_pattern(pattern.value_or(""))](const std::string& text) {
            return std::regex_search(text, regex);
        };
    };
    has_name = search_for(filter.pattern);
    matches_contract_ = search_for(filter.contract_pattern);
}

bool TestSelection::has(const Contract& contract) const {
    return (named_.empty() || std::ranges::contains(named_, &contract)) &&
           matches_contract_(contract.name);
}

bool TestSelection::has_contract_named(const std::string& name) const {
    return (named_.empty() || std::ranges::contains(named_, name, &Contract::name)) &&
           matches_contract_(name);
}

std::vector<Test> find_tests(const Project& project, const TestFilter& filter) {
    const TestSelection selection(project, filter);
    const std::regex prefix = compile_pattern(filter.prefix.value_or(""));
    const bool is_anchored = filter.pattern && filter.pattern->starts_with('^');
    const auto is_test = [&](const Function& function, Source::Role role) {
        if (function.is_getter) return false;
        if (is_anchored && role == Source::Role::test) return true;
        if (!filter.prefix) return is_test_name(function.name, role);
        return std::regex_search(function.canonical(), prefix,
                                 std::regex_constants::match_continuous);
    };

    std::vector<Test> tests;
    for (const Contract& contract : project.contracts) {
        const Source::Role role = project.sources[contract.definition.source].role;
        if (role == Source::Role::dependency || contract.kind != Contract::Kind::contract) continue;
        if (!selection.has(contract)) continue;
        for (const Function& function : contract.functions) {
            if (!is_test(function, role)) continue;
            if (selection.has_name(function.name) || selection.has_name(function.canonical())) {
                tests.push_back({&contract, &function});
            }
        }
    }
    return tests;
}

}  // namespace assay::project
