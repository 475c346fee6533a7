#include "check/confirm.hpp"

#include <algorithm>

#include "check/replay.hpp"
#include "check/symbolic_host.hpp"
#include "symbolic/repair.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using Inputs = std::vector<std::shared_ptr<const Input>>;

constexpr std::array<uint64_t, 5> preferred_lengths{2, 8, 64, 1024, 1U << 16U};
constexpr uint64_t largest_input = 1U << 22U;

/// Makes each array and string about as short as it can be, and keeps it so. Says whether that
/// took any input away from the path.
bool shorten(symbolic::Theory& theory, symbolic::Path& path, const Inputs& inputs,
             const solve::Limits& limits) {
    const size_t before = path.conditions.size();
    for (const auto& input : inputs) {
        const auto* granted = std::get_if<GrantedWish>(input.get());
        if (granted == nullptr) continue;
        for (const Term length : granted->value.lengths) {
            for (const uint64_t most : preferred_lengths) {
                symbolic::Path shorter = path;
                shorter.add(theory.store, theory.store.le(length, theory.store.constant(most)));
                const auto answer = shorter.check(theory, symbolic::within(limits, 500ms));
                if (answer.status != solve::Status::Sat) continue;
                path = std::move(shorter);
                break;
            }
        }
    }
    return path.conditions.size() != before;
}

Given slots_in(const term::Model& model, const ArbitraryStorage& storage) {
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

std::expected<std::optional<Counterexample>, std::string> confirm(symbolic::Theory& theory,
                                                                  const Obligation& obligation,
                                                                  size_t step,
                                                                  symbolic::State state,
                                                                  const solve::Limits& limits) {
    const Inputs inputs = inputs_of(state);
    symbolic::Path path = state.path;
    const bool is_narrowed = shorten(theory, path, inputs, limits);
    solve::Answer answer = repair(theory, path.conditions, path.witness, limits);
    if (answer.status != solve::Status::Sat && is_narrowed) {
        answer = repair(theory, state.path.conditions, state.path.witness, limits);
    }
    if (answer.status == solve::Status::Unsat) return std::nullopt;
    if (answer.status == solve::Status::Unknown) return std::unexpected(answer.reason);

    const term::Model& model = *answer.model;
    std::vector<Given> givens;
    for (const auto& input : inputs) {
        if (const auto* storage = std::get_if<ArbitraryStorage>(input.get())) {
            givens.push_back(slots_in(model, *storage));
            continue;
        }
        const Data& data = std::get<GrantedWish>(*input).value.data;
        if (model.evaluate(data.size) > largest_input) {
            return std::unexpected("the solver's counterexample is too large to run");
        }
        givens.push_back({.bytes = evaluate(theory.store, model, data)});
    }
    auto found = replay(obligation, step, givens, limits);
    if (found) return *std::move(found);
    return std::unexpected("the concrete EVM did not confirm the solver's counterexample: " +
                           found.error());
}

}  // namespace assay::check
