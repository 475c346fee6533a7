#include "tools/drt/keywords.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace assay::drt {
namespace {

using Kind = Json::Kind;
using namespace std::string_view_literals;

enum class Holds : uint8_t { anything, number, count, boolean, string, list, object };

struct Keyword {
    std::string_view name;
    Holds holds;
    /// The type whose values it limits.
    std::string_view type{};
};

constexpr std::array keywords = std::to_array<Keyword>({
    {"$ref", Holds::string},
    {"allOf", Holds::list},
    {"anyOf", Holds::list},
    {"oneOf", Holds::list},
    {"type", Holds::list},
    {"enum", Holds::list},
    {"format", Holds::string},
    {"examples", Holds::anything},
    {"minimum", Holds::number, "number"},
    {"maximum", Holds::number, "number"},
    {"exclusiveMinimum", Holds::number, "number"},
    {"exclusiveMaximum", Holds::number, "number"},
    {"multipleOf", Holds::number, "number"},
    {"minLength", Holds::count, "string"},
    {"maxLength", Holds::count, "string"},
    {"pattern", Holds::string, "string"},
    {"items", Holds::anything, "array"},
    {"prefixItems", Holds::list, "array"},
    {"minItems", Holds::count, "array"},
    {"maxItems", Holds::count, "array"},
    {"uniqueItems", Holds::boolean, "array"},
    {"properties", Holds::object, "object"},
    {"required", Holds::list, "object"},
    {"additionalProperties", Holds::anything, "object"},
    {"propertyNames", Holds::anything, "object"},
    {"minProperties", Holds::count, "object"},
    {"maxProperties", Holds::count, "object"},
});

/// Ignoring one of these would make inputs that the schema forbids.
constexpr std::array unsupported = {"not"sv,
                                    "if"sv,
                                    "contains"sv,
                                    "patternProperties"sv,
                                    "dependencies"sv,
                                    "dependentRequired"sv,
                                    "dependentSchemas"sv,
                                    "unevaluatedItems"sv,
                                    "$dynamicRef"sv,
                                    "$recursiveRef"sv};

constexpr std::array type_names = {"null"sv,   "boolean"sv, "integer"sv, "number"sv,
                                   "string"sv, "array"sv,   "object"sv};

const Keyword* find_keyword(std::string_view name) {
    const auto* found = std::ranges::find(keywords, name, &Keyword::name);
    return found == keywords.end() ? nullptr : found;
}

Json list_of(std::vector<Json> items) { return {.kind = Kind::array, .items = std::move(items)}; }

long double rough_value(const Json& number) { return std::strtold(number.text.c_str(), nullptr); }

/// What the value should have been, if it is not.
std::optional<std::string> mismatch(const Keyword& keyword, const Json& value) {
    const auto unless = [&](bool fits, const char* wanted) {
        return fits ? std::nullopt : std::optional<std::string>{wanted};
    };
    const bool is_number = value.kind == Kind::number;
    if (keyword.name == "multipleOf") {
        return unless(is_number && rough_value(value) > 1e-70L, "a number above zero");
    }
    if (keyword.name == "type")
        return unless(value.kind == Kind::array, "a type's name, or several");
    switch (keyword.holds) {
        case Holds::anything: return std::nullopt;
        case Holds::number: return unless(is_number, "a number");
        case Holds::count:
            return unless(is_number && rough_value(value) >= 0 && Decimal(value.text).exponent >= 0,
                          "a whole number, 0 or more");
        case Holds::boolean: return unless(value.kind == Kind::boolean, "true or false");
        case Holds::string: return unless(value.kind == Kind::string, "a string");
        case Holds::list: return unless(value.kind == Kind::array, "an array");
        case Holds::object: return unless(value.kind == Kind::object, "an object");
    }
    std::unreachable();
}

/// Rewrites the spellings of older drafts, and those that stand for a list of one.
void modernise(Json& schema) {
    const auto move = [&](std::string_view from, std::string_view to) {
        if (const Json* value = schema.find(from)) schema.set(to, *value);
        schema.erase(from);
    };
    if (const Json* value = schema.find("const")) schema.set("enum", list_of({*value}));
    if (const Json* type = schema.find("type"); type && type->kind == Kind::string) {
        schema.set("type", list_of({*type}));
    }
    if (const Json* items = schema.find("items"); items && items->kind == Kind::array) {
        move("items", "prefixItems");
        move("additionalItems", "items");
    }
    for (const auto& [bound, flag] :
         {std::pair{"minimum", "exclusiveMinimum"}, std::pair{"maximum", "exclusiveMaximum"}}) {
        const Json* value = schema.find(flag);
        if (!value || value->kind != Kind::boolean) continue;
        const bool is_exclusive = value->text == "true";
        schema.erase(flag);
        if (is_exclusive) move(bound, flag);
    }
}

Json both_of(const Json& one, const Json& other) {
    return {.kind = Kind::object, .items = {list_of({one, other})}, .keys = {"allOf"}};
}

Json shared_items(const Json& one, const Json& other, bool are_types) {
    Json shared = list_of({});
    for (const Json& left : one.items) {
        for (const Json& right : other.items) {
            if (!find_difference(left, right)) shared.items.push_back(left);
            if (!are_types) continue;
            if (left.text == "integer" && right.text == "number") shared.items.push_back(left);
            if (left.text == "number" && right.text == "integer") shared.items.push_back(right);
        }
    }
    return shared;
}

Json combine(const std::string& key, Json one, const Json& other, const std::string& place) {
    if (!find_difference(one, other)) return one;
    if (key == "type" || key == "enum") return shared_items(one, other, key == "type");
    if (key == "items" || key == "additionalProperties") return both_of(one, other);
    if (key == "required" || key == "allOf" || key == "examples") {
        one.items.insert(one.items.end(), other.items.begin(), other.items.end());
        return one;
    }
    if (key == "properties") {
        for (size_t i = 0; i < other.keys.size(); ++i) {
            const Json* known = one.find(other.keys[i]);
            one.set(other.keys[i], known ? both_of(*known, other.items[i]) : other.items[i]);
        }
        return one;
    }
    const bool is_lower = key.starts_with("min") || key == "exclusiveMinimum";
    if (is_lower || key.starts_with("max") || key == "exclusiveMaximum") {
        return (rough_value(one) > rough_value(other)) == is_lower ? one : other;
    }
    throw SchemaError{place, "two values of " + key + " apply here, which is not supported"};
}

}  // namespace

Json normalise(const Json& schema, const std::string& place) {
    Json normal{.kind = Kind::object};
    if (schema.kind == Kind::boolean) {
        if (schema.text == "false") normal.set("enum", list_of({}));
        return normal;
    }
    if (schema.kind != Kind::object) throw SchemaError{place, "a schema is an object or a Boolean"};
    Json modern = schema;
    modernise(modern);
    for (size_t i = 0; i < modern.keys.size(); ++i) {
        const std::string& key = modern.keys[i];
        if (std::ranges::contains(unsupported, key)) {
            throw SchemaError{place + "/" + key, "this keyword is not supported"};
        }
        const Keyword* keyword = find_keyword(key);
        if (keyword == nullptr) continue;
        if (const auto wanted = mismatch(*keyword, modern.items[i])) {
            throw SchemaError{place + "/" + key, "this must be " + *wanted};
        }
        normal.set(key, std::move(modern.items[i]));
    }
    if (const Json* types = normal.find("type")) {
        for (const Json& type : types->items) {
            if (type.kind == Kind::string && std::ranges::contains(type_names, type.text)) continue;
            throw SchemaError{place + "/type",
                              to_text(type) + " is no type; the types are null, " +
                                  "boolean, integer, number, string, array, object"};
        }
    }
    return normal;
}

std::optional<std::string> first_limit_of(const Json& schema) {
    for (const std::string& key : schema.keys) {
        if (!find_keyword(key)->type.empty()) return key;
    }
    return std::nullopt;
}

std::optional<std::vector<std::string>> types_of(const Json& schema) {
    std::vector<std::string> types;
    if (const Json* named = schema.find("type")) {
        for (const Json& type : named->items) types.push_back(type.text);
        return types;
    }
    for (const std::string& key : schema.keys) {
        const std::string_view type = find_keyword(key)->type;
        if (!type.empty() && !std::ranges::contains(types, type)) types.emplace_back(type);
    }
    return types.empty() ? std::nullopt : std::optional{types};
}

Json intersect(Json one, const Json& other, const std::string& place) {
    for (size_t i = 0; i < other.keys.size(); ++i) {
        const std::string& key = other.keys[i];
        const Json* known = one.find(key);
        one.set(key, known ? combine(key, *known, other.items[i], place) : other.items[i]);
    }
    return one;
}

}  // namespace assay::drt
