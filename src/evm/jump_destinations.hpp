// Whether a byte of code is a JUMPDEST outside the data of a PUSH: `findJumpDestinations`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"
#include "crypto/cpu.hpp"
#include "evm/arena.hpp"
#include "evm/code.hpp"

namespace assay::evm {

/// How many bytes of data follow an opcode. This is arithmetic because a look-up in the table of
/// opcodes would lengthen the chain of loads that leads from one instruction to the next.
constexpr size_t push_data_size(uint8_t opcode) {
    // As signed bytes, the PUSH opcodes are the greatest.
    return std::max<ptrdiff_t>(static_cast<int8_t>(opcode) - 0x5f, 0);
}

/// Code is seldom in the processor's caches, so it is asked for this many bytes early.
inline constexpr size_t code_prefetch = 2048;

class JumpDestinations {
public:
    /// The code is padded, and is not scanned until that is needed.
    JumpDestinations(ByteView code, Arena& arena);

    /// A quick test that is true only of destinations, and of each one that `contains` has found.
    [[nodiscard]] bool is_known(uint64_t position) const {
        return position < code_.size() && ((known_[position / 64] >> (position % 64)) & 1U) != 0;
    }

    /// Reads as little of the code as is worth it on this processor.
    bool contains(uint64_t position, crypto::Cpu cpu);

    /// Reads all the code before the position, one instruction at a time, unless that was done.
    bool contains_by_plain_scan(uint64_t position);

private:
    bool contains_by_local_search(uint64_t position);
    void scan_with_avx512(uint64_t position);
    void add(uint64_t position) { known_[position / 64] |= uint64_t{1} << (position % 64); }

    ByteView code_;
    uint64_t* known_;
    /// An instruction starts here, and every destination before it is known.
    uint64_t scanned_ = 0;
};

}  // namespace assay::evm
