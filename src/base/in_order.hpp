#pragma once

#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>

#include "base/parallel.hpp"

namespace assay {

/// As `for_each_in_parallel`, and then hands what `work` returned to `deliver`, in the order of the
/// indices and on one thread at a time. Only a few results for each thread ever wait. After an
/// exception, all that came before it is still delivered.
template <typename Worker, typename Work, typename Deliver>
void map_in_order(size_t count, unsigned jobs, const Work& work, const Deliver& deliver) {
    const size_t window = size_t{4} * (jobs == 0 ? std::thread::hardware_concurrency() : jobs);
    std::mutex mutex;
    std::condition_variable advanced;
    std::map<size_t, std::invoke_result_t<Work, Worker&, size_t>> ready;
    size_t next = 0;
    size_t end = count;
    const auto step = [&](Worker& worker, size_t index) {
        std::unique_lock lock(mutex);
        advanced.wait(lock, [&] { return index < next + window || index >= end; });
        if (index >= end) return;
        lock.unlock();
        auto result = work(worker, index);
        lock.lock();
        ready.emplace(index, std::move(result));
        // While one thread delivers, `next` is not in the map, so no other does.
        while (auto entry = ready.extract(next)) {
            lock.unlock();
            deliver(std::move(entry.mapped()));
            lock.lock();
            ++next;
            advanced.notify_all();
        }
    };
    for_each_in_parallel<Worker>(count, jobs, [&](Worker& worker, size_t index) {
        try {
            step(worker, index);
        } catch (...) {
            const std::scoped_lock lock(mutex);
            end = std::min(end, index);
            advanced.notify_all();
            throw;
        }
    });
}

}  // namespace assay
