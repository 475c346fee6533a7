#include "check/cache/comparison.hpp"

#include "check/cache/key.hpp"
#include "check/excerpts.hpp"

namespace assay::check {

std::vector<Result> recall_or_compare(ProofCache* cache, const equiv::Side& a, const equiv::Side& b,
                                      const equiv::Options& options) {
    // Each is named, so that a new option does not compile until it has been thought about.
    const auto& [functions, create, effort, jobs, on_result, on_gas, on_forge_test] = options;
    if (cache == nullptr || on_result) return equiv::compare(a, b, options);
    Key key = Key("equivalence", effort).with(functions, create, on_gas != nullptr);
    for (const equiv::Side* side : {&a, &b}) {
        key = key.with(side->name, side->runtime.bytes, side->creation.bytes,
                       Excerpts(*side->project).fingerprint(*side->contract, Breadth::all));
    }
    if (auto entry = cache->find(key)) return std::move(entry->results);
    std::vector<Result> results = equiv::compare(a, b, options);
    if (!effort.stop.stop_requested()) cache->keep(key, {results});
    return results;
}

}  // namespace assay::check
