// The instructions of one piece of code, and the jumps among them that can be seen without running.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "project/instructions.hpp"

namespace assay::check::inner {

using project::Instruction;

/// A JUMP or JUMPI that comes straight after the PUSH of its target.
struct Jump {
    const Instruction* push = nullptr;
    const Instruction* jump = nullptr;
    const Instruction* target = nullptr;

    [[nodiscard]] bool is_conditional() const;
    [[nodiscard]] bool goes_back() const { return target->pc < jump->pc; }
    /// Whether it goes back over a few instructions that have a test, and may write memory.
    [[nodiscard]] bool may_close_short_loop() const;
};

class Listing {
public:
    /// The code must outlive it.
    explicit Listing(const project::Code& code);
    Listing(const Listing&) = delete;
    Listing& operator=(const Listing&) = delete;
    ~Listing() = default;

    [[nodiscard]] const std::vector<Jump>& jumps() const { return jumps_; }
    /// The first JUMPDEST that was compiled from exactly this range, or null.
    [[nodiscard]] const Instruction* first_landing(const project::SourceRange& range) const;
    /// Whether code runs straight from here to a return or a halt, as what solc inlines does.
    [[nodiscard]] bool is_one_block(const Instruction& entry) const;
    /// Every JUMP by which the function that begins here may return, and perhaps more.
    [[nodiscard]] std::set<size_t> exits_from(const Instruction& entry) const;

private:
    /// The JUMPDEST whose place an instruction pushes, or null.
    [[nodiscard]] const Instruction* pushed_by(const Instruction& instruction) const;
    [[nodiscard]] bool may_return(const Instruction& instruction) const;
    [[nodiscard]] std::span<const Instruction> from(const Instruction& first) const {
        return {&first, std::to_address(instructions_.end())};
    }

    std::vector<Instruction> instructions_;
    std::vector<Jump> jumps_;
};

}  // namespace assay::check::inner
