#include "crypto/secp256k1.hpp"

#include <secp256k1.h>
#include <secp256k1_recovery.h>

#include <cassert>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "base/word.hpp"
#include "crypto/cpu.hpp"
#include "crypto/keccak.hpp"
#include "crypto/secp256k1/recovery.hpp"

namespace assay::crypto {
namespace {

/// The library's static context cannot work with private keys.
const secp256k1_context* signing_context() {
    static const std::unique_ptr<secp256k1_context, decltype(&secp256k1_context_destroy)> context(
        secp256k1_context_create(SECP256K1_CONTEXT_NONE), secp256k1_context_destroy);
    return context.get();
}

/// A tag, then x and y.
FixedBytes<65> encode(const secp256k1_pubkey& key) {
    FixedBytes<65> encoded;
    size_t size = encoded.size();
    secp256k1_ec_pubkey_serialize(secp256k1_context_static, encoded.data(), &size, &key,
                                  SECP256K1_EC_UNCOMPRESSED);
    return encoded;
}

Address address_of(const secp256k1_pubkey& key) {
    const FixedBytes<65> encoded = encode(key);
    return to_address(keccak256(ByteView{encoded}.subspan(1)));
}

std::optional<secp256k1_pubkey> point_of(const Word& private_key) {
    secp256k1_pubkey key;
    if (secp256k1_ec_pubkey_create(signing_context(), &key, to_hash(private_key).data()) == 0) {
        return std::nullopt;
    }
    return key;
}

std::optional<Address> recover_with_library(const SignedHash& signature) {
    FixedBytes<64> compact;
    signature.r.store(compact.data());
    signature.s.store(&compact[32]);
    secp256k1_ecdsa_recoverable_signature parsed;
    secp256k1_pubkey key;
    const secp256k1_context* context = secp256k1_context_static;
    if (secp256k1_ecdsa_recoverable_signature_parse_compact(context, &parsed, compact.data(),
                                                            signature.parity ? 1 : 0) == 0 ||
        secp256k1_ecdsa_recover(context, &key, &parsed, signature.hash.data()) == 0) {
        return std::nullopt;
    }
    return address_of(key);
}

}  // namespace

std::optional<Address> recover(const SignedHash& signature, Cpu cpu) {
    std::optional<Address> signer;
    recover_batch({&signature, 1}, {&signer, 1}, cpu);
    return signer;
}

void recover_batch(std::span<const SignedHash> signatures,
                   std::span<std::optional<Address>> signers, [[maybe_unused]] Cpu cpu) {
    assert(signatures.size() == signers.size());
#ifdef __x86_64__
    if (cpu == Cpu::avx512) {
        secp256k1::recover_in_lanes(signatures, signers);
        return;
    }
#endif
    for (size_t i = 0; i < signatures.size(); ++i) signers[i] = recover_with_library(signatures[i]);
}

std::optional<SignedHash> sign(const Hash& hash, const Word& private_key) {
    secp256k1_ecdsa_recoverable_signature signature;
    if (secp256k1_ecdsa_sign_recoverable(signing_context(), &signature, hash.data(),
                                         to_hash(private_key).data(), nullptr, nullptr) == 0) {
        return std::nullopt;
    }
    FixedBytes<64> compact;
    int parity = 0;
    secp256k1_ecdsa_recoverable_signature_serialize_compact(secp256k1_context_static,
                                                            compact.data(), &parity, &signature);
    return SignedHash{hash, Word::load(compact.data()), Word::load(&compact[32]), parity == 1};
}

std::optional<Address> address_of_key(const Word& private_key) {
    return point_of(private_key).transform(address_of);
}

std::optional<std::array<Word, 2>> public_key_of(const Word& private_key) {
    return point_of(private_key).transform(encode).transform([](ByteView encoded) {
        return std::array{to_word(encoded.subspan(1, 32)), to_word(encoded.subspan(33))};
    });
}

}  // namespace assay::crypto
