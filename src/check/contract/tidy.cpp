#include "check/contract/tidy.hpp"

#include <map>

#include "check/confirm/rounding.hpp"
#include "symbolic/repair.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;
using solve::Status;
using term::Model;
using term::Op;

constexpr std::array<uint64_t, 6> names{0xa11ce, 0xb0b00, 0xca401, 0xda4e0, 0xe4e00, 0xf4a2c};
constexpr auto preference_budget = 100ms;

/// The same inputs, each put through a renaming, with the hashes that they really have.
Model with_real_hashes(Subject& subject, const Model& model, std::span<const Term> terms,
                       const std::map<Word, Word>& renamed) {
    const term::Store& store = subject.store;
    Model real(store);
    for (const Term term : terms) {
        const Op op = store.op(term);
        if (op != Op::Variable &&
            (op != Op::Apply || subject.theory.symbols.is_real(store.function(term)))) {
            continue;
        }
        Word value = model.evaluate(term);
        if (const auto found = renamed.find(value); found != renamed.end()) value = found->second;
        op == Op::Variable ? real.set(term, value) : real.set_application(term, value);
    }
    return real;
}

}  // namespace

solve::Witness tidy(Subject& subject, std::vector<Term> conditions,
                    std::span<const Term> preferences, solve::Witness model) {
    term::Store& store = subject.store;
    const auto prefer = [&](std::span<const Term> wanted) {
        if (subject.limits.reached()) return false;
        std::vector<Term> narrower = conditions;
        narrower.append_range(wanted);
        const solve::Answer answer = subject.ask(narrower, preference_budget, model);
        if (answer.status != Status::Sat) return false;
        conditions = std::move(narrower);
        model = answer.model;
        return true;
    };
    if (!prefer(preferences)) {
        for (const Term preference : preferences) prefer({&preference, 1});
    }
    const std::vector<Term> terms = term::subterms(store, conditions);
    std::map<Word, Word> renamed;
    Model best = with_real_hashes(subject, *model, terms, renamed);
    if (!best.satisfies(conditions)) {
        const solve::Answer real =
            repair(subject.theory, conditions, model, symbolic::within(subject.limits, 3s));
        if (real.status != Status::Sat) return nullptr;
        model = real.model;
        best = *model;
    }
    std::vector<Term> numbers;
    for (const Term term : terms) {
        const bool is_input =
            store.op(term) == Op::Variable ||
            (store.op(term) == Op::Apply && !subject.theory.symbols.is_real(store.function(term)));
        if (!is_input) continue;
        if (store.facts(term).max != term::low_mask(symbolic::address_bits)) {
            numbers.push_back(term);
        } else if (renamed.size() < names.size() && !subject.limits.reached() &&
                   model->evaluate(term) != to_word(subject.deployer) &&
                   renamed.emplace(model->evaluate(term), names.at(renamed.size())).second) {
            Model tried = with_real_hashes(subject, *model, terms, renamed);
            if (tried.satisfies(conditions)) {
                best = std::move(tried);
            } else {
                renamed.erase(model->evaluate(term));
            }
        }
    }
    round_off(store, conditions, numbers, best, symbolic::within(subject.limits, 100ms));
    return std::make_shared<const Model>(std::move(best));
}

}  // namespace assay::check::contract
