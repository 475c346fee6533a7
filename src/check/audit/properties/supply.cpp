// The balances sum to the total supply.
#include "check/audit/fragments.hpp"
#include "check/audit/ledgers.hpp"

namespace assay::check::properties {
namespace {

Reading read(Survey& survey) {
    const bool has_balances = !balances_of(survey).empty();
    if (!has_balances && survey.contract.find_function("totalSupply()") != nullptr &&
        survey.contract.find_function("balanceOf(address)") != nullptr) {
        return coverage_only("balanceOf cannot be read from the contract's own state");
    }
    struct Pair {
        Claim claim;
        bool is_guess = false;
    };
    Reading reading;
    std::vector<Pair> pairs;
    for (const Variable& balances : has_balances ? balances_of(survey) : ledgers_of(survey)) {
        if (has_balances && balances.keys.size() > 1) {
            if (survey.contract.find_function("totalSupply(uint256)") == nullptr) continue;
            const std::optional<Claim> claim = sum_for_any_id(survey, balances);
            if (!claim)
                return coverage_only(balances.name + " is computed, so it has no stored sum");
            pairs.push_back({*claim});
            reading.bindings.push_back(balances.as("balances"));
            reading.bindings.push_back({"total_supply", "uint256", "totalSupply()"});
            continue;
        }
        const std::optional<Total> total =
            has_balances ? total_of(survey, balances) : pooled_total_of(survey, balances);
        if (!total) continue;
        const std::optional<Claim> claim = sum_is_total(survey, balances, total->variable);
        if (!claim) return coverage_only(balances.name + " is computed, so it has no stored sum");
        pairs.push_back({*claim, total->is_guess});
        reading.bindings.push_back(balances.as("balances"));
        reading.bindings.push_back(total->variable.as("total_supply"));
    }
    if (pairs.empty())
        return not_found(
            survey, has_balances ? "it keeps no total of its balances" : "it keeps no balances");

    std::vector<std::string> texts;
    for (const Pair& pair : pairs) {
        texts.push_back(pair.claim.text);
        reading.is_guess |= pair.is_guess;
    }
    const auto all_hold = [pairs](Scene& scene, const Snapshot& moment) {
        Term holds = term::one;
        for (const Pair& pair : pairs) {
            holds = scene.store.both(holds, pair.claim.invariant(scene, moment));
        }
        return holds;
    };
    reading.claim = {.text = "Between transactions, " + in_prose(texts),
                     .invariant = all_hold,
                     .is_between_transactions = true};

    reading.reason = "the sum can differ, but the total is a guess; bind `total_supply`";
    return reading;
}

std::unique_ptr<contract::Monitor> simplify(Survey& survey) {
    // Fragments show too little for other roles than the getters' to be found.
    const auto balances = getter(survey, "balanceOf(address)");
    const auto total = getter(survey, "totalSupply()");
    if (!balances || !total) return nullptr;
    std::vector<std::string> names;
    for (const Variable& variable : variables_of(survey)) {
        if (variable.value == balances->value || variable.value == total->value)
            names.push_back(variable.name);
    }
    return names.empty() ? nullptr : cut_into_fragments(survey, names);
}

}  // namespace

Property supply() {
    return {"supply",
            {"balances", "total_supply"},
            {"high",
             "Debit exactly what is credited, change the total by any difference, and read each "
             "balance after the write before it, since two accounts may be one."},
            read,
            nullptr,
            simplify};
}

}  // namespace assay::check::properties
