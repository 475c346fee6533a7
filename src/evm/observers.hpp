// Ways to watch and to steer a run. To end one early, throw: the Evm undoes the transaction.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "evm/types.hpp"

namespace assay::evm {

class Machine;

/// Sees every frame, the outermost and those that create too. Cheatcodes are built on it.
class Interceptor {
public:
    virtual ~Interceptor() = default;

    /// Comes between `open_frame` and `begin_frame`, and may edit the message. An exit answers the
    /// frame in place of `begin_frame` and its code; the frame then leaves as any other does.
    virtual std::optional<Exit> enter_frame(Machine& /*machine*/) { return std::nullopt; }

    /// Comes after `finish_frame` and before `leave_frame`, and gives the exit to leave with.
    virtual Exit exit_frame(Machine& /*machine*/, Exit exit) { return exit; }

    /// Comes after `leave_frame` has undone a failure, and gives the exit that the caller sees.
    virtual Exit report_frame(Machine& /*machine*/, Exit exit) { return exit; }

    virtual void log(Machine& /*machine*/, const Log& /*log*/) {}

    /// Comes after SELFDESTRUCT has succeeded, and before its frame exits.
    virtual void self_destruct(Machine& /*machine*/, const Address& /*heir*/,
                               const Word& /*estate*/) {}
};

/// The machine as an instruction is about to run.
struct Step {
    uint64_t pc = 0;
    uint8_t opcode = 0;
    uint64_t gas = 0;
    /// The top comes last.
    std::span<const Word> stack;
    ByteView memory;
    /// Zero in the outermost frame.
    uint64_t depth = 0;
    uint64_t refund = 0;
};

/// Sees every instruction. With one, the machine runs them one by one, which is slower, and a
/// frame that fails does so with the very exit that the specification gives.
class Tracer {
public:
    virtual ~Tracer() = default;

    /// Comes just before `begin_frame`.
    virtual void enter_frame(Machine& /*machine*/) {}
    virtual void before_instruction(Machine& /*machine*/, const Step& /*step*/) {}
    /// The cost is what was charged, with the gas given to a child. The exit is `Exit::none` if the
    /// frame goes on, and `Exit::call` if it has opened a child.
    virtual void after_instruction(uint64_t /*cost*/, Exit /*exit*/) {}
    /// Comes after `leave_frame`, while the frame is still the current one.
    virtual void exit_frame(Machine& /*machine*/, Exit /*exit*/) {}

    /// The opcodes that it need not be told of.
    std::array<bool, 256> ignores{};
};

}  // namespace assay::evm
