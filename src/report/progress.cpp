#include "report/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace assay::report {
namespace {

constexpr size_t bar_width = 30;
constexpr std::chrono::milliseconds frame_time{80};

}  // namespace

ProgressBar::ProgressBar(std::FILE* stream, size_t total, std::string_view unit)
    : terminal_(isatty(fileno(stream)) != 0 ? stream : nullptr), total_(total), unit_(unit) {}

ProgressBar::~ProgressBar() {
    if (terminal_ != nullptr && done_ > 0) std::fputs("\r\x1b[K", terminal_);
}

void ProgressBar::advance() {
    ++done_;
    const auto now = std::chrono::steady_clock::now();
    if (terminal_ == nullptr || now < next_frame_) return;
    next_frame_ = now + frame_time;
    const std::string filled(bar_width * done_ / total_, '=');
    fmt::print(terminal_, "\r[{:<{}}] {} of {} {}", filled, bar_width, done_, total_, unit_);
    std::fflush(terminal_);
}

}  // namespace assay::report
