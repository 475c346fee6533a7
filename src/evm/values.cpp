#include "evm/values.hpp"

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace assay::evm {

Word Values::taylor_exponential(Nat numerator, Nat denominator) {
    if (denominator.value == 0) return {};
    const mpz_class divisor{denominator.value};
    const mpz_class cap = divisor << 256U;
    mpz_class sum;
    mpz_class term = divisor;
    for (uint64_t i = 1; term != 0; ++i) {
        sum += term;
        if (sum >= cap) return Word::max();
        term *= numerator.value;
        term /= denominator.value;
        term /= i;
    }
    sum /= denominator.value;
    Word result;
    mpz_export(result.limbs.data(), nullptr, -1, sizeof(uint64_t), 0, 0, sum.get_mpz_t());
    return result;
}

Natural Values::count_zeros(Bytes bytes) {
    constexpr uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
    uint64_t zeros = 0;
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
        uint64_t group = 0;
        std::memcpy(&group, bytes.data(), sizeof group);
        // Only in a byte of zero does neither the sum nor the byte itself set the high bit.
        zeros += std::popcount(~(((group & low_bits) + low_bits) | group | low_bits));
    }
    return Nat{zeros + std::ranges::count(bytes, 0)};
}

Natural Values::count_storage_keys(std::span<const AccessEntry> access_list) {
    Nat keys;
    for (const AccessEntry& entry : access_list) keys += count(entry.keys);
    return keys;
}

Hash Values::padded(Bytes start) {
    Hash bytes;
    std::ranges::copy(start, bytes.begin());
    return bytes;
}

}  // namespace assay::evm
