#pragma once

#include "evm/threaded/sequence.hpp"

namespace assay::evm::fused {

using enum op::Opcode;

inline constexpr Sequence sequences[] = {
    {PUSH4, ADD},       {PUSH4, MLOAD}, {PUSH4, MSTORE}, {SWAP1, POP},  {ISZERO, PUSH4, JUMPI},
    {EQ, PUSH4, JUMPI}, {POP, POP},     {POP, JUMP},     {SWAP1, JUMP}, {POP, JUMPDEST},
};

}  // namespace assay::evm::fused
