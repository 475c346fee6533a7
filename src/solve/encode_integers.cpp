// A word is an integer in its range. What each operation is, and what is true of it, comes from the
// lemmas that spec/Term/Integers.lean proves. This file supplies what they speak of, and by hand
// states the ranges, the tables, and that a word which is sliced is the sum of its pieces.
#include <algorithm>
#include <map>

#include "generated/integers.hpp"
#include "solve/encode.hpp"
#include "solve/integer_arithmetic.hpp"

namespace assay::solve {
namespace {

using term::Facts;
using term::Op;

constexpr size_t linked_calls = 16;

/// Whether the solver would be slow to work out an operation's range for itself.
bool hides_its_range(Op op, bool fits) {
    return op == Op::Div || op == Op::MulHigh || (op == Op::MulDiv && fits) || op == Op::And ||
           op == Op::Or || op == Op::Xor || op == Op::Sar;
}

class IntegerEncoder : IntegerArithmetic {
public:
    IntegerEncoder(Smt& smt, const Circuit& circuit, const Bounds& bounds, Engine engine)
        : IntegerArithmetic(smt),
          smt_(smt),
          has_functions_(engine != Engine::Algebraic),
          circuit_(circuit),
          bounds_(bounds),
          sort_(Z3_mk_int_sort(smt.context())),
          numbers_(circuit.size()),
          truths_(circuit.size()) {}

    Formula run() && {
        formula_.symbols.resize(circuit_.size());
        for (Gate gate = 0; gate < circuit_.size(); ++gate) note_cuts(gate);
        for (Gate gate = 0; gate < circuit_.size(); ++gate) {
            truths_[gate] = encode_test(gate);
            // A high word is mostly just compared, so its division is stated only on demand.
            if (truths_[gate] == nullptr && circuit_.op(gate) != Op::MulHigh) number(gate);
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

    /// One gate, as `Setting` in spec/Term/Integers/Syntax.lean describes it. Inputs are 0, 1 or 2.
    class Operation : public IntegerArithmetic {
    public:
        using Op = term::Op;

        Operation(IntegerEncoder& encoder, Gate gate)
            : IntegerArithmetic(static_cast<const IntegerArithmetic&>(encoder)),
              all_(encoder),
              gate_(gate),
              in_(encoder.circuit_.inputs(gate)) {}

        [[nodiscard]] Op op() const { return all_.circuit_.op(gate_); }
        [[nodiscard]] bool fits() const { return all_.bounds_[gate_].fits; }
        [[nodiscard]] bool sum_wraps() const { return add_overflows(least(0), least(1)); }
        [[nodiscard]] bool is_positive(int i) const { return !least(i).is_zero(); }
        [[nodiscard]] bool is_boolean(int i) const { return all_.is_boolean(in_[i]); }
        [[nodiscard]] bool is_non_negative(int i) const { return all_.width(in_[i]) < 256; }
        [[nodiscard]] bool high_fits() const { return all_.width(in_[0]) <= 256 - low_width(); }
        [[nodiscard]] bool low_fits() const { return all_.width(in_[1]) <= low_width(); }
        [[nodiscard]] bool is_made(int i, Op op) const { return all_.circuit_.op(in_[i]) == op; }
        [[nodiscard]] bool second_is(int i, int other) const { return part(i, 1) == in_[other]; }

        Z3_ast is_set(int i) { return all_.truth(in_[i]); }
        Z3_ast input(int i) { return all_.number(in_[i]); }
        Z3_ast first(int i) { return all_.number(part(i, 0)); }
        Z3_ast second(int i) { return all_.number(part(i, 1)); }
        Z3_ast result() { return all_.number(gate_); }
        Z3_ast low_span() { return two_to(low_width()); }
        Z3_ast high_span() { return two_to(256 - low_width()); }
        Z3_ast common() {
            if (common_ == nullptr) common_ = all_.call("common", {input(0), input(1)});
            return common_;
        }
        Z3_ast shift_factor() {
            return all_.table(in_[1], zero(), [&](uint64_t count) { return two_to(count); });
        }
        Z3_ast quotient(Z3_ast dividend, Z3_ast divisor, bool is_positive) {
            return divide(dividend, divisor, is_positive).whole;
        }
        Z3_ast remainder(Z3_ast dividend, Z3_ast divisor, bool is_positive) {
            return divide(dividend, divisor, is_positive).rest;
        }
        void require(Z3_ast assertion) { all_.require(assertion); }

    private:
        [[nodiscard]] const Word& least(int i) const { return all_.facts(in_[i]).min; }
        [[nodiscard]] unsigned low_width() const { return std::min(least(2), Word{256}).low(); }
        [[nodiscard]] Gate part(int i, int j) const { return all_.circuit_.inputs(in_[i])[j]; }

        Quotient divide(Z3_ast dividend, Z3_ast divisor, bool is_positive) {
            const auto [entry, is_new] = all_.quotients_.try_emplace({dividend, divisor});
            if (is_new) {
                entry->second = {all_.fresh(), all_.fresh()};
                generated::state_division_facts(*this, dividend, divisor, is_positive);
            }
            return entry->second;
        }

        IntegerEncoder& all_;
        Gate gate_;
        std::span<const Gate> in_;
        Z3_ast common_ = nullptr;
    };

    Z3_ast fresh() { return smt_.symbol("n" + std::to_string(fresh_count_++), sort_); }
    void require(Z3_ast assertion) { formula_.assertions.push_back(assertion); }

    [[nodiscard]] const Facts& facts(Gate gate) const { return bounds_[gate].facts; }
    [[nodiscard]] unsigned width(Gate gate) const { return bit_length(facts(gate).max); }
    [[nodiscard]] unsigned position(Gate constant) const { return facts(constant).min.low(); }
    /// By the term's own facts, which need no condition.
    [[nodiscard]] bool is_boolean(Gate gate) const {
        return circuit_.store().is_boolean(circuit_.term(gate));
    }

    Z3_ast number(Gate gate) {
        Z3_ast& value = numbers_[gate];
        if (value != nullptr) return value;
        if (truths_[gate] != nullptr) return value = ite(truths_[gate], two_to(0), zero());
        Operation operation(*this, gate);
        value = generated::integer_value(operation);
        if (value == nullptr) value = encode_by_hand(gate);
        generated::state_integer_facts(operation);
        if (bounds_[gate].imposed || hides_its_range(circuit_.op(gate), bounds_[gate].fits)) {
            bounded(gate, value);
        }
        return value;
    }

    Z3_ast truth(Gate gate) {
        return truths_[gate] != nullptr ? truths_[gate] : lt(zero(), number(gate));
    }

    Z3_ast bounded(Gate gate, Z3_ast value) {
        require(le(integer(facts(gate).min), value));
        require(le(value, integer(facts(gate).max)));
        return value;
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
        Z3_ast sum = zero();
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
                    both(le(zero(), piece->second), lt(piece->second, two_to(end - piece->first))));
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
            Z3_ast same = boolean(true);
            for (size_t i = 0; i < arguments.size(); ++i) {
                same = both(same, eq(arguments[i], earlier.arguments[i]));
            }
            require(implies(same, eq(result, earlier.result)));
        }
        calls.push_back({arguments, result});
        return result;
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
            value = ite(eq(number(index), integer(i)), at(i.low()), value);
        }
        return value;
    }

    Z3_ast power(Gate gate, Gate base, Gate exponent) {
        if (!facts(base).is_exact()) return unknown_operation(gate);
        return table(exponent, unknown_operation(gate),
                     [&](uint64_t count) { return integer(pow(facts(base).min, count)); });
    }

    /// The gate as a formula, or null if it is better seen as a number.
    Z3_ast encode_test(Gate gate) {
        if (circuit_.op(gate) == Op::Constant && is_boolean(gate)) {
            numbers_[gate] = integer(facts(gate).min);
            return boolean(!facts(gate).min.is_zero());
        }
        Operation operation(*this, gate);
        return generated::integer_test(operation);
    }

    Z3_ast encode_by_hand(Gate gate) {
        const term::Term term = circuit_.term(gate);
        const std::span<const Gate> in = circuit_.inputs(gate);
        switch (circuit_.op(gate)) {
            case Op::Constant: return integer(facts(gate).min);
            case Op::Variable:
                return formula_.symbols[gate] =
                           opaque(gate, "v" + std::to_string(term::Store::index(term)));
            case Op::Apply:
                return formula_.symbols[gate] =
                           opaque(gate, "f" + std::to_string(circuit_.store().function(term).id));
            case Op::Slice: return slice(in[0], position(in[1]), position(in[2]));
            case Op::Exp: return power(gate, in[0], in[1]);
            default: return unknown_operation(gate);
        }
    }

    Smt& smt_;
    bool has_functions_;
    const Circuit& circuit_;
    const Bounds& bounds_;
    Z3_sort sort_;
    std::vector<Z3_ast> numbers_;
    std::vector<Z3_ast> truths_;
    std::map<std::pair<Z3_ast, Z3_ast>, Quotient> quotients_;
    std::map<Gate, std::map<unsigned, Z3_ast>> pieces_;  ///< By the bit at which each starts.
    std::map<std::string, std::vector<Call>> calls_;
    unsigned fresh_count_ = 0;
    Formula formula_;
};

}  // namespace

Formula encode_integers(Smt& smt, const Circuit& circuit, const Bounds& bounds, Engine engine) {
    return IntegerEncoder(smt, circuit, bounds, engine).run();
}

}  // namespace assay::solve
