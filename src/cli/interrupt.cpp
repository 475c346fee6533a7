#include "cli/interrupt.hpp"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <cstdlib>

#include "base/clock.hpp"

namespace assay::cli {
namespace {

/// Wrappers such as `timeout` pass on a signal that has also reached the whole group.
constexpr std::chrono::milliseconds echo_time{500};
/// It wakes the listener when the command is over.
constexpr int wake_up = SIGUSR1;

sigset_t signals() {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, wake_up);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    struct sigaction hang_up{};
    sigaction(SIGHUP, nullptr, &hang_up);
    if (hang_up.sa_handler != SIG_IGN) sigaddset(&set, SIGHUP);
    return set;
}

}  // namespace

Interrupt::Interrupt() {
    const sigset_t set = signals();
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    listener_ = std::thread([this] { listen(); });
}

Interrupt::~Interrupt() {
    is_over_ = true;
    pthread_kill(listener_.native_handle(), wake_up);
    listener_.join();
}

void Interrupt::listen() {
    const sigset_t set = signals();
    Clock::time_point first;
    for (int number = 0; sigwait(&set, &number) == 0 && !is_over_;) {
        if (source_.request_stop()) first = Clock::now();
        if (Clock::now() - first > echo_time) std::_Exit(128 + number);
    }
}

}  // namespace assay::cli
