#include "base/hex.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace assay {
namespace {

/// Above 15 for any other character than a digit. There is no table, so that loops vectorise.
constexpr uint8_t digit_value(uint8_t character) {
    const auto decimal = static_cast<uint8_t>(character - '0');
    const auto letter = static_cast<uint8_t>((character | 0x20U) - 'a');
    return decimal < 10 ? decimal : __builtin_elementwise_add_sat(letter, uint8_t{10});
}

/// Control characters are named by number, so that a message is safe to print.
std::string describe(uint8_t character) {
    if (character >= ' ' && character <= '~') return {'\'', static_cast<char>(character), '\''};
    return "byte " + to_hex(ByteView{&character, 1});
}

void check_digits(std::string_view text) {
    for (size_t i = hex_prefix_size(text); i < text.size(); ++i) parse_digit(text, i, 16);
}

}  // namespace

uint64_t parse_digit(std::string_view text, size_t index, uint64_t radix) {
    const auto character = static_cast<uint8_t>(text[index]);
    const uint64_t value = digit_value(character);
    if (value < radix) return value;
    throw InputError(describe(character) + " at position " + std::to_string(index + 1) +
                     (radix == 16 ? " is not a hex digit" : " is not a decimal digit"));
}

std::string to_hex(ByteView bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text(2 + (2 * bytes.size()), '0');
    char* next = &text[1];
    *next++ = 'x';
    for (const unsigned byte : bytes) {
        *next++ = digits[byte / 16];
        *next++ = digits[byte % 16];
    }
    return text;
}

void parse_hex_into(std::string_view text, std::span<uint8_t> output) {
    const ByteView digits = as_bytes(text).subspan(hex_prefix_size(text));
    if (digits.size() != 2 * output.size()) {
        // A stray character is the likelier cause of a wrong length.
        check_digits(text);
        const std::string found = std::to_string(digits.size());
        if (digits.size() % 2 != 0) throw InputError("odd number of hex digits (" + found + ")");
        throw InputError("expected " + std::to_string(output.size()) + " bytes of hex, but found " +
                         std::to_string(digits.size() / 2));
    }
    uint8_t seen = 0;
    for (size_t i = 0; i < output.size(); ++i) {
        const uint8_t high = digit_value(digits[2 * i]);
        const uint8_t low = digit_value(digits[(2 * i) + 1]);
        seen |= high | low;
        output[i] = static_cast<uint8_t>((high * 16) + low);
    }
    if (seen > 15) check_digits(text);
}

Bytes parse_hex(std::string_view text) {
    Bytes bytes((text.size() - hex_prefix_size(text)) / 2);
    parse_hex_into(text, bytes);
    return bytes;
}

std::ostream& write_hex(std::ostream& out, ByteView bytes) { return out << to_hex(bytes); }

}  // namespace assay
