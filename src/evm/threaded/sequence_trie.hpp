// Finds the longest sequence that has a handler, one instruction at a time and without a branch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crypto/cpu.hpp"
#include "evm/threaded/sequence.hpp"

namespace assay::evm {

/// An opcode, or a PUSH and the jump that follows it.
using Symbol = uint16_t;

constexpr Symbol static_jump_symbol(uint8_t jump) { return 256 + (jump - op::JUMP); }

/// The children of all nodes share one array, so that the trie fits in the first-level cache.
class SequenceTrie {
public:
    struct Node {
        /// Its child for a symbol, if it has one, is at this index plus the symbol.
        uint16_t children = childless;
        /// The symbol that leads here. No two nodes have the same `children`, so this settles it.
        Symbol symbol = no_symbol;
    };

    static constexpr Symbol no_symbol = UINT16_MAX;
    /// The sequence of one symbol is at the index of that symbol.
    static constexpr uint16_t root = 0;
    static constexpr uint16_t childless = 1;

    /// With the handlers that this processor can run.
    static const SequenceTrie& of(crypto::Cpu cpu);

    [[nodiscard]] const Node* nodes() const { return nodes_.data(); }
    /// That of each node.
    [[nodiscard]] const Handler* handlers() const { return handlers_.data(); }

private:
    /// Every start of a sequence must be a sequence too, unless it splits a symbol.
    explicit SequenceTrie(std::span<const Operation> light);

    std::vector<Node> nodes_;
    std::vector<Handler> handlers_;
};

}  // namespace assay::evm
