// One contract among strangers. Each door is explored once, from any state, and every claim is
// decided on those runs: proved by induction over all doors, or refuted by a sequence of calls
// that the concrete EVM has run. A session belongs to one thread.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "check/contract/claim.hpp"
#include "check/effort.hpp"
#include "project/project.hpp"

namespace assay::check::lean {
class Lane;
}

namespace assay::check::contract {

class Monitor;

struct Options {
    /// Its time-out is for the exploration, and then for each claim.
    Effort effort;
    /// The instructions that give `instruction` events, in runtime code and in creation code.
    std::set<size_t> watched{};
    std::set<size_t> watched_in_constructor{};
    /// Views whose loops are unrolled. In any other, a loop that can change nothing is left at
    /// once, with any outcome.
    std::set<const project::Function*> unrolled_views{};
    /// It stays the caller's.
    Monitor* monitor = nullptr;
    bool explains = false;
    /// With one, a finding stands only once the lane has honoured the `theorems` of them all.
    lean::Lane* lane = nullptr;
};

class Session {
public:
    /// Nothing is explored until it is needed.
    Session(const project::Project& project, const project::Contract& contract, Options options);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// One finding for each claim, in order. They are proved together, and what is proved serves
    /// later calls too. The session keeps the claims, so what they refer to must outlive it.
    std::vector<Finding> decide(std::vector<Claim> claims);

    symbolic::Theory& theory();
    /// The deployment's first. A door that could not be explored in full has a `stopped` one.
    std::span<const Run> runs();
    /// Those of one door that can be made concrete, with its loops unrolled.
    std::vector<const Run*> exact_runs(const Door& door);
    /// That of one of either.
    Scene& scene(const Run& run);
    /// A scene with no path, for terms about `start()`.
    Scene& scene();
    /// The state from which all but the deployment start.
    const Snapshot& start();
    /// Whether a term is about `start()`, immutables and rigid variables alone, and no input.
    bool is_about_state(Term term);
    /// A variable that is arbitrary but the same through a whole history: "any account". A
    /// counterexample lists its value.
    Term rigid(const std::string& name, unsigned bits = 256);

    struct View {
        /// The first word that it returns, where it does.
        Term value;
        Term succeeds;
    };
    /// A function of these argument words, as terms about `start()`. Nothing if it calls unknown
    /// code, or cannot be explored in full.
    std::optional<View> view(const project::Function& function, std::span<const Term> arguments);

    /// The symbolic runs that can be entered during a call of a symbolic run, as far as the locks
    /// that it has taken show. They include those that revert.
    std::vector<const Run*> entrants(const Run& run, const Event& call);

    /// Runs a scenario on the concrete EVM, with real code for its strangers.
    Replay play(const Scenario& scenario);
    /// For `Scene(subject(), run)`, by which to read a concrete run.
    Subject& subject();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace assay::check::contract
