// A re-entered transaction ends with storage and payments that its successful calls could also
// produce without nesting.
//
// The proof is by movers. Whatever can be entered during a call either commutes with all that its
// host did before the call, and so might as well have run first, or with all that the host does
// after it. Applied to the innermost calls first, that undoes any nesting.
#include <algorithm>

#include "check/audit/effects.hpp"
#include "check/audit/footprint.hpp"
#include "check/audit/property.hpp"
#include "check/audit/serial.hpp"
#include "check/contract/runs.hpp"

namespace assay::check::properties {
namespace {

bool is_open(const Event& event) {
    return event.kind == Event::Kind::call && event.reach >= Reach::open && event.succeeds &&
           !event.is_undone;
}

class Movers {
public:
    explicit Movers(Survey& survey) : survey_(survey) {}

    /// The first call of the run during which something can be entered that moves neither way.
    const Event* obstacle_in(const Run& run) {
        bool has_moved_one_after = false;
        for (size_t i = 0; i < run.events.size(); ++i) {
            const Event& call = run.events[i];
            if (!is_open(call)) continue;
            const Footprint nested = nested_in(run, call);
            if (!nested.has_effect() && call.reach != Reach::total) continue;
            Footprint before = footprint_of(survey_, run, 0, i);
            before.spends_ether |= call.value != term::zero;
            Footprint after = footprint_of(survey_, run, i + 1);
            after.is_anything |= call.reach == Reach::total;
            before.is_anything |= call.reach == Reach::total;
            // What moves ahead of the host must not overtake what has moved behind it.
            const bool moves_ahead = !has_moved_one_after && commute(survey_, nested, before);
            const bool moves_behind = commute(survey_, nested, after);
            if (!moves_ahead && !moves_behind) return &call;
            // Other turns of a loop have calls too, whose order this run does not show.
            if (skips_turns(run) && calls_in_turns(run.door) && !(moves_ahead && moves_behind))
                return &call;
            const bool is_last =
                std::ranges::none_of(std::span(run.events).subspan(i + 1), is_open);
            if (moves_behind && (is_last || !moves_ahead)) {
                has_moved_one_after = true;
                needs_ether |= after.spends_ether && nested.gains_ether;
            } else {
                needs_ether |= nested.spends_ether && (before.gains_ether || before.spends_ether);
            }
        }
        return nullptr;
    }

    /// Whether some payment was moved ahead of ether that may have funded it.
    bool needs_ether = false;

private:
    bool calls_in_turns(const Door& door) {
        return std::ranges::any_of(survey_.actions(door), [](const Run* run) {
            const auto gap = std::ranges::find(run->events, Event::Kind::gap, &Event::kind);
            return !run->succeeds() && std::any_of(gap, run->events.end(), is_open);
        });
    }

    Footprint nested_in(const Run& run, const Event& call) {
        Footprint nested;
        for (const Run* entrant : survey_.session.entrants(run, call)) {
            if (!is_call(entrant->door) || entrant->outcome == contract::Outcome::revert) continue;
            const auto [known, is_new] = whole_.try_emplace(entrant);
            if (is_new) known->second = footprint_of(survey_, *entrant);
            const bool may_act =
                known->second.has_effect() || entrant->outcome == contract::Outcome::stopped;
            if (may_act && !(entrant->door.is_view() && entrant->stop)) nested.add(known->second);
        }
        return nested;
    }

    Survey& survey_;
    std::map<const Run*, Footprint> whole_;
};

/// Whether something in the footprint differs from one side of the call to the other.
Term is_disturbed(Scene& scene, const Footprint& footprint, const Event& call) {
    term::Store& store = scene.store;
    Term differs =
        footprint.reads_ether ? store.lt(call.after.balance, call.before.balance) : term::zero;
    for (const Footprint::Access& access : footprint.accesses) {
        if (access.is_transient) continue;
        const Term bits = store.constant(access.read | access.written);
        differs = store.either(
            differs, store.ne(store.bit_and(scene.storage(call.before, access.slot), bits),
                              store.bit_and(scene.storage(call.after, access.slot), bits)));
    }
    return differs;
}

/// Whether a check that the run passed before the call would fail on what was done during it.
Term undoes_check(Survey& survey, Scene& scene, const Footprint& before, const Event& call) {
    term::Store& store = scene.store;
    term::Substitution later;
    for (const Footprint::Access& access : before.accesses) {
        if (access.is_transient || !access.written.is_zero()) continue;
        const Term word = scene.storage(scene.run.entry, access.slot);
        if (!word.is_constant()) later[word] = scene.storage(call.after, access.slot);
    }
    Term fails = term::zero;
    for (const Term condition : scene.run.path.conditions) {
        const Term again = survey.with(condition, later);
        if (again != condition) fails = store.either(fails, store.is_zero(again));
    }
    return fails;
}

/// These only steer the search: the concrete EVM decides, by trying each order.
Claim search_for(Survey& survey, const std::string& text, bool is_narrow) {
    const auto judge = [&survey, is_narrow](Scene& scene, Statement& statement) {
        const Run& run = scene.run;
        term::Store& store = scene.store;
        for (size_t i = 0; i < run.events.size() && run.succeeds(); ++i) {
            const Event& call = run.events[i];
            if (!is_open(call)) continue;
            Term is_suspect = call.entered.empty() ? term::zero : term::one;
            if (!run.is_concrete) {
                const Footprint before = footprint_of(survey, run, 0, i);
                const Footprint after = footprint_of(survey, run, i + 1);
                if (!after.has_effect()) continue;
                const Term early = is_disturbed(scene, before, call);
                const Term late = is_disturbed(scene, after, call);
                is_suspect = is_narrow ? store.either(store.both(early, late),
                                                      undoes_check(survey, scene, before, call))
                                       : store.either(early, late);
                for (const Payment& payment : payments_of(scene)) {
                    if (is_narrow && payment.event == &call)
                        is_suspect = store.both(is_suspect, payment.amount);
                }
            }
            statement.checks.push_back(
                {.holds = store.is_zero(is_suspect),
                 .failure =
                     run.door.name() +
                     " is re-entered, and ends as no order of the same calls would without nesting",
                 .pc = call.is_in_own_code ? std::optional(call.pc) : std::nullopt});
        }
    };
    const auto confirms = [](contract::Session& session, const contract::Scenario& scenario,
                             const contract::Replay& replay, Counterexample&) {
        return has_no_serial_order(session, scenario, replay);
    };
    return {.text = text, .of_run = judge, .concerns = is_call, .confirms = confirms};
}

Reading read(Survey& survey) {
    const std::string text =
        "A re-entered transaction ends with storage and payments that its successful calls could "
        "also produce without nesting";
    Movers movers(survey);
    bool calls_out = false;
    for (const Run* run : survey.actions()) {
        const auto is_stipend = [](const Event& event) {
            return event.kind == Event::Kind::call && event.reach == Reach::stipend;
        };
        calls_out |= std::ranges::any_of(run->events, is_open) ||
                     std::ranges::any_of(run->events, is_stipend);
        if (movers.obstacle_in(*run) == nullptr) continue;
        return {.weakest = {search_for(survey, text, true), search_for(survey, text, false)},
                .reason = run->door.name() +
                          " can be re-entered by functions that use what it does both before and "
                          "after its call, but no such transaction was found to end differently",
                .is_exact = true};
    }
    if (!calls_out) return not_found(survey, "it makes no call from which it can be entered");
    // The engine still accounts for the runs that were cut short, and for vacuity.
    const auto judge = [](Scene& scene, Statement& statement) {
        if (lasts(scene.run)) note_reached(statement);
    };
    const auto may_act = [](const Door& door) { return is_call(door) && !door.is_view(); };
    Reading reading{.claim = Claim{.text = text, .of_run = judge, .concerns = may_act}};
    if (movers.needs_ether)
        reading.assumptions.emplace_back(
            "no payment depends on ether that a nested or enclosing call brings");
    return reading;
}

}  // namespace

Property reentrancy() {
    return {"reentrancy",
            {},
            {"critical",
             "Finish every write before the call, or put one lock on all the functions that share "
             "this state."},
            read};
}

}  // namespace assay::check::properties
