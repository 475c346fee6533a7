// Z3's integers and Booleans, under the names that the printed lemmas use.
#pragma once

#include <array>

#include "solve/smt.hpp"

namespace assay::solve {

class IntegerArithmetic {
public:
    using Expression = Z3_ast;

    explicit IntegerArithmetic(Smt& smt)
        : smt_(&smt),
          z3_(smt.context()),
          modulus_(Z3_simplify(z3_, add(smt.integer(Word::max()), smt.integer(1)))) {}

    Z3_ast integer(const Word& value) { return smt_->integer(value); }
    Z3_ast zero() { return integer(0); }
    Z3_ast ones() { return integer(Word::max()); }
    /// For a power of at most 256.
    Z3_ast two_to(uint64_t power) { return power < 256 ? integer(Word{1} << power) : modulus_; }

    Z3_ast add(Z3_ast a, Z3_ast b) { return Z3_mk_add(z3_, 2, in_order(a, b).data()); }
    Z3_ast mul(Z3_ast a, Z3_ast b) { return Z3_mk_mul(z3_, 2, in_order(a, b).data()); }
    Z3_ast sub(Z3_ast a, Z3_ast b) { return Z3_mk_sub(z3_, 2, std::array{a, b}.data()); }

    Z3_ast eq(Z3_ast a, Z3_ast b) { return Z3_mk_eq(z3_, a, b); }
    Z3_ast le(Z3_ast a, Z3_ast b) { return Z3_mk_le(z3_, a, b); }
    Z3_ast lt(Z3_ast a, Z3_ast b) { return Z3_mk_lt(z3_, a, b); }

    Z3_ast boolean(bool value) { return value ? Z3_mk_true(z3_) : Z3_mk_false(z3_); }
    Z3_ast both(Z3_ast a, Z3_ast b) { return Z3_mk_and(z3_, 2, std::array{a, b}.data()); }
    Z3_ast either(Z3_ast a, Z3_ast b) { return Z3_mk_or(z3_, 2, std::array{a, b}.data()); }
    Z3_ast differ(Z3_ast a, Z3_ast b) { return Z3_mk_xor(z3_, a, b); }
    Z3_ast implies(Z3_ast a, Z3_ast b) { return Z3_mk_implies(z3_, a, b); }
    Z3_ast ite(Z3_ast test, Z3_ast a, Z3_ast b) { return Z3_mk_ite(z3_, test, a, b); }

private:
    /// So that a + b and b + a are one expression, and share their divisions.
    std::array<Z3_ast, 2> in_order(Z3_ast a, Z3_ast b) {
        if (Z3_get_ast_id(z3_, b) < Z3_get_ast_id(z3_, a)) return {b, a};
        return {a, b};
    }

    Smt* smt_;
    Z3_context z3_;
    Z3_ast modulus_;
};

}  // namespace assay::solve
