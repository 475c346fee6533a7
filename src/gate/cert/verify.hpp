// Compares code, in a file or on a chain, with an opened certificate.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gate/cert/certificate.hpp"

namespace assay::chain {
class RpcClient;
}

namespace assay::gate {

struct Proxy {
    /// "EIP-1967", "EIP-1167"
    std::string kind;
    Address implementation;
};

struct Verification {
    /// From the worst to the best. It is `undecided` if code that will run could not be checked.
    enum class Outcome : uint8_t { mismatch, undecided, verified };

    Outcome outcome = Outcome::verified;
    /// The id of the certified contract whose code it is.
    std::string contract;
    /// Of the code as it was given or found.
    std::optional<Hash> code_hash;
    std::optional<Proxy> proxy;
    /// Whether the certified constructor is known to have made the contract.
    bool is_start_checked = false;
    // In words.
    std::vector<std::string> checked;
    std::vector<std::string> notes;
    std::vector<std::string> unchecked;
    /// Those of `unchecked` that make the outcome `undecided`.
    std::vector<std::string> doubts;
    std::vector<std::string> faults;

    [[nodiscard]] bool is_verified() const { return outcome == Outcome::verified; }

    void fail(std::string fault) {
        outcome = Outcome::mismatch;
        faults.push_back(std::move(fault));
    }
    void doubt(std::string gap) {
        outcome = std::min(outcome, Outcome::undecided);
        doubts.push_back(gap);
        unchecked.push_back(std::move(gap));
    }
};

/// What the certificate says, when there is no code to compare.
Verification describe_certificate(const Certificate& certificate);

/// `code` is deployed code, or creation code with any arguments. If `contract` is not empty, it
/// must be that one's, by name or id; throws InputError if the certificate has no such contract.
Verification verify_code(const Certificate& certificate, ByteView code,
                         const std::string& contract = "");

struct Deployment {
    Address address;
    std::optional<Hash> creation_transaction{};
    /// As for `verify_code`.
    std::string contract{};
};

/// Takes the node's word for what is on its chain. Throws InputError if it does not answer.
Verification verify_deployment(const Certificate& certificate, chain::RpcClient& node,
                               const Deployment& deployment);

/// What is on a chain at one moment.
struct Accounts {
    std::function<Bytes(const Address&)> code_at;
    std::function<std::optional<Proxy>(const Address&, ByteView code)> proxy_at;
};

/// As `verify_deployment`, but the contract's creation is not looked for.
Verification verify_account(const Certificate& certificate, const Accounts& accounts,
                            const Address& address);

}  // namespace assay::gate
