#include "solve/enumerate.hpp"

#include <algorithm>

namespace assay::solve {
namespace {

using term::Op;

constexpr uint64_t tries_between_clock_reads = 256;

}  // namespace

std::optional<uint64_t> enumeration_work(const Circuit& circuit, const Bounds& bounds) {
    Word work = circuit.size();
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        if (circuit.op(gate) == Op::Apply) return std::nullopt;
        if (circuit.op(gate) != Op::Variable) continue;
        const Word span = bounds[gate].facts.max - bounds[gate].facts.min;
        work *= span + 1;
        if (!span.fits_uint64() || !work.fits_uint64()) return std::nullopt;
    }
    return work.low();
}

Answer enumerate(const Circuit& circuit, const Bounds& bounds, term::Model start,
                 const Limits& limits) {
    std::vector<Word> values;
    std::vector<Gate> variables;
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        values.push_back(bounds[gate].facts.min);
        if (circuit.op(gate) == Op::Variable) variables.push_back(gate);
    }
    const auto advance = [&] {
        for (const Gate gate : variables) {
            const bool is_last = values[gate] >= bounds[gate].facts.max;
            values[gate] = is_last ? bounds[gate].facts.min : values[gate] + 1;
            if (!is_last) return true;
        }
        return false;
    };
    for (uint64_t tries = 1;; ++tries) {
        for (Gate gate = 0; gate < circuit.size(); ++gate) {
            if (arity(circuit.op(gate)) > 0) values[gate] = circuit.compute(gate, values);
        }
        if (std::ranges::all_of(circuit.roots(), [&](Gate root) { return values[root] != 0; }))
            break;
        if (!advance()) return {.status = Status::Unsat};
        if (tries % tries_between_clock_reads == 0 && limits.reached())
            return {.reason = limits.reason()};
    }
    for (const Gate gate : variables) start.set(circuit.term(gate), values[gate]);
    return {.status = Status::Sat, .model = std::make_shared<term::Model>(std::move(start))};
}

}  // namespace assay::solve
