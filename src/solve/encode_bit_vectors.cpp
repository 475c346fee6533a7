// A word is a vector of 256 bits. Arithmetic is done at the least width that its operands' ranges
// allow, since the cost of a multiplier grows with the square of its width.
#include <algorithm>
#include <array>

#include "solve/encode.hpp"

namespace assay::solve {
namespace {

using term::Facts;
using term::Op;

/// Powers are exact up to this many bits of exponent.
constexpr unsigned exponent_bits = 8;

class BitVectorEncoder {
public:
    BitVectorEncoder(Smt& smt, const Circuit& circuit)
        : smt_(smt),
          z3_(smt.context()),
          circuit_(circuit),
          sort_(Z3_mk_bv_sort(z3_, 256)),
          words_(circuit.size()),
          truths_(circuit.size()) {}

    Formula run() && {
        formula_.symbols.resize(circuit_.size());
        for (Gate gate = 0; gate < circuit_.size(); ++gate) {
            truths_[gate] = encode_test(gate);
            words_[gate] = truths_[gate] != nullptr ? ite(truths_[gate], constant(1), constant(0))
                                                    : resize(encode_word(gate), 256);
            if (truths_[gate] == nullptr) truths_[gate] = Z3_mk_not(z3_, is_zero(words_[gate]));
        }
        for (const Gate root : circuit_.roots()) formula_.assertions.push_back(truths_[root]);
        return std::move(formula_);
    }

private:
    using Binary = Z3_ast (*)(Z3_context, Z3_ast, Z3_ast);

    [[nodiscard]] Facts facts(Gate gate) const {
        return circuit_.store().facts(circuit_.term(gate));
    }
    [[nodiscard]] unsigned width(Gate gate) const {
        return std::max(bit_length(facts(gate).max), 1U);
    }

    Z3_ast constant(const Word& value) {
        return Z3_mk_numeral(z3_, to_decimal(value).c_str(), sort_);
    }
    unsigned size(Z3_ast vector) { return Z3_get_bv_sort_size(z3_, Z3_get_sort(z3_, vector)); }
    Z3_ast ite(Z3_ast test, Z3_ast a, Z3_ast b) { return Z3_mk_ite(z3_, test, a, b); }
    Z3_ast zero_like(Z3_ast vector) { return Z3_mk_int(z3_, 0, Z3_get_sort(z3_, vector)); }
    Z3_ast is_zero(Z3_ast vector) { return Z3_mk_eq(z3_, vector, zero_like(vector)); }
    Z3_ast bit(Z3_ast vector, unsigned index) {
        return Z3_mk_not(z3_, is_zero(Z3_mk_extract(z3_, index, index, vector)));
    }

    Z3_ast resize(Z3_ast vector, unsigned bits) {
        const unsigned now = size(vector);
        if (bits == now) return vector;
        return bits < now ? Z3_mk_extract(z3_, bits - 1, 0, vector)
                          : Z3_mk_zero_ext(z3_, bits - now, vector);
    }

    Z3_ast narrow(Gate gate) { return resize(words_[gate], width(gate)); }
    Z3_ast at_width(Binary build, Gate a, Gate b, unsigned bits) {
        return build(z3_, resize(narrow(a), bits), resize(narrow(b), bits));
    }
    Z3_ast full_sum(Gate a, Gate b) {
        return at_width(Z3_mk_bvadd, a, b, std::max(width(a), width(b)) + 1);
    }
    Z3_ast full_product(Gate a, Gate b) { return at_width(Z3_mk_bvmul, a, b, width(a) + width(b)); }
    Z3_ast high_word(Z3_ast vector) { return Z3_mk_extract(z3_, 511, 256, resize(vector, 512)); }

    Z3_ast divide(Binary build, Z3_ast dividend, Z3_ast divisor) {
        const unsigned bits = std::max(size(dividend), size(divisor));
        Z3_ast result = build(z3_, resize(dividend, bits), resize(divisor, bits));
        return ite(is_zero(divisor), zero_like(result), result);
    }

    Z3_ast opaque(Gate gate, const std::string& name) {
        std::vector<Z3_ast> arguments;
        for (const Gate input : circuit_.inputs(gate)) arguments.push_back(words_[input]);
        return smt_.call(name, arguments, sort_);
    }

    Z3_ast symbol(Gate gate, Z3_ast vector) {
        Z3_ast word = resize(resize(vector, width(gate)), 256);
        formula_.assertions.push_back(Z3_mk_bvule(z3_, constant(facts(gate).min), word));
        formula_.assertions.push_back(Z3_mk_bvule(z3_, word, constant(facts(gate).max)));
        return formula_.symbols[gate] = word;
    }

    Z3_ast power(Gate gate, Gate base, Gate exponent) {
        Z3_ast result = constant(1);
        Z3_ast square = words_[base];
        for (unsigned i = 0; i < std::min(width(exponent), exponent_bits); ++i) {
            result = ite(bit(words_[exponent], i), Z3_mk_bvmul(z3_, result, square), result);
            square = Z3_mk_bvmul(z3_, square, square);
        }
        if (width(exponent) <= exponent_bits) return result;
        Z3_ast is_small = Z3_mk_bvult(z3_, words_[exponent], constant(1U << exponent_bits));
        return ite(is_small, result, opaque(gate, "exp"));
    }

    /// `otherwise`, or `at(i)` where `index` is some i below 32.
    template <typename Entry>
    Z3_ast by_byte(Z3_ast index, Z3_ast otherwise, Entry at) {
        for (unsigned i = 0; i < 32; ++i) {
            otherwise = ite(Z3_mk_eq(z3_, index, constant(i)), at(i), otherwise);
        }
        return otherwise;
    }

    Z3_ast count_leading_zeros(Z3_ast word) {
        Z3_ast count = constant(256);
        for (unsigned i = 0; i < 256; ++i) count = ite(bit(word, i), constant(255 - i), count);
        return count;
    }

    Z3_ast slice(Z3_ast word, unsigned from, unsigned count) {
        const unsigned end = std::min(from + count, 256U);
        return from < end ? Z3_mk_extract(z3_, end - 1, from, word) : constant(0);
    }

    /// The gate as a formula, or null if it is better seen as a word.
    Z3_ast encode_test(Gate gate) {
        const Op op = circuit_.op(gate);
        if (arity(op) != 2) return nullptr;
        const Gate a = circuit_.inputs(gate)[0];
        const Gate b = circuit_.inputs(gate)[1];
        const unsigned bits = std::max(width(a), width(b));
        const std::array tests{truths_[a], truths_[b]};
        switch (op) {
            case Op::And: return bits == 1 ? Z3_mk_and(z3_, 2, tests.data()) : nullptr;
            case Op::Or: return bits == 1 ? Z3_mk_or(z3_, 2, tests.data()) : nullptr;
            case Op::Eq:
                return bits == 1 ? Z3_mk_eq(z3_, tests[0], tests[1])
                                 : at_width(Z3_mk_eq, a, b, bits);
            case Op::Lt: return at_width(Z3_mk_bvult, a, b, bits);
            case Op::Slt: return Z3_mk_bvslt(z3_, words_[a], words_[b]);
            case Op::AddOverflows: return bit(resize(full_sum(a, b), 257), 256);
            case Op::MulOverflows:
                return Z3_mk_not(z3_, Z3_mk_bvmul_no_overflow(z3_, words_[a], words_[b], false));
            default: return nullptr;
        }
    }

    /// The result may have any width.
    Z3_ast encode_word(Gate gate) {
        const term::Term term = circuit_.term(gate);
        const std::span<const Gate> in = circuit_.inputs(gate);
        switch (circuit_.op(gate)) {
            case Op::Constant: return constant(facts(gate).min);
            case Op::Variable:
                return symbol(gate, smt_.symbol("b" + std::to_string(term::Store::index(term)),
                                                Z3_mk_bv_sort(z3_, width(gate))));
            case Op::Apply:
                return symbol(
                    gate, opaque(gate, "g" + std::to_string(circuit_.store().function(term).id)));
            case Op::Not: return Z3_mk_bvnot(z3_, words_[in[0]]);
            case Op::Clz: return count_leading_zeros(words_[in[0]]);
            default: return resize(encode_operation(gate, in[0], in[1], in.back()), width(gate));
        }
    }

    Z3_ast encode_operation(Gate gate, Gate a, Gate b, Gate c) {
        Z3_ast x = words_[a];
        Z3_ast y = words_[b];
        const unsigned count = facts(c).min.low();
        switch (circuit_.op(gate)) {
            case Op::Add: return at_width(Z3_mk_bvadd, a, b, width(gate));
            case Op::Sub: return at_width(Z3_mk_bvsub, a, b, width(gate));
            case Op::Mul: return at_width(Z3_mk_bvmul, a, b, width(gate));
            case Op::Div: return divide(Z3_mk_bvudiv, narrow(a), narrow(b));
            case Op::Mod: return divide(Z3_mk_bvurem, narrow(a), narrow(b));
            case Op::Sdiv: return divide(Z3_mk_bvsdiv, x, y);
            case Op::Smod: return divide(Z3_mk_bvsrem, x, y);
            case Op::AddMod: return divide(Z3_mk_bvurem, full_sum(a, b), narrow(c));
            case Op::MulMod: return divide(Z3_mk_bvurem, full_product(a, b), narrow(c));
            case Op::MulDiv: return divide(Z3_mk_bvudiv, full_product(a, b), narrow(c));
            case Op::MulHigh: return high_word(full_product(a, b));
            case Op::Exp: return power(gate, a, b);
            case Op::And: return Z3_mk_bvand(z3_, x, y);
            case Op::Or: return Z3_mk_bvor(z3_, x, y);
            case Op::Xor: return Z3_mk_bvxor(z3_, x, y);
            case Op::Shl: return Z3_mk_bvshl(z3_, x, y);
            case Op::Shr: return Z3_mk_bvlshr(z3_, x, y);
            case Op::Sar: return Z3_mk_bvashr(z3_, x, y);
            case Op::Ite: return ite(truths_[a], y, words_[c]);
            case Op::Slice: return slice(x, facts(b).min.low(), count);
            case Op::Concat: return count == 0 ? x : Z3_mk_concat(z3_, x, resize(y, count));
            case Op::Byte:
                return by_byte(y, slice(constant(0), 0, 8),
                               [&](unsigned i) { return slice(x, 248 - (8 * i), 8); });
            case Op::SignExtend:
                return by_byte(y, x, [&](unsigned i) {
                    return Z3_mk_sign_ext(z3_, 248 - (8 * i), resize(x, (8 * i) + 8));
                });
            default: std::unreachable();
        }
    }

    Smt& smt_;
    Z3_context z3_;
    const Circuit& circuit_;
    Z3_sort sort_;
    std::vector<Z3_ast> words_;
    std::vector<Z3_ast> truths_;
    Formula formula_;
};

}  // namespace

Formula encode_bit_vectors(Smt& smt, const Circuit& circuit) {
    return BitVectorEncoder(smt, circuit).run();
}

}  // namespace assay::solve
