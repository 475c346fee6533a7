#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

namespace assay::cli {

/// Turns Ctrl-C, or a request to terminate, into a stop token, so that the command can end in good
/// order. A second one ends the process at once. Make it before any other thread.
class Interrupt {
public:
    Interrupt();
    Interrupt(const Interrupt&) = delete;
    Interrupt& operator=(const Interrupt&) = delete;
    ~Interrupt();

    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

private:
    void listen();

    std::stop_source source_;
    std::atomic<bool> is_over_ = false;
    std::thread listener_;
};

}  // namespace assay::cli
