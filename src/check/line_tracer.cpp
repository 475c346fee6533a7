#include "check/line_tracer.hpp"

#include <algorithm>

#include "evm/machine.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

constexpr uint64_t steps_between_clocks = 1U << 16U;

bool contains(const project::SourceRange& outer, const project::SourceRange& inner) {
    return outer.source == inner.source && outer.offset <= inner.offset &&
           inner.offset + inner.length <= outer.offset + outer.length;
}

}  // namespace

void LineTracer::pass_over_other_tests(const Invocation& call) {
    for (const project::Function& function : call.contract->functions) {
        const bool is_test =
            function.name.starts_with("check_") || function.name.starts_with("prove_");
        if (is_test && &function != call.function) passed_over_.push_back(function.definition);
    }
}

LineTracer::Range LineTracer::origin_of(ByteView output) const {
    return revert_origin_ && std::ranges::equal(output, revert_data_) ? revert_origin_ : last_;
}

void LineTracer::before_instruction(evm::Machine& machine, const evm::Step& step) {
    if (++steps_ % steps_between_clocks == 0 && limits_.reached()) {
        throw symbolic::Stop{symbolic::Stop::Kind::unknown, "it timed out"};
    }
    if (std::exchange(is_new_frame_, false)) {
        maps_.resize(step.depth + 1);
        maps_[step.depth] = locator_.map_of(machine.get_own_code());
    }
    const project::SourceMap* map = maps_[step.depth];
    const Range range = map == nullptr ? std::nullopt : map->at(step.pc);
    if (!range || range == last_) return;
    // Code that the compiler adds, or shares between functions, maps to a whole contract.
    const std::string_view text = project_.sources[range->source].text;
    if (last_ && text.substr(range->offset).starts_with("contract ")) return;
    const auto holds_it = [&](const project::SourceRange& test) { return contains(test, *range); };
    if (std::ranges::any_of(passed_over_, holds_it)) return;
    last_ = range;
    if (project_.sources[range->source].role != project::Source::Role::dependency)
        last_own_ = range;
}

void LineTracer::exit_frame(evm::Machine& machine, evm::Exit exit) {
    is_new_frame_ = false;
    revert_origin_ = exit == evm::Exit::revert ? origin_of(machine.get_output()) : std::nullopt;
    revert_data_ = to_bytes(machine.get_output());
}

}  // namespace assay::check
