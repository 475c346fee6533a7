#include "evm/threaded/sequence_trie.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace assay::evm {
namespace {

using Symbols = std::vector<Symbol>;

struct Child {
    Handler handler;
    Symbol symbol;
};

constexpr size_t symbol_count = static_jump_symbol(op::JUMPI) + 1;

Symbols symbols_of(const Sequence& sequence) {
    Symbols symbols(sequence.view().begin(), sequence.view().end());
    if (sequence.has_static_jump()) {
        symbols.pop_back();
        symbols.back() = static_jump_symbol(sequence.last());
    }
    return symbols;
}

}  // namespace

SequenceTrie::SequenceTrie(std::span<const Operation> light) {
    // A parent sorts before its children.
    std::map<Symbols, std::vector<Child>> families;
    for (const auto operations : {heavy_operations(), light}) {
        for (const Operation& operation : operations) {
            Symbols parent = symbols_of(operation.sequence);
            const Symbol last = parent.back();
            parent.pop_back();
            families[parent].push_back({.handler = operation.handler, .symbol = last});
        }
    }

    std::vector<bool> is_taken;
    size_t lowest_free = root;
    for (const auto& [parent, children] : families) {
        const auto fits = [&](size_t start) {
            if (nodes_.size() < start + symbol_count + 1) nodes_.resize(start + symbol_count + 1);
            handlers_.resize(nodes_.size());
            is_taken.resize(nodes_.size());
            return start != childless && !is_taken[start] &&
                   std::ranges::none_of(children, [&](const Child& child) {
                       return handlers_[start + child.symbol] != nullptr;
                   });
        };
        size_t start = lowest_free;
        while (!fits(start)) ++start;
        // Gaps far behind are given up, which keeps this linear.
        lowest_free = std::max(start, size_t{32}) - 32;
        is_taken[start] = true;
        for (const Child& child : children) {
            nodes_[start + child.symbol].symbol = child.symbol;
            handlers_[start + child.symbol] = child.handler;
        }

        Node* node = nullptr;
        for (const Symbol symbol : parent) node = &nodes_[(node ? node->children : root) + symbol];
        if (node != nullptr) node->children = start;
    }
}

const SequenceTrie& SequenceTrie::of([[maybe_unused]] crypto::Cpu cpu) {
#ifdef __x86_64__
    if (cpu == crypto::Cpu::portable) {
        static const SequenceTrie portable{portable_operations()};
        return portable;
    }
#endif
    static const SequenceTrie fused{fused_operations()};
    return fused;
}

}  // namespace assay::evm
