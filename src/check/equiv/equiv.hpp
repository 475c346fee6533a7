// Decides whether two contracts behave the same, as docs/equiv.md defines it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "check/effort.hpp"
#include "check/result.hpp"
#include "project/project.hpp"

namespace assay::check::equiv {

/// One of the two. What it points to must outlast the comparison.
struct Side {
    /// What to call it.
    std::string name;
    /// Immutables and libraries are arbitrary, and the same on both sides where their names are.
    project::Code runtime;
    /// Needed only to compare constructors.
    project::Code creation{};
    /// Either may be null. They give names, types and the fork.
    const project::Contract* contract = nullptr;
    const project::Project* project = nullptr;
};

inline Side side_of(const project::Project& project, const project::Contract& contract) {
    return {contract.name, contract.runtime, contract.creation, &contract, &project};
}

/// The assumption of a result that has bounded a slot which not both sides declare as an array.
inline constexpr const char* guessed_length =
    "a slot that is used as the length of an array is one";

struct Options {
    /// Each is a name, a signature, a selector in hex, or "fallback". If there are none, all.
    std::vector<std::string> functions;
    /// Whether to compare the constructors instead.
    bool create = false;
    Effort effort;
    unsigned jobs = 1;
    /// Called with each result in order, once all are known.
    std::function<void(const Result&)> on_result;
    /// If there is one, it gets the gas that each side uses on the longest path that was seen to
    /// succeed, or else to revert, of each function that is proved. It comes before `on_result`.
    std::function<void(Result&, uint64_t gas_of_a, uint64_t gas_of_b)> on_gas;
    /// If there is one, it gets each refuted result with the text of a Foundry test, or else the
    /// counterexample says why there is none. It comes before `on_result`.
    std::function<void(Result&, const std::string& test)> on_forge_test;
};

/// One result for each selector of either side, and a last for all other calldata. The two are
/// equivalent if all are `proved`. Throws InputError if an entry of `functions` matches nothing.
std::vector<Result> compare(const Side& a, const Side& b, const Options& options);

/// A counterexample that has a `difference`, in plain text: its inputs, its storage, what both
/// sides do and are answered, and where they part.
std::string explain(const Counterexample& counterexample);

}  // namespace assay::check::equiv
