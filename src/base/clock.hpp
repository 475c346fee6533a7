// Between the steady clock and the seconds that users give and are shown.
#pragma once

#include <chrono>

namespace assay {

using Clock = std::chrono::steady_clock;

inline double to_seconds(Clock::duration span) {
    return std::chrono::duration<double>(span).count();
}

/// The clock must be able to hold that many.
inline Clock::duration from_seconds(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

inline double seconds_since(Clock::time_point start) { return to_seconds(Clock::now() - start); }

}  // namespace assay
