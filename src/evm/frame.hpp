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
    /// The greatest `top`.
    Word* limit = nullptr;
    uint64_t gas = 0;
    Program* program = nullptr;
    Machine* machine = nullptr;
    Fork fork{};
    Message message;

    /// Where the threaded loop goes on after a child has ended; null before the frame has run.
    uint8_t* resume = nullptr;
    /// Whether that is in a decoded block, or in the code itself.
    bool resumes_decoded = false;
    /// Where in the code itself the frame last began to run straight on.
    const uint8_t* landing = nullptr;
    /// The positions of the running instruction and the next. Only the stepping loop keeps them up.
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
