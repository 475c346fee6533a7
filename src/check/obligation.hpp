// What the engine decides. Every front end lowers to this.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/bytes.hpp"
#include "check/conduct.hpp"
#include "generated/rules.hpp"
#include "project/project.hpp"

namespace assay::check {

class Coverage;
class Outside;

/// An account that exists before anything runs.
struct Endowment {
    Address address;
    Word balance;
    uint64_t nonce = 0;
    Bytes code;
};

/// Who may make a call.
struct Senders {
    /// If there are none, anyone but the excluded may.
    std::vector<Address> only;
    std::vector<Address> excluded;
    /// What these send is given to them first, since only their own code spends their ether.
    std::vector<Address> contracts;
};

/// One transaction: a call of a function with arbitrary arguments, or else a creation.
struct Invocation {
    enum class Role : uint8_t {
        test,
        /// Its sender, value and time are arbitrary. Without a function, it reaches the contract's
        /// fallback or receive function.
        move,
        /// Time passes and ether arrives uninvited. No code runs.
        wait,
        /// It also fails by any revert, or by returning false.
        claim,
    };

    Address sender;
    /// For a creation, where it will put the contract.
    Address target;
    const project::Contract* contract = nullptr;
    const project::Function* function = nullptr;
    Bytes creation_code;
    /// A Boolean in the target's storage that is true afterwards only if the call has failed.
    const project::StorageVariable* failure_flag = nullptr;
    Role role = Role::test;
    /// Of a move.
    std::shared_ptr<const Senders> senders = nullptr;
    bool takes_value = false;
    Conduct conduct{};
    /// It is DSTest's `failed()`, which fails by returning true.
    bool reads_flag = false;

    [[nodiscard]] bool creates() const { return role == Role::test && function == nullptr; }
};

/// The states that some calls can lead to. Obligations that share one explore it once.
struct Start {
    const project::Project* project = nullptr;
    generated::Rules rules;
    std::vector<Endowment> accounts;
    std::vector<Invocation> calls;
    /// These outlast the start. Only the coverage may be null.
    Outside* outside = nullptr;
    Coverage* coverage = nullptr;
};

/// The claim that, after the start, the calls can all succeed and none can fail. To fail is to
/// break an assertion; a run that reverts otherwise, or breaks an assumption, does not count.
struct Obligation {
    std::shared_ptr<const Start> start;
    std::vector<Invocation> calls;

    /// The calls of the start come first.
    [[nodiscard]] size_t call_count() const { return start->calls.size() + calls.size(); }
    [[nodiscard]] const Invocation& call(size_t index) const {
        const size_t shared = start->calls.size();
        return index < shared ? start->calls[index] : calls[index - shared];
    }
};

}  // namespace assay::check
