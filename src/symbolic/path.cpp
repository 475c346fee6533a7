#include "symbolic/path.hpp"

#include <algorithm>

namespace assay::symbolic {

void Path::add(term::Store& store, Term condition) {
    if (standing == Standing::witnessed && !witness->holds(condition)) {
        standing = Standing::unchecked;
    }
    std::vector<Term> parts{store.truth(condition)};
    while (!parts.empty()) {
        const Term part = parts.back();
        parts.pop_back();
        const auto is_boolean = [&](Term term) { return store.is_boolean(term); };
        if (store.op(part) == term::Op::And &&
            std::ranges::all_of(store.operands(part), is_boolean)) {
            parts.append_range(store.operands(part));
            // Listed too, so that a step that runs again finds what it branched on.
            consequences.push_back(part);
        } else if (part != term::one && !std::ranges::contains(conditions, part)) {
            conditions.push_back(part);
        }
    }
}

Term Path::recall(term::Store& store, Term condition) const {
    condition = store.truth(condition);
    if (condition.is_constant()) return condition;
    const auto is_listed = [&](Term term) {
        return std::ranges::contains(conditions, term) || std::ranges::contains(consequences, term);
    };
    if (is_listed(condition)) return term::one;
    return is_listed(store.is_zero(condition)) ? term::zero : condition;
}

solve::Answer Path::check(Theory& theory, const solve::Limits& limits) {
    solve::Answer answer = theory.solver.check(conditions, witness, limits);
    if (answer.status == solve::Status::Sat) {
        witness = answer.model;
        standing = Standing::witnessed;
    } else if (!limits.cheap_only) {
        standing = Standing::undecided;
    }
    return answer;
}

solve::Limits within(solve::Limits limits, solve::Clock::duration budget) {
    limits.deadline = std::min(limits.deadline, solve::Clock::now() + budget);
    return limits;
}

}  // namespace assay::symbolic
