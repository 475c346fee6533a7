#include "check/sequence/decide.hpp"

#include "check/fuzz/companion.hpp"
#include "check/induction/induction.hpp"
#include "check/sequence/circumstances.hpp"
#include "check/sequence/deepening.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using solve::Clock;

constexpr unsigned default_depth = 8;
/// Most false invariants fail this soon, and then guessing at a proof would be a waste.
constexpr unsigned shallow_depth = 2;
constexpr auto shallow_time = 100ms;
/// Unless the user states a depth, the search past the first move gets this share of the time.
constexpr int search_share = 4;
constexpr auto longest_search = 10s;
/// For showing that no sequence is shorter than the fuzzer's.
constexpr auto longest_shortening = 3s;

class Decision {
public:
    Decision(Runner& runner, const System& system, const symbolic::State& start)
        : runner_(runner),
          limits_(runner.limits),
          depth_(runner.effort.invariant_depth.value_or(default_depth)),
          companion_(system, runner.effort, limits_),
          induction_(runner, system, start),
          search_(runner, system, start, [this](auto moves, const symbolic::State& state) {
              companion_.offer(runner_.theory.store, moves, state);
          }) {}

    Findings decide() {
        const Induction::Attempt proof = prove();
        if (!proof) search();
        // A claim with assumptions of its own may first be reached after some moves.
        for (unsigned depth = 1; proof && !search_.reaches_claim() && depth <= depth_; ++depth) {
            deepen(depth, time_left() / search_share);
        }
        std::optional<Counterexample> fuzzed = companion_.finish(!proof && !is_refuted());
        if (fuzzed && !search_.findings.counterexample) shorten(*fuzzed);
        runner_.limits = limits_;

        Findings findings = std::move(search_.findings);
        findings.fuzzed_calls = companion_.calls();
        if (!findings.counterexample) findings.counterexample = std::move(fuzzed);
        if (!findings.counterexample) conclude(proof, findings);
        return findings;
    }

private:
    [[nodiscard]] Clock::duration time_left() const { return limits_.deadline - Clock::now(); }
    [[nodiscard]] bool is_refuted() const {
        return search_.findings.counterexample || companion_.has_counterexample();
    }
    void allow(Clock::duration budget) {
        runner_.limits = symbolic::within(companion_.solver_limits(), budget);
    }
    void deepen(unsigned depth, Clock::duration budget) {
        allow(budget);
        if (!is_refuted()) search_.deepen_to(std::min(depth, depth_));
    }

    Induction::Attempt prove() {
        deepen(0, time_left() / 2);
        if (is_refuted()) return std::unexpected("it is false");
        // Its picture of all reachable states starts from those that the test itself has written.
        if (runner_.theory.chain != nullptr)
            return std::unexpected("induction over a forked chain is not supported");
        allow(time_left() / 4);
        Induction::Attempt proof = induction_.prove_alone();
        if (proof) return proof;
        deepen(shallow_depth, shallow_time);
        if (is_refuted()) return proof;
        allow(time_left() / 3);
        return induction_.prove_with_help();
    }

    void search() {
        if (runner_.effort.invariant_depth) return deepen(depth_, time_left());
        deepen(1, time_left());
        deepen(depth_, std::min<Clock::duration>(time_left() / search_share, longest_search));
    }

    void shorten(const Counterexample& fuzzed) {
        if (fuzzed.calls.size() < 2) return;
        runner_.limits = symbolic::within(limits_, longest_shortening);
        search_.deepen_to(fuzzed.calls.size() - (fuzzed.calls.back().is_move ? 1 : 2));
    }

    void conclude(const Induction::Attempt& proof, Findings& findings) {
        findings.assumptions = runner_.assumptions;
        findings.assumptions.insert_range(runner_.theory.hashes.assumptions());
        findings.assumptions.insert(time_assumption);
        const std::optional<unsigned> depth = search_.depth();
        if (proof && search_.reaches_claim()) {
            // The proof covers whatever the search had to leave out.
            findings.bounds.clear();
        } else if (!depth || *depth < std::min(depth_, 1U)) {
            if (!findings.doubt) findings.doubt = search_.obstacle();
        } else if (!search_.reaches_claim()) {
            if (!findings.doubt)
                findings.doubt = "no run was shown to reach the end of the invariant";
        } else {
            const bool is_stated = runner_.effort.invariant_depth && *depth == depth_;
            findings.bounds.push_back(
                {"calls before the invariant", *depth, "--invariant-depth", is_stated});
            findings.no_proof = "no proof by induction: " + proof.error();
        }
    }

    Runner& runner_;
    const solve::Limits limits_;
    const unsigned depth_;
    Companion companion_;
    Induction induction_;
    Deepening search_;
};

}  // namespace

Findings decide_system(Runner& runner, const System& system, const symbolic::State& start) {
    return Decision(runner, system, start).decide();
}

}  // namespace assay::check
