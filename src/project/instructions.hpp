#pragma once

#include <optional>
#include <vector>

#include "project/contract.hpp"

namespace assay::project {

/// One instruction, with what the source map says of it.
struct Instruction {
    size_t pc = 0;
    uint8_t opcode = 0;
    /// A view of the code.
    ByteView immediate;
    /// Nothing for the compiler's own routines.
    std::optional<SourceRange> range;
    /// Whether it is a jump into a function, or out of one.
    bool is_call = false;
    bool is_return = false;
};

/// With the bytes that it pushes.
size_t instruction_size(uint8_t opcode);

/// In order, up to the data that follows them.
std::vector<Instruction> instructions_of(const Code& code);

}  // namespace assay::project
