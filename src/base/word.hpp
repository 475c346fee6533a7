// The EVM's 256-bit word. Every operation is total, and arithmetic wraps.
#pragma once

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

#include "base/carry.hpp"
#include "generated/limbs.hpp"

namespace assay {

struct Word {
    Limbs limbs{};

    constexpr Word() = default;
    constexpr Word(uint64_t value) : limbs{value, 0, 0, 0} {}  // NOLINT(*-explicit-*)
    constexpr explicit Word(const Limbs& value) : limbs(value) {}
    /// The least significant limb comes first.
    constexpr Word(uint64_t l0, uint64_t l1, uint64_t l2, uint64_t l3) : limbs{l0, l1, l2, l3} {}

    static constexpr Word max() { return {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}; }

    /// Reads 32 big-endian bytes.
    static Word load(const uint8_t* bytes) {
        return {load_limb(bytes + 24), load_limb(bytes + 16), load_limb(bytes + 8),
                load_limb(bytes)};
    }

    /// Writes 32 big-endian bytes.
    void store(uint8_t* bytes) const {
        store_limb(bytes, limbs[3]);
        store_limb(bytes + 8, limbs[2]);
        store_limb(bytes + 16, limbs[1]);
        store_limb(bytes + 24, limbs[0]);
    }

    [[nodiscard]] constexpr uint64_t low() const { return limbs[0]; }
    [[nodiscard]] constexpr bool fits_uint64() const {
        return (limbs[1] | limbs[2] | limbs[3]) == 0;
    }
    [[nodiscard]] constexpr bool is_zero() const {
        return (limbs[0] | limbs[1] | limbs[2] | limbs[3]) == 0;
    }
    [[nodiscard]] constexpr bool is_negative() const { return (limbs[3] >> 63U) != 0; }
    /// The index is below 256.
    [[nodiscard]] constexpr bool bit(unsigned index) const {
        return ((limbs[index / 64] >> (index % 64)) & 1U) != 0;
    }
    constexpr explicit operator bool() const { return !is_zero(); }

    friend constexpr bool operator==(const Word& a, const Word& b) {
        return limb::equal(a.limbs, b.limbs);
    }
    friend constexpr bool operator<(const Word& a, const Word& b) {
        return limb::less(a.limbs, b.limbs);
    }
    friend constexpr bool operator>(const Word& a, const Word& b) { return b < a; }
    friend constexpr bool operator<=(const Word& a, const Word& b) { return !(b < a); }
    friend constexpr bool operator>=(const Word& a, const Word& b) { return !(a < b); }
    friend constexpr std::strong_ordering operator<=>(const Word& a, const Word& b) {
        return static_cast<int>(b < a) <=> static_cast<int>(a < b);
    }

    friend constexpr Word operator+(const Word& a, const Word& b) {
        return Word{limb::add(a.limbs, b.limbs)};
    }
    friend constexpr Word operator-(const Word& a, const Word& b) {
        return Word{limb::sub(a.limbs, b.limbs)};
    }
    friend constexpr Word operator-(const Word& a) { return Word{} - a; }
    friend constexpr Word operator*(const Word& a, const Word& b) {
        return Word{limb::multiply(a.limbs, b.limbs)};
    }
    friend constexpr Word operator&(const Word& a, const Word& b) {
        return {a.limbs[0] & b.limbs[0], a.limbs[1] & b.limbs[1], a.limbs[2] & b.limbs[2],
                a.limbs[3] & b.limbs[3]};
    }
    friend constexpr Word operator|(const Word& a, const Word& b) {
        return {a.limbs[0] | b.limbs[0], a.limbs[1] | b.limbs[1], a.limbs[2] | b.limbs[2],
                a.limbs[3] | b.limbs[3]};
    }
    friend constexpr Word operator^(const Word& a, const Word& b) {
        return {a.limbs[0] ^ b.limbs[0], a.limbs[1] ^ b.limbs[1], a.limbs[2] ^ b.limbs[2],
                a.limbs[3] ^ b.limbs[3]};
    }
    friend constexpr Word operator~(const Word& a) { return a ^ max(); }
    friend constexpr Word operator<<(const Word& a, uint64_t count) {
        return count < 256 ? Word{limb::shift_left(a.limbs, count)} : Word{};
    }
    friend constexpr Word operator>>(const Word& a, uint64_t count) {
        return count < 256 ? Word{limb::shift_right(a.limbs, count)} : Word{};
    }

    constexpr Word& operator+=(const Word& other) { return *this = *this + other; }
    constexpr Word& operator-=(const Word& other) { return *this = *this - other; }
    constexpr Word& operator*=(const Word& other) { return *this = *this * other; }
    constexpr Word& operator&=(const Word& other) { return *this = *this & other; }
    constexpr Word& operator|=(const Word& other) { return *this = *this | other; }
    constexpr Word& operator^=(const Word& other) { return *this = *this ^ other; }
    constexpr Word& operator<<=(uint64_t count) { return *this = *this << count; }
    constexpr Word& operator>>=(uint64_t count) { return *this = *this >> count; }

    /// Abseil finds this by name.
    template <typename State>
    friend State AbslHashValue(State state, const Word& word) {  // NOLINT(*-identifier-naming)
        return State::combine_contiguous(std::move(state), word.limbs.data(), word.limbs.size());
    }

private:
    static_assert(std::endian::native == std::endian::little);

    static uint64_t load_limb(const uint8_t* bytes) {
        uint64_t value = 0;
        std::memcpy(&value, bytes, sizeof value);
        return std::byteswap(value);
    }
    static void store_limb(uint8_t* bytes, uint64_t value) {
        value = std::byteswap(value);
        std::memcpy(bytes, &value, sizeof value);
    }
};

constexpr Word shl(const Word& value, const Word& count) {
    return count.fits_uint64() ? value << count.low() : Word{};
}
constexpr Word lshr(const Word& value, const Word& count) {
    return count.fits_uint64() ? value >> count.low() : Word{};
}
constexpr Word ashr(const Word& value, const Word& count) {
    const uint64_t fill = value.is_negative() ? UINT64_MAX : 0;
    const Word sign{fill, fill, fill, fill};
    return lshr(value ^ sign, count) ^ sign;
}

/// Compares as two's complement numbers.
constexpr bool slt(const Word& a, const Word& b) {
    constexpr Word sign_bit{0, 0, 0, uint64_t{1} << 63U};
    return (a ^ sign_bit) < (b ^ sign_bit);
}

constexpr unsigned leading_zeros(const Word& word) {
    if (word.limbs[3] != 0) return std::countl_zero(word.limbs[3]);
    if (word.limbs[2] != 0) return 64 + std::countl_zero(word.limbs[2]);
    if (word.limbs[1] != 0) return 128 + std::countl_zero(word.limbs[1]);
    return 192 + std::countl_zero(word.limbs[0]);
}
constexpr unsigned trailing_zeros(const Word& word) {
    if (word.limbs[0] != 0) return std::countr_zero(word.limbs[0]);
    if (word.limbs[1] != 0) return 64 + std::countr_zero(word.limbs[1]);
    if (word.limbs[2] != 0) return 128 + std::countr_zero(word.limbs[2]);
    return 192 + std::countr_zero(word.limbs[3]);
}
constexpr unsigned bit_length(const Word& word) { return 256 - leading_zeros(word); }
constexpr unsigned byte_length(const Word& word) { return (bit_length(word) + 7) / 8; }

/// A 512-bit number.
struct WideWord {
    Word low;
    Word high;
};

[[gnu::always_inline]] constexpr WideWord multiply_wide(const Word& a, const Word& b) {
    std::array<uint64_t, 8> product{};
#pragma unroll
    for (size_t row = 0; row < 4; ++row) {
        uint64_t carry = 0;
#pragma unroll
        for (size_t i = 0; i < 4; ++i) {
            const Carried step = multiply_add(a.limbs[i], b.limbs[row], product[row + i], carry);
            product[row + i] = step.value;
            carry = step.carry;
        }
        product[row + 4] = carry;
    }
    return {{product[0], product[1], product[2], product[3]},
            {product[4], product[5], product[6], product[7]}};
}

constexpr bool add_overflows(const Word& a, const Word& b) { return a + b < a; }
constexpr bool mul_overflows(const Word& a, const Word& b) {
    return !multiply_wide(a, b).high.is_zero();
}

struct Division {
    Word quotient;
    Word remainder;
};

// As in the EVM, a divisor or modulus of zero gives zero. Signed division truncates.
Division divide(const Word& dividend, const Word& divisor);
inline Word udiv(const Word& a, const Word& b) { return divide(a, b).quotient; }
inline Word umod(const Word& a, const Word& b) { return divide(a, b).remainder; }
inline Word operator/(const Word& a, const Word& b) { return udiv(a, b); }
inline Word operator%(const Word& a, const Word& b) { return umod(a, b); }
Word sdiv(const Word& a, const Word& b);
Word smod(const Word& a, const Word& b);
Word addmod(const Word& a, const Word& b, const Word& modulus);
Word mulmod(const Word& a, const Word& b, const Word& modulus);
Word pow(const Word& base, const Word& exponent);

std::string to_decimal(const Word& word);
/// "0x" and the digits without leading zeros: "0x0", "0x1f".
std::string to_hex(const Word& word);
/// Writes to_hex(word).
std::ostream& operator<<(std::ostream& out, const Word& word);

// These throw InputError on a bad digit, no digits, or a number of more than 256 bits.
/// Decimal, or hexadecimal after "0x".
Word parse_word(std::string_view text);
/// Hexadecimal, with or without "0x".
Word parse_hex_word(std::string_view text);

/// A constant of any size, in decimal or hexadecimal: 0xffffffffffffffffffff_w.
consteval Word operator""_w(const char* literal) {
    std::string_view digits = literal;
    const uint64_t radix = digits.starts_with("0x") ? 16 : 10;
    digits.remove_prefix(radix == 16 ? 2 : 0);
    Word word;
    for (const char digit : digits) {
        if (digit == '\'') continue;
        uint64_t carry = digit <= '9' ? digit - '0' : (digit % 32) + 9;
        // Reaching either of these makes the literal a compile error.
        if (carry >= radix) std::unreachable();
        // One pass over the limbs, since a table of literals must fit the compiler's step limit.
        for (uint64_t& limb : word.limbs) {
            const Carried next = multiply_add(limb, radix, carry, 0);
            limb = next.value;
            carry = next.carry;
        }
        if (carry != 0) std::unreachable();
    }
    return word;
}

/// A quick hash for tables, in which every bit of the word affects the high and the low bits.
constexpr uint64_t hash_value(const Word& word) {
    // A factor of zero would erase the other one, so each half is also added on its own.
    const auto fold = [](uint64_t a, uint64_t b) {
        const Carried product = multiply_add(a, b, 0, 0);
        return (product.value ^ product.carry) + a + std::rotl(b, 32);
    };
    return fold(fold(word.limbs[0] ^ 0x243f6a8885a308d3U, word.limbs[1] ^ 0x13198a2e03707344U),
                fold(word.limbs[2] ^ 0xa4093822299f31d0U, word.limbs[3] ^ 0x082efa98ec4e6c89U));
}

}  // namespace assay

template <>
struct std::hash<assay::Word> {
    size_t operator()(const assay::Word& word) const noexcept { return hash_value(word); }
};
