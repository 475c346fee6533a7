// Ed25519 keys in PEM files, as `openssl genpkey` and `openssl pkey -pubout` write them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "base/bytes.hpp"

struct evp_pkey_st;  // NOLINT(*-naming): OpenSSL's

namespace assay::gate {

class PublicKey {
public:
    /// Throws InputError.
    static PublicKey read(const std::filesystem::path& file);

    /// The SHA-256 of its 32 bytes, in hex.
    [[nodiscard]] std::string id() const;
    [[nodiscard]] bool has_signed(ByteView message, ByteView signature) const;

protected:
    explicit PublicKey(evp_pkey_st* key);

    std::shared_ptr<evp_pkey_st> key_;
};

class PrivateKey : public PublicKey {
public:
    /// Throws InputError.
    static PrivateKey read(const std::filesystem::path& file);
    /// Writes `file`, with mode 0600, and `file`.pub. Throws InputError if either exists.
    static PrivateKey generate(const std::filesystem::path& file);

    [[nodiscard]] Bytes sign(ByteView message) const;

private:
    using PublicKey::PublicKey;
};

}  // namespace assay::gate
