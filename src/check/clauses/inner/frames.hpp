// Where solc's legacy pipeline keeps variables on the stack. Above the return address lie the
// parameters, the results, each modifier's parameters and locals, and the locals in scope, all in
// the order of their declarations. Its optimiser keeps this wherever a basic block begins or ends.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "project/syntax.hpp"

namespace assay::check::inner {

using project::Node;

/// Variables that lie one after another.
struct Layout {
    /// The function whose first parameter is at offset 0.
    const Node* function = nullptr;
    std::map<const Node*, size_t> offsets{};
    size_t height = 0;

    void add(std::span<const Node* const> declarations);
};

/// The words that these variables take.
size_t words_of(std::span<const Node* const> declarations);

/// The stack at the head of a loop, when `function` runs it in its body or in a modifier. There are
/// several if a modifier has several `_`, and none if the function does not run the loop.
std::vector<Layout> layouts_at(const Node& loop, const Node& function, const Node& contract);

/// How many words lie beneath the parameters of one of a contract's constructors.
size_t base_of_constructor(const Node& constructor, const Node& contract);

}  // namespace assay::check::inner
