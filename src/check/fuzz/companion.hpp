// Runs the fuzzer on a thread of its own, beside the solver. It sleeps through the first moments,
// in which the solver decides most claims, and it takes less of a core the longer it finds nothing.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "check/confirm/replay.hpp"
#include "check/effort.hpp"
#include "check/sequence/system.hpp"
#include "symbolic/state.hpp"

namespace assay::check {

/// The solver's thread makes all of these calls.
class Companion {
public:
    Companion(System system, const Effort& effort, const solve::Limits& limits);
    Companion(const Companion&) = delete;
    Companion& operator=(const Companion&) = delete;
    ~Companion();

    /// The same limits, which are also reached once the fuzzer has a counterexample.
    [[nodiscard]] solve::Limits solver_limits() const;
    [[nodiscard]] bool has_counterexample() const;

    /// Seeds the fuzzer with the witness of a path through these moves, if it has one.
    void offer(term::Store& store, std::span<const Invocation> moves, const symbolic::State& state);
    /// Makes one of the fuzzer's runs the hint of a path that it takes. The solver still judges it.
    void suggest_witness(term::Store& store, symbolic::State& state);

    /// Stops the fuzzer. If the claim is still open, that first makes the rest of its calls.
    std::optional<Counterexample> finish(bool is_open);
    /// Once it has finished.
    [[nodiscard]] uint64_t calls() const { return calls_; }

private:
    void work();
    void fuzz();
    /// Returns early if the solver finishes.
    void rest(solve::Clock::duration span);

    struct Offer {
        std::vector<Invocation> moves;
        std::vector<Given> inputs;
    };

    const System system_;
    const Effort effort_;
    const solve::Limits limits_;
    std::stop_source stops_solver_;
    std::stop_source stops_fuzzer_;
    std::stop_callback<std::function<void()>> on_cancel_;
    size_t offered_ = 0;
    std::atomic<size_t> taken_ = 0;

    mutable std::mutex mutex_;
    std::condition_variable wakes_;
    std::optional<solve::Clock::time_point> awaited_since_;
    std::vector<Offer> offers_;
    std::vector<std::vector<Given>> passes_;
    std::optional<Counterexample> counterexample_;
    uint64_t calls_ = 0;

    std::thread thread_;
};

}  // namespace assay::check
