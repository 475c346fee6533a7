// Which functions of a project are tests.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "project/project.hpp"

namespace assay::project {

/// Points into a Project.
struct Test {
    const Contract* contract = nullptr;
    const Function* function = nullptr;

    [[nodiscard]] bool is_invariant() const { return function->name.starts_with("invariant"); }
    /// One that Forge would run as a unit or fuzz test.
    [[nodiscard]] bool is_forges() const { return function->name.starts_with("test"); }
};

struct TestFilter {
    /// Names or ids. None means every contract.
    std::vector<std::string> contracts;
    /// A regular expression to be found in the function's name or signature. If it starts with
    /// ^, it may pick any function of a test file, as under Halmos.
    std::optional<std::string> pattern;
    /// One to be found in the contract's name.
    std::optional<std::string> contract_pattern;
    /// One that starts the names of tests, in place of the usual words.
    std::optional<std::string> prefix;
};

/// The contracts and names that a filter picks. Throws InputError as `find_tests` does.
class TestSelection {
public:
    TestSelection(const Project& project, const TestFilter& filter);

    [[nodiscard]] bool has(const Contract& contract) const;
    [[nodiscard]] bool has_contract_named(const std::string& name) const;
    /// Of a function, or its signature.
    std::function<bool(const std::string&)> has_name;

private:
    std::vector<const Contract*> named_;
    std::function<bool(const std::string&)> matches_contract_;
};

/// The `check_*`, `prove_*` and `invariant_*` functions of the project's own deployable contracts,
/// and `checkName` and the like in test files. Those of one contract are adjacent.
/// Throws InputError on a bad pattern, or a contract that does not exist.
std::vector<Test> find_tests(const Project& project, const TestFilter& filter = {});

}  // namespace assay::project
