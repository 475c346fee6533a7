#include "check/contract/assertions.hpp"

namespace assay::check::contract {

Term panics(symbolic::Reasoner& path, const Run& run, std::optional<unsigned> code) {
    constexpr unsigned selector_size = sizeof(project::Selector);
    if (run.outcome != Outcome::revert) return term::zero;
    if (run.exit == symbolic::Exit::invalid_opcode) return term::one;
    term::Store& store = path.store;
    const Term selector = store.slice(word_at(path, run.output, term::zero), 224, 32);
    Term is_panic =
        store.both(store.eq(run.output.size, term::small(selector_size + symbolic::word_size)),
                   store.eq(selector, store.constant(project::panic_selector)));
    // What a callee has reverted with, and the contract only passes on, is not constant.
    if (!is_panic.is_constant() && !run.stop) return term::zero;
    if (code) {
        const Term actual = word_at(path, run.output, term::small(selector_size));
        is_panic = store.both(is_panic, store.eq(actual, store.constant(*code)));
    }
    return is_panic;
}

}  // namespace assay::check::contract
