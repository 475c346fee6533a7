#include "symbolic/writes.hpp"

#include <algorithm>

namespace assay::symbolic {

Term lies_within(term::Store& store, const Range& inner, const Range& outer) {
    const Term fits = store.both(
        store.le(outer.start, inner.start),
        store.le(store.add(inner.start, inner.size), store.add(outer.start, outer.size)));
    return store.implies(inner.size, fits);
}

std::vector<Range> written_since(term::Store& store, const Buffer& memory, const Layer* sealed) {
    std::vector<Range> ranges;
    const auto add = [&](const Patch& patch) {
        for (const Run& run : patch.runs) {
            ranges.push_back({Place{patch.base, run.start}.offset(store), term::small(run.size)});
        }
    };
    add(memory.top);
    for (const auto* layer = memory.below.get(); layer != sealed; layer = layer->below.get()) {
        if (const auto* copy = std::get_if<Copy>(&layer->write)) {
            ranges.push_back({copy->start, copy->size});
        } else {
            add(std::get<Patch>(layer->write));
        }
    }
    return ranges;
}

/// A write moves its key to the end of the log, so what follows the untouched entries was written.
std::vector<Term> keys_written(const Entries& before, const Entries& after) {
    std::vector<Term> keys;
    auto unmatched = before.begin();
    for (const Entry& entry : after) {
        unmatched = std::find(unmatched, before.end(), entry);
        if (unmatched == before.end()) keys.push_back(entry.key);
    }
    return keys;
}

}  // namespace assay::symbolic
