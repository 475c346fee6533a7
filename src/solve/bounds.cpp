// Interval propagation: down from the conditions, then up from the variables, a few times over.
#include "solve/bounds.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace assay::solve {
namespace {

using term::Facts;
using term::Op;

constexpr int max_passes = 4;

Word saturating_add(const Word& a, const Word& b) {
    return add_overflows(a, b) ? Word::max() : a + b;
}
Word saturating_sub(const Word& a, const Word& b) { return a < b ? Word{} : a - b; }
Word saturating_mul(const Word& a, const Word& b) {
    return mul_overflows(a, b) ? Word::max() : a * b;
}

class Propagator {
public:
    explicit Propagator(const Circuit& circuit) : circuit_(circuit) {
        bounds_.reserve(circuit.size());
        for (Gate gate = 0; gate < circuit.size(); ++gate) {
            bounds_.push_back({circuit.store().facts(circuit.term(gate))});
            const Op op = circuit.op(gate);
            if (op == Op::Lt || op == Op::AddOverflows || op == Op::MulOverflows ||
                op == Op::MulHigh) {
                tests_[{op, circuit.inputs(gate)[0], circuit.inputs(gate)[1]}] = gate;
            }
        }
    }

    std::optional<Bounds> run() && {
        for (const Gate root : circuit_.roots()) impose(root, 1, Word::max());
        for (int pass = 0; pass < max_passes && changed_ && !conflict_; ++pass) {
            changed_ = false;
            for (Gate gate = circuit_.size(); gate-- > 0 && !conflict_;) narrow_inputs(gate);
            for (Gate gate = 0; gate < circuit_.size() && !conflict_; ++gate) narrow_output(gate);
        }
        if (conflict_) return std::nullopt;
        return std::move(bounds_);
    }

private:
    [[nodiscard]] const Facts& facts(Gate gate) const { return bounds_[gate].facts; }

    bool narrow(Gate gate, const Facts& known) {
        const std::optional<Facts> both = meet(facts(gate), known);
        conflict_ = conflict_ || !both;
        if (!both || *both == facts(gate)) return false;
        bounds_[gate].facts = *both;
        changed_ = true;
        return true;
    }

    void impose(Gate gate, const Word& min, const Word& max) {
        if (min <= facts(gate).min && facts(gate).max <= max) return;
        if (narrow(gate, {.min = min, .max = max})) bounds_[gate].imposed = true;
    }

    /// Imposes a + gap <= b.
    void order(Gate a, Gate b, const Word& gap) {
        impose(a, 0, saturating_sub(facts(b).max, gap));
        impose(b, saturating_add(facts(a).min, gap), Word::max());
    }

    void differ(Gate gate, Gate other) {
        if (!facts(other).is_exact()) return;
        const Word value = facts(other).min;
        if (value == facts(gate).min) impose(gate, value + 1, Word::max());
        if (value == facts(gate).max) impose(gate, 0, value - 1);
    }

    [[nodiscard]] bool test_is(Op op, Gate a, Gate b, const Word& outcome) const {
        const auto found = tests_.find({op, a, b});
        return found != tests_.end() && facts(found->second) == Facts::exactly(outcome);
    }

    [[nodiscard]] bool fits(Op op, Gate a, Gate b) const {
        if (op == Op::Sub) {
            return facts(a).min >= facts(b).max || test_is(Op::Lt, a, b, 0) ||
                   test_is(Op::Lt, b, a, 1);
        }
        if (op != Op::Add && op != Op::Mul) return false;
        const Op test = op == Op::Add ? Op::AddOverflows : Op::MulOverflows;
        return compute(test, facts(a).max, facts(b).max, 0).is_zero() || test_is(test, a, b, 0);
    }

    /// The libraries' test before a 512-bit division: the product's high word is below the divisor.
    [[nodiscard]] bool quotient_fits(std::span<const Gate> in) const {
        const auto high = tests_.find({Op::MulHigh, in[0], in[1]});
        return high != tests_.end() && (facts(high->second).max < facts(in[2]).min ||
                                        test_is(Op::Lt, high->second, in[2], 1));
    }

    void narrow_output(Gate gate) {
        const std::span<const Gate> in = circuit_.inputs(gate);
        const Op op = circuit_.op(gate);
        if (arity(op) == 0) return;
        const Facts none = Facts::exactly(0);
        const Facts& a = facts(in[0]);
        const Facts& b = in.size() > 1 ? facts(in[1]) : none;
        narrow(gate, infer(op, a, b, in.size() > 2 ? facts(in[2]) : none));

        if (op == Op::MulDiv) bounds_[gate].fits = quotient_fits(in);
        if (in.size() != 2 || !fits(op, in[0], in[1])) return;
        changed_ = changed_ || !bounds_[gate].fits;
        bounds_[gate].fits = true;
        if (op == Op::Add) {
            narrow(gate,
                   {.min = saturating_add(a.min, b.min), .max = saturating_add(a.max, b.max)});
        } else if (op == Op::Mul) {
            narrow(gate,
                   {.min = saturating_mul(a.min, b.min), .max = saturating_mul(a.max, b.max)});
        } else {
            const Word least = test_is(Op::Lt, in[1], in[0], 1) ? 1 : 0;
            narrow(gate, {.min = std::max(least, saturating_sub(a.min, b.max)),
                          .max = saturating_sub(a.max, b.min)});
        }
    }

    void narrow_inputs(Gate gate) {
        const std::span<const Gate> in = circuit_.inputs(gate);
        const Facts out = facts(gate);
        switch (circuit_.op(gate)) {
            case Op::Lt:
                if (out.max == 0) order(in[1], in[0], 0);
                if (out.min == 1) order(in[0], in[1], 1);
                break;
            case Op::Eq:
                if (out.max == 0) differ(in[0], in[1]);
                if (out.max == 0) differ(in[1], in[0]);
                if (out.min == 1) order(in[0], in[1], 0);
                if (out.min == 1) order(in[1], in[0], 0);
                break;
            case Op::And:
                for (const Gate input : in) impose(input, out.min, Word::max());
                break;
            case Op::Or:
                for (const Gate input : in) impose(input, 0, out.max);
                if (facts(in[0]).max == 0) impose(in[1], out.min, out.max);
                if (facts(in[1]).max == 0) impose(in[0], out.min, out.max);
                break;
            case Op::Ite:
                if (facts(in[0]).min != 0) impose(in[1], out.min, out.max);
                if (facts(in[0]).max == 0) impose(in[2], out.min, out.max);
                break;
            case Op::Add:
                if (const Facts& b = facts(in[1]);
                    b.is_exact() && out.min - b.min <= out.max - b.min) {
                    impose(in[0], out.min - b.min, out.max - b.min);
                }
                if (!bounds_[gate].fits) break;
                narrow_addend(in[0], facts(in[1]), out);
                narrow_addend(in[1], facts(in[0]), out);
                break;
            case Op::Slice:
                narrow_sliced(in[0], facts(in[1]).min.low(), facts(in[2]).min.low(), out);
                break;
            case Op::Concat: {
                const uint64_t shift = facts(in[2]).min.low();
                if (leading_zeros(facts(in[0]).max) >= shift)
                    impose(in[0], out.min >> shift, out.max >> shift);
                break;
            }
            default: break;
        }
    }

    void narrow_sliced(Gate whole, uint64_t from, uint64_t width, const Facts& part) {
        const Word field = term::low_mask(width) << from;
        Facts known{.must = part.must << from, .may = (part.may << from) | ~field};
        if (bit_length(facts(whole).max) <= from + width && from <= leading_zeros(part.max)) {
            known.min = part.min << from;
            known.max = (part.max << from) | term::low_mask(from);
        }
        if (narrow(whole, known)) bounds_[whole].imposed = true;
    }

    void narrow_addend(Gate addend, const Facts& other, const Facts& sum) {
        impose(addend, saturating_sub(sum.min, other.max), saturating_sub(sum.max, other.min));
    }

    const Circuit& circuit_;
    Bounds bounds_;
    std::map<std::tuple<Op, Gate, Gate>, Gate> tests_;
    bool changed_ = true;
    bool conflict_ = false;
};

}  // namespace

std::optional<Bounds> find_bounds(const Circuit& circuit) { return Propagator(circuit).run(); }

}  // namespace assay::solve
