#include "check/audit/counterpart.hpp"

#include <algorithm>

#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

constexpr unsigned most_items = 4;
constexpr unsigned most_returned_words = 6;

bool take_same_way(const Run& a, const Run& b) {
    return a.door == b.door && a.outcome == b.outcome &&
           std::ranges::equal(a.events, b.events, [](const Event& x, const Event& y) {
               return x.kind == y.kind && x.pc == y.pc && x.succeeds == y.succeeds;
           });
}

/// The values that a concrete run gives to the inputs of a symbolic one.
class Valuation {
public:
    Valuation(Survey& survey, Scene& general, Scene& concrete)
        : survey_(survey), general_(general), concrete_(concrete) {
        const Run& from = general.run;
        const Run& to = concrete.run;
        set(from.sender, to.sender);
        set(from.origin, to.origin);
        set(from.value, to.value);
        set(from.entry.balance, to.entry.balance);
        set(from.entry.timestamp, to.entry.timestamp);
        set(from.entry.number, to.entry.number);
        add_arguments();
        for (size_t i = 0; i < from.events.size(); ++i) add_event(from.events[i], to.events[i]);
    }

    Term operator()(Term term) {
        term = survey_.with(term, values_);
        return is_call(concrete_.run.door) ? concrete_.at(concrete_.run.entry, term) : term;
    }

private:
    void set(Term input, Term value) {
        if (input.is_constant()) return;
        values_.emplace(input, value);
        // A narrow argument is a variable within its padding.
        term::Store& store = survey_.store;
        if (store.op(input) != term::Op::Concat) return;
        const Term low = store.operand(input, 1);
        if (store.op(low) == term::Op::Variable)
            values_.emplace(low, store.slice(value, 0, store.operand(input, 2).id));
    }

    void add_arguments() {
        const Door& door = general_.run.door;
        if (door.kind == Door::Kind::deployment) {
            for (size_t i = 0; i < survey_.contract.constructor_inputs.size(); ++i) {
                set(general_.argument(i), concrete_.argument(i));
            }
        }
        for (const Argument& argument : arguments_of(door.function)) {
            // The length of an array is the word before its first item.
            Argument length = argument;
            length.steps.erase(std::ranges::find_if(length.steps, &Argument::Step::stride),
                               length.steps.end());
            set(length.in(general_).word, length.in(concrete_).word);
            for (unsigned i = 0; i < (argument.is_in_array() ? most_items : 1); ++i) {
                set(argument.in(general_, term::small(i)).word,
                    argument.in(concrete_, term::small(i)).word);
            }
        }
    }

    void add_event(const Event& from, const Event& to) {
        const bool is_access = from.kind == Event::Kind::read || from.kind == Event::Kind::write;
        if (is_access && !from.is_transient) {
            // What lies beneath the run's own writes, as its segment began.
            const size_t position = &from - general_.run.events.data();
            const Snapshot* begins = &general_.run.entry;
            const Snapshot* began = &concrete_.run.entry;
            for (size_t i = 0; i < position; ++i) {
                if (!general_.run.events[i].after.starts_segment) continue;
                begins = &general_.run.events[i].after;
                began = &concrete_.run.events[i].after;
            }
            set(general_.storage(*begins, from.slot), concrete_.storage(*began, to.slot));
        }
        if (from.kind != Event::Kind::call || from.reach == Reach::known) return;
        set(from.output.size, to.output.size);
        for (unsigned i = 0; i < most_returned_words; ++i) {
            set(returned_word(general_, from, i), returned_word(concrete_, to, i));
        }
        if (from.after.starts_segment) set(from.after.balance, to.after.balance);
    }

    Survey& survey_;
    Scene& general_;
    Scene& concrete_;
    term::Substitution values_;
};

}  // namespace

const Run* counterpart_of(Survey& survey, const Run& run) {
    Scene scene(survey.session.subject(), run);
    const auto matches = [&](const Run& general) {
        if (!take_same_way(general, run)) return false;
        Valuation value_of(survey, survey.session.scene(general), scene);
        const auto is_false = [&](Term condition) { return value_of(condition) == term::zero; };
        return std::ranges::none_of(general.path.conditions, is_false);
    };
    for (const Run& general : survey.session.runs()) {
        if (!general.is_general && matches(general)) return &general;
    }
    for (const Run* unrolled : survey.session.exact_runs(run.door)) {
        if (matches(*unrolled)) return unrolled;
    }
    return nullptr;
}

Judge through_counterparts(Survey& survey, Judge judge) {
    return [&survey, judge = std::move(judge)](Scene& scene, Statement& statement) {
        if (!scene.run.is_concrete) return judge(scene, statement);
        const Run* general = counterpart_of(survey, scene.run);

        if (general == nullptr) return;
        Scene& seen = survey.session.scene(*general);
        Valuation value_of(survey, seen, scene);
        judge(seen, statement);
        for (Statement::Check& check : statement.checks) check.holds = value_of(check.holds);
    };
}

}  // namespace assay::check::properties
