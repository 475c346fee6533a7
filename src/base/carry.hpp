// The 64-bit primitives from which all wide arithmetic is built.
#pragma once

#include <array>
#include <cstdint>

namespace assay {

using Uint128 = unsigned __int128;

/// The least significant limb comes first.
using Limbs = std::array<uint64_t, 4>;

/// A limb and what it passes to the next one.
struct Carried {
    uint64_t value;
    uint64_t carry;
};

/// a + b + carry, where both carries are 0 or 1.
[[gnu::always_inline]] constexpr Carried add_with_carry(uint64_t a, uint64_t b, uint64_t carry) {
    unsigned long long carry_out = 0;
    const uint64_t value = __builtin_addcll(a, b, carry, &carry_out);
    return {value, carry_out};
}

/// a - b - borrow, where both borrows are 0 or 1.
[[gnu::always_inline]] constexpr Carried sub_with_borrow(uint64_t a, uint64_t b, uint64_t borrow) {
#ifdef __x86_64__
    // With the portable form, a comparison of words takes 20 instructions instead of 4.
    unsigned long long value = 0;
    const uint64_t borrow_out = __builtin_ia32_subborrow_u64(borrow, a, b, &value);
#else
    unsigned long long borrow_out = 0;
    const uint64_t value = __builtin_subcll(a, b, borrow, &borrow_out);
#endif
    return {value, borrow_out};
}

/// a * b + c + d, which always fits in two limbs.
[[gnu::always_inline]] constexpr Carried multiply_add(uint64_t a, uint64_t b, uint64_t c,
                                                      uint64_t d) {
    const Uint128 wide = (Uint128{a} * b) + c + d;
    return {static_cast<uint64_t>(wide), static_cast<uint64_t>(wide >> 64U)};
}

/// The upper limb of the pair high:low shifted left by count, which is below 64.
[[gnu::always_inline]] constexpr uint64_t funnel_left(uint64_t high, uint64_t low, uint64_t count) {
    return (high << count) | ((low >> 1U) >> (63 - count));
}

/// The lower limb of the pair high:low shifted right by count, which is below 64.
[[gnu::always_inline]] constexpr uint64_t funnel_right(uint64_t high, uint64_t low,
                                                       uint64_t count) {
    return (low >> count) | ((high << 1U) << (63 - count));
}

}  // namespace assay
