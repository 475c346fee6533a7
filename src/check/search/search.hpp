// Explores one call of an obligation from a set of states, and accounts for every path.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/effort.hpp"
#include "check/machine/symbolic_host.hpp"
#include "symbolic/explorer.hpp"
#include "symbolic/induction.hpp"

namespace assay::check {

/// What the calls so far have shown.
struct Findings {
    std::optional<Counterexample> counterexample;
    /// The first reason why some path could not be judged.
    std::optional<std::string> doubt;
    /// Why no path gets through one of the calls.
    std::optional<std::string> dead_end;
    /// Why a claim about sequences of calls has only a bound.
    std::optional<std::string> no_proof;
    std::vector<Bound> bounds;
    std::set<std::string> assumptions;
    std::map<std::string, uint64_t> reverts;
    uint64_t fuzzed_calls = 0;
    std::vector<std::string> logs;
};

class Companion;

class Search {
public:
    Search(symbolic::Theory& theory, const Obligation& obligation, size_t step,
           const Effort& effort, const solve::Limits& limits, Findings& findings);

    /// With `keep_all`, gives every state in which the call succeeds.
    std::vector<symbolic::State> run(std::vector<symbolic::State> starts, bool keep_all);

    /// The fuzzer with which it trades inputs, if any.
    Companion* companion = nullptr;

private:
    /// A path that matters only if it can be taken, which the solver has not yet settled.
    struct Question {
        symbolic::Ending ending;
        uint32_t round = 0;
    };
    struct Trouble {
        std::string reason;
        uint32_t round = 0;
    };

    void explore();
    void consider_induction();
    void try_induction(solve::Clock::duration budget);
    [[nodiscard]] bool is_safe() const;
    /// Whether induction has left nothing for unrolling to find out.
    [[nodiscard]] bool is_settled() const;
    [[nodiscard]] solve::Clock::duration time_unrolling() const;
    [[nodiscard]] solve::Clock::duration share_of_time(solve::Clock::duration most) const;
    void keep_dead_end(symbolic::Ending ending);
    [[nodiscard]] bool is_deep_enough() const;
    void take(symbolic::Ending ending);
    void take_revert(symbolic::Ending ending);
    [[nodiscard]] bool matters(const symbolic::Ending& ending) const;
    /// Gives the reason if the solver could not say whether the path can be taken.
    std::optional<std::string> settle(Question& question, const solve::Limits& limits);
    void record(Question& question);
    void settle_questions();
    void note_trouble(std::string reason, uint32_t round);
    void conclude();
    std::string explain_dead_end();

    std::string place_of(const symbolic::Machine& machine);
    void add_bound(Bound bound);
    void add_loop_bounds(uint32_t round);

    symbolic::Theory& theory_;
    const Obligation& obligation_;
    const Effort& effort_;
    const solve::Limits& limits_;
    Findings& findings_;
    Referee referee_;
    SymbolicInterceptor interceptor_;
    symbolic::Explorer explorer_;
    solve::Clock::time_point began_ = solve::Clock::now();

    std::vector<symbolic::State> starts_;
    symbolic::Message message_;
    /// What the last attempt showed, and how long they have all taken.
    symbolic::Induction induction_{.outcome = symbolic::Induction::Outcome::out_of_time};
    solve::Clock::duration time_in_induction_{};
    /// They count only if induction does not lift them.
    std::vector<Bound> bounds_;

    bool keep_all_ = false;
    uint64_t paths_ = 0;
    std::vector<symbolic::State> ends_;
    /// The round in which a path was first shown to succeed.
    std::optional<uint32_t> reached_;
    std::vector<Question> questions_;
    /// Why a path that succeeds was not shown to be feasible.
    std::optional<std::string> unreached_;
    /// The earliest round that could not be finished for lack of time or memory.
    std::optional<Trouble> trouble_;
    /// The round after which the search chose to stop, with paths still paused.
    std::optional<uint32_t> stopped_;
    /// Where paths were paused after the last whole round.
    std::vector<symbolic::Machine> loops_;
    /// Kept until a path succeeds, to explain why none does.
    std::vector<symbolic::Ending> dead_ends_;
};

}  // namespace assay::check
