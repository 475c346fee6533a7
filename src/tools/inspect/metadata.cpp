#include "tools/inspect/metadata.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmpxx.h>

#include <nlohmann/json.hpp>

#include "base/hex.hpp"
#include "base/json_text.hpp"

namespace assay::inspect {
namespace {

using nlohmann::json;

/// It also bounds the nesting, and so the depth of the parser's recursion.
constexpr size_t largest_metadata = 512;
constexpr size_t length_size = 2;

std::string base58(ByteView bytes) {
    constexpr std::string_view digits =
        "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
    std::string text;
    for (mpz_class rest(to_hex(bytes) + (bytes.empty() ? "0" : "")); rest != 0; rest /= 58) {
        text.insert(text.begin(), digits[mpz_fdiv_ui(rest.get_mpz_t(), 58)]);
    }
    return text;
}

std::string text_of(const std::string& name, const json& value) {
    if (value.is_string()) return value;
    if (value.is_binary()) {
        const Bytes& bytes = value.get_binary();
        if (name == "solc") return fmt::format("{}", fmt::join(bytes, "."));
        return name == "ipfs" ? base58(bytes) : to_hex(bytes);
    }
    if (name == "vyper" && value.is_array() && std::ranges::all_of(value, &json::is_number)) {
        return fmt::format("{}", fmt::join(value.get<std::vector<unsigned>>(), "."));
    }
    return json_line(value);
}

}  // namespace

Metadata read_metadata(ByteView code) {
    if (code.size() < length_size) return {};
    const size_t stated = to_word(code.last(length_size)).low();
    // From 0.3.10, Vyper counts the length's own bytes, and puts its map last in a list.
    for (const size_t size : {stated + length_size, stated}) {
        if (size <= length_size || size > std::min(code.size(), largest_metadata)) continue;
        const ByteView cbor = code.last(size).first(size - length_size);
        json parsed;
        try {
            parsed = json::from_cbor(cbor.begin(), cbor.end());
        } catch (const json::exception&) {
            continue;
        }
        const json& map = parsed.is_array() && !parsed.empty() ? parsed.back() : parsed;
        if (!map.is_object() || map.empty()) continue;
        Metadata metadata{.size = size};
        for (const auto& [name, value] : map.items()) metadata.fields[name] = text_of(name, value);
        return metadata;
    }
    return {};
}

}  // namespace assay::inspect
