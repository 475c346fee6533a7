// Runs a message along all its paths, depth first, in rounds. In each round a path may fork once
// more at any one site; then it pauses. So short counterexamples come first, a loop is unrolled
// for as long as the caller likes, and paths that pause at one place can merge.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "symbolic/domain.hpp"
#include "symbolic/stop.hpp"

namespace assay::symbolic {

/// The end of a path. Unless its standing says so, the path may be infeasible.
struct Ending {
    State state;
    /// If there is none, the message has ended with the machine's exit, and is committed.
    std::optional<Stop> stop;
};

class Explorer {
public:
    Explorer(Theory& theory, Settings settings, Interceptor* interceptor = nullptr);

    /// Queues a message, as a transaction, on a state that is between transactions.
    void start(State state, const Message& message);

    /// Nothing once the round is over, or there is a `failure`.
    std::optional<Ending> next();
    /// Why the round cannot be finished, if so.
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

    [[nodiscard]] bool is_finished() const { return domain_.pending.empty() && paused_.empty(); }
    [[nodiscard]] std::span<const State> paused() const { return paused_; }
    /// Once this round is over, all paths that fork no more often at any site have ended.
    [[nodiscard]] uint32_t most_forks() const { return domain_.most_forks; }
    void start_next_round();

private:
    std::optional<Ending> run();
    bool is_out_of_resources();

    Domain domain_;
    std::vector<State> paused_;
    std::optional<std::string> failure_;
};

}  // namespace assay::symbolic
