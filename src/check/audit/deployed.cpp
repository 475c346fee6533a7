#include "check/audit/deployed.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/property.hpp"
#include "check/contract/assertions.hpp"
#include "check/contract/home.hpp"
#include "check/contract/subject.hpp"

namespace assay::check::properties {
namespace {

/// What the code's branches look at, each with the constant that it comes to on the chain.
struct Facts {
    std::map<Term, Term> values;
    /// The accounts that the caller or the origin is compared with.
    std::set<Word> insiders;
};

Facts find_facts(Survey& survey) {
    term::Store& store = survey.store;
    const Run& arrival = survey.session.runs().front();
    Scene& scene = survey.session.scene(arrival);
    Facts facts;
    const auto note = [&](Term term) -> std::optional<Word> {
        if (!survey.session.is_about_state(term)) return std::nullopt;
        const Term value = scene.at(arrival.end, term);
        if (!value.is_constant()) return std::nullopt;
        if (!term.is_constant()) facts.values.emplace(term, value);
        return store.value(value);
    };
    for (const Run& run : survey.session.runs()) {
        if (!is_call(run.door) || run.is_own_call) continue;
        std::vector<Term> conditions;
        for (const Term condition : run.path.conditions) {
            note(conditions.emplace_back(survey.rewound(condition)));
        }
        for (const Term part : term::subterms(store, conditions)) {
            if (store.op(part) == term::Op::Apply) note(part);
            if (store.op(part) != term::Op::Eq) continue;
            for (const unsigned side : {0, 1}) {
                const Term one = store.operand(part, side);
                if (one != run.sender && one != run.origin) continue;
                if (const auto other = note(store.operand(part, 1 - side)))
                    facts.insiders.insert(*other);
            }
        }
    }
    facts.insiders.erase(Word{});
    facts.insiders.erase(store.value(scene.self()));
    return facts;
}

/// There are none unless some run is suspect, since each takes time.
std::vector<Claim> steady_hints(Survey& survey, const std::function<bool(Scene&)>& is_suspect) {
    std::vector<Claim> hints;
    const auto needs_them = [&](const Run& run) {
        return run.outcome == contract::Outcome::stopped || is_suspect(survey.session.scene(run));
    };
    if (std::ranges::none_of(survey.session.runs(), needs_them)) return hints;
    for (const auto& [term, value] : survey.once(find_facts).values) {
        hints.push_back(hint("it stays as it is on the chain",
                             [term, value](Scene& scene, const Snapshot& moment) {
                                 return scene.store.eq(scene.at(moment, term), value);
                             }));
    }
    return hints;
}

Reading read_assertions(Survey& survey) {
    const auto claim = [](std::string text, bool counts_invalid) {
        const auto judge = [counts_invalid](Scene& scene, Statement& statement) {
            const Run& run = scene.run;
            if (!counts_invalid && run.exit == symbolic::Exit::invalid_opcode) return;
            const auto is_passed_on = [&](const Event& call) {
                return call.kind == Event::Kind::call && call.reach != Reach::known &&
                       !call.succeeds && call.output.size == run.output.size;
            };
            if (run.is_concrete && std::ranges::any_of(run.events, is_passed_on)) return;
            const Term fails = contract::fails_assertion(scene.path(), run);
            if (fails == term::zero) return;
            statement.checks.push_back(
                {.holds = scene.store.is_zero(fails), .failure = "an assert fails"});
        };
        return Claim{.text = std::move(text), .of_run = judge, .can_be_vacuous = false};
    };
    const auto may_fail = [](Scene& scene) {
        return contract::fails_assertion(scene.path(), scene.run) != term::zero;
    };
    return {.claim = claim("No call from outside ends in Panic(0x01) or INVALID", true),
            .weakest = {claim("No call from outside ends in Panic(0x01)", false)},
            .hints = steady_hints(survey, may_fail),
            .reason = "a call ends in INVALID, which old compilers use for more than an assert"};
}

Term destroys(Scene& scene) {
    return events_of(scene.run, Event::Kind::self_destruct).empty() ? term::zero : term::one;
}

/// No other target needs a check: whatever it is, nothing is known of the state once it has run.
Term delegates_to_outsider(Scene& scene) {
    Term does = term::zero;
    for (const Event* call : events_of(scene.run, Event::Kind::call)) {
        if (call->reach != Reach::total || !call->succeeds) continue;
        does = scene.store.either(does, contract::is_outsider(scene.store, call->target));
    }
    return does;
}

Term keeps_pointer(Scene& scene, const Snapshot& moment) {
    const contract::Home& home = *scene.subject.home;
    if (!home.pointer) return term::one;
    term::Store& store = scene.store;
    const auto address_in = [&](Term word) { return store.slice(word, 0, symbolic::address_bits); };
    return store.eq(address_in(scene.storage(moment, store.constant(*home.pointer))),
                    address_in(store.constant(home.state.storage(home.address, *home.pointer))));
}

bool may_hand_over(Scene& scene) {
    const Run& run = scene.run;
    return destroys(scene) != term::zero ||
           std::ranges::contains(run.events, Reach::total, &Event::reach) ||
           (is_call(run.door) && keeps_pointer(scene, run.end) != keeps_pointer(scene, run.entry));
}

bool name_deed(contract::Session& session, const contract::Scenario& /*scenario*/,
               const contract::Replay& replay, Counterexample& found) {
    found.failure = "a stranger changes the code that it forwards to";
    for (const Run& run : replay.runs) {
        if (!run.succeeds() || run.is_undone) continue;
        Scene scene(session.subject(), run);
        if (destroys(scene) == term::one) found.failure = "a stranger makes it run SELFDESTRUCT";
        if (delegates_to_outsider(scene) == term::one)
            found.failure = "a stranger chooses the target of a delegatecall";
    }
    return true;
}

Claim insiders_stay_away(const std::set<Word>& insiders) {
    std::string names;
    for (const Word& insider : insiders) {
        names += (names.empty() ? "" : " or ") + to_hex(to_address(insider));
    }
    const auto grant = [insiders](Scene& scene, Statement& statement) {
        if (!is_call(scene.run.door)) return;
        for (const Word& insider : insiders) {
            for (const Term account : {scene.run.sender, scene.run.origin}) {
                statement.grants.push_back(
                    {0, scene.store.ne(account, scene.store.constant(insider))});
            }
        }
    };
    return {.role = Claim::Role::assumption,
            .text = "no call or transaction comes from " + names +
                    ", with which the code compares its caller",
            .of_run = grant};
}

/// It is an invariant, since a check of each run would be tried from any state under a delegatecall
/// that only an insider can make.
Reading read_takeover(Survey& survey) {
    const auto taken = std::make_shared<const contract::Ghost>(
        "taken over", [](Scene& scene, const Segment& /*segment*/, Term before) {
            if (!lasts(scene.run)) return before;
            term::Store& store = scene.store;
            return store.either(before,
                                store.either(destroys(scene), delegates_to_outsider(scene)));
        });
    const auto is_intact = [taken](Scene& scene, const Snapshot& moment) {
        return scene.store.both(scene.store.is_zero(scene.ghost(moment, *taken)),
                                keeps_pointer(scene, moment));
    };
    Reading reading{.claim = Claim{.text = "No calls by strangers make it self-destruct, delegate "
                                           "to their code, or change its implementation",
                                   .invariant = is_intact,
                                   .is_between_transactions = true,
                                   .confirms = name_deed},
                    .hints = steady_hints(survey, may_hand_over)};
    const std::set<Word>& insiders = survey.once(find_facts).insiders;
    if (!insiders.empty()) reading.hints.push_back(insiders_stay_away(insiders));
    for (const Word& insider : insiders) {
        reading.bindings.push_back({"insider", "address", to_hex(to_address(insider))});
    }
    return reading;
}

/// A function that has no name here may be one by which a holder consents.
bool has_only_known_steps(contract::Session& /*session*/, const contract::Scenario& scenario,
                          const contract::Replay& replay, Counterexample& /*found*/) {
    const Door& last = scenario.moves.back().door;
    return std::ranges::none_of(replay.runs, [&](const Run& run) {
        return run.door != last && name_of(run.door).starts_with("0x");
    });
}

Reading read_spending(Survey& survey) {
    for (const char* signature : {"balanceOf(address)", "allowance(address,address)"}) {
        if (survey.contract.find_function(signature) == nullptr)
            return does_not_apply("it needs the source, or ERC-20's balanceOf and allowance");
    }
    Reading reading = spending().read(survey);
    if (reading.claim) reading.claim->confirms = has_only_known_steps;
    for (Claim& claim : reading.weakest) claim.confirms = has_only_known_steps;
    if (!reading.claim && !reading.applies) return coverage_only("its balanceOf cannot be stated");
    return reading;
}

Reading needs_source(Survey& /*survey*/) { return does_not_apply("it needs the source"); }

}  // namespace

std::vector<Property> without_source(std::vector<Property> chosen) {
    const std::map<std::string_view, Reading (*)(Survey&)> readers{
        {"assertions", read_assertions},
        {"spending", read_spending},
        {"takeover", read_takeover},
        {"unchecked-call", unchecked_call().read}};
    for (Property& property : chosen) {
        const auto found = readers.find(property.id);
        property.read = found != readers.end() ? found->second : needs_source;
        property.prepare = nullptr;
    }
    // What `takeover` assumes of callers would stay for any that came after it.
    std::ranges::stable_partition(chosen, [](const Property& one) { return one.id != "takeover"; });
    return chosen;
}

}  // namespace assay::check::properties
