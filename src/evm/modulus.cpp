// Algorithm 14.42 of Menezes, van Oorschot and Vanstone, "Handbook of Applied Cryptography".

#include "evm/modulus.hpp"

#include <gmp.h>

#include <bit>
#include <cstddef>

namespace assay::evm {
namespace {

template <size_t Size>
using Number = std::array<uint64_t, Size>;

[[gnu::always_inline]] inline void add_product(Number<3>& sum, uint64_t a, uint64_t b) {
    const Carried product = multiply_add(a, b, 0, 0);
    const Carried low = add_with_carry(sum[0], product.value, 0);
    const Carried middle = add_with_carry(sum[1], product.carry, low.carry);
    sum = {low.value, middle.value, sum[2] + middle.carry};
    // Otherwise the compiler gathers the carries of a column in registers, and adds them last.
    asm("" : "+r"(sum[2]));
}

/// The limbs from First to before End of a product, less what the columns before First carry in.
template <size_t First, size_t End, size_t Left, size_t Right>
[[gnu::always_inline]] inline Number<End - First> columns(const uint64_t* left,
                                                          const Number<Right>& right) {
    Number<End - First> result;
    Number<3> sum{};
#pragma unroll
    for (size_t column = First; column < End; ++column) {
#pragma unroll
        for (size_t i = 0; i < Left; ++i) {
            if (column - i < Right) add_product(sum, left[i], right[column - i]);
        }
        result[column - First] = sum[0];
        sum = {sum[1], sum[2], 0};
    }
    return result;
}

/// Subtracts within five limbs, and says whether that borrowed.
[[gnu::always_inline]] inline bool subtract(Number<5>& result, const uint64_t* a,
                                            const Number<5>& b) {
    uint64_t borrow = 0;
#pragma unroll
    for (size_t i = 0; i < result.size(); ++i) {
        const Carried difference = sub_with_borrow(a[i], b[i], borrow);
        result[i] = difference.value;
        borrow = difference.carry;
    }
    return borrow != 0;
}

}  // namespace

void ModularMultiplier::find_reciprocal() {
    Number<8> dividend;
    dividend.fill(UINT64_MAX);
    Limbs remainder;
    mpn_tdiv_qr(reciprocal_.data(), remainder.data(), 0, dividend.data(), dividend.size(),
                modulus_.limbs.data(), modulus_.limbs.size());
    has_reciprocal_ = true;
}

Word ModularMultiplier::multiply(const Word& a, const Word& b, const Word& modulus) {
    if (modulus != modulus_ || modulus.limbs[3] == 0) {
        modulus_ = modulus;
        has_reciprocal_ = false;
        return mulmod(a, b, modulus);
    }
    if (!has_reciprocal_) find_reciprocal();

    const Number<8> product = columns<0, 8, 4>(a.limbs.data(), b.limbs);
    // From its third limb on, this is the quotient, or falls short of it by at most 3.
    const Number<7> estimate = columns<3, 10, 5>(&product[3], reciprocal_);
    Number<5> rest;
    subtract(rest, product.data(), columns<0, 5, 5>(&estimate[2], modulus.limbs));
    const Limbs& m = modulus.limbs;
    for (Number<5> less; !subtract(less, rest.data(), {m[0], m[1], m[2], m[3], 0});) rest = less;
    return {rest[0], rest[1], rest[2], rest[3]};
}

}  // namespace assay::evm
