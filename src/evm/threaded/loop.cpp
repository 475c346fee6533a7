#include "evm/threaded/loop.hpp"

#include "evm/machine.hpp"
#include "evm/threaded/decoder.hpp"
#include "evm/threaded/threaded_code.hpp"

namespace assay::evm {
namespace {

/// `ip` is null at the start of the code, and otherwise what follows a call.
ASSAY_HANDLER Exit start(uint8_t* ip, Word* top, uint64_t gas, Frame& frame) {
    if (ip != nullptr) {
        if (frame.resumes_decoded) ASSAY_FOLLOW_LINK(ip, link_next);
        [[clang::musttail]] return run_directly(ip, top, gas, frame);
    }
    Program& program = *frame.program;
    if (program.patience >= 0) {
        [[clang::musttail]] return run_directly(program.start(), top, gas, frame);
    }
    if (program.first_block == nullptr) {
        program.first_block = frame.machine->decoder().block_at(program, 0);
    }
    ASSAY_RUN_BLOCK(program.first_block);
}

}  // namespace

ASSAY_HANDLER Exit link_next(uint8_t* ip, Word* top, uint64_t gas, Frame& frame) {
    Link& link = link_at(ip);
    link.block = frame.machine->decoder().block_at(*frame.program, link.pc);
    ASSAY_RUN_BLOCK(link.block);
}

ASSAY_HANDLER Exit link_jump(uint8_t* ip, Word* top, uint64_t gas, Frame& frame) {
    Link& link = link_at(ip);
    link.block = frame.machine->decoder().destination_at(*frame.program, link.pc);
    if (link.block == nullptr) return Exit::invalid_jump;
    ASSAY_RUN_BLOCK(link.block);
}

ASSAY_HANDLER Exit find_jump(uint8_t* /*ip*/, Word* top, uint64_t gas, Frame& frame) {
    Block* block = frame.machine->decoder().destination_at(*frame.program, frame.next_pc);
    if (block == nullptr) return Exit::invalid_jump;
    ASSAY_RUN_BLOCK(block);
}

ASSAY_HANDLER Exit refuse(uint8_t* ip, Word* top, uint64_t /*gas*/, Frame& frame) {
    const Block& block = *reinterpret_cast<Block*>(ip);
    const size_t height = (top - frame.bottom) * sizeof(Word);
    if (height < block.least_height) return Exit::stack_underflow;
    return height - block.least_height > block.leeway ? Exit::stack_overflow : Exit::out_of_gas;
}

Exit run_threaded(Frame& frame) { return start(frame.resume, frame.top, frame.gas, frame); }

void leave_threaded(Frame& frame) {
    uint8_t* ip = std::exchange(frame.resume, nullptr);
    frame.next_pc = frame.resumes_decoded ? link_at(ip).pc : ip - frame.program->start();
}

}  // namespace assay::evm
