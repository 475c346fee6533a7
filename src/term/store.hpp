// The arena of hash-consed terms. Building a term rewrites it, so what comes back is often simpler
// than what was asked for. A store belongs to one thread, and terms live as long as it does.
#pragma once

#include <array>
#include <cassert>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/word.hpp"
#include "term/facts.hpp"
#include "term/term.hpp"

namespace assay::term {

struct FunctionInfo {
    std::string name;
    /// The bounds of every result. The rewriter and the solver take them on trust.
    Word min;
    Word max = ~Word{};
    /// The result wherever a model does not list one (real Keccak, say); `min` if absent. It only
    /// helps to find models: no proof relies on it, and constant arguments are not folded.
    std::function<Word(std::span<const Word>)> usual;
};

class Store {
public:
    Store();
    /// The terms and functions of `other` mean the same in the copy. Models are not carried over.
    Store(const Store& other);
    Store& operator=(const Store&) = delete;
    Store(Store&&) = delete;
    Store& operator=(Store&&) = delete;
    ~Store();

    Term constant(const Word& value);
    /// A fresh variable below 2^bits. The name is only for messages.
    Term variable(std::string name, unsigned bits = 256);
    Term variable_between(std::string name, const Word& min, const Word& max);
    /// A fresh function. Give it the same number of arguments each time.
    Function declare(FunctionInfo info);
    Term apply(Function function, std::span<const Term> arguments);

    /// Any operation but Constant, Variable and Apply, rewritten.
    Term make(Op op, Term a, Term b = zero, Term c = zero);
    /// The operation of `term`, on other operands.
    Term remake(Term term, std::span<const Term> operands);
    /// As `make`, with no rewriting or folding: the reference that the rewriter is tested against.
    Term make_verbatim(Op op, Term a, Term b = zero, Term c = zero);

    Term add(Term a, Term b) { return make(Op::Add, a, b); }
    Term sub(Term a, Term b) { return make(Op::Sub, a, b); }
    Term mul(Term a, Term b) { return make(Op::Mul, a, b); }
    Term div(Term a, Term b) { return make(Op::Div, a, b); }
    Term sdiv(Term a, Term b) { return make(Op::Sdiv, a, b); }
    Term mod(Term a, Term b) { return make(Op::Mod, a, b); }
    Term smod(Term a, Term b) { return make(Op::Smod, a, b); }
    Term addmod(Term a, Term b, Term modulus) { return make(Op::AddMod, a, b, modulus); }
    Term mulmod(Term a, Term b, Term modulus) { return make(Op::MulMod, a, b, modulus); }
    Term exp(Term base, Term exponent) { return make(Op::Exp, base, exponent); }
    Term bit_and(Term a, Term b) { return make(Op::And, a, b); }
    Term bit_or(Term a, Term b) { return make(Op::Or, a, b); }
    Term bit_xor(Term a, Term b) { return make(Op::Xor, a, b); }
    Term bit_not(Term a) { return make(Op::Not, a); }
    Term clz(Term a) { return make(Op::Clz, a); }

    // The value comes first in these five, unlike on the EVM's stack.
    Term shl(Term value, Term shift) { return make(Op::Shl, value, shift); }
    Term shr(Term value, Term shift) { return make(Op::Shr, value, shift); }
    Term sar(Term value, Term shift) { return make(Op::Sar, value, shift); }
    Term byte(Term value, Term index) { return make(Op::Byte, value, index); }
    Term sign_extend(Term value, Term index) { return make(Op::SignExtend, value, index); }

    // These give 0 or 1, and take any word as a condition.
    Term eq(Term a, Term b) { return make(Op::Eq, a, b); }
    Term ne(Term a, Term b) { return is_zero(eq(a, b)); }
    Term lt(Term a, Term b) { return make(Op::Lt, a, b); }
    Term le(Term a, Term b) { return is_zero(lt(b, a)); }
    Term slt(Term a, Term b) { return make(Op::Slt, a, b); }
    Term sle(Term a, Term b) { return is_zero(slt(b, a)); }
    Term is_zero(Term a) { return eq(a, zero); }
    Term truth(Term a) { return is_boolean(a) ? a : is_zero(is_zero(a)); }
    Term both(Term a, Term b) { return bit_and(truth(a), truth(b)); }
    Term either(Term a, Term b) { return bit_or(truth(a), truth(b)); }
    Term implies(Term a, Term b) { return either(is_zero(a), b); }
    Term add_overflows(Term a, Term b) { return make(Op::AddOverflows, a, b); }
    Term mul_overflows(Term a, Term b) { return make(Op::MulOverflows, a, b); }

    Term ite(Term condition, Term then, Term otherwise) {
        return make(Op::Ite, condition, then, otherwise);
    }
    /// `width` bits from bit `from` (0 is the lowest), moved to the low end. Both at most 256.
    Term slice(Term value, unsigned from, unsigned width) {
        assert(from <= largest_small && width <= largest_small);
        return make(Op::Slice, value, small(from), small(width));
    }
    /// `high` placed above the low `low_width` bits of `low`. Gluing the slices of a word back
    /// together, in any grouping, gives that word's own term.
    Term concat(Term high, Term low, unsigned low_width) {
        assert(low_width <= largest_small);
        return make(Op::Concat, high, low, small(low_width));
    }

    [[nodiscard]] Op op(Term term) const {
        return term.is_constant() ? Op::Constant : node(term).op;
    }
    /// Valid until the next term is built. Of two that commute, a constant comes second.
    [[nodiscard]] std::span<const Term> operands(Term term) const;
    [[nodiscard]] Term operand(Term term, size_t index) const { return operands(term)[index]; }
    [[nodiscard]] Word value(Term constant) const {
        assert(constant.is_constant());
        return constants_[constant.id];
    }
    [[nodiscard]] Facts facts(Term term) const {
        return term.is_constant() ? Facts::exactly(value(term)) : facts_[index(term)];
    }
    [[nodiscard]] bool is_boolean(Term term) const {
        return term.is_constant() ? term <= one : facts_[index(term)].is_boolean();
    }
    [[nodiscard]] Function function(Term application) const;
    [[nodiscard]] const FunctionInfo& info(Function function) const;
    [[nodiscard]] const std::string& name(Term variable) const;

    /// The number of terms that are not constants, and the place of one among them.
    [[nodiscard]] size_t size() const { return nodes_.size(); }
    static size_t index(Term term) { return term.id - Term::first_symbolic; }

    /// How often each of `rules()` has fired.
    [[nodiscard]] std::span<const uint64_t> rule_counts() const;

private:
    /// A variable keeps its name's index in the first operand. An application keeps its function,
    /// the start of its arguments in `arguments_`, and their number.
    struct Node {
        Op op;
        std::array<Term, 3> operands;
    };
    struct Tables;

    [[nodiscard]] const Node& node(Term term) const { return nodes_[index(term)]; }
    Term append(const Node& node, const Facts& facts);
    Term simplify(const Node& node);

    std::vector<Word> constants_;
    std::vector<Node> nodes_;
    std::vector<Facts> facts_;
    std::vector<Term> arguments_;
    std::unique_ptr<Tables> tables_;
};

inline std::span<const Term> Store::operands(Term term) const {
    if (term.is_constant()) return {};
    const Node& found = node(term);
    if (found.op != Op::Apply) return {found.operands.data(), arity(found.op)};
    return std::span(arguments_).subspan(found.operands[1].id, found.operands[2].id);
}

}  // namespace assay::term
