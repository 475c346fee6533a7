// A world with accounts whose code is unknown, and what a call to one may do.
//
// Every symbol here is named by the caller. One name always gives the same symbols, so a step that
// runs again builds the same terms, and two runs that use one name share what it stands for. Two
// things that may differ on one path must be given different names.
#pragma once

#include <optional>
#include <string>

#include "symbolic/domain.hpp"

namespace assay::symbolic {

/// Any bytes, fewer than 2^32 of them.
Data any_bytes(Theory& theory, const std::string& name);
/// Any bytes of that size.
Data any_words(Theory& theory, const std::string& name, Term size);
/// The low four bytes of `selector`, and then any bytes.
Data any_calldata(Theory& theory, const std::string& name, Term selector);
/// Any value up to `max` at each key, and zero wherever a model does not say otherwise.
std::shared_ptr<const ArbitraryStorage> any_values(Theory& theory, const std::string& name,
                                                   const Word& max = Word::max());

/// Gives any code, or none, to each account that has none listed and is no precompile. To say that
/// an account has no code, list an empty one.
void admit_strangers(Theory& theory, World& world, const std::string& name);
/// The same within a transaction, where an account that has code keeps it.
void forget_code(Theory& theory, World& world, const std::string& name);
/// Each is then below 2^128.
void forget_balances(Theory& theory, World& world, const std::string& name);
/// Those of accounts with listed code are forgotten too.
void forget_nonces(Theory& theory, World& world, const std::string& name);
/// What the account says about the lengths of its arrays is kept.
void forget_storage(Theory& theory, Account& account, const std::string& name);
void forget_transient(Theory& theory, Account& account, const std::string& name);

// The rest are for `Interceptor::enter_frame`, in this order.

/// Whether the frame is a call to an account that may have unknown code, or be a precompile whose
/// address is symbolic. This forks on the aliases of the address.
bool calls_stranger(Domain& domain);
/// Does what comes before the callee's code: gives the exit if the call is too deep or cannot be
/// paid for, and otherwise moves its ether. This may fork.
std::optional<Exit> begin_unknown_call(Domain& domain);
/// Whether the callee is neither a precompile nor has code, so that the call succeeds with no data
/// and does nothing more. This does not fork.
Term is_codeless(Domain& domain);
/// Gives the exit with which to answer the frame. This forks on `succeeds`. Whatever was forgotten
/// since the frame began is put back if it fails. A callee with a limit may use any part of it.
Exit answer_call(Domain& domain, const std::string& name, Term succeeds, const Data& output);

}  // namespace assay::symbolic
