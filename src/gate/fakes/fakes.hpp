// Finds code that claims a success which it has not earned. It reads syntax alone, so that it finds
// nothing proves nothing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/syntax.hpp"
#include "project/tests.hpp"

namespace assay::gate {

struct Fake {
    const project::Node* place = nullptr;
    std::string message;
};

/// Of a FunctionDefinition that reports success and does nothing.
std::optional<Fake> find_idle_success(const project::Node& function);

/// In a function or modifier: the calls that can fail with nobody the wiser.
std::vector<Fake> find_swallowed_failures(const project::Node& function);

/// Of a test that has no assertion, or none that can fail.
std::optional<Fake> find_empty_test(const project::Project& project, const project::Test& test);

// What these three share.

/// What a FunctionCall calls, without any `{value: v}`.
const project::Node& callee_of(const project::Node& call);
/// "transfer", for `token.transfer(a, b)`.
std::string_view name_called(const project::Node& call);
/// Whether it is a FunctionCall of something that may change state. An event does not.
bool is_mutating_call(const project::Node& node);
const project::Node& without_parentheses(const project::Node& expression);
bool is_literal(const project::Node* expression, std::string_view value);

}  // namespace assay::gate
