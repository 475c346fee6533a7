// A word is an integer in its range. Arithmetic wraps only where the bounds leave that open; a
// division is a fresh quotient and remainder; and a word that is sliced is the sum of its pieces.
#include <algorithm>
#include <array>
#include <map>

#include "solve/encode.hpp"

namespace assay::solve {
namespace {

using term::Facts;
using term::Op;

constexpr size_t linked_calls = 16;

class IntegerEncoder {
public:
    IntegerEncoder(Smt& smt, const Circuit& circuit, const Bounds& bounds, Engine engine)
        : smt_(smt),
          has_functions_(engine != Engine::Algebraic),
          z3_(smt.context()),
          circuit_(circuit),
          bounds_(bounds),
          sort_(Z3_mk_int_sort(z3_)),
          zero_(smt.integer(0)),
          modulus_(Z3_simplify(z3_, add(smt.integer(Word::max()), smt.integer(1)))),
          numbers_(circuit.size()),
          truths_(circuit.size()) {}

    Formula run() && {
        formula_.symbols.resize(circuit_.size());
        for (Gate gate = 0; gate < circuit_.size(); ++gate) note_cuts(gate);
        for (Gate gate = 0; gate < circuit_.size(); ++gate) {
            truths_[gate] = encode_test(gate);
            if (truths_[gate] != nullptr) continue;
            if (circuit_.op(gate) == Op::MulHigh) {
                const std::span<const Gate> in = circuit_.inputs(gate);
                products_[gate] = mul(number(in[0]), number(in[1]));
                continue;
            }
            numbers_[gate] = encode_number(gate);
            if (bounds_[gate].imposed) bounded(gate, numbers_[gate]);
        }
        for (const Gate root : circuit_.roots()) require(truth(root));
        return std::move(formula_);
    }

private:
    struct Quotient {
        Z3_ast whole;
        Z3_ast rest;
    };
    struct Call {
        std::vector<Z3_ast> arguments;
        Z3_ast result;
    };

    Z3_ast add(Z3_ast a, Z3_ast b) { return Z3_mk_add(z3_, 2, std::array{a, b}.data()); }
    Z3_ast sub(Z3_ast a, Z3_ast b) { return Z3_mk_sub(z3_, 2, std::array{a, b}.data()); }
    Z3_ast mul(Z3_ast a, Z3_ast b) { return Z3_mk_mul(z3_, 2, std::array{a, b}.data()); }
    Z3_ast both(Z3_ast a, Z3_ast b) { return Z3_mk_and(z3_, 2, std::array{a, b}.data()); }
    Z3_ast either(Z3_ast a, Z3_ast b) { return Z3_mk_or(z3_, 2, std::array{a, b}.data()); }
    Z3_ast eq(Z3_ast a, Z3_ast b) { return Z3_mk_eq(z3_, a, b); }
    Z3_ast le(Z3_ast a, Z3_ast b) { return Z3_mk_le(z3_, a, b); }
    Z3_ast lt(Z3_ast a, Z3_ast b) { return Z3_mk_lt(z3_, a, b); }
    Z3_ast ite(Z3_ast test, Z3_ast a, Z3_ast b) { return Z3_mk_ite(z3_, test, a, b); }
    Z3_ast two_to(uint64_t power) {
        return power < 256 ? smt_.integer(Word{1} << power) : modulus_;
    }
    Z3_ast fresh() { return smt_.symbol("n" + std::to_string(fresh_count_++), sort_); }
    void require(Z3_ast assertion) { formula_.assertions.push_back(assertion); }
    void require_if(Z3_ast test, Z3_ast assertion) { require(Z3_mk_implies(z3_, test, assertion)); }

    [[nodiscard]] const Facts& facts(Gate gate) const { return bounds_[gate].facts; }
    [[nodiscard]] unsigned width(Gate gate) const { return bit_length(facts(gate).max); }
    [[nodiscard]] unsigned position(Gate constant) const { return facts(constant).min.low(); }
    /// By the term's own facts, which need no condition.
    [[nodiscard]] bool is_boolean(Gate gate) const {
        return circuit_.store().is_boolean(circuit_.term(gate));
    }

    /// A high word is mostly just compared, so its division is stated only on demand.
    Z3_ast number(Gate gate) {
        if (numbers_[gate] != nullptr) return numbers_[gate];
        if (truths_[gate] != nullptr) return numbers_[gate] = ite(truths_[gate], two_to(0), zero_);
        return numbers_[gate] = bounded(gate, divide(products_.at(gate), modulus_, false).whole);
    }

    Z3_ast truth(Gate gate) {
        return truths_[gate] != nullptr ? truths_[gate] : lt(zero_, number(gate));
    }

    Z3_ast bounded(Gate gate, Z3_ast value) {
        require(le(smt_.integer(facts(gate).min), value));
        require(le(value, smt_.integer(facts(gate).max)));
        return value;
    }

    /// Of a dividend that is not negative. Both parts are zero when the divisor is.
    Quotient divide(Z3_ast dividend, Z3_ast divisor, bool may_be_zero) {
        const auto [entry, is_new] = quotients_.try_emplace({dividend, divisor});
        if (!is_new) return entry->second;
        const Quotient parts = entry->second = {fresh(), fresh()};
        require(both(le(zero_, parts.whole), le(zero_, parts.rest)));
        Z3_ast exact =
            both(eq(dividend, add(mul(parts.whole, divisor), parts.rest)), lt(parts.rest, divisor));
        Z3_ast nothing = both(le(parts.whole, zero_), le(parts.rest, zero_));
        require(may_be_zero ? ite(le(divisor, zero_), nothing, exact) : exact);
        return parts;
    }

    Quotient divide(Z3_ast dividend, Gate divisor) {
        return divide(dividend, number(divisor), facts(divisor).min.is_zero());
    }

    /// The choice spares the solver the division whenever the value fits.
    Z3_ast wrap(Z3_ast value) {
        return ite(lt(value, modulus_), value, divide(value, modulus_, false).rest);
    }

    Z3_ast low_bits(Gate gate, unsigned count) {
        return width(gate) <= count ? number(gate)
                                    : divide(number(gate), two_to(count), false).rest;
    }

    Z3_ast is_negative(Gate gate) { return le(two_to(255), number(gate)); }
    Z3_ast as_signed(Gate gate) {
        return ite(is_negative(gate), sub(number(gate), modulus_), number(gate));
    }
    Z3_ast magnitude(Gate gate) {
        return ite(is_negative(gate), sub(modulus_, number(gate)), number(gate));
    }
    Z3_ast negate_if(Z3_ast test, Z3_ast value) {
        return ite(both(test, lt(zero_, value)), sub(modulus_, value), value);
    }

    void note_cuts(Gate gate) {
        if (circuit_.op(gate) != Op::Slice) return;
        const std::span<const Gate> in = circuit_.inputs(gate);
        const unsigned end = width(in[0]);
        for (const unsigned cut : {0U, position(in[1]), position(in[1]) + position(in[2])}) {
            if (cut < end) pieces_[in[0]][cut] = nullptr;
        }
    }

    /// The bits of `gate` between two of its cuts.
    Z3_ast join_pieces(Gate gate, unsigned from, unsigned to) {
        Z3_ast sum = zero_;
        for (const auto& [cut, piece] : pieces_[gate]) {
            if (from <= cut && cut < to) sum = add(sum, mul(two_to(cut - from), piece));
        }
        return sum;
    }

    Z3_ast slice(Gate whole, unsigned from, unsigned count) {
        auto& pieces = pieces_[whole];
        if (!pieces.empty() && pieces.begin()->second == nullptr) {
            for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
                const auto next = std::next(piece);
                const unsigned end = next == pieces.end() ? width(whole) : next->first;
                piece->second = fresh();
                require(
                    both(le(zero_, piece->second), lt(piece->second, two_to(end - piece->first))));
            }
            require(eq(number(whole), join_pieces(whole, 0, 256)));
        }
        return join_pieces(whole, from, from + count);
    }

    /// For an engine without functions, a fresh number that equals the last few results of the
    /// same function wherever the arguments are equal.
    Z3_ast call(const std::string& name, const std::vector<Z3_ast>& arguments) {
        if (has_functions_ || arguments.empty()) return smt_.call(name, arguments, sort_);
        Z3_ast result = fresh();
        std::vector<Call>& calls = calls_[name];
        for (const Call& earlier : std::span(calls).last(std::min(calls.size(), linked_calls))) {
            Z3_ast same = Z3_mk_true(z3_);
            for (size_t i = 0; i < arguments.size(); ++i) {
                same = both(same, eq(arguments[i], earlier.arguments[i]));
            }
            require_if(same, eq(result, earlier.result));
        }
        calls.push_back({arguments, result});
        return result;
    }

    /// Or and xor follow from this by arithmetic.
    Z3_ast common_bits(Gate a, Gate b) {
        if (is_boolean(a)) return ite(truth(a), low_bits(b, 1), zero_);
        if (is_boolean(b)) return common_bits(b, a);
        Z3_ast common = call("and", {number(a), number(b)});
        require(both(le(zero_, common), both(le(common, number(a)), le(common, number(b)))));
        require_if(eq(number(a), number(b)), eq(common, number(a)));
        if (width(a) == 256 && width(b) == 256) {
            Z3_ast any_bits = sub(add(number(a), number(b)), common);
            require(eq(le(two_to(255), common), both(is_negative(a), is_negative(b))));
            require(eq(le(two_to(255), any_bits), either(is_negative(a), is_negative(b))));
            require(eq(lt(sub(any_bits, common), two_to(255)), eq(is_negative(a), is_negative(b))));
        }
        return common;
    }

    Z3_ast exclusive_or(Gate gate, Gate a, Gate b) {
        Z3_ast value = sub(add(number(a), number(b)), mul(two_to(1), common_bits(a, b)));
        // Packed storage is often updated as old ^ (from ^ to), where old and from are equal.
        for (const auto& [outer, inner] : {std::pair{a, b}, std::pair{b, a}}) {
            if (circuit_.op(inner) != Op::Xor) continue;
            const std::span<const Gate> parts = circuit_.inputs(inner);
            require_if(eq(number(outer), number(parts[0])), eq(value, number(parts[1])));
            require_if(eq(number(outer), number(parts[1])), eq(value, number(parts[0])));
        }
        return bounded(gate, value);
    }

    Z3_ast opaque(Gate gate, const std::string& name) {
        std::vector<Z3_ast> arguments;
        for (const Gate input : circuit_.inputs(gate)) arguments.push_back(number(input));
        return bounded(gate, call(name, arguments));
    }

    Z3_ast unknown_operation(Gate gate) {
        return opaque(gate, "op" + std::to_string(static_cast<int>(circuit_.op(gate))));
    }

    /// `beyond`, or `at(i)` where `index` is some i below 256.
    template <typename Entry>
    Z3_ast table(Gate index, Z3_ast beyond, Entry at) {
        Z3_ast value = beyond;
        const Word last = std::min(facts(index).max, Word{255});
        for (Word i = facts(index).min; i <= last; i += 1) {
            value = ite(eq(number(index), smt_.integer(i)), at(i.low()), value);
        }
        return value;
    }

    Z3_ast shift_factor(Gate shift) {
        return table(shift, zero_, [&](uint64_t count) { return two_to(count); });
    }

    Z3_ast power(Gate gate, Gate base, Gate exponent) {
        if (!facts(base).is_exact()) return unknown_operation(gate);
        return table(exponent, unknown_operation(gate),
                     [&](uint64_t count) { return smt_.integer(pow(facts(base).min, count)); });
    }

    /// The gate as a formula, or null if it is better seen as a number.
    Z3_ast encode_test(Gate gate) {
        const std::span<const Gate> in = circuit_.inputs(gate);
        const Op op = circuit_.op(gate);
        if (op == Op::Constant && is_boolean(gate)) {
            numbers_[gate] = smt_.integer(facts(gate).min);
            return facts(gate).min.is_zero() ? Z3_mk_false(z3_) : Z3_mk_true(z3_);
        }
        if (arity(op) < 2) return nullptr;
        const Gate a = in[0];
        const Gate b = in[1];
        if (is_boolean(b) && is_boolean(op == Op::Ite ? in[2] : a)) {
            if (op == Op::And) return both(truth(a), truth(b));
            if (op == Op::Or) return either(truth(a), truth(b));
            if (op == Op::Xor) return Z3_mk_xor(z3_, truth(a), truth(b));
            if (op == Op::Eq) return eq(truth(a), truth(b));
            if (op == Op::Ite) return ite(truth(a), truth(b), truth(in[2]));
        }
        switch (op) {
            case Op::Eq: return eq(number(a), number(b));
            case Op::Lt:
                if (products_.contains(a)) return lt(products_[a], mul(modulus_, number(b)));
                return lt(number(a), number(b));
            case Op::Slt: return lt(as_signed(a), as_signed(b));
            case Op::AddOverflows: return le(modulus_, add(number(a), number(b)));
            case Op::MulOverflows: return le(modulus_, mul(number(a), number(b)));
            default: return nullptr;
        }
    }

    Z3_ast encode_number(Gate gate) {
        const term::Term term = circuit_.term(gate);
        const std::span<const Gate> in = circuit_.inputs(gate);
        switch (circuit_.op(gate)) {
            case Op::Constant: return smt_.integer(facts(gate).min);
            case Op::Variable:
                return formula_.symbols[gate] =
                           opaque(gate, "v" + std::to_string(term::Store::index(term)));
            case Op::Apply:
                return formula_.symbols[gate] =
                           opaque(gate, "f" + std::to_string(circuit_.store().function(term).id));
            case Op::Not: return sub(smt_.integer(Word::max()), number(in[0]));
            case Op::Clz: return unknown_operation(gate);
            case Op::Ite: return ite(truth(in[0]), number(in[1]), number(in[2]));
            case Op::Slice: return slice(in[0], position(in[1]), position(in[2]));
            case Op::Concat:
                return add(mul(two_to(position(in[2])), low_bits(in[0], 256 - position(in[2]))),
                           low_bits(in[1], position(in[2])));
            default: return encode_arithmetic(gate, in[0], in[1]);
        }
    }

    Z3_ast encode_arithmetic(Gate gate, Gate a, Gate b) {
        const Gate c = circuit_.inputs(gate).back();
        const bool fits = bounds_[gate].fits;
        Z3_ast x = number(a);
        Z3_ast y = number(b);
        switch (circuit_.op(gate)) {
            case Op::Add: {
                Z3_ast sum = add(x, y);
                if (add_overflows(facts(a).min, facts(b).min)) return sub(sum, modulus_);
                return fits ? sum : ite(le(modulus_, sum), sub(sum, modulus_), sum);
            }
            case Op::Sub:
                return fits ? sub(x, y) : ite(lt(x, y), add(sub(x, y), modulus_), sub(x, y));
            case Op::Mul: return fits ? mul(x, y) : wrap(mul(x, y));
            case Op::Div: return bounded(gate, divide(x, b).whole);
            case Op::Mod: return divide(x, b).rest;
            case Op::AddMod: return divide(add(x, y), c).rest;
            case Op::MulMod: return divide(mul(x, y), c).rest;
            case Op::MulDiv: {
                Z3_ast quotient = divide(mul(x, y), c).whole;
                return fits ? bounded(gate, quotient) : wrap(quotient);
            }
            case Op::Sdiv:
                return negate_if(Z3_mk_xor(z3_, is_negative(a), is_negative(b)),
                                 divide(magnitude(a), magnitude(b), true).whole);
            case Op::Smod:
                return negate_if(is_negative(a), divide(magnitude(a), magnitude(b), true).rest);
            case Op::And: return bounded(gate, common_bits(a, b));
            case Op::Or: return bounded(gate, sub(add(x, y), common_bits(a, b)));
            case Op::Xor: return exclusive_or(gate, a, b);
            case Op::Shl: return wrap(mul(x, shift_factor(b)));
            case Op::Shr: return divide(x, shift_factor(b), true).whole;
            case Op::Exp: return power(gate, a, b);
            default: return unknown_operation(gate);
        }
    }

    Smt& smt_;
    bool has_functions_;
    Z3_context z3_;
    const Circuit& circuit_;
    const Bounds& bounds_;
    Z3_sort sort_;
    Z3_ast zero_;
    Z3_ast modulus_;
    std::vector<Z3_ast> numbers_;
    std::vector<Z3_ast> truths_;
    std::map<std::pair<Z3_ast, Z3_ast>, Quotient> quotients_;
    std::map<Gate, std::map<unsigned, Z3_ast>> pieces_;  ///< By the bit at which each starts.
    std::map<std::string, std::vector<Call>> calls_;
    std::map<Gate, Z3_ast> products_;  ///< The whole product of each high word.
    unsigned fresh_count_ = 0;
    Formula formula_;
};

}  // namespace

Formula encode_integers(Smt& smt, const Circuit& circuit, const Bounds& bounds, Engine engine) {
    return IntegerEncoder(smt, circuit, bounds, engine).run();
}

}  // namespace assay::solve
