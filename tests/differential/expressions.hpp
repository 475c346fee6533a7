#pragma once

#include "assembler.hpp"
#include "scene.hpp"

namespace assay::differential {

/// Writes random code that leaves values on the stack.
class Expressions : public Assembler {
public:
    explicit Expressions(const Scene& given) : scene(given), choices(given.choices) {}

    /// Whether to use an opcode. Now and then it is one that the fork lacks.
    bool may_use(uint8_t opcode) {
        return generated::opcode_table[opcode].exists_in(scene.rules.fork) || choices.one_in(40);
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
