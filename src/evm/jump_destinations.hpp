// Whether a byte of code is a JUMPDEST outside the data of a PUSH: `findJumpDestinations`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"
#include "evm/arena.hpp"

namespace assay::evm {

inline constexpr uint8_t jump_destination_byte = 0x5b;

/// How many bytes of data follow an opcode. This is arithmetic because a look-up in the table of
/// opcodes would lengthen the chain of loads that leads from one instruction to the next.
constexpr size_t push_data_size(uint8_t opcode) {
    const auto size = static_cast<uint8_t>(opcode - 0x5f);
    return size <= 32 ? size : 0;
}

class JumpDestinations {
public:
    /// The code is padded.
    explicit JumpDestinations(ByteView code = {}) : code_(code) {}

    /// Looks only at the bytes before the position, and seldom at more than a hundred of them.
    bool contains(uint64_t position, Arena& arena);

    /// The same by one pass over all the code, whose result is kept in the arena.
    bool contains_by_full_scan(uint64_t position, Arena& arena);

private:
    ByteView code_;
    const uint64_t* bitmap_ = nullptr;
};

}  // namespace assay::evm
