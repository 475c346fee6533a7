#pragma once

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

namespace assay::report {

/// A one-line bar that erases itself at the end. It draws nothing unless the stream is a terminal.
class ProgressBar {
public:
    ProgressBar(std::FILE* stream, size_t total, std::string_view unit);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void advance();
    /// Draws the bar at once, with the name of what is being worked on.
    void show(size_t done, std::string_view doing);
    /// Makes way for other output.
    void erase();

private:
    std::FILE* terminal_;
    size_t total_;
    std::string unit_;
    size_t done_ = 0;
    bool is_drawn_ = false;
    std::chrono::steady_clock::time_point next_frame_;
};

}  // namespace assay::report
