#include "crypto/kzg.hpp"

#include <blst.h>

#include <array>
#include <cstddef>
#include <string_view>

#include "base/bytes.hpp"
#include "base/hex.hpp"

namespace assay::crypto {
namespace {

/// [s]G2, for the secret s of Ethereum's KZG ceremony: all that verifying needs from its setup.
constexpr std::string_view setup_point_hex =
    "b5bfd7dd8cdeb128843bc287230af38926187075cbfbefa81009a2ce615ac53d"
    "2914e5870cb452d2afaaab24f3499f72185cbfee53492714734429b7b38608e2"
    "3926c911cceceac9a36851477ba4c60b087041de621000edc98edada20c1def2";

blst_p2_affine decode_setup_point() {
    blst_p2_affine point;
    blst_p2_uncompress(&point, parse_hex(setup_point_hex).data());
    return point;
}

bool read(ByteView input, blst_p1_affine& point) {
    return input.size() == 48 && blst_p1_uncompress(&point, input.data()) == BLST_SUCCESS &&
           blst_p1_affine_in_g1(&point);
}

bool read(ByteView input, blst_scalar& scalar) {
    if (input.size() != sizeof scalar) return false;
    blst_scalar_from_bendian(&scalar, input.data());
    return blst_scalar_fr_check(&scalar);
}

blst_p1 multiply(const blst_p1_affine& point, const blst_scalar& scalar) {
    constexpr size_t scalar_bits = 255;
    blst_p1 product;
    blst_p1_from_affine(&product, &point);
    blst_p1_mult(&product, &product, &scalar.b[0], scalar_bits);
    return product;
}

}  // namespace

bool kzg_verify_proof(ByteView commitment, ByteView z, ByteView y, ByteView proof) {
    blst_p1_affine committed;
    blst_p1_affine quotient;
    blst_scalar place;
    blst_scalar value;
    if (!read(commitment, committed) || !read(proof, quotient) || !read(z, place) ||
        !read(y, value)) {
        return false;
    }

    // The EIP checks e(C - yG, H) = e(Q, sH - zH). Moving z to the cheaper group gives
    // e(C - yG + zQ, -H) e(Q, sH) = 1.
    blst_p1 sum = multiply(*blst_p1_affine_generator(), value);
    blst_p1_cneg(&sum, true);
    const blst_p1 shifted = multiply(quotient, place);
    blst_p1_add_or_double(&sum, &sum, &shifted);
    blst_p1_add_or_double_affine(&sum, &sum, &committed);
    // A pairing is one only at infinity, which blst's shared loop cannot take.
    if (blst_p1_is_inf(&sum) || blst_p1_affine_is_inf(&quotient)) {
        return blst_p1_is_inf(&sum) && blst_p1_affine_is_inf(&quotient);
    }
    blst_p1_affine left;
    blst_p1_to_affine(&left, &sum);

    static const blst_p2_affine setup_point = decode_setup_point();
    const std::array<const blst_p1_affine*, 2> firsts{&left, &quotient};
    const std::array<const blst_p2_affine*, 2> seconds{&BLS12_381_NEG_G2, &setup_point};
    blst_fp12 product;
    blst_miller_loop_n(&product, seconds.data(), firsts.data(), firsts.size());
    blst_final_exp(&product, &product);
    return blst_fp12_is_one(&product);
}

}  // namespace assay::crypto
