#include "check/confirm/line_tracer.hpp"

#include <algorithm>

#include "evm/machine.hpp"
#include "generated/opcodes.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

constexpr std::string_view assertion = "assert(";
constexpr uint64_t steps_between_clocks = 1U << 16U;

}  // namespace

std::string_view LineTracer::text_of(const project::SourceRange& range) const {
    return std::string_view(project_.sources[range.source].text).substr(range.offset, range.length);
}

/// The one that the test is in the middle of, or else the first after what it last ran.
LineTracer::Range LineTracer::next_assertion() const {
    if (!test_ || !last_in_test_) return std::nullopt;
    const std::string_view test = text_of(*test_);
    const size_t last = last_in_test_->offset - test_->offset;
    const size_t from = text_of(*last_in_test_).starts_with(assertion)
                            ? last + 1
                            : test.find_last_of(";{}", last) + 1;
    const size_t found = test.find(assertion, from);
    if (found == std::string_view::npos) return std::nullopt;
    project::SourceRange range = *test_;
    range.offset += found;
    range.length = assertion.size();
    return range;
}

void LineTracer::pass_over_other_tests(const Invocation& call) {
    if (call.function != nullptr) test_ = call.function->definition;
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
    Range range = map == nullptr ? std::nullopt : map->at(step.pc);
    if (!range || range == last_) return;
    // Code that the compiler adds, or shares between functions, maps to a whole contract.
    const std::string_view text = project_.sources[range->source].text;
    if (last_ && text.substr(range->offset).starts_with("contract ")) return;
    const auto holds_it = [&](const project::SourceRange& test) { return test.covers(*range); };
    if (std::ranges::any_of(passed_over_, holds_it)) {
        if (step.opcode != generated::op::JUMPI || !text_of(*range).starts_with(assertion)) return;
        range = next_assertion();
        if (!range) return;
    }
    last_ = range;
    if (test_ && test_->covers(*range)) last_in_test_ = range;
    if (project_.sources[range->source].role != project::Source::Role::dependency)
        last_own_ = range;
}

void LineTracer::exit_frame(evm::Machine& machine, evm::Exit exit) {
    is_new_frame_ = false;
    revert_origin_ = exit == evm::Exit::revert ? origin_of(machine.get_output()) : std::nullopt;
    revert_data_ = to_bytes(machine.get_output());
}

}  // namespace assay::check
