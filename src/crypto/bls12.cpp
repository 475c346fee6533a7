#include "crypto/bls12.hpp"

#include <blst.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/bytes.hpp"

namespace assay::crypto {
namespace {

constexpr size_t element_size = 64;
constexpr size_t padding_size = 16;
constexpr size_t scalar_size = 32;

// The two groups, under the same names.
struct G1 {
    using Field = blst_fp;
    using Affine = blst_p1_affine;
    using Point = blst_p1;
    static constexpr size_t size = 2 * element_size;
    static constexpr auto on_curve = blst_p1_affine_on_curve;
    static constexpr auto in_group = blst_p1_affine_in_g1;
    static constexpr auto is_infinity = blst_p1_affine_is_inf;
    static constexpr auto from_affine = blst_p1_from_affine;
    static constexpr auto to_affine = blst_p1_to_affine;
    static constexpr auto add = blst_p1_add_or_double_affine;
    static constexpr auto multiply = blst_p1_mult;
    static constexpr auto scratch_size = blst_p1s_mult_pippenger_scratch_sizeof;
    static constexpr auto multiply_many = blst_p1s_mult_pippenger;
    static constexpr auto map = blst_map_to_g1;
};

struct G2 {
    using Field = blst_fp2;
    using Affine = blst_p2_affine;
    using Point = blst_p2;
    static constexpr size_t size = 4 * element_size;
    static constexpr auto on_curve = blst_p2_affine_on_curve;
    static constexpr auto in_group = blst_p2_affine_in_g2;
    static constexpr auto is_infinity = blst_p2_affine_is_inf;
    static constexpr auto from_affine = blst_p2_from_affine;
    static constexpr auto to_affine = blst_p2_to_affine;
    static constexpr auto add = blst_p2_add_or_double_affine;
    static constexpr auto multiply = blst_p2_mult;
    static constexpr auto scratch_size = blst_p2s_mult_pippenger_scratch_sizeof;
    static constexpr auto multiply_many = blst_p2s_mult_pippenger;
    static constexpr auto map = blst_map_to_g2;
};

template <typename Group>
using Encoded = std::optional<FixedBytes<Group::size>>;

void write(uint8_t* out, const blst_fp& element) {
    blst_bendian_from_fp(out + padding_size, &element);
}

void write(uint8_t* out, const blst_fp2& element) {
    write(out, element.fp[0]);
    write(out + element_size, element.fp[1]);
}

/// Only a number that is padded with zeros and below the modulus is written back as it was read.
bool read(ByteView input, blst_fp& element) {
    blst_fp_from_bendian(&element, &input[padding_size]);
    FixedBytes<element_size> canonical;
    write(canonical.data(), element);
    return std::ranges::equal(canonical, input.first(element_size));
}

bool read(ByteView input, blst_fp2& element) {
    return read(input, element.fp[0]) && read(input.subspan(element_size), element.fp[1]);
}

/// blst, like the EIP, takes (0, 0) for the point at infinity.
template <typename Group>
bool read_point(ByteView input, typename Group::Affine& point) {
    return read(input, point.x) && read(input.subspan(Group::size / 2), point.y) &&
           Group::on_curve(&point);
}

template <typename Group>
bool read_member(ByteView input, typename Group::Affine& point) {
    return read_point<Group>(input, point) &&
           (Group::is_infinity(&point) || Group::in_group(&point));
}

template <typename Group>
Encoded<Group> encode(const typename Group::Point& point) {
    typename Group::Affine affine;
    Group::to_affine(&affine, &point);
    FixedBytes<Group::size> output;
    write(output.data(), affine.x);
    write(&output[Group::size / 2], affine.y);
    return output;
}

template <typename Group>
Encoded<Group> add(ByteView input) {
    typename Group::Affine first;
    typename Group::Affine second;
    if (input.size() != 2 * Group::size || !read_point<Group>(input, first) ||
        !read_point<Group>(input.subspan(Group::size), second)) {
        return std::nullopt;
    }
    typename Group::Point sum;
    Group::from_affine(&sum, &first);
    Group::add(&sum, &sum, &second);
    return encode<Group>(sum);
}

template <typename Group>
Encoded<Group> multiply_and_sum(ByteView input) {
    constexpr size_t pair_size = Group::size + scalar_size;
    constexpr size_t scalar_bits = 255;
    if (input.empty() || input.size() % pair_size != 0) return std::nullopt;

    std::vector<typename Group::Affine> points;
    std::vector<blst_scalar> scalars;
    for (; !input.empty(); input = input.subspan(pair_size)) {
        typename Group::Affine point;
        if (!read_member<Group>(input, point)) return std::nullopt;
        blst_scalar scalar;
        const bool nonzero = blst_scalar_from_be_bytes(&scalar, &input[Group::size], scalar_size);
        if (!nonzero || Group::is_infinity(&point)) continue;
        points.push_back(point);
        scalars.push_back(scalar);
    }

    typename Group::Point sum{};
    if (points.size() == 1) {
        Group::from_affine(&sum, points.data());
        Group::multiply(&sum, &sum, &scalars[0].b[0], scalar_bits);
    } else if (!points.empty()) {
        // A null second pointer tells blst that the rest follow the first in memory.
        const std::array<const typename Group::Affine*, 2> point_list{points.data()};
        const std::array<const uint8_t*, 2> scalar_list{&scalars[0].b[0]};
        std::vector<limb_t> scratch(Group::scratch_size(points.size()) / sizeof(limb_t));
        Group::multiply_many(&sum, point_list.data(), points.size(), scalar_list.data(),
                             scalar_bits, scratch.data());
    }
    return encode<Group>(sum);
}

template <typename Group>
Encoded<Group> map_to_group(ByteView input) {
    typename Group::Field element;
    if (input.size() != Group::size / 2 || !read(input, element)) return std::nullopt;
    typename Group::Point point;
    Group::map(&point, &element, nullptr);
    return encode<Group>(point);
}

}  // namespace

Encoded<G1> bls12_g1_add(ByteView input) { return add<G1>(input); }
Encoded<G2> bls12_g2_add(ByteView input) { return add<G2>(input); }
Encoded<G1> bls12_g1_msm(ByteView input) { return multiply_and_sum<G1>(input); }
Encoded<G2> bls12_g2_msm(ByteView input) { return multiply_and_sum<G2>(input); }
Encoded<G1> bls12_map_to_g1(ByteView input) { return map_to_group<G1>(input); }
Encoded<G2> bls12_map_to_g2(ByteView input) { return map_to_group<G2>(input); }

std::optional<bool> bls12_pairing_check(ByteView input) {
    constexpr size_t pair_size = G1::size + G2::size;
    if (input.empty() || input.size() % pair_size != 0) return std::nullopt;

    std::vector<G1::Affine> firsts;
    std::vector<G2::Affine> seconds;
    for (; !input.empty(); input = input.subspan(pair_size)) {
        G1::Affine first;
        G2::Affine second;
        if (!read_member<G1>(input, first) || !read_member<G2>(input.subspan(G1::size), second)) {
            return std::nullopt;
        }
        if (G1::is_infinity(&first) || G2::is_infinity(&second)) continue;
        firsts.push_back(first);
        seconds.push_back(second);
    }
    if (firsts.empty()) return true;

    const std::array<const G1::Affine*, 2> first_list{firsts.data()};
    const std::array<const G2::Affine*, 2> second_list{seconds.data()};
    blst_fp12 product;
    blst_miller_loop_n(&product, second_list.data(), first_list.data(), firsts.size());
    blst_final_exp(&product, &product);
    return blst_fp12_is_one(&product);
}

}  // namespace assay::crypto
