#include "check/confirm/confirm.hpp"

#include <algorithm>

#include "check/confirm/replay.hpp"
#include "check/confirm/rounding.hpp"
#include "check/machine/symbolic_host.hpp"
#include "symbolic/repair.hpp"
#include "term/walk.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using Inputs = std::vector<std::shared_ptr<const Input>>;

constexpr std::array<uint64_t, 5> preferred_lengths{2, 8, 64, 1024, 1U << 16U};
constexpr std::array<uint64_t, 3> preferred_values{10, 10'000, 1'000'000'000'000'000'000};
constexpr uint64_t largest_input = 1U << 22U;

/// Narrows the path to the first of the bounds that the term can keep to.
void prefer(symbolic::Theory& theory, symbolic::Path& path, Term term,
            std::span<const uint64_t> bounds, const solve::Limits& limits) {
    for (const uint64_t most : bounds) {
        symbolic::Path narrowed = path;
        narrowed.add(theory.store, theory.store.le(term, theory.store.constant(most)));
        if (narrowed.standing == symbolic::Path::Standing::witnessed ||
            narrowed.check(theory, limits).status == solve::Status::Sat) {
            path = std::move(narrowed);
            return;
        }
    }
}

/// Short arrays and strings make a counterexample fit to run, and small numbers make it clear.
symbolic::Path simplest(symbolic::Theory& theory, symbolic::Path path, const Inputs& inputs,
                        const solve::Limits& limits) {
    const std::vector<Term> terms = term::subterms(theory.store, path.conditions);
    for (const auto& input : inputs) {
        const auto* granted = std::get_if<GrantedWish>(input.get());
        if (granted == nullptr) continue;
        for (const Term length : granted->value.lengths) {
            prefer(theory, path, length, preferred_lengths, symbolic::within(limits, 1s));
        }
    }
    solve::Limits brief = symbolic::within(limits, 50ms);
    brief.cheap_only = true;
    std::vector<Term> numbers;
    for (const Term term : terms) {
        const term::Op op = theory.store.op(term);
        const bool is_item = op == term::Op::Apply && !theory.is_gas_reading(term) &&
                             !theory.symbols.is_real(theory.store.function(term));
        if (op != term::Op::Variable && !is_item) continue;
        numbers.push_back(term);
        if (!brief.reached()) prefer(theory, path, term, preferred_values, brief);
    }
    term::Model model = *path.witness;
    round_off(theory.store, path.conditions, numbers, model, symbolic::within(limits, 200ms));
    path.witness = std::make_shared<const term::Model>(std::move(model));
    return path;
}

Given slots_in(const term::Model& model, const GrantedStorage& storage) {
    Given given;
    for (const auto& [point, value] : model.points()) {
        if (point.first != storage.values || value.is_zero()) continue;
        const Word& key = point.second[0];
        const auto is_key = [&](Term written) { return model.evaluate(written) == key; };
        if (std::ranges::none_of(storage.written, is_key)) given.slots.emplace_back(key, value);
    }
    return given;
}

}  // namespace

std::optional<std::vector<Given>> givens_in(term::Store& store, const term::Model& model,
                                            const symbolic::State& state, uint64_t most_bytes) {
    std::vector<Given> givens;
    for (const auto& input : inputs_of(state)) {
        if (const auto* storage = std::get_if<GrantedStorage>(input.get())) {
            givens.push_back(slots_in(model, *storage));
            continue;
        }
        const Data& data = std::get<GrantedWish>(*input).value.data;
        if (model.evaluate(data.size) > most_bytes) return std::nullopt;
        givens.push_back({.bytes = evaluate(store, model, data)});
    }
    return givens;
}

std::expected<std::optional<Counterexample>, std::string> confirm(symbolic::Theory& theory,
                                                                  const Obligation& obligation,
                                                                  size_t step,
                                                                  const symbolic::State& state,
                                                                  const solve::Limits& limits) {
    const Inputs inputs = inputs_of(state);
    const symbolic::Path simple = simplest(theory, state.path, inputs, limits);
    solve::Answer answer = repair(theory, simple.conditions, simple.witness, limits);
    if (answer.status != solve::Status::Sat) {
        answer = repair(theory, state.path.conditions, state.path.witness, limits);
    }
    if (answer.status == solve::Status::Unsat) return std::nullopt;
    if (answer.status == solve::Status::Unknown) return std::unexpected(answer.reason);

    const auto givens = givens_in(theory.store, *answer.model, state, largest_input);
    if (!givens) return std::unexpected("the solver's counterexample is too large to run");
    auto found = replay(obligation, step, *givens, limits);
    if (found) return *std::move(found);
    return std::unexpected("the concrete EVM did not confirm the solver's counterexample: " +
                           found.error());
}

}  // namespace assay::check
