#pragma once

#include "evm/assembler.hpp"
#include "scene.hpp"

namespace assay::differential {

using evm::Assembler;
namespace op = generated::op;

/// Writes random code that leaves values on the stack.
class Expressions : public Assembler {
public:
    explicit Expressions(const Scene& given) : scene(given), choices(given.choices) {}

    /// Whether to use an opcode. Now and then it is one that the fork lacks, most often the next's.
    bool may_use(uint8_t opcode) {
        const int wait = static_cast<int>(generated::opcode_table[opcode].since) -
                         static_cast<int>(scene.rules.fork);
        return wait <= 0 || choices.one_in(wait == 1 ? 4 : 100);
    }

    void value(unsigned depth = 2);
    void constant(const Word& word);
    void address();
    /// Of memory, and seldom too great to pay for.
    void offset();
    /// A size, then an offset in memory.
    void range();
    /// One of the runs of instructions that the interpreter fuses, on operands that suit it.
    void fused_sequence();

protected:
    const Scene& scene;
    drt::Choices& choices;

private:
    void operation(unsigned depth);
    void look_up();
};

}  // namespace assay::differential
