#include "base/timed_stop.hpp"

#include <condition_variable>
#include <mutex>

namespace assay {

TimedStop::TimedStop(Clock::duration time, const std::stop_token& outer)
    : on_outer_stop_(outer, [this] { source_.request_stop(); }),
      timer_([this, time](const std::stop_token& is_over) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any().wait_for(lock, is_over, time, [] { return false; });
          source_.request_stop();
      }) {}

}  // namespace assay
