#include "evm/parallel/scheduler.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <numeric>
#include <utility>

#include "evm/machine.hpp"
#include "evm/parallel/tasks.hpp"

namespace assay::evm {
namespace {

/// Commits take turns, so more threads than this only wait.
constexpr unsigned most_threads = 8;

/// After this many tasks in a row were stale, some more run directly, which is then faster.
constexpr size_t stale_streak = 8;
constexpr size_t direct_stretch = 32;

}  // namespace

std::optional<Rejection> run_in_order(Evm& evm, Transactions transactions,
                                      const std::function<void()>& after_each) {
    for (size_t i = 0; i < transactions.size(); ++i) {
        const Exit exit = evm.process_transaction(*transactions[i]);
        if (exit != Exit::none) return Rejection{i, exit};
        if (after_each) after_each();
    }
    return std::nullopt;
}

/// The work on one block. All of it that changes is guarded by the scheduler's lock.
class Scheduler::Round {
public:
    Round(Scheduler& scheduler, Evm& evm, std::span<const Task> tasks,
          const std::function<void()>& after_each)
        : scheduler_(scheduler),
          evm_(evm),
          state_(evm.machine().state()),
          block_(evm.machine().get_block()),
          tasks_(tasks),
          after_each_(after_each),
          order_(tasks.size()),
          results_(tasks.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        if (scheduler.shuffle_) std::ranges::shuffle(order_, *scheduler.shuffle_);
    }

    void work(size_t member) noexcept {
        try {
            std::unique_lock lock(scheduler_.lock_);
            for (size_t turn = next_++; turn < tasks_.size(); turn = next_++) {
                const size_t task = order_[turn];
                results_[task].speculation = take_spare(member);
                results_[task].owner = member;
                speculate(task, member, lock);
                commit_ready_tasks(member, lock);
                publish(task);
            }
        } catch (...) {
            const std::scoped_lock lock(scheduler_.lock_);
            stop_for_exception();
        }
    }

    /// Once all threads have left.
    [[nodiscard]] std::optional<Rejection> outcome() const {
        if (failure_) std::rethrow_exception(failure_);
        return rejection_;
    }

private:
    using Lock = std::unique_lock<ReadersLock>;
    using Verdict = Speculation::Verdict;

    struct Result {
        /// Whether the task waits for nothing but its turn.
        bool is_ready = false;
        /// Whether all earlier tasks had committed when its run began.
        bool is_fresh = false;
        uint8_t tries = 0;
        size_t owner = 0;
        std::unique_ptr<Speculation> speculation;
    };

    std::unique_ptr<Speculation> take_spare(size_t member) {
        auto& spare = scheduler_.workers_[member].spare;
        if (spare.empty()) return std::make_unique<Speculation>();
        std::unique_ptr<Speculation> taken = std::move(spare.back());
        spare.pop_back();
        return taken;
    }

    /// Runs a task, and lets go of the lock meanwhile.
    void speculate(size_t task, size_t member, Lock& lock) {
        Result& result = results_[task];
        if (!tasks_[task].is_too_long) {
            result.is_ready = false;
            result.is_fresh = task == first_open_;
            ++result.tries;
            Speculation& speculation = *result.speculation;
            lock.unlock();
            const Outlook outlook{&state_, &scheduler_.drafts_, &scheduler_.lock_.of_reader(member),
                                  task};
            speculation.run(scheduler_.workers_[member].evm, block_, outlook,
                            tasks_[task].transactions);
            lock.lock();
        }
        result.is_ready = true;
    }

    void publish(size_t task) {
        const Result& result = results_[task];
        if (task > first_open_ && result.tries != 0 && result.speculation->is_complete()) {
            scheduler_.drafts_.add(result.speculation->written(), task);
        }
    }

    void commit_ready_tasks(size_t member, Lock& lock) {
        while (!is_stopped_ && first_open_ < tasks_.size() && results_[first_open_].is_ready) {
            Result& result = results_[first_open_];
            const Verdict verdict =
                result.tries != 0 ? result.speculation->commit(evm_.machine()) : Verdict::unusable;
            if (verdict == Verdict::stale && !result.is_fresh) {
                note_stale_task();
                speculate(first_open_, member, lock);
            } else {
                finish(tasks_[first_open_], result, verdict == Verdict::committed);
                scheduler_.drafts_.set_first_open(++first_open_);
            }
        }
    }

    void note_stale_task() {
        if (++stale_in_a_row_ < stale_streak) return;
        stale_in_a_row_ = 0;
        const size_t end = std::min(next_ + direct_stretch, tasks_.size());
        for (; next_ < end; ++next_) results_[order_[next_]].is_ready = true;
    }

    void finish(const Task& task, Result& result, bool is_committed) {
        ParallelCounts& counts = scheduler_.counts_;
        const size_t size = task.transactions.size();
        // The lock must outlast an exception, or another thread would take up the same task.
        try {
            if (!is_committed) {
                counts.directly += size;
                rejection_ = run_in_order(evm_, task.transactions, after_each_);
            } else {
                (result.tries == 1 ? counts.at_first_try : counts.at_second_try) += size;
                if (result.tries == 1) stale_in_a_row_ = 0;
                if (after_each_) after_each_();
            }
        } catch (...) {
            stop_for_exception();
        }
        if (rejection_) {
            rejection_->index += task.first;
            stop();
        }
        if (result.speculation) {
            scheduler_.workers_[result.owner].spare.push_back(std::move(result.speculation));
        }
    }

    void stop() {
        is_stopped_ = true;
        next_ = tasks_.size();
    }

    void stop_for_exception() {
        if (!failure_) failure_ = std::current_exception();
        stop();
    }

    Scheduler& scheduler_;
    Evm& evm_;
    const State& state_;
    const BlockEnvironment block_;
    std::span<const Task> tasks_;
    const std::function<void()>& after_each_;
    /// The order in which tasks start.
    std::vector<size_t> order_;
    std::vector<Result> results_;

    alignas(apart) size_t next_ = 0;
    size_t first_open_ = 0;
    size_t stale_in_a_row_ = 0;
    bool is_stopped_ = false;
    std::optional<Rejection> rejection_;
    std::exception_ptr failure_;
};

Scheduler::Scheduler(const Parallelism& parallelism)
    : workers_(std::clamp(parallelism.threads, 1U, most_threads)),
      lock_(workers_.size()),
      crew_(workers_.size()) {
    if (parallelism.shuffle) shuffle_.emplace(*parallelism.shuffle);
}

std::optional<Rejection> Scheduler::run(Evm& evm, Transactions transactions,
                                        const std::function<void()>& after_each) {
    const std::vector<Task> tasks = make_tasks(transactions, after_each != nullptr);
    if (!shuffle_ && !is_worth_sharing(tasks)) {
        counts_.directly += transactions.size();
        return run_in_order(evm, transactions, after_each);
    }
    for (Worker& worker : workers_) worker.evm.set_rules(evm.machine().get_rules());
    drafts_.clear();
    Round round(*this, evm, tasks, after_each);
    crew_.run([&](size_t member) { round.work(member); });
    return round.outcome();
}

void Scheduler::clear_caches() {
    for (Worker& worker : workers_) worker.evm.clear_cache();
}

}  // namespace assay::evm
