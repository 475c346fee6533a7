// BN254's base field, and its extension by i = sqrt(-1).
#pragma once

#include <cstdint>

#include "base/word.hpp"
#include "crypto/cpu.hpp"

namespace assay::crypto::bn254 {

inline constexpr Word prime = 0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47_w;

/// In Montgomery form: the number times 2^256, reduced.
struct Fp {
    Word scaled;

    static constexpr Fp one() { return {Word{} - (prime * 5)}; }
    /// The number is below the prime.
    static Fp from(const Word& number);
    [[nodiscard]] Word number() const;
    [[nodiscard]] bool is_zero() const { return scaled.is_zero(); }
    friend bool operator==(const Fp&, const Fp&) = default;
};

/// real + imaginary i.
struct Fp2 {
    Fp real;
    Fp imaginary;

    [[nodiscard]] bool is_zero() const { return real.is_zero() && imaginary.is_zero(); }
    friend bool operator==(const Fp2&, const Fp2&) = default;
};

/// Adds the prime to a two's complement number if it is negative.
[[gnu::always_inline]] inline Fp lift(const Word& number) {
    uint64_t mask = -(number.limbs[3] >> 63U);
    // Left to itself, the compiler turns the mask into a branch that is wrong half of the time.
    asm("" : "+r"(mask));
    return {number + (prime & Word{mask, mask, mask, mask})};
}

[[gnu::always_inline]] inline Fp operator+(const Fp& a, const Fp& b) {
    return lift(a.scaled + b.scaled - prime);
}
[[gnu::always_inline]] inline Fp operator-(const Fp& a, const Fp& b) {
    return lift(a.scaled - b.scaled);
}
inline Fp operator-(const Fp& a) { return Fp{} - a; }

Fp2 operator+(const Fp2& a, const Fp2& b);
Fp2 operator-(const Fp2& a, const Fp2& b);
inline Fp2 operator-(const Fp2& a) { return Fp2{} - a; }
inline Fp2 conjugate(const Fp2& a) { return {a.real, -a.imaginary}; }

Fp multiply(const Fp& a, const Fp& b, Cpu cpu);
Fp2 multiply(const Fp2& a, const Fp2& b, Cpu cpu);
Fp operator*(const Fp& a, const Fp& b);
Fp2 operator*(const Fp2& a, const Fp2& b);
inline Fp2 operator*(const Fp2& a, const Fp& b) { return {a.real * b, a.imaginary * b}; }
inline Fp square(const Fp& a) { return a * a; }
Fp2 square(const Fp2& a);

/// Multiplies by xi = 9 + i, from which the higher extensions are built.
Fp2 times_xi(const Fp2& a);

// The argument is not zero.
Fp inverse(const Fp& a);
Fp2 inverse(const Fp2& a);

template <typename Field>
Field twice(const Field& a) {
    return a + a;
}
template <typename Field>
Field thrice(const Field& a) {
    return a + a + a;
}

}  // namespace assay::crypto::bn254
