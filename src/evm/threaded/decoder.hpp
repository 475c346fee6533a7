// Turns a basic block into threaded code, when it is first run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "crypto/cpu.hpp"
#include "evm/arena.hpp"
#include "evm/program.hpp"
#include "evm/threaded/sequence_trie.hpp"
#include "evm/types.hpp"

namespace assay::evm {

class Decoder {
public:
    Decoder(Arena& arena, crypto::Cpu cpu)
        : arena_(arena), trie_(SequenceTrie::of(cpu)), cpu_(cpu) {}

    [[nodiscard]] crypto::Cpu cpu() const { return cpu_; }

    /// Says whether code that was decoded before is now out of date.
    bool set_fork(Fork fork);

    /// The block that starts at an instruction.
    Block* block_at(Program& program, uint64_t pc);
    /// The block that a jump leads to, or null if the jump is invalid.
    Block* destination_at(Program& program, uint64_t pc);

private:
    /// The row of the opcode table that an opcode has in this fork.
    struct Shape {
        uint16_t base_gas = 0;
        uint8_t stack_need = 0;
        uint8_t stack_growth = 0;
        int8_t stack_change = 0;
        uint8_t decoded = 0;
        /// The size of its operand, if that is a short PUSH's.
        uint8_t short_operand = 0;
        /// It ends a block, starts one, or has another kind of operand.
        bool is_unusual = false;

        friend bool operator==(const Shape&, const Shape&) = default;
    };

    Block* decode(ByteView code, uint64_t pc);
    Block* decode_destination(Program& program, uint64_t pc);

    Arena& arena_;
    const SequenceTrie& trie_;
    crypto::Cpu cpu_;
    std::optional<Fork> fork_;
    std::array<Shape, 256> shapes_;
};

}  // namespace assay::evm
