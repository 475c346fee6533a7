// JSON whose numbers are exact. Were they doubles, replies that differ in the 17th digit would
// agree.
#pragma once

#include <cstdint>
#include <expected>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::drt {

struct Json {
    enum class Kind : uint8_t { null, boolean, number, string, array, object };

    Kind kind = Kind::null;
    /// What a string holds, or how any other scalar is written.
    std::string text;
    /// The items of an array, or the values of an object.
    std::vector<Json> items;
    std::vector<std::string> keys;

    /// Null unless this is an object with that key.
    [[nodiscard]] const Json* find(std::string_view key) const;
    void set(std::string_view key, Json value);
    void erase(std::string_view key);
};

/// The value, or the place and cause of the first fault. A repeated key is one.
std::expected<Json, std::string> parse_json(std::string_view text);
/// Throws InputError.
Json read_json_file(const std::filesystem::path& path);

/// One line of ASCII.
std::string to_text(const Json& json);
/// A JSON string in ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string quote(std::string_view text);
/// Appends one character of a JSON string, in ASCII.
void append_escaped(std::string& out, char32_t character);

/// The JSON Pointer of the first place where they differ. The order of keys and the spelling of
/// numbers do not count.
std::optional<std::string> find_difference(const Json& one, const Json& other);

/// `digits` times ten to the `exponent`. The digits neither start nor end with 0, and zero has
/// none.
struct Decimal {
    bool is_negative = false;
    std::string digits;
    int64_t exponent = 0;

    /// The text is a JSON number.
    explicit Decimal(std::string_view text);
    bool operator==(const Decimal&) const = default;
};

}  // namespace assay::drt
