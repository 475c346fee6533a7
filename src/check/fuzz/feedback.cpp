#include "check/fuzz/feedback.hpp"

#include <bit>

#include "evm/machine.hpp"
#include "generated/opcodes.hpp"

namespace assay::check {
namespace {

namespace op = generated::op;

constexpr size_t features = size_t{1} << 20U;
/// A counter or a phase is told apart up to this value, and a larger one by its size.
constexpr uint64_t exact_values = 32;

uint64_t mix(uint64_t a, uint64_t b) {
    const uint64_t product = ((a << 20U) + a + b) * 0x9e3779b97f4a7c15;
    return product >> 32U;
}

}  // namespace

Feedback::Feedback() : seen_(features), turns_(places), nearest_(places) {
    ignores.fill(true);
    // The optimiser tests inequality with SUB and XOR.
    for (const uint8_t opcode :
         {op::JUMPI, op::SSTORE, op::EQ, op::LT, op::GT, op::SLT, op::SGT, op::SUB, op::XOR}) {
        ignores[opcode] = false;
    }
}

void Feedback::note(uint64_t feature) {
    auto seen = seen_[feature % features];
    if (!seen) news_ = News::new_ground;
    seen = true;
}

void Feedback::count(uint64_t place) {
    uint8_t& turns = turns_[place % places];
    if (turns == 0) visited_.push_back(place % places);
    if (turns != UINT8_MAX) ++turns;
}

void Feedback::compare(uint64_t place, const Word& a, const Word& b) {
    uint16_t bits = 0;
    for (const uint64_t limb : (a ^ b).limbs) bits += std::popcount(limb);
    const auto difference = static_cast<uint16_t>(bit_length(a < b ? b - a : a - b));
    Nearest& nearest = nearest_[place % places];
    if (bits < nearest.bits || difference < nearest.difference) {
        nearest = {std::min(bits, nearest.bits), std::min(difference, nearest.difference)};
        news_ = std::max(news_, News::closer);
    }
    if (bits != 0) comparisons_[comparison_count_++ % kept_comparisons] = {a, b};
}

void Feedback::before_instruction(evm::Machine& machine, const evm::Step& step) {
    if (step.stack.size() < 2) return;
    const Word& top = step.stack.back();
    const Word& second = step.stack[step.stack.size() - 2];
    // Its size tells one contract's code from another's well enough.
    const auto place = [&] { return mix(machine.get_own_code().size(), step.pc); };
    switch (step.opcode) {
        case op::JUMPI: return count(mix(place(), second.is_zero() ? 0 : 1));
        case op::SSTORE:
            return note(mix(place(), second < exact_values
                                         ? second.low()
                                         : exact_values + (bit_length(second) / 32)));
        default: return compare(place(), top, second);
    }
}

News Feedback::take_news() {
    for (const uint32_t place : visited_) {
        note(mix(place, std::bit_width(std::exchange(turns_[place], 0))));
    }
    visited_.clear();
    return std::exchange(news_, News::none);
}

std::vector<Comparison> Feedback::take_comparisons() {
    const size_t count = std::min(std::exchange(comparison_count_, 0), kept_comparisons);
    return {comparisons_.data(), comparisons_.data() + count};
}

}  // namespace assay::check
