// What a front end asks about a contract, and what it is told.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/contract/scenario.hpp"
#include "check/contract/scene.hpp"
#include "check/result.hpp"

namespace assay::check::lean {
struct Theorems;
}

namespace assay::check::contract {

/// A condition on one state. It may name immutables, ghosts and rigid variables, but no input.
using StateFact = std::function<Term(Scene&, const Snapshot&)>;

/// What one claim says of one run. Positions are those of Snapshots.
struct Statement {
    /// A condition that narrows a check, and that `Finding::needed` can name.
    struct Premise {
        size_t tag = 0;
        Term holds;
    };
    struct Check {
        /// What is granted up to here may be used.
        size_t position = SIZE_MAX;
        Term holds;
        /// The claim is `vacuous` unless some run can satisfy these, for some check of it.
        std::vector<Premise> given{};
        /// For a counterexample: "the balance of `from` falls".
        std::string failure{};
        /// Where to point, in the contract's own code.
        std::optional<size_t> pc{};
    };
    /// What other checks, and later ones of this claim, may use once the claim is proved. It must
    /// follow from checks that have passed earlier in time, as a loop's invariant does.
    struct Grant {
        size_t position = 0;
        Term holds;
    };

    std::vector<Check> checks;
    std::vector<Grant> grants;
};

class Session;

struct Claim {
    enum class Role : uint8_t {
        goal,
        /// A guess. It serves others wherever it is proved, and no counterexample is looked for.
        hint,
        /// Taken on trust: it is never checked, and `text` is listed by each result that uses it.
        /// Counterexamples keep to it.
        assumption,
    };

    Role role = Role::goal;
    std::string text;

    /// If there is one: true after deployment, kept by every door, and true at each open call from
    /// which a function that is no view can be entered.
    StateFact invariant;
    /// The invariant need not hold at calls. It is still used after those at which it does.
    bool is_between_transactions = false;

    /// If there is one, it is shown each run, symbolic or concrete, whose door it concerns. Those
    /// that revert, are cut or are stopped come too, and so do calls entered during others.
    std::function<void(Scene&, Statement&)> of_run;
    /// If there is none, every door. A run that is stopped lowers the verdict of those it concerns.
    std::function<bool(const Door&)> concerns;
    /// Whether having no check that can be reached makes it `vacuous`, and not `proved`.
    bool can_be_vacuous = true;

    /// Whether a counterexample may start from any state that keeps the invariants, when none is
    /// found from deployment.
    bool may_assume_state = false;
    /// If there is one, it has the last word on a scenario in whose concrete runs a check fails. It
    /// may reword the counterexample.
    std::function<bool(Session&, const Scenario&, const Replay&, Counterexample&)> confirms;
};

/// What `Finding::uses` calls the guesses that were proved.
inline constexpr const char* inferred_invariants = "inferred invariants";

struct Finding {
    /// With its verdict, reason, assumptions, bounds, counterexample, vouchers and seconds.
    Result result;
    /// The texts of the other claims that its proof was given. With `Options::explains`, only those
    /// that it needs.
    std::vector<std::string> uses;
    /// With `Options::explains`: the tags of the premises that some check needs.
    std::vector<size_t> needed;
    /// With `Options::lane`: what its own checks take from Lean, or could.
    std::shared_ptr<const lean::Theorems> theorems{};
};

}  // namespace assay::check::contract
