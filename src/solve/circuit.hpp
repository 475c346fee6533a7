// A query's terms, numbered densely so that each pass over them works on plain vectors.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "term/store.hpp"

namespace assay::solve {

/// The place of a term in a circuit. A gate's inputs come before it.
using Gate = uint32_t;

class Circuit {
public:
    Circuit(const term::Store& store, std::span<const term::Term> conditions);

    [[nodiscard]] const term::Store& store() const { return *store_; }
    [[nodiscard]] Gate size() const { return static_cast<Gate>(terms_.size()); }
    [[nodiscard]] term::Term term(Gate gate) const { return terms_[gate]; }
    [[nodiscard]] term::Op op(Gate gate) const { return store_->op(terms_[gate]); }
    [[nodiscard]] std::span<const Gate> inputs(Gate gate) const {
        return std::span(inputs_).subspan(starts_[gate], starts_[gate + 1] - starts_[gate]);
    }
    /// The gates of the conditions, in their order.
    [[nodiscard]] std::span<const Gate> roots() const { return roots_; }
    /// The gate of a term that is in the circuit.
    [[nodiscard]] Gate gate(term::Term term) const;
    /// The value of an operation's gate, given those of the gates before it.
    [[nodiscard]] Word compute(Gate gate, std::span<const Word> values) const {
        const std::span<const Gate> in = inputs(gate);
        return term::compute(op(gate), values[in[0]], values[in[in.size() > 1 ? 1 : 0]],
                             values[in.back()]);
    }

private:
    const term::Store* store_;
    std::vector<term::Term> terms_;
    std::vector<uint32_t> starts_;
    std::vector<Gate> inputs_;
    std::vector<Gate> roots_;
};

/// Splits the conditions into groups that share no variable and no function, keeping their order.
std::vector<std::vector<term::Term>> independent_groups(const Circuit& circuit);

}  // namespace assay::solve
