// No stranger can initialise again, self-destruct, or choose the target of a delegatecall.
#include <algorithm>

#include "check/audit/administration.hpp"
#include "check/audit/delegation.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/initialisers.hpp"

namespace assay::check::properties {
namespace {

class Takeover {
public:
    explicit Takeover(Survey& survey)
        : survey_(survey),
          delegation_(delegation_of(survey)),
          initialisers_(initialisers_of(survey)) {}

    [[nodiscard]] bool applies() const {
        const auto destroys = [](const Run& run) {
            return !events_of(run, Event::Kind::self_destruct).empty();
        };
        const auto delegates = [](const Run& run) {
            return std::ranges::contains(events_of(run, Event::Kind::call),
                                         symbolic::CallKind::delegate_call, &Event::call_kind);
        };
        return !initialisers_.empty() || delegation_.occurs || !delegation_.pointers.empty() ||
               std::ranges::any_of(survey_.session.runs(), destroys) ||
               std::ranges::any_of(survey_.session.runs(), delegates);
    }

    [[nodiscard]] std::vector<NamedValue> bindings() const {
        std::vector<NamedValue> bindings = privilege_bindings(survey_);
        for (const Door& door : initialisers_)
            bindings.push_back({"initializer", "function", name_of(door)});
        for (const auto& pointer : delegation_.pointers)
            bindings.push_back({"code", "address", pointer.name});
        return bindings;
    }

    void judge(Scene& scene, Statement& statement, Leniency leniency) const {
        const Run& run = scene.run;
        if (!lasts(run)) return;
        note_reached(statement);
        if (leniency == Leniency::lenient && is_vouched_for(scene)) return;
        const Term is_holder = scene.store.either(caller_is_holder(survey_, scene),
                                                  stands_for_constructor(survey_, scene));
        const auto forbid = [&](Term happens, const std::string& deed,
                                const Event* event = nullptr) {
            if (happens == term::zero) return;
            statement.checks.push_back({.holds = scene.store.implies(happens, is_holder),
                                        .failure = "a stranger " + deed,
                                        .pc = event != nullptr && event->is_in_own_code
                                                  ? std::optional(event->pc)
                                                  : std::nullopt});
        };
        if (std::ranges::contains(initialisers_, run.door)) {
            const auto is_change = [&](Term so_far, const Event* write) {
                return scene.store.either(so_far, scene.store.ne(write->old, write->value));
            };
            const Term acts =
                std::ranges::fold_left(events_of(run, Event::Kind::write), term::zero, is_change);
            forbid(scene.store.both(is_initialised(survey_, scene), acts),
                   "initialises the contract again");
        }
        for (const Event* end : events_of(run, Event::Kind::self_destruct)) {
            forbid(term::one, "makes the contract self-destruct", end);
        }
        for (const Delegation::Pointer& pointer : delegation_.pointers) {
            Term changes = changes_itself(survey_, scene, pointer.formula);
            if (std::ranges::contains(initialisers_, run.door) && leniency == Leniency::lenient)
                changes = term::zero;
            forbid(changes, "changes " + pointer.name + ", which names the code to delegate to");
        }
        if (leniency == Leniency::lenient &&
            std::ranges::contains(delegation_.told_by_others, run.door))
            return;
        for (const Event* call : events_of(run, Event::Kind::call)) {
            if (call->reach != Reach::total || !call->succeeds) continue;
            forbid(scene.store.is_zero(is_foreseen(scene, *call)),
                   "chooses the target of a delegatecall", call);
        }
    }

    [[nodiscard]] bool has_doubt() const {
        const auto is_vouched = [&](const Run* run) {
            return is_vouched_for(survey_.session.scene(*run));
        };
        return !delegation_.told_by_others.empty() ||
               (!initialisers_.empty() && !delegation_.pointers.empty()) ||
               std::ranges::any_of(survey_.actions(), is_vouched);
    }

private:
    Term is_foreseen(Scene& scene, const Event& call) const {
        Term is_known = term::zero;
        for (const Delegation::Target& target : delegation_.targets) {
            if (target.door != scene.run.door) continue;
            for (const Snapshot* moment : {&scene.run.entry, &call.before}) {
                const Term is_it =
                    scene.store.eq(call.target, survey_.at(scene, *moment, target.address));
                is_known = scene.store.either(
                    is_known,
                    scene.store.both(is_it, survey_.at(scene, *moment, target.is_approved)));
            }
        }
        for (const Variable* table : delegation_.tables) {
            for (const Event* read : events_of(scene.run, Event::Kind::read)) {
                const auto keys = keys_in(survey_, *table, read->slot);
                if (!keys) continue;
                const Term entry = table->place->field.in(scene.store, read->value);
                is_known = scene.store.either(
                    is_known,
                    table->type == "address"
                        ? scene.store.eq(entry, call.target)
                        : scene.store.both(entry, scene.store.eq(keys->front(), call.target)));
            }
        }
        return is_known;
    }

    Survey& survey_;
    const Delegation& delegation_;
    const std::vector<Door>& initialisers_;
};

Reading read(Survey& survey) {
    const auto rules = std::make_shared<const Takeover>(survey);
    if (!rules->applies())
        return not_found(survey, "it has no initialiser, selfdestruct or delegatecall");
    const auto claim = [&](Leniency leniency) {
        return Claim{.text =
                         "A caller that holds no privilege cannot initialise again, self-destruct, "
                         "or choose the target of a delegatecall",
                     .of_run =
                         [rules, leniency](Scene& scene, Statement& statement) {
                             rules->judge(scene, statement, leniency);
                         },
                     .concerns = is_call};
    };
    Reading reading{.claim = claim(Leniency::strict),
                    .hints = initialisation_hints(survey),
                    .bindings = rules->bindings(),
                    .assumptions = proxy_assumptions(survey)};
    if (rules->has_doubt()) {
        reading.weakest = {claim(Leniency::lenient)};
        reading.reason =
            "a stranger can, but only as the first to initialise, or on the word of a signature or "
            "of another contract";
    }
    return reading;
}

}  // namespace

Property takeover() {
    return {"takeover",
            {"admin", "initializer"},
            {"critical",
             "Bar the initialiser for good with a flag that nothing clears, and let only a holder "
             "of a privilege reach selfdestruct or give the target of a delegatecall."},
            read};
}

}  // namespace assay::check::properties
