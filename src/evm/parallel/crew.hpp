// Threads that wait between blocks, and locks for sections of about a microsecond.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace assay::evm {

/// Two cache lines, since processors fetch them in pairs.
inline constexpr size_t apart = 128;

class alignas(apart) SpinLock {
public:
    void lock() {
        while (is_held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
            wait();
        }
    }
    void unlock() { is_held_.store(false, std::memory_order_release); }

private:
    void wait() const;

    std::atomic<bool> is_held_ = false;
};

/// Each reader has a lock of its own, which stays in its cache. A writer takes them all.
class ReadersLock {
public:
    explicit ReadersLock(size_t readers) : locks_(readers) {}

    SpinLock& of_reader(size_t reader) { return locks_[reader]; }
    void lock() {
        for (SpinLock& each : locks_) each.lock();
    }
    void unlock() {
        for (SpinLock& each : locks_) each.unlock();
    }

private:
    std::vector<SpinLock> locks_;
};

class Crew {
public:
    using Job = std::function<void(size_t member)>;

    /// Member 0 is whoever calls `run`. Each other one is a thread.
    explicit Crew(size_t members);
    ~Crew();

    /// Runs the job as member 0, and on each thread that wakes before that ends. Returns when all
    /// have left it. The job must not throw.
    void run(const Job& job);

private:
    void serve(size_t member);
    bool try_to_enter();
    void dismiss();

    static constexpr uint32_t open = 1U << 31U;

    const Job* job_ = nullptr;
    /// Whether threads may enter the job, and in the low bits how many are in it.
    std::atomic<uint32_t> gate_ = 0;
    std::atomic<uint32_t> calls_ = 0;
    std::atomic<bool> is_dismissed_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace assay::evm
