// The keywords of JSON Schema: which are known, what they must hold, and how two schemas combine.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/drt/json.hpp"

namespace assay::drt {

/// A fault of a schema, at a JSON Pointer into it.
struct SchemaError {
    std::string place;
    std::string cause;
};

/// Checks a schema's own keywords, but not the schemas inside them. Returns it as an object with
/// only those that matter, in the form of draft 2020-12. `false` becomes an empty `enum`.
Json normalise(const Json& schema, const std::string& place);

/// The types that a normal schema names, or else those that its keywords are about, if any.
std::optional<std::vector<std::string>> types_of(const Json& schema);

/// The first keyword of a normal schema that limits the values of one type, if there is one.
std::optional<std::string> first_limit_of(const Json& schema);

/// A normal schema for the values that two normal schemas both allow.
Json intersect(Json one, const Json& other, const std::string& place);

}  // namespace assay::drt
