#include "crypto/bn254/tower.hpp"

#include <array>
#include <cstddef>
#include <utility>

#include "base/word.hpp"
#include "crypto/bn254/field.hpp"

namespace assay::crypto::bn254 {
namespace {

Fp6 operator+(const Fp6& a, const Fp6& b) { return {a.c0 + b.c0, a.c1 + b.c1, a.c2 + b.c2}; }
Fp6 operator-(const Fp6& a, const Fp6& b) { return {a.c0 - b.c0, a.c1 - b.c1, a.c2 - b.c2}; }
Fp6 operator*(const Fp6& a, const Fp2& b) { return {a.c0 * b, a.c1 * b, a.c2 * b}; }
Fp6 times_v(const Fp6& a) { return {times_xi(a.c2), a.c0, a.c1}; }

Fp6 operator*(const Fp6& a, const Fp6& b) {
    const Fp2 p0 = a.c0 * b.c0;
    const Fp2 p1 = a.c1 * b.c1;
    const Fp2 p2 = a.c2 * b.c2;
    return {p0 + times_xi(((a.c1 + a.c2) * (b.c1 + b.c2)) - p1 - p2),
            ((a.c0 + a.c1) * (b.c0 + b.c1)) - p0 - p1 + times_xi(p2),
            ((a.c0 + a.c2) * (b.c0 + b.c2)) - p0 - p2 + p1};
}

/// a (b0 + b1 v).
Fp6 times_linear(const Fp6& a, const Fp2& b0, const Fp2& b1) {
    const Fp2 p0 = a.c0 * b0;
    const Fp2 p1 = a.c1 * b1;
    return {p0 + times_xi(a.c2 * b1), ((a.c0 + a.c1) * (b0 + b1)) - p0 - p1, (a.c2 * b0) + p1};
}

Fp6 inverse(const Fp6& a) {
    const Fp6 adjoint{square(a.c0) - times_xi(a.c1 * a.c2), times_xi(square(a.c2)) - (a.c0 * a.c1),
                      square(a.c1) - (a.c0 * a.c2)};
    return adjoint *
           inverse((a.c0 * adjoint.c0) + times_xi((a.c2 * adjoint.c1) + (a.c1 * adjoint.c2)));
}

/// The two parts of (a + b s)^2, where s^2 = xi.
std::pair<Fp2, Fp2> square_over_root(const Fp2& a, const Fp2& b) {
    const Fp2 aa = square(a);
    const Fp2 bb = square(b);
    return {aa + times_xi(bb), square(a + b) - aa - bb};
}

std::array<Fp2, 6> compute_frobenius_factors() {
    // xi^((prime - 1) / 6).
    const Fp2 factor{
        Fp::from(0x1284b71c2865a7dfe8b99fdd76e68b605c521e08292f2176d60b35dadcc9e470_w),
        Fp::from(0x246996f3b4fae7e6a6327cfe12150b8e747992778eeec7e5ca5cf05f80f362ac_w)};
    std::array<Fp2, 6> powers{Fp2{.real = Fp::one()}};
    for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * factor;
    return powers;
}

}  // namespace

Fp12 operator*(const Fp12& a, const Fp12& b) {
    const Fp6 evens = a.even * b.even;
    const Fp6 odds = a.odd * b.odd;
    return {evens + times_v(odds), ((a.even + a.odd) * (b.even + b.odd)) - evens - odds};
}

Fp12 operator*(const Fp12& a, const Line& line) {
    const Fp6 evens = a.even * line.c0;
    const Fp6 odds = times_linear(a.odd, line.c1, line.c3);
    return {evens + times_v(odds),
            times_linear(a.even + a.odd, line.c0 + line.c1, line.c3) - evens - odds};
}

Fp12 square(const Fp12& a) {
    const Fp6 cross = a.even * a.odd;
    return {((a.even + a.odd) * (a.even + times_v(a.odd))) - cross - times_v(cross), cross + cross};
}

Fp12 inverse(const Fp12& a) {
    const Fp6 factor = inverse((a.even * a.even) - times_v(a.odd * a.odd));
    return conjugate({a.even * factor, a.odd * factor});
}

Fp12 conjugate(const Fp12& a) { return {a.even, Fp6{} - a.odd}; }

// Granger and Scott, "Faster squaring in the cyclotomic subgroup of sixth degree extensions".
Fp12 cyclotomic_square(const Fp12& a) {
    const auto [s0, s3] = square_over_root(a.even.c0, a.odd.c1);
    const auto [s2, s5] = square_over_root(a.odd.c0, a.even.c2);
    const auto [s4, s7] = square_over_root(a.even.c1, a.odd.c2);
    const auto even = [](const Fp2& part, const Fp2& old) { return twice(part - old) + part; };
    const auto odd = [](const Fp2& part, const Fp2& old) { return twice(part + old) + part; };
    return {{even(s0, a.even.c0), even(s2, a.even.c1), even(s4, a.even.c2)},
            {odd(times_xi(s7), a.odd.c0), odd(s3, a.odd.c1), odd(s5, a.odd.c2)}};
}

Fp12 frobenius(const Fp12& a) {
    const std::array<Fp2, 6>& factors = frobenius_factors();
    const auto map = [&](const Fp2& part, size_t power) {
        return conjugate(part) * factors[power];
    };
    return {{conjugate(a.even.c0), map(a.even.c1, 2), map(a.even.c2, 4)},
            {map(a.odd.c0, 1), map(a.odd.c1, 3), map(a.odd.c2, 5)}};
}

const std::array<Fp2, 6>& frobenius_factors() {
    static const std::array<Fp2, 6> factors = compute_frobenius_factors();
    return factors;
}

}  // namespace assay::crypto::bn254
