#include "crypto/p256.hpp"

// OpenSSL's newer interface takes signatures only in DER, and depends on the system's
// configuration.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/obj_mac.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/bytes.hpp"

namespace assay::crypto {
namespace {

/// Running out of memory must not pass for an invalid signature.
template <typename Object>
std::unique_ptr<Object, void (*)(Object*)> own(Object* object, void (*release)(Object*)) {
    if (object == nullptr) throw std::bad_alloc();
    return {object, release};
}

}  // namespace

bool p256_verify(ByteView input) {
    if (input.size() != 160) return false;
    static const auto curve = own(EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), EC_GROUP_free);

    const auto signature = own(ECDSA_SIG_new(), ECDSA_SIG_free);
    ECDSA_SIG_set0(signature.get(), own(BN_bin2bn(&input[32], 32, nullptr), BN_free).release(),
                   own(BN_bin2bn(&input[64], 32, nullptr), BN_free).release());

    FixedBytes<65> point{POINT_CONVERSION_UNCOMPRESSED};
    std::ranges::copy(input.last(64), &point[1]);
    const auto key = own(EC_KEY_new(), EC_KEY_free);
    // Decoding checks that the key is in range and on the curve; verifying checks r and s.
    const bool valid = EC_KEY_set_group(key.get(), curve.get()) == 1 &&
                       EC_KEY_oct2key(key.get(), point.data(), point.size(), nullptr) == 1 &&
                       ECDSA_do_verify(input.data(), 32, signature.get(), key.get()) == 1;
    if (!valid) ERR_clear_error();
    return valid;
}

}  // namespace assay::crypto
