// The signer's key is (-hash / r) G + (s / r) R. Signatures are taken in chunks that share their
// inversions, and whose keys are hashed side by side.
#ifdef __x86_64__

#include "crypto/secp256k1/recovery.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "base/word.hpp"
#include "crypto/keccak.hpp"
#include "crypto/scalar.hpp"
#include "crypto/secp256k1.hpp"
#include "crypto/secp256k1/curve.hpp"

namespace assay::crypto::secp256k1 {
namespace {

constexpr const Word& order = secp256k1_order;

/// Up to this many combinations are quicker one by one than in lanes.
constexpr size_t most_one_by_one = 3;

/// Both moduli are just below 2^256, so the high half of a product folds into the low one.
template <const Word& Modulus>
[[gnu::always_inline]] inline WideWord fold(const WideWord& number) {
    const WideWord product = multiply_wide(number.high, -Modulus);
    const Word low = product.low + number.low;
    return {low, product.high + (low < number.low ? 1U : 0U)};
}

template <const Word& Modulus>
Word multiply(const Word& a, const Word& b) {
    WideWord product = multiply_wide(a, b);
    // The high half shrinks to at most 130 bits, then 3, then 1.
#pragma unroll
    for (int i = 0; i < 3; ++i) product = fold<Modulus>(product);
    if (!product.high.is_zero()) product.low -= Modulus;
    return product.low < Modulus ? product.low : product.low - Modulus;
}

/// Inverts numbers that are not zero, with one inversion and three multiplications for each.
template <const Word& Modulus, size_t Capacity>
void invert_all(std::array<Word, Capacity>& numbers, size_t count) {
    std::array<Word, Capacity> products{numbers[0]};
    for (size_t i = 1; i < count; ++i) products[i] = multiply<Modulus>(products[i - 1], numbers[i]);
    Word inverse = invert_modulo(products[count - 1], Modulus);
    for (size_t i = count - 1; i > 0; --i) {
        const Word number = numbers[i];
        numbers[i] = multiply<Modulus>(inverse, products[i - 1]);
        inverse = multiply<Modulus>(inverse, number);
    }
    numbers[0] = inverse;
}

bool in_range(const SignedHash& signature) {
    return !signature.r.is_zero() && signature.r < order && !signature.s.is_zero() &&
           signature.s < order;
}

/// A signature that is out of range goes through the same steps, and its result is dropped.
template <size_t Capacity>
std::array<Projective, Capacity> find_keys(std::span<const SignedHash> signatures) {
    const size_t count = signatures.size();
    std::array<Word, Capacity> inverses;
    for (size_t i = 0; i < count; ++i) inverses[i] = in_range(signatures[i]) ? signatures[i].r : 1;
    invert_all<order>(inverses, count);

    std::array<Combination, Capacity> combinations;
    for (size_t i = 0; i < count; ++i) {
        const SignedHash& signature = signatures[i];
        combinations[i] = {
            split(multiply<order>(to_word(signature.hash), order - inverses[i]), lattice),
            split(multiply<order>(signature.s, inverses[i]), lattice), signature.r,
            signature.parity};
    }

    std::array<Projective, Capacity> keys;
    size_t done = 0;
    for (; done + most_one_by_one < count; done += lane_count) {
        combine_lanes(std::span<const Combination, lane_count>(&combinations[done], lane_count),
                      std::span<Projective, lane_count>(&keys[done], lane_count));
    }
    for (; done < count; ++done) keys[done] = combine_one(combinations[done]);
    return keys;
}

template <size_t Capacity>
void recover_chunk(std::span<const SignedHash> signatures,
                   std::span<std::optional<Address>> signers) {
    static_assert(Capacity <= most_one_by_one || Capacity % lane_count == 0);
    const size_t count = signatures.size();
    const std::array<Projective, Capacity> keys = find_keys<Capacity>(signatures);

    std::array<Word, Capacity> inverses;
    for (size_t i = 0; i < count; ++i) inverses[i] = keys[i].z.is_zero() ? 1 : keys[i].z;
    invert_all<prime>(inverses, count);

    std::array<FixedBytes<64>, Capacity> encoded;
    std::array<ByteView, Capacity> views;
    for (size_t i = 0; i < count; ++i) {
        multiply<prime>(keys[i].x, inverses[i]).store(encoded[i].data());
        multiply<prime>(keys[i].y, inverses[i]).store(&encoded[i][32]);
        views[i] = encoded[i];
    }
    std::array<Hash, Capacity> hashes;
    keccak256_many({views.data(), count}, {hashes.data(), count});
    for (size_t i = 0; i < count; ++i) {
        const bool valid = in_range(signatures[i]) && !keys[i].z.is_zero();
        signers[i] = valid ? std::optional(to_address(hashes[i])) : std::nullopt;
    }
}

}  // namespace

void recover_in_lanes(std::span<const SignedHash> signatures,
                      std::span<std::optional<Address>> signers) {
    if (signatures.size() == 1) {
        recover_chunk<1>(signatures, signers);
        return;
    }
    constexpr size_t chunk_size = 8 * lane_count;
    for (size_t start = 0; start < signatures.size(); start += chunk_size) {
        const size_t count = std::min(chunk_size, signatures.size() - start);
        recover_chunk<chunk_size>(signatures.subspan(start, count), signers.subspan(start, count));
    }
}

}  // namespace assay::crypto::secp256k1

#endif
