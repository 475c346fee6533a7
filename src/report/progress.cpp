#include "report/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace assay::report {
namespace {

constexpr size_t widest_bar = 30;
constexpr size_t usual_columns = 80;
constexpr std::chrono::milliseconds frame_time{80};

size_t columns_of(std::FILE* terminal) {
    winsize size{};
    ioctl(fileno(terminal), TIOCGWINSZ, &size);
    return size.ws_col == 0 ? usual_columns : size.ws_col;
}

}  // namespace

ProgressBar::ProgressBar(std::FILE* stream, size_t total, std::string_view unit)
    : terminal_(isatty(fileno(stream)) != 0 ? stream : nullptr), total_(total), unit_(unit) {}

ProgressBar::~ProgressBar() { erase(); }

void ProgressBar::erase() {
    if (std::exchange(is_drawn_, false)) std::fputs("\r\x1b[K", terminal_);
}

void ProgressBar::advance() {
    ++done_;
    const auto now = std::chrono::steady_clock::now();
    if (terminal_ == nullptr || now < next_frame_) return;
    next_frame_ = now + frame_time;
    show(done_, "");
}

void ProgressBar::show(size_t done, std::string_view doing) {
    if (terminal_ == nullptr) return;
    const size_t columns = columns_of(terminal_);
    std::string line = fmt::format("{} {}  {}", done, unit_, doing);
    if (total_ > 0 && done <= total_) {
        const size_t bar_width = std::min(widest_bar, columns / 3);
        const std::string filled(bar_width * done / total_, '=');
        line =
            fmt::format("[{:<{}}] {} of {} {}  {}", filled, bar_width, done, total_, unit_, doing);
    }
    // A line that wraps cannot be erased.
    fmt::print(terminal_, "\r{}\x1b[K", line.substr(0, columns - 1));
    is_drawn_ = true;
    std::fflush(terminal_);
}

}  // namespace assay::report
