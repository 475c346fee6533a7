// The calls of internal functions in one run, read from its events.
#pragma once

#include <vector>

#include "check/clauses/inner/places.hpp"
#include "check/contract/run.hpp"

namespace assay::check::inner {

using contract::Event;

struct Activation {
    const Node* function = nullptr;
    /// Null for a constructor.
    const Event* entry = nullptr;
    /// Its last JUMP; null if it did not return, or its exits are not watched.
    const Event* exit = nullptr;
    /// Where its first parameter is on the stack. Its results are returned from one place lower.
    size_t base = 0;
    /// Whether the stack at its entry is as the compiler lays one out.
    bool is_sound = true;
};

/// A moment at the head of a loop.
struct Arrival {
    const Head* head = nullptr;
    const Event* event = nullptr;
    /// Null if no layout fits the stack, and then the activation means nothing.
    const Layout* layout = nullptr;
    Activation activation{};
};

struct History {
    std::vector<Activation> activations;
    /// Marks too.
    std::vector<Arrival> arrivals;
    /// Functions within which the run ends, to be carried on by a state that stands for an earlier
    /// call of them too. What they were entered with is then lost.
    std::set<const Node*> torn;
};

History history_of(const term::Store& store, const Places& places, const contract::Run& run);

}  // namespace assay::check::inner
