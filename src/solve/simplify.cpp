#include "solve/simplify.hpp"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "solve/circuit.hpp"

namespace assay::solve {
namespace {

using term::Op;
using term::Store;
using term::Term;

constexpr int max_rounds = 6;

/// The Boolean that `term` negates, if there is one.
std::optional<Term> negated(const Store& store, Term term) {
    if (store.op(term) != Op::Eq || store.operand(term, 1) != term::zero) return std::nullopt;
    const Term inner = store.operand(term, 0);
    return store.is_boolean(inner) ? std::optional(inner) : std::nullopt;
}

/// Each condition lets a term be replaced by an older one: a Boolean by its truth value, and the
/// newer side of an equation by the other. The condition itself stays, with the replacements made
/// only below that term, so by induction on age nothing is lost.
std::vector<Term> replace_known(Store& store, std::span<const Term> conditions) {
    const Circuit circuit(store, conditions);
    std::vector<std::optional<Term>> older(circuit.size());
    std::vector<Term> result;
    for (const Term condition : conditions) {
        const std::optional<Term> inner = negated(store, condition);
        auto& truth = older[circuit.gate(inner.value_or(condition))];
        const Term value = inner ? term::zero : term::one;
        if (truth && truth != value) return {term::zero};
        truth = value;
    }
    for (const Gate root : circuit.roots()) {
        if (circuit.op(root) != Op::Eq) continue;
        const auto [lesser, greater] = std::ranges::minmax(circuit.inputs(root));
        if (!older[greater]) older[greater] = circuit.term(lesser);
    }

    std::vector<Term> images(circuit.size());
    std::vector<Term> operands;
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        const Term term = circuit.term(gate);
        operands.clear();
        for (const Gate input : circuit.inputs(gate)) operands.push_back(images[input]);
        const bool unchanged = std::ranges::equal(operands, store.operands(term));
        images[gate] = unchanged ? term : store.remake(term, operands);
        if (const std::optional<Term> known = older[gate]) {
            const Term replacement = known->is_constant() ? *known : images[circuit.gate(*known)];
            result.push_back(store.eq(images[gate], replacement));
            images[gate] = replacement;
        }
    }
    return result;
}

}  // namespace

std::vector<Term> conjuncts(Store& store, std::span<const Term> conditions) {
    std::vector<Term> result;
    std::vector<Term> open(conditions.begin(), conditions.end());
    std::unordered_set<Term> split;
    while (!open.empty()) {
        const Term condition = store.truth(open.back());
        open.pop_back();
        const std::optional<Term> inner = negated(store, condition);
        const Term whole = inner.value_or(condition);
        if (store.op(whole) == (inner ? Op::Or : Op::And) &&
            store.is_boolean(store.operand(whole, 0)) &&
            store.is_boolean(store.operand(whole, 1))) {
            if (!split.insert(condition).second) continue;
            for (const Term part : {store.operand(whole, 0), store.operand(whole, 1)}) {
                open.push_back(inner ? store.is_zero(part) : part);
            }
        } else if (condition != term::one) {
            result.push_back(condition);
        }
    }
    std::ranges::sort(result);
    result.erase(std::ranges::unique(result).begin(), result.end());
    return result;
}

std::vector<Term> simplify(Store& store, std::vector<Term> conditions) {
    for (int round = 0; round < max_rounds && !is_false(conditions); ++round) {
        std::vector<Term> next = conjuncts(store, replace_known(store, conditions));
        if (next == conditions) break;
        conditions = std::move(next);
    }
    return conditions;
}

}  // namespace assay::solve
