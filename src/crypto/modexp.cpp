#include "crypto/modexp.hpp"

#include <gmp.h>

#include <cstddef>

#include "base/bytes.hpp"

namespace assay::crypto {
namespace {

class Integer {
public:
    explicit Integer(ByteView digits) {
        mpz_init(&value_);
        // GMP imports whole limbs much faster than single bytes.
        const bool whole = digits.size() % sizeof(mp_limb_t) == 0;
        const size_t unit = whole ? sizeof(mp_limb_t) : 1;
        mpz_import(&value_, digits.size() / unit, 1, unit, 1, 0, digits.data());
    }
    Integer(const Integer&) = delete;
    Integer(Integer&&) = delete;
    Integer& operator=(const Integer&) = delete;
    Integer& operator=(Integer&&) = delete;
    ~Integer() { mpz_clear(&value_); }

    mpz_ptr get() { return &value_; }

private:
    MP_INT value_{};
};

}  // namespace

Bytes modexp(ByteView base, ByteView exponent, ByteView modulus) {
    Bytes result(modulus.size());
    Integer divisor(modulus);
    if (mpz_sgn(divisor.get()) == 0) return result;
    Integer power(base);
    mpz_powm(power.get(), power.get(), Integer(exponent).get(), divisor.get());
    const size_t size = (mpz_sizeinbase(power.get(), 2) + 7) / 8;
    mpz_export(&result[result.size() - size], nullptr, 1, 1, 1, 0, power.get());
    return result;
}

}  // namespace assay::crypto
