#include "symbolic/explorer.hpp"

#include <algorithm>

#include "symbolic/merge.hpp"

namespace assay::symbolic {
namespace {

constexpr uint32_t forks_in_first_round = 2;
constexpr const char* timed_out = "timed out";

// These keep one exploration to some hundreds of megabytes.
constexpr size_t most_states = 50'000;
constexpr size_t most_terms = 2'000'000;

/// A paused state is compared with at most this many others.
constexpr size_t merge_window = 16;

}  // namespace

Explorer::Explorer(Theory& theory, Settings settings, Interceptor* interceptor)
    : domain_(theory, std::move(settings), interceptor) {
    domain_.most_forks = forks_in_first_round;
}

void Explorer::start(State state, const Message& message) {
    domain_.state = std::move(state);
    domain_.open_frame(message);
    domain_.pending.push_back(std::move(domain_.state));
}

bool Explorer::is_out_of_resources() {
    if (domain_.settings.limits.reached()) failure_ = timed_out;
    if (domain_.pending.size() + paused_.size() > most_states ||
        domain_.store.size() > most_terms) {
        failure_ = "too many paths to hold in memory";
    }
    return failure_.has_value();
}

std::optional<Ending> Explorer::next() {
    while (!domain_.pending.empty() && !failure_) {
        domain_.state = std::move(domain_.pending.back());
        domain_.pending.pop_back();
        if (auto ending = run()) return ending;
    }
    return std::nullopt;
}

std::optional<Ending> Explorer::run() {
    try {
        while (domain_.state.machine.phase != Phase::done) {
            if (is_out_of_resources()) return std::nullopt;
            domain_.step();
        }
        if (domain_.state.machine.exit == Exit::success) domain_.commit();
        return Ending{std::move(domain_.state), std::nullopt};
    } catch (const Pause&) {
        paused_.push_back(domain_.before_step());
    } catch (const OutOfTime&) {
        failure_ = timed_out;
    } catch (Stop& stop) {
        if (stop.kind != Stop::Kind::infeasible) {
            return Ending{std::move(domain_.state), std::move(stop)};
        }
    }
    return std::nullopt;
}

void Explorer::start_next_round() {
    ++domain_.most_forks;
    std::ranges::stable_sort(paused_, {}, [](const State& state) {
        return std::pair(state.machine.frame.serial, state.machine.frame.next_pc);
    });
    std::vector<State>& resumed = domain_.pending;
    for (State& state : paused_) {
        const auto recent = std::span(resumed).last(std::min(resumed.size(), merge_window));
        const auto absorbs = [&](State& other) {
            auto merged = merge(domain_.store, other, state);
            if (!merged) return false;
            other = *std::move(merged);
            return true;
        };
        if (std::ranges::none_of(recent, absorbs)) resumed.push_back(std::move(state));
    }
    paused_.clear();
}

}  // namespace assay::symbolic
