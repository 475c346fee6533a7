// A contract that is on a chain. Its state there takes the place of a deployment.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "check/contract/run.hpp"
#include "evm/state.hpp"

namespace assay::check::contract {

class Subject;

struct Home {
    /// It may throw InputError.
    evm::Source& state;
    Address address;
    generated::Rules rules;
    Word chain_id;
    // Of the first block in which a call can be made.
    Word number;
    Word timestamp;
    /// Where the subject's code is, if `address` only forwards to it.
    std::optional<Address> implementation{};
    /// The slot that names the code to forward to, or its beacon.
    std::optional<Word> pointer{};

    [[nodiscard]] evm::Account account(const Address& holder) const {
        return state.account(holder).value_or(evm::Account{});
    }
};

/// Comes before anything is explored. The home must outlive the subject.
void settle(Subject& subject, const Home& home);

/// Each constant slot has what the chain holds. Any other slot, and any sum, is arbitrary.
std::shared_ptr<const Contents> stored_on_chain(Subject& subject);

/// The same for a concrete run, in which each rigid variable has a value: this one, or else zero.
std::shared_ptr<const Contents> stored_on_chain(Subject& subject, std::map<Term, Word> rigid);

/// The size of an account's code, if the subject has a home and the account is a constant.
std::optional<Term> size_on_chain(Subject& subject, Term account);

/// What stands for the deployment in a proof. Its ether and its time are arbitrary.
Run arrival(Subject& subject);

/// The only accounts that a counterexample may act as, or give code to. Each address is a hash, so
/// what they can do, anyone can.
std::array<Address, 3> outsiders();
Term is_outsider(term::Store& store, Term account);

}  // namespace assay::check::contract
