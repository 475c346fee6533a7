// No stranger can initialise again, self-destruct, or choose the target of a delegatecall.
#include <algorithm>

#include "base/error.hpp"
#include "check/audit/administration.hpp"
#include "check/audit/delegation.hpp"
#include "check/audit/effects.hpp"
#include "project/syntax.hpp"

namespace assay::check::properties {
namespace {

bool has_initializer_modifier(const Survey& survey, const project::Function& function) {
    return std::ranges::any_of(survey.project.syntax->of(function).children("modifiers"),
                               [](const project::Node* use) {
                                   return mentions(use->child("modifierName")->name(),
                                                   {"initializer", "initialiser", "reinitializer",
                                                    "uninitiali*", "notinitiali*", "once"});
                               });
}

/// The scalars that a door both tests and leaves changed, such as `initialized`.
std::vector<const Variable*> latches_of(Survey& survey, const Door& door) {
    std::set<const Variable*> latches;
    for (const Run* run : survey.actions(door)) {
        for (const Term condition : run->path.conditions) {
            if (!survey.session.is_about_state(condition)) continue;
            for (const Variable* tested : variables_in(survey, condition)) {
                if (!tested->keys.empty() ||
                    mentions(tested->name, {"status", "lock*", "entered", "mutex"}))
                    continue;
                if (changes_itself(survey, survey.session.scene(*run), tested->value) != term::zero)
                    latches.insert(tested);
            }
        }
    }
    return {latches.begin(), latches.end()};
}

bool is_initialiser(Survey& survey, const Door& door) {
    const std::string& name = door.function->name;
    if (const project::Binding* bound = survey.binding("initializer")) return name == bound->name;
    const Words names = {"init",         "initialize",   "initialise", "reinit",
                         "reinitialize", "reinitialise", "setup",      "bootstrap",
                         "initializev",  "initv",        "initializer"};
    if (is_called(name, names) || has_initializer_modifier(survey, *door.function)) return true;
    const auto is_set_here = [&](const Privilege& privilege) {
        return !privilege.is_keyed && privilege.rank != Privilege::Rank::member &&
               std::ranges::contains(privilege.changed_in, door);
    };
    if (std::ranges::none_of(privileges_of(survey), is_set_here)) return false;
    return mentions(name, names) ||
           (!is_guarded(survey, door) && !latches_of(survey, door).empty());
}

class Takeover {
public:
    explicit Takeover(Survey& survey) : survey_(survey), delegation_(delegation_of(survey)) {
        for (const project::Function& function : survey.contract.functions) {
            const Door door{Door::Kind::function, &function};
            if (!door.is_view() && is_initialiser(survey, door)) add_initialiser(door);
        }
        if (const project::Binding* bound = survey.binding("initializer");
            bound != nullptr && initialisers_.empty()) {
            throw InputError(bound->place + ": " + survey.contract.name +
                             " has no function named `" + bound->name + "`");
        }
        initialised_ = {"initialised", [this](Scene& scene, const Segment& segment, Term before) {
                            if (scene.run.door.kind == Door::Kind::deployment)
                                return survey_.at(scene, *segment.to, is_set_up_);
                            return std::ranges::contains(initialisers_, scene.run.door) ? term::one
                                                                                        : before;
                        }};
    }
    Takeover(const Takeover&) = delete;
    Takeover& operator=(const Takeover&) = delete;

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

    /// Once it is initialised, each way through an initialiser is barred.
    [[nodiscard]] std::vector<Claim> hints() const {
        term::Store& store = survey_.store;
        std::set<Term> barred;
        for (const Door& door : initialisers_) {
            for (const Run* run : survey_.actions(door)) {
                Term all = term::one;
                for (const Term condition : run->path.conditions) {
                    if (!survey_.session.is_about_state(condition) ||
                        survey_.reads_in(condition).empty())
                        continue;
                    barred.insert(condition);
                    all = store.both(all, condition);
                }
                barred.insert(all);
            }
        }
        std::vector<Claim> hints;
        hints.reserve(barred.size());
        for (const Term condition : barred) {
            hints.push_back(hint("an initialiser is barred once one has run",
                                 [this, condition](Scene& scene, const Snapshot& moment) {
                                     return scene.store.implies(
                                         scene.ghost(moment, initialised_),
                                         scene.store.is_zero(scene.at(moment, condition)));
                                 }));
        }
        return hints;
    }

    void judge(Scene& scene, Statement& statement, Leniency leniency) const {
        const Run& run = scene.run;
        if (!lasts(run)) return;
        note_reached(statement);
        if (leniency == Leniency::lenient && is_vouched_for(scene)) return;
        const Term is_holder = caller_is_holder(survey_, scene);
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
            forbid(scene.store.both(scene.ghost(run.entry, initialised_), acts),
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
    void add_initialiser(const Door& door) {
        term::Store& store = survey_.store;
        initialisers_.push_back(door);
        for (const Variable* latch : latches_of(survey_, door))
            is_set_up_ = store.either(is_set_up_, latch->value);
        for (const Privilege& privilege : privileges_of(survey_)) {
            if (privilege.is_keyed || !std::ranges::contains(privilege.changed_in, door)) continue;
            is_set_up_ = store.either(is_set_up_, holders_of(survey_, privilege));
        }
    }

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
        return is_known;
    }

    Survey& survey_;
    const Delegation& delegation_;
    std::vector<Door> initialisers_;
    /// A formula: whether the constructor has set what an initialiser sets.
    Term is_set_up_;
    contract::Ghost initialised_;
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
    Reading reading{
        .claim = claim(Leniency::strict), .hints = rules->hints(), .bindings = rules->bindings()};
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
