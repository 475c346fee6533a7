#include "solve/circuit.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "term/walk.hpp"

namespace assay::solve {

using term::Term;

Circuit::Circuit(const term::Store& store, std::span<const Term> conditions) : store_(&store) {
    const std::vector<Term> symbolic = term::subterms(store, conditions);
    const auto add_constants = [&](std::span<const Term> terms) {
        std::ranges::copy_if(terms, std::back_inserter(terms_), &Term::is_constant);
    };
    add_constants(conditions);
    for (const Term term : symbolic) add_constants(store.operands(term));
    std::ranges::sort(terms_);
    terms_.erase(std::ranges::unique(terms_).begin(), terms_.end());
    terms_.insert(terms_.end(), symbolic.begin(), symbolic.end());

    starts_.reserve(terms_.size() + 1);
    inputs_.reserve(2 * terms_.size());
    starts_.push_back(0);
    for (const Term term : terms_) {
        for (const Term operand : store.operands(term)) inputs_.push_back(gate(operand));
        starts_.push_back(static_cast<uint32_t>(inputs_.size()));
    }
    for (const Term condition : conditions) roots_.push_back(gate(condition));
}

Gate Circuit::gate(Term term) const {
    // A binary search without branches, which here would be mispredicted half the time.
    Gate first = 0;
    for (Gate count = size(); count > 1; count -= count / 2) {
        first += terms_[first + (count / 2)].id <= term.id ? count / 2 : 0;
    }
    return first;
}

std::vector<std::vector<Term>> independent_groups(const Circuit& circuit) {
    std::vector<Gate> parent(circuit.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto leader = [&](Gate gate) {
        while (parent[gate] != gate) gate = parent[gate] = parent[parent[gate]];
        return gate;
    };
    const auto join = [&](Gate a, Gate b) { parent[leader(a)] = leader(b); };

    std::map<term::Function, Gate> first_use;
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        for (const Gate input : circuit.inputs(gate)) {
            if (!circuit.term(input).is_constant()) join(gate, input);
        }
        if (circuit.op(gate) == term::Op::Apply) {
            const term::Function function = circuit.store().function(circuit.term(gate));
            join(gate, first_use.try_emplace(function, gate).first->second);
        }
    }

    std::vector<std::vector<Term>> groups;
    std::map<Gate, size_t> places;
    for (const Gate root : circuit.roots()) {
        const auto [place, is_new] = places.try_emplace(leader(root), groups.size());
        if (is_new) groups.emplace_back();
        groups[place->second].push_back(circuit.term(root));
    }
    return groups;
}

}  // namespace assay::solve
