// No unchecked arithmetic or cast silently wraps a value that reaches storage or a transfer.
#include <algorithm>

#include "base/strings.hpp"
#include "check/audit/counterpart.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/ledgers.hpp"
#include "check/audit/pots.hpp"
#include "check/audit/wraps.hpp"
#include "project/syntax.hpp"

namespace assay::check::properties {
namespace {

/// Whether each change adds one, which cannot be done 2^256 times.
bool only_counts(Survey& survey, const Variable& variable) {
    const std::vector<Change> changes = changes_of(survey, variable);
    const auto adds_one = [&](const Change& change) {
        return change.after == survey.store.add(change.before, term::one);
    };
    const auto starts_high = [&](const Run& run) {
        return run.door.kind == Door::Kind::deployment &&
               std::ranges::any_of(changes_in(survey, variable, run), [](const Change& change) {
                   return change.after > term::small(term::largest_small);
               });
    };
    return variable.type == "uint256" && !variable.item && !changes.empty() &&
           std::ranges::all_of(changes, adds_one) &&
           std::ranges::none_of(survey.session.runs(), starts_high);
}

struct Overflow {
    Survey& survey;
    std::vector<Variable> counters{};
    /// By the name of a door: those of `Wraps::carried`, such as a running sum.
    std::map<std::string, std::set<size_t>> carried{};

    struct Seen {
        std::map<std::string, std::set<size_t>> carried;
        bool has_arithmetic = false;
        std::set<unsigned> cuts;
        std::set<std::string> counters;
    };

    void judge_write(Wraps& wraps, Scene& scene, const Event& write, Statement& statement,
                     Seen& seen) const {
        const auto check = [&](Term holds, const std::string& name) {
            if (holds == term::one) return;
            statement.checks.push_back(
                {.holds = holds,
                 .failure = "a value that has wrapped is stored in " + name,
                 .pc = write.is_in_own_code ? std::optional(write.pc) : std::nullopt});
        };
        for (const Variable& counter : counters) {
            if (!keys_in(survey, counter, write.slot)) continue;
            const Term wraps_around = scene.store.is_zero(write.value);
            if (survey.is_possible(scene.run, wraps_around)) seen.counters.insert(counter.name);
            return;
        }
        bool is_named = false;
        for (const Variable& variable : variables_of(survey)) {
            if (!keys_in(survey, variable, write.slot)) continue;
            // Where a packed item lies in its slot may depend on the index.
            if (variable.item && variable.place->field.width < 256) continue;
            is_named = true;
            const Field field = variable.place->field;
            const Term value = field.in(scene.store, write.value);
            const bool is_integer = variable.is_number() || variable.type.starts_with("int");
            if (!is_integer || value == field.in(scene.store, write.old)) continue;
            check(wraps.is_exact(value, !variable.is_number(), field.width), variable.name);
        }
        if (!is_named && !is_text(write.slot))
            check(wraps.is_exact(write.value, std::nullopt), "an array or a slot of its own");
    }

    /// A string's length is doubled, and its bytes are masked.
    [[nodiscard]] bool is_text(Term slot) const {
        const project::StorageLayout& layout = survey.contract.storage;
        const auto derived = survey.theory.hashes.derive(slot);
        if (derived && derived->input.words.size() == 1) slot = derived->input.words.front();
        return std::ranges::any_of(layout.variables, [&](const project::StorageVariable& variable) {
            return layout.types.at(variable.type).encoding ==
                       project::StorageType::Encoding::bytes &&
                   slot == survey.store.constant(variable.slot);
        });
    }

    /// A carried number is exact as the loop is entered, and after each turn.
    void judge_turns(Wraps& wraps, Scene& scene, Statement& statement) const {
        const auto places = carried.find(scene.run.door.name());
        if (places == carried.end()) return;
        for (const Event& gap : scene.run.events) {
            for (const size_t place : places->second) {
                if (gap.kind == Event::Kind::gap && place < gap.words.size())
                    statement.checks.push_back({.holds = wraps.is_exact(gap.words[place], false)});
            }
        }
    }

    void judge(Scene& scene, Statement& statement, Seen& seen) const {
        if (!lasts(scene.run) || scene.run.door.is_view()) return;
        Wraps wraps(survey, scene);
        for (const Event* write : events_of(scene.run, Event::Kind::write)) {
            if (!write->is_transient) judge_write(wraps, scene, *write, statement, seen);
        }
        for (const Payment& payment : payments_of(scene)) {
            const Term holds = wraps.is_exact(payment.amount, false);
            if (holds != term::one)
                statement.checks.push_back(
                    {.holds = holds, .failure = "an amount that has wrapped is paid"});
        }
        judge_turns(wraps, scene, statement);
        note_reached(statement);
        if (!wraps.carried.empty()) seen.carried[scene.run.door.name()].insert_range(wraps.carried);
        seen.has_arithmetic |= wraps.has_arithmetic;
        seen.cuts.insert_range(wraps.cuts);
    }
};

/// Of a small number, or the name of a constant.
std::optional<Word> value_of(Survey& survey, const project::Node& operand) {
    const std::string_view text = operand.source_text();
    for (const Variable& constant : variables_of(survey)) {
        if (constant.home == Variable::Home::constant && constant.name == text)
            return survey.store.value(constant.value);
    }
    const std::optional<uint64_t> number = parse_number<uint64_t>(text);
    return number ? std::optional(Word{*number}) : std::nullopt;
}

/// Whether an operation may keep the low bits of a number, to one of these widths.
bool may_cut(Survey& survey, const project::Node& operation, const std::set<unsigned>& widths) {
    std::string_view symbol = operation.text("operator");
    const bool assigns = operation.is("Assignment");
    if (assigns) symbol.remove_suffix(1);
    if (!operation.type().starts_with("uint") || (symbol != "&" && symbol != "%")) return false;
    const project::Node& right = *operation.child(assigns ? "rightHandSide" : "rightExpression");
    if (const std::optional<Word> value = value_of(survey, right)) {
        const Word mask = symbol == "&" ? *value : *value - 1;
        if (symbol == "%" && !(mask & *value).is_zero()) return false;
        // What is kept may be shifted down afterwards.
        return std::ranges::any_of(widths, [&](unsigned width) {
            const unsigned length = bit_length(mask);
            return width % 8 != 0 ||
                   (length >= width && (mask >> (length - width)) == term::low_mask(width));
        });
    }
    const std::string_view text = right.source_text();
    return symbol == "&" || text.contains("**") || text.contains("<<") || text.starts_with("0x") ||
           text.contains("max");
}

/// Whether the source cuts a number on purpose, which in the code looks just like a cast.
bool cuts_on_purpose(Survey& survey, const std::set<unsigned>& widths) {
    const auto cuts = [&](const project::Node* operation) {
        return may_cut(survey, *operation, widths);
    };
    return std::ranges::any_of(
        project::linearised_bases(survey.project.syntax->of(survey.contract)),
        [&](const project::Node* base) {
            return std::ranges::any_of(base->descendants("BinaryOperation"), cuts) ||
                   std::ranges::any_of(base->descendants("Assignment"), cuts);
        });
}

Reading read(Survey& survey) {
    Overflow overflow{survey};
    std::vector<Variable> candidates = variables_of(survey);
    if (auto nonces = getter(survey, "nonces(address)")) candidates.push_back(*std::move(nonces));
    for (const Variable& variable : candidates) {
        if (only_counts(survey, variable)) overflow.counters.push_back(variable);
    }
    Overflow::Seen seen;
    bool has_checks = false;
    // One carried number may rest on another.
    for (bool has_grown = true; has_grown;) {
        for (const Run& run : survey.session.runs()) {
            Statement statement;
            overflow.judge(survey.session.scene(run), statement, seen);
            has_checks |= statement.checks.size() > 1;
        }
        has_grown = std::exchange(overflow.carried, seen.carried) != seen.carried;
    }
    if (!seen.has_arithmetic && !has_checks && overflow.counters.empty()) {
        return not_found(survey, "nothing that it computes reaches storage or a transfer");
    }
    const auto judge = [overflow](Scene& scene, Statement& statement) {
        Overflow::Seen ignored;
        overflow.judge(scene, statement, ignored);
    };
    Reading reading{.claim = Claim{.text = "Each number that is stored or paid is what its "
                                           "arithmetic and casts give without wrapping",
                                   .of_run = through_counterparts(survey, judge)},
                    .is_guess = !seen.cuts.empty() && cuts_on_purpose(survey, seen.cuts),
                    .hints = sum_hints(survey),
                    .reason = "a number is cut short, but the source masks some on purpose"};
    reading.hints.append_range(difference_hints(survey));
    reading.hints.append_range(pot_hints(survey));
    for (const std::string& counter : seen.counters) {
        reading.assumptions.push_back(counter +
                                      ", which only ever grows by one, stays below 2^256");
    }
    return reading;
}

}  // namespace

Property overflow() {
    return {
        "overflow",
        {},
        {"high", "Use checked arithmetic and a checked cast, or bound the operands before this."},
        read};
}

}  // namespace assay::check::properties
