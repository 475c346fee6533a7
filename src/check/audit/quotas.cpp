#include "check/audit/quotas.hpp"

#include <algorithm>

#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

using term::Op;

bool is_free(const Run& run) {
    return run.value == term::zero && std::ranges::none_of(run.events, is_outward);
}

/// Whether one function simply gives an account the number, and with another it mints against that.
bool is_right_to_mint(Survey& survey, const Variable& right, const Variable& supply) {
    const auto mints = [&](const Change& change) {
        const Run& run = *change.run;
        return is_free(run) && survey.store.op(change.after) == Op::Add &&
               std::ranges::contains(keys_used(survey, right, run, Event::Kind::read),
                                     std::vector{run.sender});
    };
    const auto gives = [&](const Change& change) {
        const Run& run = *change.run;
        const auto is_elsewhere = [&](const Event* write) {
            const auto slot = survey.theory.hashes.derive(write->slot);
            return slot && slot->input.words !=
                               survey.theory.hashes.derive(change.write->slot)->input.words;
        };
        const bool adds = survey.store.op(change.after) == Op::Add;
        const auto amount = survey.formula_of(
            run, adds ? survey.store.sub(change.after, change.before) : change.after);
        return is_free(run) && change.keys.front() != run.sender && amount &&
               survey.has_input(*amount, false) && survey.reads_in(*amount).empty() &&
               changes_in(survey, supply, run).empty() &&
               std::ranges::none_of(events_of(run, Event::Kind::write), is_elsewhere);
    };

    return !mentions(right.last_name(), {"balance", "last*", "time*", "start", "cliff", "duration",
                                         "end", "until", "at"}) &&
           std::ranges::any_of(changes_of(survey, supply), mints) &&
           std::ranges::any_of(changes_of(survey, right), gives);
}

}  // namespace

std::vector<Variable> quotas_of(Survey& survey) {
    const auto supply = getter(survey, "totalSupply()");
    if (!supply || !supply->place) return {};
    std::vector<Variable> quotas = variables_of(survey);
    std::erase_if(quotas, [&](const Variable& one) {
        return !one.is_number() || !one.has_keys({"address"}) ||
               !is_right_to_mint(survey, one, *supply);
    });
    return quotas;
}

}  // namespace assay::check::properties
