// What the contract keeps count of for each account: balances, their total, and allowances.
#pragma once

#include <optional>
#include <vector>

#include "check/audit/property.hpp"
#include "check/audit/variables.hpp"

namespace assay::check::properties {

/// Numbers under keys that some function adds to or takes from.
const std::vector<Variable>& ledgers_of(Survey& survey);

/// The token's balances; or else, of the ledgers by account, those that pass between accounts or
/// are named as balances. The account is their first key.
const std::vector<Variable>& balances_of(Survey& survey);

struct Total {
    Variable variable;
    /// Nothing but its moving in step with the balances says that it is their total.
    bool is_guess = false;
};
std::optional<Total> total_of(Survey& survey, const Variable& balances);
/// For a ledger that is no token's, such as stakes: a total that rises and falls with it alone.
std::optional<Total> pooled_total_of(Survey& survey, const Variable& ledger);

/// The place of the key under which callers raise entries of their own accord, if there is one.
std::optional<size_t> key_of_granter(Survey& survey, const Variable& grants);
/// By owner, and then by spender.
std::optional<Variable> allowances_of(Survey& survey);

/// The formula for the balance of `Survey::any_account`, of any token if there are several.
Term any_balance(Survey& survey, const Variable& balances);

/// That the balances sum to the total. Nothing if they are computed, and not stored.
std::optional<Claim> sum_is_total(Survey& survey, const Variable& balances, const Variable& total);
/// The same for any one token id. Nothing without a `totalSupply(uint256)` and stored balances.
std::optional<Claim> sum_for_any_id(Survey& survey, const Variable& balances);
/// Those claims as hints, since unchecked additions to a balance rest on them.
std::vector<Claim> sum_hints(Survey& survey);

/// That one field of each entry is at most another, as what is claimed is of what was granted.
std::vector<Claim> difference_hints(Survey& survey);

bool can_rise(Survey& survey, const Change& change);
bool can_fall(Survey& survey, const Change& change);

}  // namespace assay::check::properties
