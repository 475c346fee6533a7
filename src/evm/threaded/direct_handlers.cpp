// Most code that a block of transactions runs, it runs only a few times, and decoding would cost
// more than it saves. These handlers run the code itself, and check each instruction on its own.
//
// In such code the processor mostly guesses the next handler wrong, and the time goes to that. So
// each handler is looked up one step early, while the processor recovers from the guess before,
// and the next wrong guess shows at once.

#include <array>
#include <utility>

#include "evm/machine.hpp"
#include "evm/threaded/decoder.hpp"
#include "evm/threaded/sequence.hpp"
#include "evm/threaded/window.hpp"
#include "generated/execute.hpp"

namespace assay::evm {
namespace {

using generated::opcode_table;

/// `ip` is the handler's own instruction, and `next` the handler of the one that follows.
using DirectHandler = Exit (*)(uint8_t* ip, Word* top, uint64_t gas, Frame& frame,
                               void* next) ASSAY_HANDLER;

extern const std::array<DirectHandler, 256> handlers;

#define ASSAY_RUN_INSTRUCTION(handler) \
    [[clang::musttail]] return (       \
        handler)(ip, top, gas, frame,  \
                 reinterpret_cast<void*>(handlers[ip[1 + push_data_size(*ip)]]))

template <Sequence Run>
[[gnu::always_inline]] inline Exit admit(const Word* top, uint64_t& gas, const Frame& frame) {
    constexpr StackUse use = Run.stack_use();
    if (Run.since() > Fork::frontier && Run.since() > frame.fork) [[unlikely]] {
        return Exit::invalid_opcode;
    }
    if (use.need != 0 && top < frame.bottom + use.need) [[unlikely]] {
        return Exit::stack_underflow;
    }
    if (use.growth != 0 && top + use.growth - 1 >= frame.limit) [[unlikely]] {
        return Exit::stack_overflow;
    }
    if (__builtin_sub_overflow(gas, Run.base_gas(), &gas)) [[unlikely]] {
        return Exit::out_of_gas;
    }
    return Exit::none;
}

/// Goes on at `ip`, with nothing looked up yet.
ASSAY_HANDLER Exit land(uint8_t* ip, Word* top, uint64_t gas, Frame& frame, void* /*next*/) {
    frame.landing = ip;
    ASSAY_RUN_INSTRUCTION(handlers[*ip]);
}

/// Jumps to `frame.next_pc`, which is not known to be a destination, or is in code that is now hot.
ASSAY_HANDLER Exit jump_slowly(uint8_t* ip, Word* top, uint64_t gas, Frame& frame, void* next) {
    Program& program = *frame.program;
    // This is no tail call, but decoded blocks never lead back here.
    if (program.patience < 0) return find_jump(ip, top, gas, frame);
    if (!program.destinations.contains(frame.next_pc, frame.machine->decoder().cpu())) {
        return Exit::invalid_jump;
    }
    [[clang::musttail]] return land(program.start() + frame.next_pc, top, gas, frame, next);
}

template <Sequence Run>
ASSAY_HANDLER Exit run_light(uint8_t* ip, Word* top, uint64_t gas, Frame& frame, void* next) {
    constexpr StackUse use = Run.stack_use();
    ASSAY_TRY(admit<Run>(top, gas, frame));
    std::array<Word, use.need + use.growth> locals;
    Window window{{}, false, ip, gas, frame, top - use.need, locals.data(), use.need};
    ASSAY_TRY(execute_all<Run>(window));
    ip = window.ip;
    top += use.change;
    gas = window.gas;
    if constexpr (Run.last() == op::PUSH2) {
        // Most are followed by a jump, and a branch is guessed better than a target is.
        if (*ip == op::JUMPI) ASSAY_RUN_INSTRUCTION(run_light<Sequence{op::JUMPI}>);
        if (*ip == op::JUMP) ASSAY_RUN_INSTRUCTION(run_light<Sequence{op::JUMP}>);
    }
    if (!window.has_jumped) ASSAY_RUN_INSTRUCTION(reinterpret_cast<DirectHandler>(next));

    if (!window.destination.fits_uint64()) [[unlikely]] {
        return Exit::invalid_jump;
    }
    const uint64_t pc = window.destination.low();
    Program& program = *frame.program;
    program.patience -= ip - frame.landing;
    if (program.patience < 0 || !program.destinations.is_known(pc)) [[unlikely]] {
        frame.next_pc = pc;
        [[clang::musttail]] return jump_slowly(ip, top, gas, frame, next);
    }
    ASSAY_TRY(admit<Sequence{op::JUMPDEST}>(top, gas, frame));
    ASSAY_TRY(generated::execute<op::JUMPDEST>(window));
    frame.landing = ip = program.start() + pc + 1;
    ASSAY_RUN_INSTRUCTION(handlers[*ip]);
}

template <uint8_t Opcode>
ASSAY_HANDLER Exit run_heavy(uint8_t* ip, Word* top, uint64_t gas, Frame& frame, void* next) {
    ASSAY_TRY(admit<Sequence{Opcode}>(top, gas, frame));
    ++ip;
    frame.top = top;
    frame.gas = gas;
    if constexpr (opcode_table[Opcode].ends_block) {
        frame.resume = ip;
        frame.resumes_decoded = false;
        frame.program->patience -= ip - std::exchange(frame.landing, ip);
    }
    if constexpr (Opcode == op::SELFDESTRUCT) return frame.machine->self_destruct();
    ASSAY_TRY(generated::execute<Opcode>(*frame.machine));
    top = frame.top;
    gas = frame.gas;
    ASSAY_RUN_INSTRUCTION(reinterpret_cast<DirectHandler>(next));
}

template <uint8_t Opcode>
constexpr DirectHandler handler_of() {
    if constexpr (opcode_table[Opcode].name.empty()) {
        return run_heavy<op::INVALID>;
    } else if constexpr (is_light(Opcode)) {
        return run_light<Sequence{Opcode}>;
    } else {
        return run_heavy<Opcode>;
    }
}

constexpr std::array<DirectHandler, 256> handlers =
    []<size_t... Opcode>(std::index_sequence<Opcode...>) {
        return std::array{handler_of<Opcode>()...};
    }(std::make_index_sequence<256>{});

}  // namespace

ASSAY_HANDLER Exit run_directly(uint8_t* ip, Word* top, uint64_t gas, Frame& frame) {
    return land(ip, top, gas, frame, nullptr);
}

}  // namespace assay::evm
