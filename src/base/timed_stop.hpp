#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include "base/clock.hpp"

namespace assay {

/// A stop that is requested when its time is up, or when an outer one is.
class TimedStop {
public:
    TimedStop(Clock::duration time, const std::stop_token& outer);

    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }
    [[nodiscard]] bool has_struck() const { return source_.stop_requested(); }

private:
    std::stop_source source_;
    std::stop_callback<std::function<void()>> on_outer_stop_;
    std::jthread timer_;
};

}  // namespace assay
