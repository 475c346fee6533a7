// The extensions in which BN254's pairing takes its values.
#pragma once

#include <array>

#include "crypto/bn254/field.hpp"

namespace assay::crypto::bn254 {

/// c0 + c1 v + c2 v^2, where v^3 = xi.
struct Fp6 {
    Fp2 c0, c1, c2;
    friend bool operator==(const Fp6&, const Fp6&) = default;
};

/// even + odd w, where w^2 = v.
struct Fp12 {
    Fp6 even, odd;

    static constexpr Fp12 one() { return {.even = {.c0 = {.real = Fp::one()}}}; }
    friend bool operator==(const Fp12&, const Fp12&) = default;
};

/// c0 + c1 w + c3 w^3: the value at a point of a line through two others.
struct Line {
    Fp2 c0, c1, c3;
};

Fp12 operator*(const Fp12& a, const Fp12& b);
Fp12 operator*(const Fp12& a, const Line& line);
Fp12 square(const Fp12& a);
Fp12 inverse(const Fp12& a);

/// The power prime^6, which in the cyclotomic subgroup is the inverse.
Fp12 conjugate(const Fp12& a);

/// Right only in the cyclotomic subgroup.
Fp12 cyclotomic_square(const Fp12& a);

/// Raises to the power of the prime.
Fp12 frobenius(const Fp12& a);

/// The factor by which frobenius multiplies each power of w.
const std::array<Fp2, 6>& frobenius_factors();

}  // namespace assay::crypto::bn254
