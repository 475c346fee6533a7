// No `assert` can fail.
#include <algorithm>
#include <ranges>

#include "check/audit/effects.hpp"
#include "check/audit/ledgers.hpp"
#include "check/audit/pots.hpp"
#include "check/contract/assertions.hpp"
#include "check/contract/subject.hpp"
#include "project/source_map.hpp"
#include "project/syntax.hpp"

namespace assay::check::properties {
namespace {

constexpr unsigned panic_size = 36;
constexpr size_t most_hints = 16;
constexpr project::Selector panic = 0x4e487b71;

bool is_failed_assertion(Scene& scene, const symbolic::Data& output) {
    if (output.size != term::small(panic_size)) return false;
    const Term first = scene.store.slice(scene.word(output, term::zero), 224, 32);
    return first == scene.store.constant(panic) && scene.word(output, term::small(4)) == term::one;
}

bool is_assert(const project::Node& call) {
    const project::Node* callee = call.child("expression");
    return callee != nullptr && callee->is("Identifier") && callee->name() == "assert" &&
           callee->declaration() == nullptr;
}

/// Before Solidity 0.8 an `assert` ends in INVALID, as other faults do.
class OldAsserts {
public:
    explicit OldAsserts(const Survey& survey)
        : syntax_(survey.project.syntax),
          runtime_(survey.contract.runtime),
          creation_(survey.contract.creation) {}

    [[nodiscard]] bool ended(const Run& run) const {
        if (run.exit != symbolic::Exit::invalid_opcode) return false;
        const auto range = (is_call(run.door) ? runtime_ : creation_).at(run.last_branch);
        const project::Node* call = range ? syntax_->at(*range, "FunctionCall") : nullptr;
        return call != nullptr && is_assert(*call);
    }

private:
    std::shared_ptr<const project::Syntax> syntax_;
    project::SourceMap runtime_;
    project::SourceMap creation_;
};

/// What unknown code reverts with is never a constant, so a panic that is passed on does not count.
Term fails(Scene& scene, const OldAsserts& old) {
    const Run& run = scene.run;
    const auto is_caught = [&](const Event& event) {
        return event.kind == Event::Kind::call && event.reach == Reach::known && !event.succeeds &&
               is_failed_assertion(scene, event.output);
    };
    if (std::ranges::any_of(run.events, is_caught) || old.ended(run)) return term::one;
    if (run.exit == symbolic::Exit::invalid_opcode) return term::zero;
    const Term panics = contract::fails_assertion(scene.path(), run);
    const auto is_unknown = [](const Event& event) {
        return event.kind == Event::Kind::call && event.reach != Reach::known;
    };
    const bool is_passed_on =
        !panics.is_constant() && !run.stop && std::ranges::any_of(run.events, is_unknown);
    return is_passed_on ? term::zero : panics;
}

/// The optimiser drops one that it sees to hold, and then only the source has it.
bool has_assert_in_source(const Survey& survey) {
    const auto bases = project::linearised_bases(survey.project.syntax->of(survey.contract));
    return std::ranges::any_of(bases, [](const project::Node* base) {
        return std::ranges::any_of(base->descendants("FunctionCall"),
                                   [](const project::Node* call) { return is_assert(*call); });
    });
}

/// The run's conditions on the state, with `key` for one input. Nothing unless the last is one.
std::vector<Term> conditions_on_state(Survey& survey, const Run& run, Term input, Term key) {
    std::vector<Term> found;
    bool has_last = false;
    for (const Term condition : run.path.conditions) {
        const std::optional<Term> formula = survey.formula_of(run, condition);
        const Term general = formula ? survey.with(*formula, {{input, key}}) : term::zero;
        has_last = !survey.has_input(general) && !survey.reads_in(general).empty();
        if (has_last) found.push_back(general);
    }
    return has_last ? found : std::vector<Term>{};
}

/// An `assert` often states an invariant: outright, or given what has been required before it.
std::vector<Claim> asserted_hints(Survey& survey, std::span<const Run* const> failures) {
    term::Store& store = survey.store;
    const Term key = survey.key(0, 256);
    std::vector<Term> guesses;
    const auto add = [&](Term guess) {
        if (!std::ranges::contains(guesses, guess)) guesses.push_back(guess);
    };
    for (const Run* run : failures) {
        for (const Term input : {survey.caller, survey.argument(0)}) {
            std::vector<Term> given = conditions_on_state(survey, *run, input, key);
            if (given.empty()) continue;
            const Term asserted = store.is_zero(given.back());
            given.pop_back();
            const Term all = contract::conjunction(store, given);
            add(asserted);
            add(store.implies(all, asserted));
            if (given.empty()) continue;
            add(store.implies(given.front(), store.both(all, asserted)));
            if (input == survey.caller && survey.contains(given.front(), key))
                add(store.implies(given.front(), key));
        }
    }
    std::vector<Claim> hints;
    for (const Term guess : guesses | std::views::take(most_hints))
        hints.push_back(hint(survey, "what is asserted holds between calls", key, guess));
    return hints;
}

Reading read(Survey& survey) {
    const auto old = std::make_shared<const OldAsserts>(survey);
    std::vector<const Run*> failures;
    for (const Run& run : survey.session.runs()) {
        if (fails(survey.session.scene(run), *old) == term::one) failures.push_back(&run);
    }
    if (!has_assert_in_source(survey) && failures.empty()) {
        return not_found(survey, "it has no assert");
    }
    const auto judge = [old](Scene& scene, Statement& statement) {
        if (skips_view(scene.run)) statement.checks.push_back({.holds = term::zero});
        if (const Term failure = fails(scene, *old); failure != term::zero) {
            statement.checks.push_back({.holds = scene.store.is_zero(failure),
                                        .failure = "an assert fails",
                                        .pc = scene.run.last_branch});
        } else if (lasts(scene.run)) {
            note_reached(statement);
        }
    };
    Reading reading{.claim = Claim{.text = "No assert fails, in the constructor or in any call",
                                   .of_run = judge},
                    .hints = difference_hints(survey)};
    reading.hints.append_range(pot_hints(survey));
    reading.hints.append_range(asserted_hints(survey, failures));
    return reading;
}

}  // namespace

Property assertions() {
    return {"assertions",
            {},
            {"medium",
             "Make every function that changes this state keep the asserted condition, or use "
             "require if it is a check of the input."},
            read};
}

}  // namespace assay::check::properties
