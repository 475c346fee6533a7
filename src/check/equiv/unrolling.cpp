#include "check/equiv/unrolling.hpp"

#include "symbolic/merge.hpp"

namespace assay::check::equiv {
namespace {

constexpr size_t most_paused = 20'000;
/// Merging makes questions harder, so this many paths are better left apart.
constexpr size_t paths_before_merging = 300;
constexpr size_t merge_window = 16;

/// Paths that have met no callee have parted only at branches, so no input takes two of them.
bool absorb(term::Store& store, Pair& into, const Pair& pair) {
    const auto is_plain = [](const Pair& some) {
        return some.calls == 0 && !some.has_parted && !some.has(Pose::calling);
    };
    if (!is_plain(into) || !is_plain(pair) || into.calldata != pair.calldata) return false;
    std::array<std::optional<symbolic::State>, 2> merged;
    for (const size_t side : both_sides) {
        const Machine& a = into.sides[side].machine;
        const Machine& b = pair.sides[side].machine;
        if (into.sides[side].has_written != pair.sides[side].has_written) return false;
        if (a.phase != b.phase || a.exit != b.exit || a.frame.output != b.frame.output)
            return false;
        merged[side] = symbolic::merge(store, {a, into.path}, {b, pair.path});
        if (!merged[side]) return false;
    }
    for (const size_t side : both_sides)
        into.sides[side].machine = std::move(merged[side]->machine);
    into.path = std::move(merged[0]->path);
    return true;
}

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
    merges_ |= paused_.size() > paths_before_merging;
    const size_t stride = (paused_.size() / most) + 1;
    for (size_t i = 0; i < paused_.size(); i += stride) {
        for (Runner& runner : paused_[i].sides) {
            if (runner.pose == Pose::paused) resume(runner);
        }
        const auto recent = std::span(open_).last(std::min(open_.size(), merge_window));
        const auto absorbs = [&](Pair& other) { return absorb(stepper.store, other, paused_[i]); };
        if (!merges_ || std::ranges::none_of(recent, absorbs))
            open_.push_back(std::move(paused_[i]));
    }
    paused_.clear();
}

}  // namespace assay::check::equiv
