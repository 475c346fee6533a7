#pragma once

#include <cstdint>

#include "evm/arena.hpp"
#include "evm/memory.hpp"
#include "evm/types.hpp"
#include "evm/world.hpp"

namespace assay::evm {

class Machine;
struct Program;

/// A frame with its registers. There is one for each depth, and its buffers serve call after call.
struct Frame {
    Memory memory;
    /// The stack is [bottom, top). A child's begins where its parent's ends.
    Word* bottom = nullptr;
    Word* top = nullptr;
    uint64_t gas = 0;
    Program* program = nullptr;
    Machine* machine = nullptr;
    Message message;

    /// Where the threaded loop goes on after a child has ended; null before the frame has run.
    uint8_t* resume = nullptr;
    /// The positions of the running instruction and the next, kept by the stepping loop alone.
    uint64_t pc = 0;
    uint64_t next_pc = 0;

    /// The entry of the message's target, once storage has needed it.
    Index own_account = no_index;
    ByteView output;
    Bytes return_data;
    World::Checkpoint checkpoint;
    Arena::Mark scratch;

    Frame* parent = nullptr;
    Frame* child = nullptr;
};

}  // namespace assay::evm
