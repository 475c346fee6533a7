#include "solve/linear.hpp"

#include <algorithm>
#include <map>

namespace assay::solve {
namespace {

using term::Op;

/// Expands the newest term of a - b first, so that each gate is expanded at most once.
bool is_identity(const Circuit& circuit, Gate a, Gate b) {
    const term::Store& store = circuit.store();
    const auto value = [&](Gate constant) { return store.value(circuit.term(constant)); };
    std::map<Gate, Word> sum{{a, 1}};
    sum[b] -= 1;
    Word constant;
    while (!sum.empty()) {
        const auto newest = sum.extract(std::prev(sum.end()));
        const Word& factor = newest.mapped();
        const std::span<const Gate> in = circuit.inputs(newest.key());
        const Op op = circuit.op(newest.key());
        if (factor.is_zero()) continue;
        if (op == Op::Constant) {
            constant += factor * value(newest.key());
        } else if (op == Op::Add || op == Op::Sub) {
            sum[in[0]] += factor;
            sum[in[1]] += op == Op::Add ? factor : -factor;
        } else if (op == Op::Mul && circuit.term(in[1]).is_constant()) {
            sum[in[0]] += factor * value(in[1]);
        } else if (op == Op::Concat &&
                   lshr(store.facts(circuit.term(in[1])).max, value(in[2])) == 0) {
            sum[in[0]] += shl(factor, value(in[2]));
            sum[in[1]] += factor;
        } else {
            return false;
        }
    }
    return constant.is_zero();
}

}  // namespace

bool denies_identity(const Circuit& circuit) {
    return std::ranges::any_of(circuit.roots(), [&](Gate root) {
        if (circuit.op(root) != Op::Eq || circuit.term(circuit.inputs(root)[1]) != term::zero) {
            return false;
        }
        const Gate denied = circuit.inputs(root)[0];
        return circuit.op(denied) == Op::Eq &&
               is_identity(circuit, circuit.inputs(denied)[0], circuit.inputs(denied)[1]);
    });
}

}  // namespace assay::solve
