#ifdef __x86_64__

#include "crypto/secp256k1/points.hpp"

#include <array>
#include <cstddef>
#include <cstdlib>
#include <vector>

#include "base/word.hpp"
#include "crypto/secp256k1/curve.hpp"
#include "crypto/secp256k1/field.hpp"

namespace assay::crypto::secp256k1 {
namespace {

using Matrix = std::array<Vector, lane_count>;

/// Three perfect shuffles of rows swap the three bits of the row and of the column.
ASSAY_LANES Matrix transpose(Matrix rows) {
#pragma unroll
    for (int pass = 0; pass < 3; ++pass) {
        const Matrix old = rows;
#pragma unroll
        for (size_t i = 0; i < 4; ++i) {
            rows[2 * i] = __builtin_shufflevector(old[i], old[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            rows[(2 * i) + 1] =
                __builtin_shufflevector(old[i], old[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
    }
    return rows;
}

constexpr size_t window_entries = (size_t{1} << (generator_width - 1)) + 1;

[[ASSAY_AVX512]] std::vector<Stored> build_generator_table() {
    constexpr size_t rounded_windows = 2 * lane_count;
    static_assert(generator_windows <= rounded_windows);
    Points power{constant(0x79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798_w),
                 constant(0x483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8_w),
                 constant(1)};
    std::vector<Stored> table(rounded_windows * window_entries);
    for (size_t first = 0; first < rounded_windows; first += lane_count) {
        Points steps{};
        for (size_t lane = 0; lane < lane_count; ++lane) {
            const Mask mask = 1U << lane;
            steps = {select(mask, power.x, steps.x), select(mask, power.y, steps.y),
                     select(mask, power.z, steps.z)};
            for (size_t i = 0; i < generator_width; ++i) double_in_place(power);
        }
        Points multiple = load(no_terms);
        for (size_t digit = 0; digit < window_entries; ++digit) {
            store(multiple, &table[(first * window_entries) + digit], window_entries);
            add(multiple, multiple, steps);
        }
    }
    return table;
}

}  // namespace

[[ASSAY_AVX512]] void add(Points& sum, const Points& p, const Points& q) {
    const Loose xx = p.x * q.x;
    const Loose yy = p.y * q.y;
    const Loose zz = p.z * q.z;
    // Each of these is the sum of the two mixed products, such as p.x q.y + p.y q.x.
    const Field xy = carry((carry(p.x + p.y) * carry(q.x + q.y)) - xx - yy);
    const Field yz = carry((carry(p.y + p.z) * carry(q.y + q.z)) - yy - zz);
    const Field xz = carry(scale((carry(p.x + p.z) * carry(q.x + q.z)) - xx - zz, three_b));
    const Field three_xx = carry(scale(xx, 3));
    const Field below = carry(yy - scale(zz, three_b));
    const Field above = carry(yy + scale(zz, three_b));
    sum.x = carry((xy * below) - (yz * xz));
    sum.y = carry((above * below) + (three_xx * xz));
    sum.z = carry((yz * above) + (three_xx * xy));
}

[[ASSAY_AVX512]] void double_in_place(Points& p) {
    const Loose yy = square(p.y);
    const Loose bzz = scale(square(p.z), three_b);
    const Field xy = carry(p.x * p.y);
    const Field yz = carry(p.y * p.z);
    const Field below = carry(yy - scale(bzz, 3));
    const Field above = carry(yy + scale(bzz, 3));
    p.y = carry(square(above) - scale(square(carry(bzz)), 12));
    p.z = carry(scale(carry(yy) * yz, 8));
    p.x = carry(scale(xy * below, 2));
}

[[ASSAY_AVX512]] Points load(const Terms& terms) {
    std::array<Matrix, 2> halves{};
#pragma unroll
    for (size_t half = 0; half < 2; ++half) {
#pragma unroll
        for (size_t lane = 0; lane < lane_count; ++lane) {
            halves[half][lane] = _mm512_load_si512(&terms.points[lane]->limbs[8 * half]);
        }
        halves[half] = transpose(halves[half]);
    }
    const auto& [a, b] = halves;
    const Loose y{a[1], a[4], a[7], b[2], b[5]};
    return {{a[0], a[3], a[6], b[1], b[4]},
            carry(select(terms.negated, Loose{} - y, y)),
            {a[2], a[5], b[0], b[3], b[6]}};
}

[[ASSAY_AVX512]] void store(const Points& p, Stored* first, size_t stride) {
    const auto& x = p.x.limbs;
    const auto& y = p.y.limbs;
    const auto& z = p.z.limbs;
    const Matrix a = transpose({x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2]});
    const Matrix b = transpose({z[2], x[3], y[3], z[3], x[4], y[4], z[4]});
#pragma unroll
    for (size_t lane = 0; lane < lane_count; ++lane) {
        _mm512_store_si512(&first[lane * stride].limbs[0], a[lane]);
        _mm512_store_si512(&first[lane * stride].limbs[8], b[lane]);
    }
}

const Stored* generator_multiple(size_t window, int digit) {
    static const std::vector<Stored> table = build_generator_table();
    const Stored* entry = &table[(window * window_entries) + std::abs(digit)];
    // Callers look up all their entries before they start to add.
    __builtin_prefetch(&entry->limbs[0]);
    __builtin_prefetch(&entry->limbs[8]);
    return entry;
}

}  // namespace assay::crypto::secp256k1

#endif
