// What a schema says of one value, in the form that generating it needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "tools/drt/choices.hpp"
#include "tools/drt/numbers.hpp"
#include "tools/drt/pattern.hpp"

namespace assay::drt {

struct Shape {
    enum class Kind : uint8_t { choice, constant, number, string, array, object };

    struct Property {
        /// As a JSON string.
        std::string key;
        const Shape* value;
        bool is_required;
    };

    Kind kind = Kind::choice;
    /// The options of a choice, of which there may be none, or the first items of an array.
    std::vector<const Shape*> parts;
    /// The JSON of a constant.
    std::string text;
    std::optional<Numbers> numbers;
    Pattern pattern;
    std::vector<Property> properties;
    /// The further items of an array or values of an object, and the keys of those.
    const Shape* rest = nullptr;
    const Shape* keys = nullptr;
    /// Of characters, items or properties.
    Choices::Count count;
    bool has_unique_items = false;
    /// How deep its shallowest value is nested. `no_value` if it has none, or only endless ones.
    size_t height = no_value;

    static constexpr size_t no_value = SIZE_MAX / 2;
};

/// Sets the heights, drops what has no value, and puts the shallowest option of each choice first.
void settle(std::deque<Shape>& shapes);

/// The shape is settled, and has a value.
std::string write_value(const Shape& shape, Choices& choices);

}  // namespace assay::drt
