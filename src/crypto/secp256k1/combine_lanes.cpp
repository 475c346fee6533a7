// Eight combinations at once. All lanes take the same steps, so the windows are of fixed width.
#ifdef __x86_64__

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "base/word.hpp"
#include "crypto/secp256k1/curve.hpp"
#include "crypto/secp256k1/field.hpp"
#include "crypto/secp256k1/points.hpp"

namespace assay::crypto::secp256k1 {
namespace {

constexpr size_t width = 5;
constexpr size_t windows = half_bits / width;
constexpr size_t entries = (size_t{1} << (width - 1)) + 1;
constexpr Mask all_lanes = 0xff;

using Combinations = std::span<const Combination, lane_count>;

/// base^(2^count) times the factor.
[[ASSAY_AVX512, gnu::noinline]] Field extend(const Field& base, int count, const Field& factor) {
    Field power = base;
    for (int i = 0; i < count; ++i) power = carry(square(power));
    return carry(power * factor);
}

/// The power (prime + 1) / 4, which is a square root if there is one. In binary that is 223 ones,
/// a zero, 22 ones, and 00001100. Each name below is a run of ones.
[[ASSAY_AVX512]] Field square_root(const Field& run1) {
    const Field run2 = extend(run1, 1, run1);
    const Field run3 = extend(run2, 1, run1);
    const Field run11 = extend(extend(extend(run3, 3, run3), 3, run3), 2, run2);
    const Field run22 = extend(run11, 11, run11);
    const Field run44 = extend(run22, 22, run22);
    const Field run88 = extend(run44, 44, run44);
    const Field run223 = extend(extend(extend(run88, 88, run88), 44, run44), 3, run3);
    return extend(extend(extend(run223, 23, run22), 6, run2), 2, constant(1));
}

/// Finds each R, and tells in which lanes there is one.
[[ASSAY_AVX512]] Mask lift(Combinations combinations, Points& point) {
    Field x{};
    for (size_t lane = 0; lane < lane_count; ++lane) {
        x = select(1U << lane, constant(combinations[lane].x), x);
    }
    const Field yy = carry((carry(square(x)) * x) + constant(7));
    const Field y = square_root(yy);
    const Field error = carry(square(y) - yy);
    Mask found = 0;
    Mask negated = 0;
    for (size_t lane = 0; lane < lane_count; ++lane) {
        found |= static_cast<unsigned>(number_in(error, lane).is_zero()) << lane;
        negated |= static_cast<unsigned>(number_in(y, lane).bit(0) != combinations[lane].parity)
                   << lane;
    }
    point = {x, select(negated, carry(Loose{} - y), y), constant(1)};
    return found;
}

/// For each lane, the multiples of its point from 0 up.
using Multiples = std::array<Stored, lane_count * entries>;

[[ASSAY_AVX512]] void tabulate(const Points& point, Multiples& multiples) {
    store(load(no_terms), multiples.data(), entries);
    store(point, &multiples[1], entries);
    Points multiple = point;
    for (size_t digit = 2; digit < entries; ++digit) {
        add(multiple, multiple, point);
        store(multiple, &multiples[digit], entries);
    }
}

[[ASSAY_AVX512]] Points multiply_points(Combinations combinations, const Points& point) {
    Multiples multiples;
    tabulate(point, multiples);
    std::array<std::array<Terms, 2>, windows> terms{};
    for (size_t lane = 0; lane < lane_count; ++lane) {
        for (size_t half = 0; half < 2; ++half) {
            const auto digits = signed_windows<width>(combinations[lane].point_scalar[half]);
            for (size_t window = 0; window < windows; ++window) {
                const Stored* multiple = &multiples[(lane * entries) + std::abs(digits[window])];
                terms[window][half].set(lane, multiple, digits[window] < 0);
            }
        }
    }

    Points sum = load(terms.back()[0]);
    for (size_t window = windows; window-- > 0;) {
        Points mapped = load(terms[window][1]);
        apply_endomorphism(mapped, all_lanes);
        if (window != windows - 1) {
            for (size_t i = 0; i < width; ++i) double_in_place(sum);
            add(sum, sum, load(terms[window][0]));
        }
        add(sum, sum, mapped);
    }
    return sum;
}

[[ASSAY_AVX512]] Points multiply_generator(Combinations combinations, size_t half) {
    std::array<Terms, generator_windows> terms{};
    for (size_t lane = 0; lane < lane_count; ++lane) {
        const auto digits =
            signed_windows<generator_width>(combinations[lane].generator_scalar[half]);
        for (size_t window = 0; window < generator_windows; ++window) {
            terms[window].set(lane, generator_multiple(window, digits[window]), digits[window] < 0);
        }
    }
    Points sum = load(terms[0]);
    for (size_t window = 1; window < generator_windows; ++window)
        add(sum, sum, load(terms[window]));
    if (half == 1) apply_endomorphism(sum, all_lanes);
    return sum;
}

[[ASSAY_AVX512]] void combine(Combinations combinations,
                              std::span<Projective, lane_count> results) {
    Points point{};
    const Mask found = lift(combinations, point);
    Points sum = multiply_points(combinations, point);
    add(sum, sum, multiply_generator(combinations, 0));
    add(sum, sum, multiply_generator(combinations, 1));
    sum.z = select(found, sum.z, Field{});
    for (size_t lane = 0; lane < lane_count; ++lane) {
        results[lane] = {number_in(sum.x, lane), number_in(sum.y, lane), number_in(sum.z, lane)};
    }
}

}  // namespace

void combine_lanes(Combinations combinations, std::span<Projective, lane_count> results) {
    combine(combinations, results);
}

}  // namespace assay::crypto::secp256k1

#endif
