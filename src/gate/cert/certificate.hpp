// The signed record of a decision to ship, bound to the bytecode.
#pragma once

#include <expected>
#include <filesystem>
#include <string>
#include <vector>

#include "gate/cert/keys.hpp"
#include "gate/decision.hpp"

namespace assay::gate {

/// Rises when a member of the predicate changes its meaning or goes away.
inline constexpr int certificate_version = 1;
inline constexpr size_t largest_certificate = size_t{64} << 20U;

/// Bytes of code that deployment fills in, with the same value at each offset.
struct Blank {
    enum class Kind : uint8_t { immutable, library, own_address };

    Kind kind = Kind::immutable;
    /// Of an immutable; or a library's id.
    std::string name;
    std::vector<size_t> offsets;
    size_t length = 0;
    /// No value of its type has more.
    unsigned bits = 256;
};

struct CertifiedCode {
    /// Keccak-256, with the blanks zero.
    Hash hash;
    size_t size = 0;
    std::vector<Blank> blanks;
};

struct CertifiedContract {
    /// "src/Vault.sol:Vault"
    std::string id;
    std::string fork;
    CertifiedCode runtime;
    CertifiedCode creation;
    bool is_proved_from_empty_storage = false;
};

struct CertifiedClaim {
    /// "test", "clause" or "property"
    std::string kind;
    /// An id.
    std::string contract;
    std::string name;
    std::string claim;
    std::string verdict;
};

/// The parts that a verifier acts on.
struct Certificate {
    std::string issued;
    std::vector<CertifiedContract> contracts;
    std::vector<CertifiedClaim> claims;
    /// Each waiver, accepted bound and accepted assumption, in words.
    std::vector<std::string> concessions;
    /// The whole in-toto statement, as JSON.
    std::string statement;
};

/// The text of a certificate. Throws std::logic_error unless the decision is SHIP.
std::string issue_certificate(const Decision& decision, const PrivateKey& key);

/// Nothing in it is read unless this key has signed it; otherwise, says what is wrong. Throws
/// InputError if the key has signed something that is no certificate of this version.
std::expected<Certificate, std::string> open_certificate(std::string_view text,
                                                         const PublicKey& key);

}  // namespace assay::gate
