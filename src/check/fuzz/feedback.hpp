// What tells the fuzzer that a run has done something new: a branch taken, or taken more often; a
// comparison that came closer to equality; or a new size of value in storage.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "evm/observers.hpp"

namespace assay::check {

/// Two words that code compared, and found to differ.
using Comparison = std::pair<Word, Word>;

/// In rising order of worth.
enum class News : uint8_t { none, closer, new_ground };

class Feedback final : public evm::Tracer {
public:
    Feedback();

    /// Ends a transaction.
    News take_news();
    /// The last ones of the transaction.
    std::vector<Comparison> take_comparisons();

    void before_instruction(evm::Machine& machine, const evm::Step& step) override;

private:
    /// How near the operands at one place have come, in differing bits and by subtraction.
    struct Nearest {
        uint16_t bits = UINT16_MAX;
        uint16_t difference = UINT16_MAX;
    };

    static constexpr size_t places = size_t{1} << 15U;
    static constexpr size_t kept_comparisons = 48;

    void note(uint64_t feature);
    void count(uint64_t place);
    void compare(uint64_t place, const Word& a, const Word& b);

    std::vector<bool> seen_;
    std::vector<uint8_t> turns_;
    std::vector<uint32_t> visited_;
    std::vector<Nearest> nearest_;
    std::array<Comparison, kept_comparisons> comparisons_{};
    size_t comparison_count_ = 0;
    News news_ = News::none;
};

}  // namespace assay::check
