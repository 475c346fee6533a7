#include "check/clauses/inner/carry.hpp"

#include <algorithm>

#include "check/clauses/stated.hpp"

namespace assay::check::inner {

using contract::Door;

const std::vector<Result>& Bridge::compare(const Door& door) {
    const std::string name = door.function != nullptr ? door.function->canonical() : door.name();
    const auto [entry, is_new] = compared_.try_emplace(name);
    if (!is_new) return entry->second;
    equiv::Options options{.create = door.kind == Door::Kind::deployment, .effort = effort_};
    if (!options.create) options.functions = {door.function != nullptr ? name : "fallback"};
    return entry->second = equiv::compare(shipped_, plain_, options);
}

Result Bridge::carry(Result result, std::span<const Door> doors) {
    if (result.verdict == Verdict::refuted) {
        result.remarks.emplace_back(
            "seen in an unoptimised build, where the place of the clause is known");
    }
    if (result.verdict <= Verdict::unknown) return result;
    for (const Door& door : doors) {
        const std::vector<Result>& parts = compare(door);
        const Verdict verdict = fold(parts);
        if (verdict <= Verdict::vacuous) {
            const auto worst = std::ranges::find(parts, verdict, &Result::verdict);
            const std::string cause = verdict == Verdict::refuted ? "they differ"
                                      : worst == parts.end()      ? "nothing was compared"
                                                                  : worst->reason;
            return {.seconds = result.seconds,
                    .reason =
                        "it holds in an unoptimised build, which was not shown to behave as the "
                        "shipped one does in " +
                        door.name() + ": " + cause};
        }
        for (const Result& part : parts) clauses::add_grounds(result, part);
        result.verdict = std::min(result.verdict, verdict);
    }
    result.remarks.emplace_back(
        "shown of an unoptimised build, and carried over by proving that the shipped one behaves "
        "the same");
    return result;
}

}  // namespace assay::check::inner
