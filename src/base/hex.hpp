// Hexadecimal text. Parsing takes either case and an optional "0x", and throws InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace assay {

/// "0x" and two lower-case digits for each byte.
std::string to_hex(ByteView bytes);

Bytes parse_hex(std::string_view text);

/// The text must hold exactly as many bytes as the output.
void parse_hex_into(std::string_view text, std::span<uint8_t> output);

template <typename Fixed>
Fixed parse_fixed(std::string_view text) {
    Fixed fixed;
    parse_hex_into(text, fixed.bytes);
    return fixed;
}

inline Address parse_address(std::string_view text) { return parse_fixed<Address>(text); }
inline Hash parse_hash(std::string_view text) { return parse_fixed<Hash>(text); }

/// 2 if the text starts with "0x" or "0X", and otherwise 0.
constexpr size_t hex_prefix_size(std::string_view text) {
    return text.starts_with("0x") || text.starts_with("0X") ? 2 : 0;
}

/// The value of text[index] as a digit in radix 10 or 16.
uint64_t parse_digit(std::string_view text, size_t index, uint64_t radix);

std::ostream& write_hex(std::ostream& out, ByteView bytes);

template <size_t N>
std::ostream& operator<<(std::ostream& out, const FixedBytes<N>& bytes) {
    return write_hex(out, bytes);
}

}  // namespace assay
