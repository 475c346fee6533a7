#include "check/induction/translation.hpp"

#include <algorithm>

namespace assay::check {

using term::Op;

Term Translation::operator()(Term term) {
    const auto is_done = [&](Term part) { return part.is_constant() || known_.contains(part); };
    std::vector<Term> open{term};
    while (!open.empty()) {
        const Term top = open.back();
        if (is_done(top)) {
            open.pop_back();
            continue;
        }
        std::vector<Term> operands(std::from_range, theory_.store.operands(top));
        if (!std::ranges::all_of(operands, is_done)) {
            open.append_range(operands);
            continue;
        }
        for (Term& operand : operands) {
            if (!operand.is_constant()) operand = known_.at(operand);
        }
        const Term value = rebuild(top, operands);
        known_.emplace(top, value);
    }
    return term.is_constant() ? term : known_.at(term);
}

Term Translation::rebuild(Term term, std::span<const Term> operands) {
    term::Store& store = theory_.store;
    symbolic::Hashes& hashes = theory_.hashes;
    const Op op = store.op(term);
    if (op == Op::Variable || op == Op::Apply) {
        if (const auto value = leaves_(term, operands)) return *value;
    }
    if (std::ranges::equal(operands, store.operands(term))) return term;
    if (hashes.is_hash(term)) {
        // A large nest of hashes is not taken apart.
        const auto derived = hashes.derive(term);
        return derived ? hashes.keccak(operands, derived->input.size)
                       : theory_.symbols.call(store.function(term), operands);
    }
    if (op == Op::Eq) return hashes.equal(path_, operands[0], operands[1]);
    return store.remake(term, operands);
}

}  // namespace assay::check
