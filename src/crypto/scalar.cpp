#include "crypto/scalar.hpp"

#include <gmp.h>

#include <array>
#include <cstddef>

#include "base/word.hpp"

namespace assay::crypto {

Word invert_modulo(const Word& number, const Word& prime) {
    // GMP overwrites its operands, and wants room for one more limb.
    using Buffer = std::array<mp_limb_t, 5>;
    Buffer first{number.limbs[0], number.limbs[1], number.limbs[2], number.limbs[3]};
    Buffer second{prime.limbs[0], prime.limbs[1], prime.limbs[2], prime.limbs[3]};
    Buffer divisor{};
    Buffer factor{};
    mp_size_t signed_size = 0;
    mpn_gcdext(divisor.data(), factor.data(), &signed_size, first.data(), 4, second.data(), 4);
    Word magnitude;
    const auto size = static_cast<size_t>(signed_size < 0 ? -signed_size : signed_size);
    for (size_t i = 0; i < size; ++i) magnitude.limbs[i] = factor[i];
    return signed_size < 0 ? prime - magnitude : magnitude;
}

}  // namespace assay::crypto
