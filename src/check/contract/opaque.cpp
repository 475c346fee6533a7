#include "check/contract/opaque.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace assay::check::contract {

using term::Op;
using term::Term;

std::optional<std::vector<Term>> with_opaque_products(symbolic::Theory& theory,
                                                      std::span<const Term> conditions) {
    constexpr std::array products{Op::Mul,    Op::Div,          Op::Sdiv,    Op::Mod,   Op::Smod,
                                  Op::MulMod, Op::MulOverflows, Op::MulHigh, Op::MulDiv};
    term::Store& store = theory.store;
    term::Substitution opaque;
    for (const Term part : term::subterms(store, conditions)) {
        if (!std::ranges::contains(products, store.op(part))) continue;
        if (store.operand(part, 1).is_constant()) continue;
        const std::string name = "product " + std::to_string(term::Store::index(part));
        opaque[part] = theory.symbols.variable(name, store.facts(part).max);
    }
    if (opaque.empty()) return std::nullopt;
    return term::substitute(store, conditions, opaque);
}

}  // namespace assay::check::contract
