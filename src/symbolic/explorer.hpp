// Runs a message along all its paths, depth first, in rounds. In each round a path may fork once
// more at any one site; then it pauses. So short counterexamples come first, a loop is unrolled
// for as long as the caller likes, and paths that pause at one place can merge.
//
// A round that has had many paths changes its order: the path that is least far through the code
// runs next, so paths meet where branches join, and merge there too.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "symbolic/domain.hpp"
#include "symbolic/stop.hpp"

namespace assay::symbolic {

/// With the limit on waiting paths, this keeps an exploration to some hundreds of megabytes.
inline constexpr size_t most_terms = 2'000'000;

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

    [[nodiscard]] bool is_finished() const { return waiting_paths() == 0; }
    /// Whether it has met a loop or a size that may have no end.
    [[nodiscard]] bool may_need_bounds() const { return has_paused_ || domain_.has_forked_on_size; }
    [[nodiscard]] const Settings& settings() const { return domain_.settings; }
    [[nodiscard]] std::span<const State> paused() const { return paused_; }
    /// Once this round is over, all paths that fork no more often at any site have ended.
    [[nodiscard]] uint32_t most_forks() const { return domain_.most_forks; }
    void start_next_round();

private:
    /// How far a path is through the code.
    using Progress = std::vector<size_t>;

    [[nodiscard]] size_t waiting_paths() const {
        return domain_.pending.size() + meeting_.size() + paused_.size();
    }
    bool take_next_path();
    void meet(State state);
    std::optional<Ending> run();
    bool is_out_of_resources();

    Domain domain_;
    std::multimap<Progress, State> meeting_;
    std::vector<State> paused_;
    bool has_paused_ = false;
    size_t successes_in_round_ = 0;
    std::optional<std::string> failure_;
};

}  // namespace assay::symbolic
