#include "evm/parallel/crew.hpp"

#include <chrono>

namespace assay::evm {
namespace {

/// Waking a thread takes longer than most waits last. But whoever is waited for may need this core.
void wait_until(const auto& is_over) {
    constexpr unsigned spins = 128;
    constexpr unsigned yields = 1024;
    for (unsigned turn = 0; !is_over(); ++turn) {
        if (turn < spins) {
#ifdef __x86_64__
            __builtin_ia32_pause();
#endif
        } else if (turn < spins + yields) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(std::chrono::microseconds(20));
        }
    }
}

}  // namespace

void SpinLock::wait() const {
    wait_until([&] { return !is_held_.load(std::memory_order_relaxed); });
}

Crew::Crew(size_t members) {
    try {
        for (size_t member = 1; member < members; ++member) {
            threads_.emplace_back([this, member] { serve(member); });
        }
    } catch (...) {
        dismiss();
        throw;
    }
}

Crew::~Crew() { dismiss(); }

void Crew::dismiss() {
    is_dismissed_ = true;
    ++calls_;
    calls_.notify_all();
}

void Crew::run(const Job& job) {
    job_ = &job;
    gate_ = open;
    ++calls_;
    calls_.notify_all();
    job(0);
    gate_ &= ~open;
    wait_until([&] { return gate_ == 0; });
}

bool Crew::try_to_enter() {
    uint32_t gate = gate_;
    while ((gate & open) != 0) {
        if (gate_.compare_exchange_weak(gate, gate + 1)) return true;
    }
    return false;
}

void Crew::serve(size_t member) {
    for (uint32_t seen = 0;;) {
        calls_.wait(seen);
        seen = calls_;
        if (is_dismissed_) return;
        if (!try_to_enter()) continue;
        (*job_)(member);
        --gate_;
    }
}

}  // namespace assay::evm
