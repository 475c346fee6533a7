// Knuth's algorithm D, with each quotient limb found by multiplying with a reciprocal, after
// Möller and Granlund, "Improved division by invariant integers" (2011).

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/carry.hpp"
#include "base/word.hpp"

namespace assay {
namespace {

constexpr Uint128 join(uint64_t high, uint64_t low) { return (Uint128{high} << 64U) | low; }
constexpr uint64_t high_half(Uint128 wide) { return static_cast<uint64_t>(wide >> 64U); }
constexpr uint64_t low_half(Uint128 wide) { return static_cast<uint64_t>(wide); }

/// Divides high:low by a divisor that is greater than high. The remainder replaces high.
uint64_t divide_2_by_1(uint64_t& high, uint64_t low, uint64_t divisor) {
#ifdef __x86_64__
    // The compiler cannot know that the quotient fits, and would call a library.
    asm("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
    return low;
#else
    const uint64_t quotient = low_half(join(high, low) / divisor);
    high = low - (quotient * divisor);
    return quotient;
#endif
}

/// floor((2^128 - 1) / divisor) - 2^64, for a divisor whose top bit is set.
uint64_t reciprocal(uint64_t divisor) {
    uint64_t high = ~divisor;
    return divide_2_by_1(high, UINT64_MAX, divisor);
}

/// floor((2^192 - 1) / high:low) - 2^64, for a divisor whose top bit is set.
uint64_t reciprocal(uint64_t high, uint64_t low) {
    uint64_t inverse = reciprocal(high);
    uint64_t rest = (high * inverse) + low;
    if (rest < low) {
        --inverse;
        if (rest >= high) {
            --inverse;
            rest -= high;
        }
        rest -= high;
    }
    const Uint128 product = Uint128{inverse} * low;
    rest += high_half(product);
    if (rest < high_half(product)) {
        --inverse;
        if (join(rest, low_half(product)) >= join(high, low)) --inverse;
    }
    return inverse;
}

/// Divides window[0..2] by the divisor. The remainder replaces window[0..1].
uint64_t divide_3_by_2(uint64_t* window, Uint128 divisor, uint64_t inverse) {
    const Uint128 estimate = (Uint128{inverse} * window[2]) + join(window[2], window[1]);
    uint64_t quotient = high_half(estimate);
    Uint128 rest = join(window[1] - (quotient * high_half(divisor)), window[0]) -
                   (Uint128{low_half(divisor)} * quotient) - divisor;
    ++quotient;
    if (high_half(rest) >= low_half(estimate)) {
        --quotient;
        rest += divisor;
    }
    if (rest >= divisor) [[unlikely]] {
        ++quotient;
        rest -= divisor;
    }
    window[0] = low_half(rest);
    window[1] = high_half(rest);
    return quotient;
}

/// Subtracts divisor * factor from the first `count` limbs, and returns what is still owed.
uint64_t subtract_multiple(uint64_t* window, const Limbs& divisor, size_t count, uint64_t factor) {
    uint64_t owed = 0;
    for (size_t i = 0; i < count; ++i) {
        const Carried product = multiply_add(divisor[i], factor, owed, 0);
        const Carried difference = sub_with_borrow(window[i], product.value, 0);
        window[i] = difference.value;
        owed = product.carry + difference.carry;
    }
    return owed;
}

/// Divides window[0..Size] by a divisor of Size limbs. The remainder replaces window[0..Size-1].
template <size_t Size>
[[gnu::always_inline]] inline uint64_t divide_window(uint64_t* window, const Limbs& divisor,
                                                     uint64_t inverse) {
    const Uint128 head = join(divisor[Size - 1], divisor[Size - 2]);
    if (join(window[Size], window[Size - 1]) == head) [[unlikely]] {
        subtract_multiple(window, divisor, Size, UINT64_MAX);
        return UINT64_MAX;
    }
    const uint64_t quotient = divide_3_by_2(window + Size - 2, head, inverse);
    const uint64_t owed = subtract_multiple(window, divisor, Size - 2, quotient);
    const Carried second = sub_with_borrow(window[Size - 2], owed, 0);
    const Carried first = sub_with_borrow(window[Size - 1], 0, second.carry);
    window[Size - 2] = second.value;
    window[Size - 1] = first.value;
    if (first.carry == 0) [[likely]]
        return quotient;

    uint64_t carry = 0;
    for (size_t i = 0; i < Size; ++i) {
        const Carried sum = add_with_carry(window[i], divisor[i], carry);
        window[i] = sum.value;
        carry = sum.carry;
    }
    return quotient - 1;
}

/// Long division by a divisor of exactly Size limbs. The quotient is taken modulo 2^256.
template <size_t Size, size_t Length>
[[gnu::noinline]] Division divide_long(const std::array<uint64_t, Length>& dividend,
                                       const Word& unshifted) {
    // The estimates need a divisor whose top bit is set.
    const uint64_t shift = static_cast<uint64_t>(std::countl_zero(unshifted.limbs[Size - 1])) % 64;
    const Limbs divisor = limb::shift_left(unshifted.limbs, shift);
    std::array<uint64_t, Length + 1> rest{dividend[0] << shift};
    for (size_t i = 1; i < Length; ++i) rest[i] = funnel_left(dividend[i], dividend[i - 1], shift);
    rest[Length] = funnel_left(0, dividend[Length - 1], shift);

    size_t top = Length;
    while (top >= Size && rest[top] == 0 && rest[top - 1] < divisor[Size - 1]) --top;

    std::array<uint64_t, Length> quotient{};
    const uint64_t inverse = reciprocal(divisor[Size - 1], divisor[Size - 2]);
    for (; top >= Size; --top) {
        quotient[top - Size] = divide_window<Size>(&rest[top - Size], divisor, inverse);
    }

    Limbs remainder{};
    std::copy_n(rest.begin(), Size, remainder.begin());
    return {{quotient[0], quotient[1], quotient[2], quotient[3]},
            Word{limb::shift_right(remainder, shift)}};
}

template <size_t Length>
Division divide_short(const std::array<uint64_t, Length>& dividend, uint64_t divisor) {
    std::array<uint64_t, Length> quotient{};
    uint64_t rest = 0;
#pragma unroll
    for (size_t i = Length; i-- > 0;) {
        if (rest == 0 && dividend[i] < divisor) {
            rest = dividend[i];
        } else {
            quotient[i] = divide_2_by_1(rest, dividend[i], divisor);
        }
    }
    return {{quotient[0], quotient[1], quotient[2], quotient[3]}, rest};
}

template <size_t Length>
Division divide_limbs(const std::array<uint64_t, Length>& dividend, const Word& divisor) {
    if (divisor.limbs[3] != 0) return divide_long<4>(dividend, divisor);
    if (divisor.limbs[2] != 0) return divide_long<3>(dividend, divisor);
    if (divisor.limbs[1] != 0) return divide_long<2>(dividend, divisor);
    if (divisor.limbs[0] != 0) return divide_short(dividend, divisor.low());
    return {};
}

Word reduce(const WideWord& wide, const Word& modulus) {
    if (wide.high.is_zero()) return umod(wide.low, modulus);
    return divide_limbs(std::bit_cast<std::array<uint64_t, 8>>(wide), modulus).remainder;
}

[[gnu::always_inline]] inline Word negate_if(bool condition, const Word& word) {
    const uint64_t fill = condition ? UINT64_MAX : 0;
    const Word sign{fill, fill, fill, fill};
    return (word ^ sign) - sign;
}

[[gnu::always_inline]] inline Word magnitude(const Word& word) {
    return negate_if(word.is_negative(), word);
}

}  // namespace

Division divide(const Word& dividend, const Word& divisor) {
    if (dividend < divisor) return {0, dividend};
    if (divisor.is_zero()) return {};
    if (dividend.fits_uint64()) {
        return {dividend.low() / divisor.low(), dividend.low() % divisor.low()};
    }
    // Older Solidity compilers divide where newer ones shift.
    const Word below = divisor - 1;
    if ((divisor & below).is_zero()) return {dividend >> trailing_zeros(divisor), dividend & below};
    return divide_limbs(dividend.limbs, divisor);
}

Word sdiv(const Word& a, const Word& b) {
    return negate_if(a.is_negative() != b.is_negative(), udiv(magnitude(a), magnitude(b)));
}

Word smod(const Word& a, const Word& b) {
    return negate_if(a.is_negative(), umod(magnitude(a), magnitude(b)));
}

Word addmod(const Word& a, const Word& b, const Word& modulus) {
    const Word sum = a + b;
    const bool carried = sum < a;
    if (a < modulus && b < modulus) return carried || sum >= modulus ? sum - modulus : sum;
    return reduce({sum, carried ? 1U : 0U}, modulus);
}

Word mulmod(const Word& a, const Word& b, const Word& modulus) {
    return reduce(multiply_wide(a, b), modulus);
}

}  // namespace assay
