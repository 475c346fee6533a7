#include "gate/cert/keys.hpp"

#include <fcntl.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "crypto/hashes.hpp"

namespace assay::gate {
namespace {

namespace fs = std::filesystem;
using Stream = std::unique_ptr<BIO, decltype(&BIO_free)>;
using Digest = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

constexpr size_t largest_key_file = 1U << 16U;
constexpr size_t signature_size = 64;

void expect(bool has_worked, const char* action) {
    if (!has_worked) throw std::runtime_error(std::string("OpenSSL cannot ") + action);
}

EVP_PKEY* read_key(const fs::path& file, bool is_private) {
    const std::string text = read_text(file, largest_key_file);
    const Stream stream(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
    // Otherwise OpenSSL would ask at the terminal.
    const auto no_passphrase = [](char*, int, int, void*) { return -1; };
    EVP_PKEY* key = (is_private ? PEM_read_bio_PrivateKey : PEM_read_bio_PUBKEY)(
        stream.get(), nullptr, no_passphrase, nullptr);
    if (key != nullptr && EVP_PKEY_is_a(key, "ED25519") == 1) return key;
    EVP_PKEY_free(key);
    throw InputError(
        file.string() +
        (is_private
             ? ": is not an unencrypted Ed25519 private key in PEM; `assay cert keygen` makes one"
             : ": is not an Ed25519 public key in PEM, such as the .pub file from `assay cert "
               "keygen`"));
}

/// The file appears with its mode already set, and never in the place of another or through a link.
void create(const fs::path& file, mode_t mode, const auto& write) {
    const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) {
        throw InputError(file.string() +
                         (errno == EEXIST
                              ? ": exists, and a key is never written over a file"
                              : std::string(": cannot write: ") + std::strerror(errno)));
    }
    const Stream stream(BIO_new_fd(descriptor, BIO_CLOSE), BIO_free);
    if (write(stream.get()) == 1 && fsync(descriptor) == 0) return;
    const std::string cause = std::strerror(errno);
    unlink(file.c_str());
    throw InputError(file.string() + ": cannot write: " + cause);
}

}  // namespace

PublicKey::PublicKey(evp_pkey_st* key) : key_(key, EVP_PKEY_free) {}

PublicKey PublicKey::read(const fs::path& file) { return PublicKey(read_key(file, false)); }

std::string PublicKey::id() const {
    Hash raw;
    size_t size = Hash::size();
    expect(EVP_PKEY_get_raw_public_key(key_.get(), raw.data(), &size) == 1, "read a key");
    return to_hex(crypto::sha256(raw)).substr(2);
}

bool PublicKey::has_signed(ByteView message, ByteView signature) const {
    const Digest digest(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    return EVP_DigestVerifyInit(digest.get(), nullptr, nullptr, nullptr, key_.get()) == 1 &&
           EVP_DigestVerify(digest.get(), signature.data(), signature.size(), message.data(),
                            message.size()) == 1;
}

PrivateKey PrivateKey::read(const fs::path& file) { return PrivateKey(read_key(file, true)); }

PrivateKey PrivateKey::generate(const fs::path& file) {
    EVP_PKEY* made = EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519");
    expect(made != nullptr, "make a key");
    PrivateKey key(made);
    create(file, 0600, [&](BIO* stream) {
        return PEM_write_bio_PrivateKey(stream, made, nullptr, nullptr, 0, nullptr, nullptr);
    });
    try {
        create(file.string() + ".pub", 0644,
               [&](BIO* stream) { return PEM_write_bio_PUBKEY(stream, made); });
    } catch (const InputError&) {
        unlink(file.c_str());
        throw;
    }
    return key;
}

Bytes PrivateKey::sign(ByteView message) const {
    const Digest digest(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    Bytes signature(signature_size);
    size_t size = signature.size();
    expect(EVP_DigestSignInit(digest.get(), nullptr, nullptr, nullptr, key_.get()) == 1 &&
               EVP_DigestSign(digest.get(), signature.data(), &size, message.data(),
                              message.size()) == 1,
           "sign");
    return signature;
}

}  // namespace assay::gate
