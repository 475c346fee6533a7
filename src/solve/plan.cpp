#include "solve/plan.hpp"

#include <algorithm>

#include "solve/enumerate.hpp"

namespace assay::solve {
namespace {

using namespace std::chrono_literals;
using term::Facts;
using term::Op;

constexpr unsigned max_cases = 257;

// Sizes of a bit-blasted formula, in adder cells. Past the first, bit-blasting seldom wins. Past
// the second, Z3 needs hundreds of megabytes and is slow to stop.
constexpr uint64_t cheap_cells = 20'000;
constexpr uint64_t max_cells = 300'000;

// Sizes of a full search, in gates evaluated. The first is quicker than any call to Z3.
constexpr uint64_t cheap_search = 20'000;
constexpr uint64_t max_search = 1'000'000'000;

Turn z3_turn(Engine engine, Clock::duration slice, unsigned first_round = 0) {
    return {Method::Z3, engine, slice, first_round};
}

bool multiplies(Op op) { return op == Op::Mul || op == Op::MulHigh || op == Op::MulOverflows; }
bool divides(Op op) {
    return op == Op::Div || op == Op::Mod || op == Op::Sdiv || op == Op::Smod || op == Op::AddMod ||
           op == Op::MulMod || op == Op::MulDiv;
}
/// Whether the second operand is a count of bits or bytes, or an exponent.
bool takes_amount(Op op) {
    return op == Op::Shl || op == Op::Shr || op == Op::Sar || op == Op::Byte ||
           op == Op::SignExtend || op == Op::Exp;
}

struct Profile {
    bool nonlinear = false;
    bool bitwise = false;
    /// A field is cut from a word that is one of several, as packed storage is after a write.
    bool packed = false;
    uint64_t cells = 0;
};

Profile profile_of(const Circuit& circuit) {
    const auto width = [&](Gate gate) -> uint64_t {
        return bit_length(circuit.store().facts(circuit.term(gate)).max);
    };
    const auto is_symbolic = [&](Gate gate) { return !circuit.term(gate).is_constant(); };
    Profile profile;
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        const Op op = circuit.op(gate);
        const std::span<const Gate> in = circuit.inputs(gate);
        if (multiplies(op) || divides(op)) {
            profile.nonlinear |= is_symbolic(in[1]) || is_symbolic(in.back());
            const uint64_t dividend = width(in[0]) + (in.size() == 3 ? width(in[1]) : 0);
            profile.cells += divides(op) ? 2 * dividend * dividend : width(in[0]) * width(in[1]);
        }
        profile.packed |= op == Op::Slice && circuit.op(in[0]) == Op::Ite;
        if (op == Op::Exp) profile.cells += max_cells / 2;
        const bool is_logic = op == Op::And || op == Op::Or || op == Op::Xor;
        profile.bitwise |=
            takes_amount(op) || op == Op::Clz || (is_logic && width(in[0]) > 1 && width(in[1]) > 1);
    }
    return profile;
}

/// Every value that `facts` admits, or none if there are too many.
std::vector<Word> few_values(const Facts& facts) {
    std::vector<Word> values;
    if (facts.max - facts.min < max_cases) {
        for (unsigned i = 0; i <= facts.max - facts.min; ++i) values.push_back(facts.min + i);
    } else {
        const Word unknown = facts.may ^ facts.must;
        Word subset;
        do {
            if (values.size() == max_cases) return {};
            values.push_back(facts.must | subset);
            subset = (subset - unknown) & unknown;
        } while (!subset.is_zero());
    }
    std::erase_if(values, [&](const Word& value) { return !facts.admits(value); });
    return values;
}

/// Whether the gate is x & -x, which is zero or a power of two.
bool is_lowest_bit(const Circuit& circuit, Gate gate) {
    if (circuit.op(gate) != Op::And) return false;
    const auto [word, negation] = std::ranges::minmax(circuit.inputs(gate));
    return circuit.op(negation) == Op::Sub && circuit.inputs(negation)[1] == word &&
           circuit.term(circuit.inputs(negation)[0]) == term::zero;
}

/// Takes the oldest suitable term that an amount depends on, since the newer ones often follow.
Cases find_cases(const Circuit& circuit, const Bounds& bounds) {
    std::vector<bool> feeds_amount(circuit.size());
    for (Gate gate = circuit.size(); gate-- > 0;) {
        if (takes_amount(circuit.op(gate))) feeds_amount[circuit.inputs(gate)[1]] = true;
        if (!feeds_amount[gate] || circuit.store().is_boolean(circuit.term(gate))) continue;
        for (const Gate input : circuit.inputs(gate)) feeds_amount[input] = true;
    }
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        if (!feeds_amount[gate] || circuit.term(gate).is_constant()) continue;
        Cases cases{circuit.term(gate), few_values(bounds[gate].facts)};
        if (cases.values.empty() && is_lowest_bit(circuit, gate)) {
            for (unsigned bit = 0; bit <= 256; ++bit) cases.values.push_back(Word{1} << bit);
        }
        if (!cases.values.empty()) return cases;
    }
    return {};
}

Cases narrowest_variable(const Circuit& circuit, const Bounds& bounds) {
    Cases best;
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        if (circuit.op(gate) != Op::Variable) continue;
        std::vector<Word> values = few_values(bounds[gate].facts);
        if (values.size() > 2 && (best.values.empty() || values.size() < best.values.size())) {
            best = {circuit.term(gate), std::move(values)};
        }
    }
    return best;
}

}  // namespace

Plan make_plan(const Circuit& circuit, const Bounds& bounds, unsigned splits) {
    const uint64_t search = enumeration_work(circuit, bounds).value_or(UINT64_MAX);
    Turn enumeration{.method = Method::Enumeration, .slice = 1min};
    if (search <= cheap_search) return {.turns = {enumeration}};

    const Profile profile = profile_of(circuit);
    const bool is_hard = profile.nonlinear || profile.bitwise;
    const bool bits_first = profile.bitwise && profile.cells <= cheap_cells;
    const bool is_packed = profile.packed && profile.cells <= cheap_cells;
    Plan plan;
    // Decomposition tends to finish at once or not at all.
    if (profile.nonlinear) plan.turns.push_back(z3_turn(Engine::Algebraic, 10ms));
    const Engine integers = profile.nonlinear ? Engine::Nonlinear : Engine::Linear;
    plan.turns.push_back(is_hard ? z3_turn(integers, bits_first ? 25ms : 50ms)
                                 : z3_turn(integers, is_packed ? 100ms : 1s));

    if (search <= max_search) {
        // It has its one turn when the others have had about as long as it will take.
        enumeration.first_round = bit_length(search >> 23U);
        plan.turns.push_back(enumeration);
    }

    if (is_hard && splits < max_splits) {
        plan.cases = find_cases(circuit, bounds);
        const bool fixes_amounts = !plan.cases.values.empty();
        if (!fixes_amounts) plan.cases = narrowest_variable(circuit, bounds);
        // Within a case, the integers have already had their chance on the whole.
        const auto place = fixes_amounts && splits > 0 ? plan.turns.begin() : plan.turns.end();
        const Turn turn{.method = Method::Cases, .slice = fixes_amounts ? 500ms : 50ms};
        if (!plan.cases.values.empty()) plan.turns.insert(place, turn);
    }

    if (bits_first) {
        plan.turns.push_back(z3_turn(Engine::BitBlast, 400ms));
    } else if (is_packed && !is_hard) {
        plan.turns.push_back(z3_turn(Engine::BitBlast, 200ms));
    } else if (profile.cells <= max_cells) {
        plan.turns.push_back(z3_turn(Engine::BitBlast, profile.bitwise ? 100ms : 30ms,
                                     profile.cells <= cheap_cells ? 1 : 4));
    }
    return plan;
}

}  // namespace assay::solve
