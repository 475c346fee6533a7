#include "symbolic/explorer.hpp"

#include <algorithm>
#include <ranges>

#include "symbolic/capacity.hpp"
#include "symbolic/merge.hpp"

namespace assay::symbolic {
namespace {

constexpr uint32_t forks_in_first_round = 2;
constexpr const char* timed_out = "timed out";

constexpr size_t most_states = 50'000;

/// A state is compared with at most this many others.
constexpr size_t merge_window = 16;
/// Merging makes questions harder, so a few paths are better left apart.
constexpr size_t paths_before_merging = 300;
/// Paths that will not merge pile up, and are then run depth first again.
constexpr size_t most_meeting = 512;

void append_progress(const term::Store& store, const Frame& frame, std::vector<size_t>& progress) {
    for (const Term item : std::span(frame.stack).first(frame.height)) {
        if (frame.code->may_be_return_address(store, item)) {
            progress.push_back(store.value(item).low());
        }
    }
    progress.push_back(frame.next_pc);
}

std::vector<size_t> progress_of(const term::Store& store, const Machine& machine) {
    std::vector<const Frame*> frames{&machine.frame};
    for (const Waiting* at = machine.waiting.get(); at != nullptr; at = at->next.get()) {
        frames.push_back(&at->frame);
    }
    std::vector<size_t> progress;
    for (const Frame* frame : frames | std::views::reverse)
        append_progress(store, *frame, progress);
    // A path that is within a call comes before one that has returned from it.
    progress.push_back(SIZE_MAX);
    return progress;
}

bool absorb(term::Store& store, State& into, const State& state) {
    auto merged = merge(store, into, state);
    if (!merged) return false;
    into = *std::move(merged);
    return true;
}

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
    if (has_too_many_values(domain_.store, domain_.state.machine.frame))
        failure_ = "too many values to hold in memory";
    if (waiting_paths() > most_states) failure_ = "too many paths to hold in memory";
    return failure_.has_value();
}

void Explorer::meet(State state) {
    Progress progress = progress_of(domain_.store, state.machine);
    if (has_landed(state.machine)) {
        const auto [first, last] = meeting_.equal_range(progress);
        for (auto& entry : std::ranges::subrange(first, last) | std::views::take(merge_window)) {
            State& other = entry.second;
            if (has_landed(other.machine) && absorb(domain_.store, other, state)) return;
        }
    }
    meeting_.emplace(std::move(progress), std::move(state));
}

bool Explorer::take_next_path() {
    domain_.stops_at_landings = successes_in_round_ > paths_before_merging &&
                                meeting_.size() + domain_.pending.size() < most_meeting;
    if (domain_.stops_at_landings) {
        for (State& state : domain_.pending) meet(std::move(state));
        domain_.pending.clear();
    }
    if (!domain_.pending.empty()) {
        domain_.state = std::move(domain_.pending.back());
        domain_.pending.pop_back();
        return true;
    }
    if (meeting_.empty()) return false;
    domain_.state = std::move(meeting_.extract(meeting_.begin()).mapped());
    return true;
}

std::optional<Ending> Explorer::next() {
    while (!failure_ && take_next_path()) {
        if (auto ending = run()) return ending;
    }
    return std::nullopt;
}

std::optional<Ending> Explorer::run() {
    try {
        while (domain_.state.machine.phase != Phase::done) {
            if (is_out_of_resources()) return std::nullopt;
            domain_.step();
            if (domain_.stops_at_landings && has_landed(domain_.state.machine)) {
                domain_.pending.push_back(std::move(domain_.state));
                return std::nullopt;
            }
        }
        if (domain_.state.machine.exit == Exit::success) {
            domain_.commit();
            ++successes_in_round_;
        }
        return Ending{std::move(domain_.state), std::nullopt};
    } catch (const Pause&) {
        paused_.push_back(domain_.before_step());
        has_paused_ = true;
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
    successes_in_round_ = 0;
    std::ranges::stable_sort(paused_, {}, [](const State& state) {
        return std::pair(state.machine.frame.serial, state.machine.frame.next_pc);
    });
    std::vector<State>& resumed = domain_.pending;
    for (State& state : paused_) {
        const auto recent = std::span(resumed).last(std::min(resumed.size(), merge_window));
        const auto absorbs = [&](State& other) { return absorb(domain_.store, other, state); };
        if (std::ranges::none_of(recent, absorbs)) resumed.push_back(std::move(state));
    }
    paused_.clear();
}

}  // namespace assay::symbolic
