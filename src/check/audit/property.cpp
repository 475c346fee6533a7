#include "check/audit/property.hpp"

namespace assay::check::properties {

std::vector<Property> all_properties() {
    // Those that are invariants come first, since what is proved serves the rest.
    return {supply(),         solvency(), assertions(), overflow(),       spending(), pause(),
            access_control(), takeover(), reentrancy(), unchecked_call(), deadline(), slippage(),
            timelock(),       quorum(),   oracle(),     snapshot_voting()};
}

Reading not_found(Survey& survey, std::string reason) {
    for (const Run& run : survey.session.runs()) {
        if (run.outcome != contract::Outcome::stopped || run.door.is_view()) continue;
        // A loop's further turns, or a longer argument, bring no new code.
        if (!run.stop || run.stop->kind != symbolic::Stop::Kind::unknown) continue;
        if (run.door.kind == Door::Kind::deployment) continue;
        return coverage_only(reason + ", but " + run.door.name() +
                             " could not be explored in full: " + run.stop->reason);
    }
    return does_not_apply(std::move(reason));
}

Claim hint(std::string text, contract::StateFact invariant) {
    return {.role = Claim::Role::hint,
            .text = std::move(text),
            .invariant = std::move(invariant),
            .is_between_transactions = true};
}

Claim hint(Survey& survey, std::string text, Term formula) {
    return hint(std::move(text), [&survey, formula](Scene& scene, const Snapshot& moment) {
        return survey.at(scene, moment, formula);
    });
}

Claim hint(Survey& survey, std::string text, Term key, Term formula) {
    return hint(std::move(text), [&survey, key, formula](Scene& scene, const Snapshot& moment) {
        return survey.for_all(scene, key, survey.at(scene, moment, formula));
    });
}

}  // namespace assay::check::properties
