#include "check/contract/unpacked.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

using term::Op;
using term::Term;

constexpr unsigned deepest_choice = 200;

class Unpacker {
public:
    explicit Unpacker(term::Store& store) : store_(store) {}

    /// The operands of each term must come before it.
    void add(Term part) {
        const Op op = store_.op(part);
        // Lemmas know an application by its very term.
        if (op == Op::Variable || op == Op::Apply) return;
        std::vector<Term> operands(std::from_range, store_.operands(part));
        for (Term& operand : operands) operand = (*this)(operand);
        const bool is_same = std::ranges::equal(operands, store_.operands(part));
        const Term made = spread(is_same ? part : store_.remake(part, operands), 0);
        if (made != part) rebuilt_[part] = made;
    }

    Term operator()(Term part) const {
        const auto found = rebuilt_.find(part);
        return found == rebuilt_.end() ? part : found->second;
    }

private:
    Term spread(Term part, unsigned depth) {
        if (store_.op(part) != Op::Slice || depth == deepest_choice) return part;
        const Term whole = store_.operand(part, 0);
        if (store_.op(whole) != Op::Ite) return part;
        if (const auto found = spread_.find(part); found != spread_.end()) return found->second;
        const auto of_side = [&](size_t side) {
            const Term field = store_.make(Op::Slice, store_.operand(whole, side),
                                           store_.operand(part, 1), store_.operand(part, 2));
            return spread(field, depth + 1);
        };
        const Term then = of_side(1);
        const Term otherwise = of_side(2);
        const Term made = store_.ite(store_.operand(whole, 0), then, otherwise);
        return spread_[part] = made;
    }

    term::Store& store_;
    term::Substitution rebuilt_;
    term::Substitution spread_;
};

}  // namespace

std::vector<Term> unpacked(term::Store& store, std::span<const Term> conditions) {
    Unpacker unpacker(store);
    for (const Term part : term::subterms(store, conditions)) unpacker.add(part);
    std::vector<Term> result(std::from_range, conditions);
    for (Term& condition : result) condition = unpacker(condition);
    return result;
}

}  // namespace assay::check::contract
