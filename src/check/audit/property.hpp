// A built-in property: how it finds its roles in a contract, and what it then claims.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/audit/survey.hpp"

namespace assay::check::properties {

/// What a property comes to for one contract. With no claim, it does not apply.
struct Reading {
    /// Its `text` is shown as the claim. A proof of it is a proof of the property.
    std::optional<Claim> claim{};
    /// Where the roles leave room for doubt, the least that the property may mean. Then only a
    /// counterexample to one of these refutes the property.
    std::vector<Claim> weakest{};
    /// The roles are a guess, so a counterexample to `claim` shows nothing.
    bool is_guess = false;
    /// Invariants that may help. None is used unless it is proved.
    std::vector<Claim> hints{};
    std::vector<NamedValue> bindings{};
    /// What a proof rests on, beyond what the engine lists.
    std::vector<std::string> assumptions{};
    /// Why it does not apply, or what keeps it from being stated exactly.
    std::string reason{};
    /// It applies, whether or not there is a claim.
    bool applies = false;
    /// It is stated exactly, although there is no `claim` from which a proof could come.
    bool is_exact = false;
};

inline Reading does_not_apply(std::string reason) { return {.reason = std::move(reason)}; }
inline Reading coverage_only(std::string reason) {
    return {.reason = std::move(reason), .applies = true};
}
/// For a role that was looked for in the runs: it is absent only if they are all there.
Reading not_found(Survey& survey, std::string reason);

Claim hint(std::string text, contract::StateFact invariant);
/// The formula has no input.
Claim hint(Survey& survey, std::string text, Term formula);
/// The same for every value of a key, from `Survey::key`.
Claim hint(Survey& survey, std::string text, Term key, Term formula);

struct Property {
    std::string_view id;
    /// What assay.toml may bind.
    std::vector<std::string_view> roles;
    Advice advice;
    Reading (*read)(Survey&) = nullptr;
    /// If there is one, it is called before anything is explored. Only one may give a monitor.
    std::unique_ptr<contract::Monitor> (*prepare)(const project::Project&, const project::Contract&,
                                                  contract::Options&) = nullptr;
    /// If there is one, and it gives a monitor, the contract is explored anew with that.
    std::unique_ptr<contract::Monitor> (*simplify)(Survey&) = nullptr;
};

/// In the order in which they are decided and reported.
std::vector<Property> all_properties();

// One for each file of properties/; property.cpp lists them.
Property supply();
Property solvency();
Property assertions();
Property spending();
Property pause();
Property access_control();
Property takeover();
Property deadline();
Property slippage();
Property overflow();
Property reentrancy();
Property unchecked_call();
Property timelock();
Property quorum();
Property oracle();
Property snapshot_voting();

}  // namespace assay::check::properties
