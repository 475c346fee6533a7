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

private:
    std::FILE* terminal_;
    size_t total_;
    std::string unit_;
    size_t done_ = 0;
    std::chrono::steady_clock::time_point next_frame_;
};

}  // namespace assay::report
