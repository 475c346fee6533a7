#include "solve/portfolio.hpp"

#include <algorithm>

#include "solve/encode.hpp"
#include "solve/guess.hpp"

namespace assay::solve {
namespace {

using namespace std::chrono_literals;
using term::Model;
using term::Op;

/// A context keeps every formula that it has built, so it is replaced after this many queries.
constexpr unsigned uses_of_a_context = 2000;
constexpr unsigned last_doubling = 20;

struct Turn {
    Engine engine;
    Clock::duration slice;
};

std::vector<Turn> plan(const Circuit& circuit) {
    bool nonlinear = false;
    bool bitwise = false;
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        const std::span<const Gate> in = circuit.inputs(gate);
        const auto is_wide = [&](Gate input) {
            return !circuit.store().is_boolean(circuit.term(input));
        };
        switch (circuit.op(gate)) {
            case Op::Mul:
            case Op::Div:
            case Op::Mod:
            case Op::Sdiv:
            case Op::Smod:
            case Op::AddMod:
            case Op::MulMod:
            case Op::MulDiv:
            case Op::MulHigh:
            case Op::MulOverflows:
                nonlinear |=
                    !circuit.term(in[1]).is_constant() || !circuit.term(in.back()).is_constant();
                break;
            case Op::And:
            case Op::Or:
            case Op::Xor: bitwise |= std::ranges::all_of(in, is_wide); break;
            case Op::Shl:
            case Op::Shr:
            case Op::Sar:
            case Op::Byte:
            case Op::SignExtend:
            case Op::Clz: bitwise = true; break;
            default: break;
        }
    }
    const Engine integers = nonlinear ? Engine::Nonlinear : Engine::Linear;
    if (bitwise) return {{integers, 20ms}, {Engine::BitBlast, 500ms}};
    if (nonlinear) return {{integers, 200ms}, {Engine::Algebraic, 100ms}, {Engine::BitBlast, 30ms}};
    return {{integers, 200ms}, {Engine::BitBlast, 200ms}};
}

bool satisfies(const Model& model, const Circuit& circuit) {
    return std::ranges::all_of(circuit.roots(),
                               [&](Gate root) { return model.holds(circuit.term(root)); });
}

/// Z3's values as a model, if they are one. Functions stay as they were wherever that will do.
Witness read_model(const Circuit& circuit, std::span<const Word> values, Model model) {
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        if (circuit.op(gate) == Op::Variable) model.set(circuit.term(gate), values[gate]);
    }
    if (satisfies(model, circuit)) return std::make_shared<Model>(std::move(model));
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        if (circuit.op(gate) == Op::Apply) model.set_application(circuit.term(gate), values[gate]);
    }
    return satisfies(model, circuit) ? std::make_shared<Model>(std::move(model)) : nullptr;
}

}  // namespace

Portfolio::Portfolio(Statistics& statistics) : statistics_(statistics) {}
Portfolio::~Portfolio() = default;

Answer Portfolio::solve(const Circuit& circuit, const Bounds& bounds, const Model& start,
                        const Limits& limits) {
    const Clock::time_point began = Clock::now();
    Answer answer;
    try {
        if (!smt_ || ++uses_ % uses_of_a_context == 0) smt_ = std::make_unique<Smt>();
        answer = take_turns(circuit, bounds, start, limits);
    } catch (const SmtError& error) {
        smt_.reset();
        answer.reason = std::string("Z3 failed: ") + error.what();
    }
    statistics_.z3_time += Clock::now() - began;
    return answer;
}

Answer Portfolio::take_turns(const Circuit& circuit, const Bounds& bounds, const Model& start,
                             const Limits& limits) {
    std::vector<Turn> turns = plan(circuit);
    for (unsigned round = 0; !turns.empty(); ++round) {
        const unsigned scale = 1U << std::min(round, last_doubling);
        for (auto turn = turns.begin(); turn != turns.end();) {
            if (limits.reached()) return {.reason = limits.reason()};
            const bool bits = turn->engine == Engine::BitBlast;
            ++(bits ? statistics_.bit_vector_calls : statistics_.integer_calls);
            const Formula formula =
                bits ? encode_bit_vectors(*smt_, circuit) : encode_integers(*smt_, circuit, bounds);
            const Limits slice{std::min(limits.deadline, Clock::now() + (scale * turn->slice)),
                               limits.stop};
            const SmtResult result = smt_->check(formula, turn->engine, round, slice);
            if (result.status == Status::Unsat) return {.status = Status::Unsat};
            if (result.status == Status::Sat) {
                if (Witness model = read_model(circuit, result.values, start)) {
                    return {.status = Status::Sat, .model = std::move(model)};
                }
            }
            // An engine that stopped of itself would do no better with more time.
            turn = slice.reached() ? turn + 1 : turns.erase(turn);
        }
        const Effort effort{.moves = std::min(scale, 1000U) * 20'000, .seed = round + 1};
        if (std::optional<Model> model = guess(circuit, bounds, start, effort, limits)) {
            ++statistics_.by_guessing;
            return {.status = Status::Sat, .model = std::make_shared<Model>(*std::move(model))};
        }
    }
    return {.reason = "the solver only approximates an operation here, and found no real model"};
}

}  // namespace assay::solve
