// The external solvers at work on one query, each on a thread of its own beside the portfolio's.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

#include "solve/externals.hpp"
#include "solve/smtlib.hpp"

namespace assay::solve {

/// Destroying it kills the processes that are still running.
class Race {
public:
    struct Reply {
        std::string solver;
        SmtResult result;
    };

    Race(std::span<const ExternalSolver> solvers, const Limits& limits,
         std::function<std::vector<Script>()> write_scripts);

    /// Does nothing after the first time.
    void start();
    /// Limits for one of the portfolio's turns, which a result from here cuts short.
    Limits turn(Clock::duration length);
    /// Waits for a result, and says whether one came.
    bool wait();
    /// Each is Sat or Unsat. The values of a Sat are still to be checked.
    std::vector<Reply> take_results();
    /// "; NAME failed (HOW)" for each solver that did.
    std::string failures();

private:
    void run(const ExternalSolver& solver, const Script& script, const std::stop_token& stop);
    void end_turn();

    std::span<const ExternalSolver> solvers_;
    Limits limits_;
    std::function<std::vector<Script>()> write_scripts_;
    std::vector<Script> scripts_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::stop_source turn_{std::nostopstate};
    std::vector<Reply> results_;
    std::set<std::string> failures_;
    size_t running_ = 0;

    std::stop_callback<std::function<void()>> on_cancel_;
    std::vector<std::jthread> threads_;
};

}  // namespace assay::solve
