// What is known about code from running it, and the cache that keeps this by the code's hash.
#pragma once

#include <cstdint>

#include "base/bytes.hpp"
#include "evm/arena.hpp"
#include "evm/code.hpp"
#include "evm/jump_destinations.hpp"
#include "evm/table.hpp"
#include "evm/types.hpp"

namespace assay::evm {

/// A basic block as the threaded loop has decoded it.
struct Block;

/// The decoded blocks that start at a JUMPDEST, by position.
class BlockTable {
public:
    explicit BlockTable(Arena& arena) { allocate(least_size, arena); }

    struct Entry {
        uint64_t pc;
        Block* block;
    };

    /// Where the block at this position most likely is. It is there if the entry's `pc` says so.
    [[nodiscard]] const Entry& guess(uint64_t pc) const { return entries_[pc & mask_]; }
    /// Null if there is none. Otherwise the next guess is right.
    Block* find(uint64_t pc);
    void add(uint64_t pc, Block* block, Arena& arena);

private:
    static constexpr uint64_t least_size = 2;

    void allocate(uint64_t size, Arena& arena);
    void place(const Entry& entry);

    Entry* entries_ = nullptr;
    uint64_t mask_ = 0;
    uint64_t count_ = 0;
};

struct Program {
    Program(ByteView padded, Arena& arena)
        : blocks(arena), code(padded), destinations(padded, arena) {}

    /// Handlers point into decoded blocks, whose links they write, or into the code, which they
    /// read.
    [[nodiscard]] uint8_t* start() const { return const_cast<uint8_t*>(code.data()); }

    BlockTable blocks;
    Block* first_block = nullptr;
    ByteView code;
    JumpDestinations destinations;
    /// How many more bytes of it must run before its blocks are worth decoding.
    int64_t patience = 0;
};

class Programs {
public:
    explicit Programs(Decoding decoding) : decoding_(decoding) {}

    Program& of_account(const SharedCode& code);
    /// For code that belongs to no account, and is not looked for again.
    Program& of_padded_code(ByteView code);

    /// Holds the programs and all that they point to.
    Arena& arena() { return arena_; }

    // These may be called only while no code runs.
    void clear();
    /// Starts afresh if the cache has grown large.
    void trim();

private:
    struct Entry {
        Hash hash;
        Program* program = nullptr;
        SharedCode code;
    };

    Decoding decoding_;
    Table<Entry> known_;
    Program* empty_ = nullptr;
    size_t code_size_ = 0;
    Arena arena_;
};

}  // namespace assay::evm
