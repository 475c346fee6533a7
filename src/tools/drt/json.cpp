#include "tools/drt/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/error.hpp"
#include "base/json_text.hpp"
#include "base/text.hpp"

namespace assay::drt {
namespace {

using Kind = Json::Kind;

/// The parser refuses a number that its floating type cannot approach, so that is the widest.
using Library =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, long double>;

std::vector<size_t> order_of_keys(const Json& object) {
    std::vector<size_t> order(object.keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t i) { return std::string_view{object.keys[i]}; });
    return order;
}

/// Takes the parser's events.
struct Builder {
    static constexpr size_t depth_limit = 1000;

    std::vector<Json> open{Json{}};
    std::string fault;

    bool add(Kind kind, std::string text) {
        open.back().items.push_back({.kind = kind, .text = std::move(text)});
        return true;
    }
    bool start(Kind kind) {
        open.push_back({.kind = kind});
        if (open.size() > depth_limit) fault = "it is nested more than 1000 deep";
        return fault.empty();
    }
    bool end() {
        open[open.size() - 2].items.push_back(std::move(open.back()));
        open.pop_back();
        return fault.empty();
    }

    bool null() { return add(Kind::null, "null"); }
    bool boolean(bool value) { return add(Kind::boolean, value ? "true" : "false"); }
    bool number_integer(int64_t value) { return add(Kind::number, std::to_string(value)); }
    bool number_unsigned(uint64_t value) { return add(Kind::number, std::to_string(value)); }
    bool number_float(long double, const std::string& text) { return add(Kind::number, text); }
    bool string(std::string& text) { return add(Kind::string, std::move(text)); }
    static bool binary(Library::binary_t&) { return false; }
    bool start_array(size_t) { return start(Kind::array); }
    bool end_array() { return end(); }
    bool start_object(size_t) { return start(Kind::object); }
    bool key(std::string& name) {
        open.back().keys.push_back(std::move(name));
        return true;
    }
    bool end_object() {
        const Json& object = open.back();
        const auto key_at = [&](size_t i) { return std::string_view{object.keys[i]}; };
        const std::vector<size_t> order = order_of_keys(object);
        const auto repeated = std::ranges::adjacent_find(order, {}, key_at);
        if (repeated != order.end()) fault = "the key " + quote(key_at(*repeated)) + " is repeated";
        return end();
    }
    bool parse_error(size_t, const std::string&, const Library::exception& error) {
        // Drops the exception's id, and the echo of the last token, which can be very long.
        const std::string_view message = error.what();
        const size_t start = message.find("] ") + 2;
        fault = message.substr(start, message.find("; last read") - start);
        return false;
    }
};

std::optional<std::string> difference_of_objects(const Json& one, const Json& other) {
    const std::vector<size_t> left = order_of_keys(one);
    const std::vector<size_t> right = order_of_keys(other);
    for (size_t i = 0; i < std::max(left.size(), right.size()); ++i) {
        if (i == left.size()) return "/" + other.keys[right[i]];
        const std::string& key = one.keys[left[i]];
        if (i == right.size()) return "/" + key;
        if (key != other.keys[right[i]]) return "/" + std::min(key, other.keys[right[i]]);
        const auto inner = find_difference(one.items[left[i]], other.items[right[i]]);
        if (inner) return "/" + key + *inner;
    }
    return std::nullopt;
}

}  // namespace

const Json* Json::find(std::string_view key) const {
    const auto found = std::ranges::find(keys, key);
    return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

void Json::set(std::string_view key, Json value) {
    erase(key);
    keys.emplace_back(key);
    items.push_back(std::move(value));
}

void Json::erase(std::string_view key) {
    const auto found = std::ranges::find(keys, key);
    if (found == keys.end()) return;
    items.erase(items.begin() + (found - keys.begin()));
    keys.erase(found);
}

std::expected<Json, std::string> parse_json(std::string_view text) {
    // The parser would take one for the end of the text.
    if (text.contains('\0')) return std::unexpected("it holds a zero byte; is it in UTF-8?");
    Builder builder;
    if (!Library::sax_parse(text, &builder)) return std::unexpected(std::move(builder.fault));
    return std::move(builder.open.front().items.front());
}

Json read_json_file(const std::filesystem::path& path) {
    auto json = parse_json(read_text(path));
    if (!json) throw InputError(path.string() + ": " + json.error());
    return std::move(*json);
}

std::string to_text(const Json& json) {
    if (json.kind == Kind::string) return quote(json.text);
    if (json.kind != Kind::array && json.kind != Kind::object) return json.text;
    std::string text;
    for (size_t i = 0; i < json.items.size(); ++i) {
        if (i != 0) text += ',';
        if (json.kind == Kind::object) text += quote(json.keys[i]) + ':';
        text += to_text(json.items[i]);
    }
    return json.kind == Kind::object ? '{' + text + '}' : '[' + text + ']';
}

std::string quote(std::string_view text) { return json_line(Library(text)); }

void append_escaped(std::string& out, char32_t character) {
    if (character > 0xffff) {
        append_escaped(out, 0xd7c0 + (character >> 10U));
        append_escaped(out, 0xdc00 + (character & 0x3ffU));
    } else if (character < ' ' || character > '~') {
        out += fmt::format("\\u{:04x}", uint32_t{character});
    } else {
        if (character == '"' || character == '\\') out += '\\';
        out += static_cast<char>(character);
    }
}

std::optional<std::string> find_difference(const Json& one, const Json& other) {
    if (one.kind != other.kind) return "";
    if (one.kind == Kind::object) return difference_of_objects(one, other);
    if (one.text != other.text) {
        if (one.kind != Kind::number || Decimal(one.text) != Decimal(other.text)) return "";
    }
    const size_t shared = std::min(one.items.size(), other.items.size());
    for (size_t i = 0; i < shared; ++i) {
        const auto inner = find_difference(one.items[i], other.items[i]);
        if (inner) return "/" + std::to_string(i) + *inner;
    }
    if (one.items.size() != other.items.size()) return "/" + std::to_string(shared);
    return std::nullopt;
}

Decimal::Decimal(std::string_view text) : is_negative(text.starts_with('-')) {
    const size_t mark = std::min(text.find_first_of("eE"), text.size());
    if (mark < text.size()) {
        const int64_t stated =
            std::strtoll(std::string(text.substr(mark + 1)).c_str(), nullptr, 10);
        exponent = std::clamp(stated, INT64_MIN / 2, INT64_MAX / 2);
    }
    digits = text.substr(0, mark).substr(is_negative ? 1 : 0);
    if (const size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        exponent -= static_cast<int64_t>(digits.size() - point);
    }
    for (; digits.ends_with('0'); ++exponent) digits.pop_back();
    digits.erase(0, digits.find_first_not_of('0'));
    if (digits.empty()) {
        is_negative = false;
        exponent = 0;
    }
}

}  // namespace assay::drt
