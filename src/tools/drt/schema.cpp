#include "tools/drt/schema.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <ranges>

#include "base/error.hpp"
#include "tools/drt/keywords.hpp"
#include "tools/drt/shape.hpp"

namespace assay::drt {
namespace {

using Kind = Shape::Kind;

#define DATE "(19[7-9]\\d|20\\d\\d)-(0[1-9]|1[0-2])-(0[1-9]|1\\d|2[0-8])"
#define TIME "([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\dZ"
constexpr std::array string_formats = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"date", DATE},
    {"time", TIME},
    {"date-time", DATE "T" TIME},
    {"uuid", "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"},
    {"email", "[a-z0-9]{1,12}@example\\.(com|org)"},
});
#undef DATE
#undef TIME

bool is_of_type(const Json& value, std::string_view type) {
    constexpr std::array names = {"null", "boolean", "number", "string", "array", "object"};
    return type == names[std::to_underlying(value.kind)] ||
           (type == "integer" && value.kind == Json::Kind::number &&
            Decimal(value.text).exponent >= 0);
}

std::string unescape_pointer(std::string_view token) {
    std::string key;
    for (size_t i = 0; i < token.size(); ++i) {
        if (token[i] == '%' && i + 2 < token.size()) {
            key += static_cast<char>(
                std::strtol(std::string(token.substr(i + 1, 2)).c_str(), nullptr, 16));
            i += 2;
        } else if (token[i] == '~' && i + 1 < token.size()) {
            key += token[++i] == '1' ? '/' : '~';
        } else {
            key += token[i];
        }
    }
    return key;
}

class Compiler {
public:
    Compiler(const Json& root, std::deque<Shape>& shapes) : root_(root), shapes_(shapes) {}

    const Shape* compile(const Json& schema, const std::string& place) {
        return compile_normal(normalise(schema, place), place);
    }

    /// The first place that allows no value by itself.
    std::optional<SchemaError> first_void;

private:
    static constexpr size_t depth_limit = 200;
    static constexpr size_t shape_limit = 200'000;

    Shape& add(Kind kind) { return shapes_.emplace_back(Shape{.kind = kind}); }

    const Shape* constant(std::string text) {
        Shape& shape = add(Kind::constant);
        shape.text = std::move(text);
        return &shape;
    }

    /// Equal schemas share a shape, which is also what ties a recursive one into a loop.
    const Shape* compile_normal(const Json& schema, const std::string& place) {
        const auto [known, is_new] = compiled_.try_emplace(to_text(schema));
        if (!is_new) return known->second;
        if (++depth_ > depth_limit || shapes_.size() > shape_limit) {
            throw SchemaError{place, "the schema is too large or too deeply nested"};
        }
        Shape& choice = add(Kind::choice);
        known->second = &choice;
        choice.parts = options_of(schema, place);
        --depth_;
        return &choice;
    }

    const Json& resolve(const std::string& reference, const std::string& place) {
        if (reference != "#" && !reference.starts_with("#/")) {
            throw SchemaError{place, "only references within the file, as #/..., are supported"};
        }
        const Json* target = &root_;
        for (const auto token : std::views::split(reference, '/') | std::views::drop(1)) {
            const std::string key = unescape_pointer(std::string_view(token));
            const size_t index = std::strtoull(key.c_str(), nullptr, 10);
            const bool is_item = target->kind == Json::Kind::array && std::to_string(index) == key;
            target =
                is_item && index < target->items.size() ? &target->items[index] : target->find(key);
            if (target == nullptr) throw SchemaError{place, reference + " does not exist"};
        }
        return *target;
    }

    static Json without(Json schema, std::string_view key) {
        schema.erase(key);
        return schema;
    }

    std::vector<const Shape*> options_of(const Json& schema, const std::string& place) {
        if (const Json* reference = schema.find("$ref")) {
            const std::string& target = reference->text;
            const Json found = normalise(resolve(target, place + "/$ref"), target);
            return {compile_normal(intersect(without(schema, "$ref"), found, place), target)};
        }
        if (const Json* all = schema.find("allOf")) {
            Json merged = without(schema, "allOf");
            for (const Json& part : all->items) {
                merged = intersect(merged, dereference(part, place + "/allOf"), place);
            }
            return {compile_normal(merged, place)};
        }
        std::vector<const Shape*> options;
        for (const char* key : {"anyOf", "oneOf"}) {
            const Json* any = schema.find(key);
            if (any == nullptr) continue;
            for (const Json& option : any->items) {
                const std::string inner = place + "/" + key + "/" + std::to_string(options.size());
                options.push_back(compile_normal(
                    intersect(without(schema, key), normalise(option, inner), inner), inner));
            }
            return options;
        }
        if (schema.find("enum")) return constants_of(schema, place);
        const std::vector<std::string> all_types{"null",   "boolean", "number",
                                                 "string", "array",   "object"};
        for (const std::string& type : types_of(schema).value_or(all_types)) {
            add_type(type, schema, place, options);
        }
        return options;
    }

    /// Follows one reference, so that several can stand side by side under `allOf`.
    Json dereference(const Json& part, const std::string& place) {
        Json normal = normalise(part, place);
        const Json* reference = normal.find("$ref");
        if (reference == nullptr) return normal;
        const Json found = normalise(resolve(reference->text, place), reference->text);
        return intersect(without(normal, "$ref"), found, place);
    }

    std::vector<const Shape*> constants_of(const Json& schema, const std::string& place) {
        if (const auto limit = first_limit_of(schema);
            limit && !schema.find("enum")->items.empty()) {
            throw SchemaError{place, *limit + " beside enum or const is not supported"};
        }
        const auto types = types_of(schema);
        std::vector<const Shape*> constants;
        for (const Json& value : schema.find("enum")->items) {
            const auto fits = [&](const std::string& type) { return is_of_type(value, type); };
            if (!types || std::ranges::any_of(*types, fits)) {
                constants.push_back(constant(to_text(value)));
            }
        }
        return constants;
    }

    void add_type(std::string_view type, const Json& schema, const std::string& place,
                  std::vector<const Shape*>& options) {
        if (type == "null") options.push_back(constant("null"));
        if (type == "boolean") options.insert(options.end(), {constant("false"), constant("true")});
        if (type == "string") options.push_back(string_of(schema, place));
        if (type == "array") options.push_back(array_of(schema, place));
        if (type == "object") options.push_back(object_of(schema, place));
        if (type != "integer" && type != "number") return;
        const size_t before = options.size();
        for (auto& numbers : {Numbers::whole(schema),
                              type == "number" ? Numbers::fractional(schema) : std::nullopt}) {
            if (!numbers) continue;
            Shape& shape = add(Kind::number);
            shape.numbers = numbers;
            options.push_back(&shape);
        }
        if (options.size() == before) note_void(place, "no number below 2^256 meets these bounds");
    }

    void note_void(const std::string& place, const std::string& cause) {
        if (!first_void) first_void = {place, cause};
    }

    Choices::Count count_of(const Json& schema, const std::string& noun, const std::string& place) {
        constexpr long double limit = 1e6;
        Choices::Count count;
        if (const Json* least = schema.find("min" + noun)) {
            const long double value = std::strtold(least->text.c_str(), nullptr);
            if (value > limit) throw SchemaError{place + "/min" + noun, "this is over a million"};
            count.least = static_cast<size_t>(value);
        }
        if (const Json* most = schema.find("max" + noun)) {
            count.most =
                static_cast<size_t>(std::min(std::strtold(most->text.c_str(), nullptr), limit));
        }
        if (count.least > count.most) note_void(place, "min" + noun + " is above max" + noun);
        return count;
    }

    const Shape* string_of(const Json& schema, const std::string& place) {
        std::string_view source = "[^]*";
        for (const auto& [name, pattern] : string_formats) {
            if (const Json* format = schema.find("format"); format && format->text == name) {
                source = pattern;
            }
        }
        if (const Json* pattern = schema.find("pattern")) source = pattern->text;
        auto pattern = Pattern::parse(source);
        if (!pattern) throw SchemaError{place + "/pattern", pattern.error()};
        Shape& shape = add(Kind::string);
        shape.count = count_of(schema, "Length", place);
        shape.pattern = std::move(*pattern);
        shape.pattern.aim_at_length(shape.count.least, shape.count.most);
        return &shape;
    }

    const Shape* part_or_any(const Json& schema, const std::string& key, const std::string& place) {
        const Json* part = schema.find(key);
        return compile(part ? *part : Json{.kind = Json::Kind::object}, place + "/" + key);
    }

    const Shape* array_of(const Json& schema, const std::string& place) {
        Shape& shape = add(Kind::array);
        shape.count = count_of(schema, "Items", place);
        const Json* unique = schema.find("uniqueItems");
        shape.has_unique_items = unique && unique->text == "true";
        if (const Json* prefix = schema.find("prefixItems")) {
            for (const Json& item : prefix->items | std::views::take(std::min(
                                                        shape.count.most, prefix->items.size()))) {
                const std::string index = std::to_string(shape.parts.size());
                shape.parts.push_back(compile(item, place + "/prefixItems/" + index));
            }
        }
        // A tuple that says nothing of further items gets none.
        if (schema.find("items") || shape.parts.empty() || shape.count.least > shape.parts.size()) {
            shape.rest = part_or_any(schema, "items", place);
        }
        return &shape;
    }

    const Shape* object_of(const Json& schema, const std::string& place) {
        Shape& shape = add(Kind::object);
        shape.count = count_of(schema, "Properties", place);
        const Json none;
        const auto or_none = [&](const Json* json) -> const Json& { return json ? *json : none; };
        const Json& properties = or_none(schema.find("properties"));
        const std::vector<Json>& required = or_none(schema.find("required")).items;
        for (size_t i = 0; i < properties.keys.size(); ++i) {
            const std::string& key = properties.keys[i];
            shape.properties.push_back({quote(key),
                                        compile(properties.items[i], place + "/properties/" + key),
                                        std::ranges::contains(required, key, &Json::text)});
        }
        for (const Json& key : required) {
            if (key.kind != Json::Kind::string) {
                throw SchemaError{place + "/required", "this must be an array of strings"};
            }
            if (std::ranges::contains(shape.properties, quote(key.text), &Shape::Property::key))
                continue;
            shape.properties.push_back(
                {quote(key.text), part_or_any(schema, "additionalProperties", place), true});
        }
        // A record gets keys beyond those that it lists only if it says what they hold.
        const bool describes_more =
            or_none(schema.find("additionalProperties")).kind == Json::Kind::object;
        if (describes_more || shape.properties.empty() ||
            shape.count.least > shape.properties.size()) {
            shape.rest = part_or_any(schema, "additionalProperties", place);
            Json names = *parse_json(R"({"type": ["string"]})");
            if (const Json* given = schema.find("propertyNames")) {
                names = intersect(names, normalise(*given, place + "/propertyNames"), place);
            }
            shape.keys = compile_normal(names, place + "/propertyNames");
        }
        return &shape;
    }

    const Json& root_;
    std::deque<Shape>& shapes_;
    std::map<std::string, const Shape*> compiled_;
    size_t depth_ = 0;
};

}  // namespace

Generator generator_of(const Json& schema, const std::string& name) {
    const auto shapes = std::make_shared<std::deque<Shape>>();
    try {
        Compiler compiler(schema, *shapes);
        const Shape* root = compiler.compile(schema, "#");
        settle(*shapes);
        if (root->height >= Shape::no_value) {
            throw compiler.first_void.value_or(
                SchemaError{"#", "the schema allows no finite value"});
        }
        return [shapes, root](Choices& choices) { return write_value(*root, choices); };
    } catch (const SchemaError& error) {
        throw InputError(name + ": " + error.place + ": " + error.cause);
    }
}

}  // namespace assay::drt
