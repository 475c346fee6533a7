#include "check/equiv/unrolling.hpp"

namespace assay::check::equiv {
namespace {

constexpr size_t most_paused = 20'000;

}  // namespace

Unrolling::Unrolling(Inputs& inputs, Callees callees, const solve::Limits& limits,
                     std::vector<Pair> starts)
    : stepper(inputs, callees, limits), open_(std::move(starts)) {}

std::optional<Pair> Unrolling::next(solve::Clock::time_point until) {
    while (!open_.empty() && solve::Clock::now() < until) {
        Pair pair = std::move(open_.back());
        open_.pop_back();
        if (pair.is_over()) return pair;
        if (pair.has(Pose::running)) {
            const size_t side = pair.sides[0].pose == Pose::running ? 0 : 1;
            stepper.advance(std::move(pair), side, open_);
        } else if (!pair.has(Pose::paused)) {
            stepper.answer(std::move(pair), open_);
        } else if (paused_.size() < most_paused) {
            paused_.push_back(std::move(pair));
        } else {
            symbolic::unsupported("a run with so many paths");
        }
    }
    return std::nullopt;
}

void Unrolling::start_next_round(size_t most) {
    ++round_;
    stepper.set_most_forks(1);
    const size_t stride = (paused_.size() / most) + 1;
    for (size_t i = 0; i < paused_.size(); i += stride) {
        for (Runner& runner : paused_[i].sides) {
            if (runner.pose == Pose::paused) resume(runner);
        }
        open_.push_back(std::move(paused_[i]));
    }
    paused_.clear();
}

}  // namespace assay::check::equiv
