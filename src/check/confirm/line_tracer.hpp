#pragma once

#include <optional>
#include <vector>

#include "check/locator.hpp"
#include "check/obligation.hpp"
#include "evm/observers.hpp"
#include "solve/limits.hpp"

namespace assay::check {

/// Follows the source lines that run on the concrete EVM, to say where a failure began.
class LineTracer final : public evm::Tracer {
public:
    using Range = std::optional<project::SourceRange>;

    LineTracer(const project::Project& project, Locator& locator, const solve::Limits& limits)
        : project_(project), locator_(locator), limits_(limits) {}

    /// The optimiser lets tests share their last instructions, which map to just one of them.
    void pass_over_other_tests(const Invocation& call);

    /// Where the frame that is ending with this output failed, or the one whose revert it passes
    /// on.
    [[nodiscard]] Range origin_of(ByteView output) const;
    /// The last line that is not in a dependency, such as forge-std.
    [[nodiscard]] Range last_own() const { return last_own_; }

    void enter_frame(evm::Machine& /*machine*/) override { is_new_frame_ = true; }
    void before_instruction(evm::Machine& machine, const evm::Step& step) override;
    void exit_frame(evm::Machine& machine, evm::Exit exit) override;

private:
    [[nodiscard]] std::string_view text_of(const project::SourceRange& range) const;
    [[nodiscard]] Range next_assertion() const;

    const project::Project& project_;
    Locator& locator_;
    const solve::Limits& limits_;
    std::vector<project::SourceRange> passed_over_;
    /// For each open frame.
    std::vector<const project::SourceMap*> maps_;
    bool is_new_frame_ = false;
    uint64_t steps_ = 0;

    Range last_;
    Range last_own_;
    /// The running test, and the last range in it.
    Range test_;
    Range last_in_test_;
    Range revert_origin_;
    Bytes revert_data_;
};

}  // namespace assay::check
