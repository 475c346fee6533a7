#pragma once

#include "term/store.hpp"

namespace assay::symbolic {

using term::Term;

/// What is known on one path. A term that was simplified with its help is right on that path and
/// its extensions, and nowhere else. This base knows nothing, so its answers hold on every path.
class Reasoner {
public:
    explicit Reasoner(term::Store& terms) : store(terms) {}
    Reasoner(const Reasoner&) = delete;
    Reasoner& operator=(const Reasoner&) = delete;
    virtual ~Reasoner() = default;

    /// 0 or 1 if the path has already decided the condition, and otherwise the condition.
    virtual Term recall(Term condition) { return store.truth(condition); }
    /// Whether the condition is sure to hold. This may ask the solver; false means "not shown".
    virtual bool implies(Term condition) { return recall(condition) == term::one; }

    term::Store& store;
};

}  // namespace assay::symbolic
