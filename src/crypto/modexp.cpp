#include "crypto/modexp.hpp"

#include <gmp.h>

#include <cstddef>
#include <optional>

#include "base/bytes.hpp"
#include "crypto/bn254/field.hpp"
#include "crypto/scalar.hpp"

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

constexpr Word bn254_order = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001_w;

/// Verifiers of proofs divide in BN254's fields by raising to the prime less two. That is most of
/// this precompile's work on mainnet, and a direct inversion is several times as fast.
std::optional<Word> as_inversion(ByteView base, ByteView exponent, ByteView modulus) {
    if (base.size() != sizeof(Word) || exponent.size() != sizeof(Word) ||
        modulus.size() != sizeof(Word)) {
        return std::nullopt;
    }
    const Word number = to_word(base);
    const Word prime = to_word(modulus);
    if (prime != bn254::prime && prime != bn254_order) return std::nullopt;
    if (to_word(exponent) != prime - 2 || number.is_zero() || number >= prime) return std::nullopt;
    return invert_modulo(number, prime);
}

}  // namespace

Bytes modexp(ByteView base, ByteView exponent, ByteView modulus) {
    if (const auto inverse = as_inversion(base, exponent, modulus))
        return to_bytes(to_hash(*inverse));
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
