// From text to a typed expression. An error is an InputError that shows the file and line, a caret
// and, where there is one, a suggestion.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lang/scope.hpp"

namespace assay::lang {

inline constexpr size_t most_expression_bytes = 16'384;
/// No tree is deeper, so a walk may recurse.
inline constexpr size_t most_expression_depth = 200;

struct ParseOptions {
    /// What messages call the text: "--where".
    std::string origin = "expression";
    bool allows_old = true;
};

/// Of any type.
Expr parse_expression(std::string_view text, const Scope& scope, const ParseOptions& options = {});
/// Of type bool.
Expr parse_condition(std::string_view text, const Scope& scope, const ParseOptions& options = {});
/// What `modifies` lists: places in storage, of any type, with commas between; or `nothing`.
std::vector<Expr> parse_locations(std::string_view text, const Scope& scope,
                                  const ParseOptions& options = {});

}  // namespace assay::lang
