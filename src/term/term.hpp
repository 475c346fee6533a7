// The term language. It has one sort, the 256-bit word, and every operation is total. A Boolean is
// a word that is 0 or 1, as on the EVM, and a condition holds when its word is not zero.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace assay::term {

/// A term of one Store. Equal ids mean the same term. The default is the constant zero.
struct Term {
    /// Ids from here up are not constants, and such a term's id exceeds those of its operands.
    static constexpr uint32_t first_symbolic = 1U << 31U;

    uint32_t id = 0;

    [[nodiscard]] constexpr bool is_constant() const { return id < first_symbolic; }
    friend constexpr auto operator<=>(Term, Term) = default;
};

/// The constants from 0 to 256 are their own ids in every store.
inline constexpr unsigned largest_small = 256;
constexpr Term small(unsigned value) { return Term{value}; }
inline constexpr Term zero = small(0);
inline constexpr Term one = small(1);

/// An uninterpreted function of one Store.
struct Function {
    uint32_t id = 0;

    friend constexpr auto operator<=>(Function, Function) = default;
};

/// The operands are a, b and c. Division and remainder by zero give zero.
enum class Op : uint8_t {
    Constant,
    Variable,
    Apply,  ///< An uninterpreted function of any number of operands.
    Add,
    Sub,
    Mul,
    Div,
    Sdiv,
    Mod,
    Smod,
    AddMod,
    MulMod,
    Exp,
    SignExtend,  ///< a, extended from its byte b (counted from the low end).
    Lt,
    Slt,
    Eq,
    And,
    Or,
    Xor,
    Not,
    Byte,  ///< Byte b of a (counted from the high end).
    Shl,   ///< a shifted by b, as are the next two.
    Shr,
    Sar,
    Clz,
    Ite,           ///< b if a is not zero, otherwise c.
    Slice,         ///< The c bits of a that start at bit b; b and c are constants.
    Concat,        ///< a shifted left by c, over the low c bits of b; c is a constant.
    AddOverflows,  ///< a + b >= 2^256.
    MulOverflows,  ///< a * b >= 2^256.
    MulHigh,       ///< The high word of the 512-bit product.
    MulDiv,        ///< The low word of the 512-bit product a * b divided by c.
};
inline constexpr size_t op_count = static_cast<size_t>(Op::MulDiv) + 1;

/// The number of operands; zero for Apply, where the function decides.
constexpr unsigned arity(Op op) {
    using enum Op;
    if (op == Constant || op == Variable || op == Apply) return 0;
    if (op == Not || op == Clz) return 1;
    const bool ternary =
        op == AddMod || op == MulMod || op == Ite || op == Slice || op == Concat || op == MulDiv;
    return ternary ? 3 : 2;
}

/// Whether the first two operands may change places.
constexpr bool commutes(Op op) {
    using enum Op;
    return op == Add || op == Mul || op == AddMod || op == MulMod || op == Eq || op == And ||
           op == Or || op == Xor || op == AddOverflows || op == MulOverflows || op == MulHigh ||
           op == MulDiv;
}

}  // namespace assay::term

template <>
struct std::hash<assay::term::Term> {
    size_t operator()(assay::term::Term term) const noexcept { return term.id; }
};
