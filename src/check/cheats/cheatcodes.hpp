// The table of cheatcodes. To add one, add an entry in the file of its family.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "check/machine/host.hpp"
#include "check/obligation.hpp"

namespace assay::check {

inline constexpr Word vm_address = 0x7109709ecfa91a80626ff3989d68f67f5b1dd12d_w;
inline constexpr Word svm_address = 0xf3993a62377bcd56ae39d773740a5390411e8bc9_w;
inline constexpr Word console_address = 0x636f6e736f6c652e6c6f67_w;
inline constexpr Word create2_factory = 0x4e59b44847b379578588920ca78fbf26c0b4956c_w;

/// Whether a call is of a kind that Forge makes: of a `test*` function, an invariant or a target.
inline bool follows_forge(const Invocation& call) {
    return call.conduct.reverts_fail || call.role != Invocation::Role::test;
}

/// One call of a cheatcode. Arguments are asked for by their position.
struct Cheat {
    Host& host;
    const project::Project& project;
    const Start& start;
    /// The transaction that is running.
    const Invocation& call;
    const project::Signature& signature;
    /// What follows the selector.
    Data arguments;
    /// What the result must list as assumed.
    std::set<std::string>& assumptions;

    [[nodiscard]] Term word(size_t index) const;
    [[nodiscard]] Term address(size_t index) const { return host.store.slice(word(index), 0, 160); }
    /// The contents of a string, or of an array whose items are `item_size` bytes each.
    [[nodiscard]] Data bytes(size_t index, unsigned item_size = 1) const;
    /// A `bytes`, or the four bytes of a `bytes4`.
    [[nodiscard]] Data selector_or_bytes(size_t index) const;
    // These two must be constant.
    [[nodiscard]] uint64_t number(size_t index, uint64_t greatest) const;
    [[nodiscard]] std::string text(size_t index) const;
    /// All the arguments, which must be constant.
    [[nodiscard]] std::vector<project::AbiValue> constants() const;

    /// The first argument, as an account that Forge loads and so makes warm.
    [[nodiscard]] Term warmed_account() const;
    /// The cheatcode reverts, with the output that has been set.
    [[noreturn]] static void revert();
    /// The cheatcode reverts, as Forge's does when it is misused.
    [[noreturn]] void refuse(const std::string& why) const;
    /// Whether the test is held to all of Forge's rules. Halmos is more lenient.
    [[nodiscard]] bool is_strict() const {
        return call.conduct.reverts_fail || call.role == Invocation::Role::claim;
    }

    void answer(std::initializer_list<Term> words) const;
    void answer_bytes(const Data& data) const;
    void answer_constant(const project::AbiType& type, const project::AbiValue& value) const;
};

struct Cheatcode {
    std::string signature;
    std::function<void(const Cheat&)> run;
};

using Cheatcodes = std::vector<Cheatcode>;

Cheatcodes assertion_cheatcodes();
Cheatcodes call_cheatcodes();
Cheatcodes deployment_cheatcodes();
Cheatcodes environment_cheatcodes();
Cheatcodes history_cheatcodes();
Cheatcodes input_cheatcodes();
Cheatcodes key_cheatcodes();
Cheatcodes label_cheatcodes();
Cheatcodes log_cheatcodes();
Cheatcodes outside_cheatcodes();
Cheatcodes prank_cheatcodes();
Cheatcodes revert_cheatcodes();
Cheatcodes slot_cheatcodes();
Cheatcodes string_cheatcodes();
Cheatcodes text_cheatcodes();

/// The address of the private key that is the first argument, which Forge then holds as a signer.
Term remember_key(const Cheat& cheat);
/// The signer that Forge holds, if it holds just one.
std::optional<Term> sole_signer(Host& host);

void set_label(const Cheat& cheat, Term account, size_t argument);

/// The creation code of the artifact that the first argument names.
Data creation_code(const Cheat& cheat);

/// The one that calldata selects, or null.
const project::Signature* find_cheatcode(ByteView calldata);

// These give a condition, and may fork on a size.
Term equal_data(Host& host, const Data& a, const Data& b);
Term starts_with(Host& host, const Data& data, const Data& prefix);

/// Answers the current frame, which calls `callee`; or gives nothing, having turned it into a call
/// of other code. One that is not in the table stops the path.
std::optional<Exit> run_cheatcode(Host& host, const Start& start, const Invocation& call,
                                  const Word& callee, std::set<std::string>& assumptions);

}  // namespace assay::check
