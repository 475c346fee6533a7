#include "solve/portfolio.hpp"

#include <algorithm>

#include "solve/encode.hpp"
#include "solve/enumerate.hpp"
#include "solve/guess.hpp"
#include "solve/race.hpp"

namespace assay::solve {
namespace {

using term::Model;
using term::Op;

/// A context keeps every formula that it has built, so it is replaced after this many queries.
constexpr unsigned uses_of_a_context = 2000;
/// Z3 cannot be interrupted while it takes a formula in, which past this size needs gigabytes.
constexpr Gate max_gates = 50'000;
constexpr unsigned last_doubling = 16;
constexpr const char* approximated = "the solver can only approximate an operation here";
/// The first round's guessing, in gates evaluated: some milliseconds.
constexpr uint64_t guessing_work = 200'000;

bool satisfies(const Model& model, const Circuit& circuit) {
    return std::ranges::all_of(circuit.roots(),
                               [&](Gate root) { return model.holds(circuit.term(root)); });
}

/// A solver's values as a model, if they are one. Functions stay as they were wherever that will
/// do.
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

/// What the external solvers have found since the last look, leaving out false models.
std::optional<Answer> collect(Race& race, const Problem& problem) {
    for (const auto& [solver, result] : race.take_results()) {
        if (result.status == Status::Unsat) {
            problem.vouchers.insert(solver);
            return Answer{.status = Status::Unsat};
        }
        if (Witness model = read_model(problem.circuit, result.values, problem.start)) {
            return Answer{.status = Status::Sat, .model = std::move(model)};
        }
    }
    return std::nullopt;
}

/// Drops each case as it is excluded, so that a later turn goes on where this one stopped.
Answer try_cases(const Problem& problem, Cases& cases, const Limits& limits) {
    for (; !cases.values.empty(); cases.values.pop_back()) {
        if (limits.reached()) return {};
        Answer answer = problem.solve_case(cases.term, cases.values.back(), limits);
        if (answer.status != Status::Unsat) return answer;
    }
    return {.status = Status::Unsat};
}

}  // namespace

Portfolio::Portfolio(Statistics& statistics) : statistics_(statistics) {}
Portfolio::~Portfolio() = default;

Answer Portfolio::solve(const Problem& problem, const Limits& limits) {
    if (problem.circuit.size() > max_gates) {
        return {.reason = "a query has more than " + std::to_string(max_gates) + " terms"};
    }
    const Externals none;
    const Externals& externals = limits.externals != nullptr ? *limits.externals : none;
    Race race(externals.solvers, limits, [&] { return write_scripts(problem); });
    Answer answer = take_turns(problem, race, limits);
    while (answer.status == Status::Unknown && race.wait()) {
        if (auto found = collect(race, problem)) answer = *std::move(found);
    }
    if (answer.status == Status::Unknown) answer.reason += race.failures();
    if (externals.dump_folder) dump(*externals.dump_folder, write_scripts(problem), answer.status);
    return answer;
}

Answer Portfolio::take_turns(const Problem& problem, Race& race, const Limits& limits) {
    auto [turns, cases] = make_plan(problem.circuit, problem.bounds, problem.splits);
    std::string reason;
    for (unsigned round = 0; !turns.empty(); ++round) {
        const unsigned scale = 1U << std::min(round, last_doubling);
        for (auto turn = turns.begin(); turn != turns.end();) {
            if (limits.reached()) return {.reason = limits.reason()};
            if (round < turn->first_round) {
                ++turn;
                continue;
            }
            // Bit-blasting gains nothing from a restart, so left alone it runs for longer.
            const bool is_alone = turns.size() == 1 && turn->engine == Engine::BitBlast;
            const Limits slice = race.turn((is_alone && round > 0 ? 16 : 1) * scale * turn->slice);
            Answer answer = take_turn(problem, *turn, cases, round, slice);
            if (answer.status != Status::Unknown) return answer;
            reason = std::move(answer.reason);
            // A method that stopped of itself would do no better with more time.
            turn = slice.reached() && reason != approximated ? turn + 1 : turns.erase(turn);
            if (auto found = collect(race, problem)) return *std::move(found);
            // Most queries end in their first turn, sooner than a process could start.
            race.start();
        }
        const Effort effort{scale * guessing_work / problem.circuit.size(), round + 1};
        if (auto model = guess(problem.circuit, problem.bounds, problem.start, effort, limits)) {
            ++statistics_.by_guessing;
            return {.status = Status::Sat, .model = std::make_shared<Model>(*std::move(model))};
        }
    }
    return {.reason = reason};
}

Answer Portfolio::take_turn(const Problem& problem, const Turn& turn, Cases& cases, unsigned round,
                            const Limits& slice) {
    const auto by = [&](const char* voucher, Answer answer) {
        if (answer.status == Status::Unsat) problem.vouchers.insert(voucher);
        return answer;
    };
    switch (turn.method) {
        case Method::Z3: return by("z3", ask_z3(problem, turn.engine, round, slice));
        case Method::Cases: return by("enumeration", try_cases(problem, cases, slice));
        case Method::Enumeration:
            return by("enumeration",
                      enumerate(problem.circuit, problem.bounds, problem.start, slice));
    }
    std::unreachable();
}

Smt& Portfolio::smt() {
    if (!smt_ || ++uses_ % uses_of_a_context == 0) smt_ = std::make_unique<Smt>();
    return *smt_;
}

std::vector<Script> Portfolio::write_scripts(const Problem& problem) {
    Smt& z3 = smt();
    const Formula integers =
        encode_integers(z3, problem.circuit, problem.bounds, Engine::Nonlinear);
    return {to_script(z3, encode_bit_vectors(z3, problem.circuit), Encoding::BitVectors),
            to_script(z3, integers, Encoding::Integers)};
}

Answer Portfolio::ask_z3(const Problem& problem, Engine engine, unsigned seed,
                         const Limits& limits) {
    const Clock::time_point began = Clock::now();
    const bool bits = engine == Engine::BitBlast;
    ++(bits ? statistics_.bit_vector_calls : statistics_.integer_calls);
    Answer answer{.reason = "Z3 gave up"};
    try {
        Smt& z3 = smt();
        const Formula formula = bits ? encode_bit_vectors(z3, problem.circuit)
                                     : encode_integers(z3, problem.circuit, problem.bounds, engine);
        const SmtResult result = z3.check(formula, engine, seed, limits);
        if (result.status == Status::Unsat) answer = {.status = Status::Unsat};
        if (result.status == Status::Sat) {
            Witness model = read_model(problem.circuit, result.values, problem.start);
            answer = model ? Answer{.status = Status::Sat, .model = std::move(model)}
                           : Answer{.reason = approximated};
        }
    } catch (const SmtError& error) {
        smt_.reset();
        answer.reason = error.what();
    }
    statistics_.z3_time += Clock::now() - began;
    return answer;
}

}  // namespace assay::solve
