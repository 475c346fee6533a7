// The optimal ate pairing. All pairs share the squarings of one Miller loop, and one final power.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "base/word.hpp"
#include "crypto/bn254/field.hpp"
#include "crypto/bn254/groups.hpp"
#include "crypto/bn254/tower.hpp"
#include "crypto/scalar.hpp"

namespace assay::crypto::bn254 {
namespace {

/// The parameter u, from which the prime and the order are derived.
constexpr Word seed = 4965661367192848881U;

/// 3 / xi.
const Fp2& twist_constant() {
    static const Fp2 constant = inverse(times_xi({.real = Fp::one()})) * thrice(Fp::one());
    return constant;
}

/// The Frobenius map, carried over to the twist. On G2 it multiplies by the prime.
TwistPoint frobenius(const TwistPoint& point) {
    return {conjugate(point.x) * frobenius_factors()[2],
            conjugate(point.y) * frobenius_factors()[3]};
}

/// Walks through multiples of a pair's second point, as (x / z, y / z). Each step multiplies the
/// product by the line that it follows, taken at the first point. The formulas are those of
/// Costello, Lange and Naehrig. Where they do not apply, z becomes zero and stays so.
class Walk {
public:
    explicit Walk(const Pair& pair)
        : pair_(pair), x_(pair.second.x), y_(pair.second.y), z_{.real = Fp::one()} {}

    void double_point(Fp12& product) {
        const Fp2 yy = square(y_);
        const Fp2 zz = square(z_);
        const Fp2 two_yz = square(y_ + z_) - yy - zz;
        const Fp2 three_bzz = thrice(zz) * twist_constant();
        const Fp2 nine_bzz = thrice(three_bzz);
        apply(product, two_yz, thrice(square(x_)), yy - three_bzz);
        x_ = twice(x_ * y_) * (yy - nine_bzz);
        y_ = square(yy + nine_bzz) - thrice(square(twice(three_bzz)));
        z_ = twice(twice(yy)) * two_yz;
    }

    void add_start(Fp12& product, int sign) {
        add(product, sign < 0 ? -pair_.second : pair_.second);
    }

    /// Takes the last two steps, and tells whether the second point Q is in G2. With f for the
    /// Frobenius map, the walk ends at (6u + 2 + f - f^2) Q. That is -f^3 Q just on G2, because the
    /// norm of 6u + 2 + f - f^2 + f^3 is a multiple of the order and is coprime to the cofactor.
    bool finish(Fp12& product) {
        const TwistPoint first = frobenius(pair_.second);
        const TwistPoint second = -frobenius(first);
        add(product, first);
        add(product, second);
        const TwistPoint end = frobenius(second);
        return !z_.is_zero() && x_ == end.x * z_ && y_ == end.y * z_;
    }

private:
    void add(Fp12& product, const TwistPoint& point) {
        const Fp2 rise = y_ - (point.y * z_);
        const Fp2 run = x_ - (point.x * z_);
        apply(product, run, rise, (rise * point.x) - (run * point.y));
        const Fp2 run_squared = square(run);
        const Fp2 run_cubed = run_squared * run;
        const Fp2 start = x_ * run_squared;
        const Fp2 end = run_cubed + (z_ * square(rise)) - twice(start);
        x_ = run * end;
        y_ = (rise * (start - end)) - (run_cubed * y_);
        z_ = z_ * run_cubed;
    }

    /// The line is run y - rise x + offset.
    void apply(Fp12& product, const Fp2& run, const Fp2& rise, const Fp2& offset) const {
        if (pair_.first.is_infinity()) return;
        product = product * Line{run * pair_.first.y, rise * -pair_.first.x, offset};
    }

    Pair pair_;
    Fp2 x_, y_, z_;
};

/// base^u, in the cyclotomic subgroup.
Fp12 power_of_seed(const Fp12& base) {
    constexpr auto digits = sparse_digits<63>(seed, 4);
    static_assert(digits.back() == 1);
    std::array<Fp12, 4> odd_powers{base};
    const Fp12 squared = cyclotomic_square(base);
    for (size_t i = 1; i < odd_powers.size(); ++i) odd_powers[i] = odd_powers[i - 1] * squared;

    Fp12 power = base;
    for (const int8_t digit : digits | std::views::reverse | std::views::drop(1)) {
        power = cyclotomic_square(power);
        if (digit == 0) continue;
        const Fp12& factor = odd_powers[std::abs(digit) / 2];
        power = power * (digit < 0 ? conjugate(factor) : factor);
    }
    return power;
}

/// Raises to (prime^12 - 1) / order times a number that is coprime to the order, after
/// Fuentes-Castañeda, Knapp and Rodríguez-Henríquez, "Faster hashing to G2".
Fp12 final_power(const Fp12& product) {
    const Fp12 unitary = conjugate(product) * inverse(product);
    const Fp12 f = frobenius(frobenius(unitary)) * unitary;

    // Each name is the exponent of f.
    const Fp12 two_u = cyclotomic_square(power_of_seed(f));
    const Fp12 six_u = cyclotomic_square(two_u) * two_u;
    const Fp12 six_uu = power_of_seed(six_u);
    const Fp12 twelve_uuu = power_of_seed(cyclotomic_square(six_uu));

    // The exponent's digits in base prime.
    const Fp12 digit2 = twelve_uuu * six_uu * six_u;
    const Fp12 digit1 = digit2 * conjugate(two_u);
    const Fp12 digit0 = digit2 * six_uu * f;
    const Fp12 digit3 = digit1 * conjugate(f);
    return frobenius(frobenius(frobenius(digit3) * digit2) * digit1) * digit0;
}

}  // namespace

bool on_curve(const TwistPoint& point) {
    return point.is_infinity() || square(point.y) == (square(point.x) * point.x) + twist_constant();
}

std::optional<bool> pairing_check(std::span<const Pair> pairs) {
    std::vector<Walk> walks;
    for (const Pair& pair : pairs) {
        if (!pair.second.is_infinity()) walks.emplace_back(pair);
    }
    if (walks.empty()) return true;

    constexpr auto digits = sparse_digits<66>((seed * 6) + 2, 2);
    static_assert(digits.back() == 1);
    Fp12 product = Fp12::one();
    for (const int8_t digit : digits | std::views::reverse | std::views::drop(1)) {
        product = square(product);
        for (Walk& walk : walks) {
            walk.double_point(product);
            if (digit != 0) walk.add_start(product, digit);
        }
    }
    for (Walk& walk : walks) {
        if (!walk.finish(product)) return std::nullopt;
    }
    return final_power(product) == Fp12::one();
}

}  // namespace assay::crypto::bn254
