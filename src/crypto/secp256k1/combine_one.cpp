// One combination as quickly as possible. The only part that must be done in order is doubling R
// 129 times, and with its products side by side, a doubling takes as long as two multiplications.
// Spare lanes find R's y meanwhile. Then the powers that the scalars call for are summed, eight at
// a time: those of each scalar's first half in lanes 0 to 3, and of its second half in lanes 4
// to 7.
#ifdef __x86_64__

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "base/word.hpp"
#include "crypto/secp256k1/curve.hpp"
#include "crypto/secp256k1/field.hpp"
#include "crypto/secp256k1/points.hpp"

namespace assay::crypto::secp256k1 {
namespace {

constexpr size_t half_lanes = lane_count / 2;

/// 2^i R for each i, with its y multiplied by that of R.
using Powers = std::array<Stored, half_bits>;

/// Gives 1 / y from y^2.
constexpr Word root_exponent = (prime - 3) >> 2U;

/// Which lane the accumulator of the root is multiplied by, at this step.
constexpr int64_t root_factor_lane(size_t step) {
    return step < 256 && root_exponent.bit(step) ? 5 : 7;
}

/// Fills in the powers, and returns the root_exponent power of yy in all lanes.
///
/// R's y is not known yet, but its square yy is enough. With Y standing for y times the true Y,
/// and W for 3 b yy Z, the usual doubling is
///     A = Y^2, C = Z W, D = A - 3 C;
///     X' = 2 X Y D, Y' = D (A + C) + 8 A C, Z' = 8 A Y Z, W' = 8 A Y W.
/// Lanes 0 to 3 hold X, Y, Z and W, and lane 4 is for the fifth product of each step. Lane 5 holds
/// repeated squares of yy, lane 6 the product of those that the exponent calls for, and lane 7 one.
[[ASSAY_AVX512]] Field double_repeatedly(const Field& x, const Field& yy, Powers& powers) {
    Field state = select(0b0000'0001, x, select(0b0010'0010, yy, constant(1)));
    state = select(0b0000'1000, carry(scale(yy, three_b)), state);
    for (size_t i = 0;; ++i) {
#pragma unroll
        for (size_t limb = 0; limb < limb_count; ++limb) {
            std::memcpy(&powers[i].limbs[3 * limb], &state.limbs[limb], 4 * sizeof(int64_t));
        }
        if (i + 1 == powers.size()) return permute(state, splat(6));

        // X Y, A, Y Z, Y W, C.
        const Loose first = permute(state, Vector{0, 1, 2, 3, 2, 5, 6, 7}) *
                            permute(state, Vector{1, 1, 1, 1, 3, 5, root_factor_lane(2 * i), 7});
        const Loose c = permute(first, splat(4));
        const Loose left = first + select(0b0000'0010, c, Loose{});
        const Loose right =
            scale(permute(first, Vector{1, 1, 1, 1, 1, 5, root_factor_lane((2 * i) + 1), 7}),
                  Vector{2, 1, 8, 8, 8, 1, 1, 1}) -
            scale(c, Vector{6, 3});
        // X', D (A + C), Z', W', 8 A C.
        const Loose second = carry(left) * carry(right);
        state = carry(second + select(0b0000'0010, permute(second, splat(4)), Loose{}));
    }
}

/// Deals out the terms of each half to its lanes.
template <size_t MostPerHalf>
class Schedule {
public:
    Schedule() { rows_.fill(no_terms); }

    void push(size_t half, const Stored* point, bool negate) {
        const size_t index = counts_[half]++;
        rows_[index / half_lanes].set((half * half_lanes) + (index % half_lanes), point, negate);
    }

    [[nodiscard]] std::span<const Terms> rows() const {
        return {rows_.data(), (std::max(counts_[0], counts_[1]) + half_lanes - 1) / half_lanes};
    }

private:
    std::array<Terms, (MostPerHalf + half_lanes - 1) / half_lanes> rows_;
    std::array<size_t, 2> counts_{};
};

Schedule<generator_windows> schedule_generator(const std::array<Word, 2>& halves) {
    Schedule<generator_windows> schedule;
    for (size_t half = 0; half < 2; ++half) {
        const auto digits = signed_windows<generator_width>(halves[half]);
        for (size_t window = 0; window < generator_windows; ++window) {
            schedule.push(half, generator_multiple(window, digits[window]), digits[window] < 0);
        }
    }
    return schedule;
}

/// k = (3k - k) / 2, and subtracting bit by bit leaves no two neighbouring digits non-zero.
Schedule<half_bits / 2> schedule_powers(const std::array<Word, 2>& halves, const Powers& powers) {
    Schedule<half_bits / 2> schedule;
    for (size_t half = 0; half < 2; ++half) {
        const Word subtracted = ashr(halves[half], 1);
        const Word nonzero = subtracted ^ (subtracted + halves[half]);
        for (unsigned limb = 0; limb < 3; ++limb) {
            for (uint64_t bits = nonzero.limbs[limb]; bits != 0; bits &= bits - 1) {
                const unsigned position = (64 * limb) + std::countr_zero(bits);
                schedule.push(half, &powers[position], subtracted.bit(position));
            }
        }
    }
    return schedule;
}

[[ASSAY_AVX512]] Projective combine(const Combination& combination) {
    Powers powers;
    const auto generator_terms = schedule_generator(combination.generator_scalar);
    const auto point_terms = schedule_powers(combination.point_scalar, powers);

    const Field x = constant(combination.x);
    const Field yy = carry((carry(square(x)) * x) + constant(7));
    Field inverse_y = double_repeatedly(x, yy, powers);
    const Field y = carry(yy * inverse_y);
    if (number_in(carry(y * inverse_y), 0) != 1) return {};
    if (number_in(y, 0).bit(0) != combination.parity) inverse_y = carry(Loose{} - inverse_y);

    Points sum = load(generator_terms.rows()[0]);
    for (const Terms& row : generator_terms.rows().subspan(1)) add(sum, sum, load(row));
    for (const Terms& row : point_terms.rows()) {
        Points term = load(row);
        term.y = carry(term.y * inverse_y);
        add(sum, sum, term);
    }
    apply_endomorphism(sum, 0b1111'0000);
    for (const int64_t distance : {4, 2, 1}) {
        add(sum, sum, permute_points(sum, Vector{0, 1, 2, 3, 4, 5, 6, 7} ^ distance));
    }
    return {number_in(sum.x, 0), number_in(sum.y, 0), number_in(sum.z, 0)};
}

}  // namespace

Projective combine_one(const Combination& combination) { return combine(combination); }

}  // namespace assay::crypto::secp256k1

#endif
