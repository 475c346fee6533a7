#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace assay {

/// Calls `work(worker, index)` for each index below `count`, on up to `jobs` threads (0 means one
/// for each core). Each thread has a Worker of its own. After an exception no more work starts, and
/// the one from the lowest index is rethrown, so that it does not depend on timing.
template <typename Worker, typename Work>
void for_each_in_parallel(size_t count, unsigned jobs, const Work& work) {
    std::atomic<size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    size_t failed_index = count;
    const auto drain = [&] {
        Worker worker;
        for (size_t index = next++; index < count; index = next++) {
            try {
                work(worker, index);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(mutex);
                if (index < failed_index) failure = std::current_exception();
                failed_index = std::min(failed_index, index);
            }
        }
    };
    {
        const size_t wanted = jobs == 0 ? std::thread::hardware_concurrency() : jobs;
        std::vector<std::jthread> threads;
        for (size_t i = 1; i < std::min(wanted, count); ++i) threads.emplace_back(drain);
        drain();
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace assay
