#include <array>
#include <cstddef>
#include <cstdlib>

#include "base/word.hpp"
#include "crypto/bn254/field.hpp"
#include "crypto/bn254/groups.hpp"
#include "crypto/scalar.hpp"

namespace assay::crypto::bn254 {
namespace {

constexpr Word beta = 0x59e26bcea0d48bacd4f263f1acdb5c4f5763473177fffffe_w;
constexpr Lattice lattice = {
    .a1 = 0x89d3256894d213e3_w,
    .b1 = -0x6f4d8248eeb859fc8211bbeb7d4f1128_w,
    .a2 = 0x6f4d8248eeb859fd0be4e1541221250b_w,
    .b2 = 0x89d3256894d213e3_w,
    .scaled_b2 = 0x2d91d232ec7e0b3d7_w,
    .scaled_minus_b1 = 0x24ccef014a773d2cf7a7bd9d4391eb18e_w,
};

/// The point (x / z^2, y / z^3), or infinity if z is zero.
struct Jacobian {
    Fp x, y, z;
};

Jacobian doubled(const Jacobian& p) {
    const Fp slope = thrice(square(p.x));
    const Fp two_y = twice(p.y);
    const Fp two_yy = two_y * p.y;
    const Fp scaled_x = twice(p.x * two_yy);
    const Fp x = square(slope) - twice(scaled_x);
    return {x, (slope * (scaled_x - x)) - twice(square(two_yy)), two_y * p.z};
}

/// q is not at infinity.
Jacobian operator+(const Jacobian& p, const Jacobian& q) {
    if (p.z.is_zero()) return q;
    const Fp p_zz = square(p.z);
    const Fp q_zz = square(q.z);
    const Fp scaled_x = p.x * q_zz;
    const Fp scaled_y = p.y * (q_zz * q.z);
    const Fp run = (q.x * p_zz) - scaled_x;
    const Fp rise = (q.y * (p_zz * p.z)) - scaled_y;
    if (run.is_zero() && rise.is_zero()) return doubled(p);
    const Fp run_squared = square(run);
    const Fp run_cubed = run_squared * run;
    const Fp start = scaled_x * run_squared;
    const Fp x = square(rise) - run_cubed - twice(start);
    return {x, (rise * (start - x)) - (scaled_y * run_cubed), (p.z * q.z) * run};
}

Jacobian to_jacobian(const Point& point) { return {point.x, point.y, Fp::one()}; }

Point to_affine(const Jacobian& point) {
    if (point.z.is_zero()) return {};
    const Fp factor = inverse(point.z);
    const Fp squared = square(factor);
    return {point.x * squared, point.y * (squared * factor)};
}

}  // namespace

bool on_curve(const Point& point) {
    return point.is_infinity() ||
           square(point.y) == (square(point.x) * point.x) + thrice(Fp::one());
}

Point add(const Point& a, const Point& b) {
    if (a.is_infinity()) return b;
    if (b.is_infinity()) return a;
    return to_affine(to_jacobian(a) + to_jacobian(b));
}

Point multiply(const Point& point, const Word& scalar) {
    if (point.is_infinity()) return point;
    constexpr unsigned width = 5;
    constexpr size_t length = 128;

    // The odd multiples of the point, and their images under the endomorphism.
    std::array<std::array<Jacobian, 1U << (width - 2)>, 2> tables{{{to_jacobian(point)}}};
    auto& [plain, mapped] = tables;
    const Jacobian step = doubled(plain[0]);
    for (size_t i = 1; i < plain.size(); ++i) plain[i] = plain[i - 1] + step;
    mapped = plain;
    const Fp factor = Fp::from(beta);
    for (Jacobian& entry : mapped) entry.x = entry.x * factor;

    const auto [k1, k2] = split(scalar, lattice);
    const std::array digits{sparse_digits<length>(k1, width), sparse_digits<length>(k2, width)};
    Jacobian sum{};
    for (size_t position = length; position-- > 0;) {
        if (!sum.z.is_zero()) sum = doubled(sum);
        for (size_t half = 0; half < 2; ++half) {
            const int8_t digit = digits[half][position];
            if (digit == 0) continue;
            const Jacobian& term = tables[half][std::abs(digit) / 2];
            sum = sum + Jacobian{term.x, digit < 0 ? -term.y : term.y, term.z};
        }
    }
    return to_affine(sum);
}

}  // namespace assay::crypto::bn254
