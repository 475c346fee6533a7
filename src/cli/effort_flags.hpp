#pragma once

#include <optional>
#include <stop_token>

#include "base/error.hpp"
#include "check/effort.hpp"
#include "cli/jobs.hpp"
#include "cli/solver_flags.hpp"

namespace assay::cli {

/// How hard every command that proves tries.
class EffortFlags {
public:
    Usage added_to(Usage usage) {
        usage.options.append_range(std::vector<Option>{
            {"--timeout", &timeout_, "The limit for each result; 0 means none (default: 60)",
             "SECONDS"},
            {"--loop", &effort_.loop_turns,
             "Turns of a loop to explore (default: up to 256, as time allows)", "N"},
            {"--length", &effort_.length,
             "Bytes to explore where each length needs its own path (default: 128)", "N"},
            {"--invariant-depth", &effort_.invariant_depth,
             "Calls to try before an invariant that has no proof (default: up to 8)", "N"},
            {"--fuzz-calls", &effort_.fuzz_calls,
             "Calls to fuzz for a result that the solver leaves open; 0 means none", "N"},
            {"--seed", &effort_.seed, "The fuzzer's seed (default: 0)", "N"},
            jobs_.option()});
        return solvers_.added_to(std::move(usage));
    }

    /// The result lives as long as this object. Throws InputError.
    check::Effort settle(std::stop_token stop) {
        if (timeout_) {
            if (!(*timeout_ >= 0))
                throw InputError("--timeout must be a number of seconds, 0 or more");
            const bool is_endless = *timeout_ == 0 || *timeout_ > check::longest_timeout;
            effort_.timeout_seconds = is_endless ? check::longest_timeout : *timeout_;
        }
        effort_.externals = solvers_.resolve();
        effort_.stop = std::move(stop);
        return effort_;
    }

    [[nodiscard]] bool states_timeout() const { return timeout_.has_value(); }
    [[nodiscard]] unsigned jobs() const { return jobs_.count(); }

private:
    check::Effort effort_;
    std::optional<double> timeout_;
    Jobs jobs_;
    SolverFlags solvers_;
};

}  // namespace assay::cli
