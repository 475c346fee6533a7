#include "check/contract/cases.hpp"

#include <algorithm>

#include "check/contract/scene_parts.hpp"
#include "check/induction/translation.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;
using solve::Clock;
using solve::Status;

constexpr Clock::duration budget_before_splitting = 150ms;
constexpr unsigned most_splits = 3;

struct Split {
    Term equation;
    Term witness;
    Term key;
};

/// `settled` has the equations that earlier splits have decided.
std::optional<Split> find_split(Scene& scene, std::span<const Term> conditions,
                                std::span<const Term> settled) {
    const term::Store& store = scene.store;
    const auto is_witness = [&](Term term) {
        return std::ranges::any_of(scene.parts().quantifiers,
                                   [&](const auto& entry) { return entry.second.witness == term; });
    };
    if (scene.parts().quantifiers.empty()) return std::nullopt;
    for (const Term term : term::subterms(store, conditions)) {
        if (store.op(term) != term::Op::Eq || std::ranges::contains(settled, term)) continue;
        const Term a = store.operand(term, 0);
        const Term b = store.operand(term, 1);
        if (is_witness(a)) return Split{term, a, b};
        if (is_witness(b)) return Split{term, b, a};
    }
    return std::nullopt;
}

solve::Answer ask(Scene& scene, std::span<const Term> conditions, std::vector<Term> settled,
                  Clock::time_point deadline) {
    Subject& subject = scene.subject;
    const bool may_split = settled.size() < most_splits && !subject.limits.cheap_only;
    const auto split = may_split ? find_split(scene, conditions, settled) : std::nullopt;
    const Clock::duration left = deadline - Clock::now();
    solve::Answer answer = subject.ask(
        conditions, split ? std::min(left, budget_before_splitting) : left, scene.run.path.witness);
    if (answer.status != Status::Unknown || !split) return answer;
    settled.push_back(split->equation);
    for (const bool is_key : {true, false}) {
        symbolic::Reasoner anywhere(scene.store);
        Translation narrow(scene.theory, anywhere, [](Term, auto) { return std::nullopt; });
        narrow.define(is_key ? split->witness : split->equation, is_key ? split->key : term::zero);
        std::vector<Term> narrowed{is_key ? split->equation : scene.store.is_zero(split->equation)};
        for (const Term condition : conditions) narrowed.push_back(narrow(condition));
        answer = ask(scene, narrowed, settled, deadline);
        if (answer.status != Status::Unsat) break;
    }
    return answer;
}

}  // namespace

solve::Answer ask_by_cases(Scene& scene, std::span<const Term> conditions, Clock::duration budget) {
    return ask(scene, conditions, {}, Clock::now() + budget);
}

}  // namespace assay::check::contract
