#include "base/word.hpp"

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/hex.hpp"

namespace assay {
namespace {

Word parse_digits(std::string_view text, size_t start, uint64_t radix) {
    if (start == text.size()) throw InputError("expected a number, but found no digits");
    Word word;
    for (size_t i = start; i < text.size(); ++i) {
        const uint64_t digit = parse_digit(text, i, radix);
        const Word scaled = word * radix;
        const bool near_limit = word.limbs[3] != 0;
        if (near_limit && (mul_overflows(word, radix) || add_overflows(scaled, digit))) {
            throw InputError("the number does not fit in 256 bits");
        }
        word = scaled + digit;
    }
    return word;
}

}  // namespace

Word pow(const Word& base, const Word& exponent) {
    // Solidity builds its masks and shifts from powers of 2 and of 256.
    if (!base.is_zero() && (base & (base - 1)).is_zero() && exponent < 256) {
        return Word{1} << (trailing_zeros(base) * exponent.low());
    }
    Word power = 1;
    for (unsigned index = bit_length(exponent); index-- > 0;) {
        power *= power;
        if (exponent.bit(index)) power *= base;
    }
    return power;
}

std::string to_decimal(const Word& word) {
    if (word.fits_uint64()) return std::to_string(word.low());
    constexpr size_t group_digits = 19;
    const auto [upper, lower] = divide(word, 10'000'000'000'000'000'000U);
    const std::string group = std::to_string(lower.low());
    return to_decimal(upper) + std::string(group_digits - group.size(), '0') + group;
}

std::string to_hex(const Word& word) {
    const size_t digits = std::max(1U, (bit_length(word) + 3) / 4);
    return to_hex(to_hash(word)).erase(2, 64 - digits);
}

std::ostream& operator<<(std::ostream& out, const Word& word) { return out << to_hex(word); }

Word parse_word(std::string_view text) {
    return hex_prefix_size(text) == 0 ? parse_digits(text, 0, 10) : parse_hex_word(text);
}

Word parse_hex_word(std::string_view text) {
    const size_t start = hex_prefix_size(text);
    // Whole words, such as storage slots and signatures, are most of what a block file holds.
    if (text.size() - start == 2 * Hash::size()) return to_word(parse_hash(text));
    return parse_digits(text, start, 16);
}

}  // namespace assay
