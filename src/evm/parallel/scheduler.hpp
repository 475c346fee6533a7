// Block-STM: threads run transactions ahead of their turn, and these commit in order.
//
// A thread takes the next task, runs it on the state as committed so far and on the drafts of the
// tasks before it, and then commits all that is ready. A task that fails validation is by then the
// first open one, so its second run sees the true state. Whatever else goes wrong, the task runs
// directly on the caller's EVM, which is thus the only source of errors and rejections.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "evm/evm.hpp"
#include "evm/parallel/crew.hpp"
#include "evm/parallel/drafts.hpp"
#include "evm/parallel/speculation.hpp"

namespace assay::evm {

/// Runs transactions one after another, with no speculation.
std::optional<Rejection> run_in_order(Evm& evm, Transactions transactions,
                                      const std::function<void()>& after_each);

class Scheduler {
public:
    explicit Scheduler(const Parallelism& parallelism);

    /// Does what `run_in_order` does.
    std::optional<Rejection> run(Evm& evm, Transactions transactions,
                                 const std::function<void()>& after_each);

    [[nodiscard]] const ParallelCounts& counts() const { return counts_; }
    void clear_caches();

private:
    class Round;

    struct alignas(apart) Worker {
        Evm evm;
        /// The one that was used last comes last, since it is still in the cache.
        std::vector<std::unique_ptr<Speculation>> spare;
    };

    std::vector<Worker> workers_;
    ReadersLock lock_;
    std::optional<std::mt19937_64> shuffle_;
    alignas(apart) Drafts drafts_;
    alignas(apart) ParallelCounts counts_;
    /// Comes last, so that its threads end first.
    Crew crew_;
};

}  // namespace assay::evm
