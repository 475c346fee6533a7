// The handler of a sequence of light instructions: their printed handlers, one after another.
// A source file defines ASSAY_HANDLER_TARGET as the attribute of its processor, and includes this.
#pragma once

#include <array>
#include <cstddef>
#include <ranges>

#include <utility>

#include "evm/program.hpp"
#include "evm/threaded/sequence.hpp"
#include "evm/threaded/window.hpp"

namespace assay::evm {

template <Sequence Run>
[[ASSAY_HANDLER_TARGET]] ASSAY_HANDLER static Exit run_light(uint8_t* ip, Word* top, uint64_t gas,
                                                             Frame& frame) {
    constexpr StackUse use = Run.stack_use();
    std::array<Word, use.need + use.growth> locals;
    Window window{{}, true, ip, gas, frame, top - use.need, locals.data(), use.need};
    ASSAY_TRY(execute_all<Run>(window));
    ip = window.ip;
    top += use.change;
    gas = window.gas;

    if constexpr (Run.has_static_jump()) {
        // The data of the PUSH is the first field of a link.
        ip -= sizeof(Link::pc);
        if (window.has_jumped) ASSAY_FOLLOW_LINK(ip, link_jump);
        ip += sizeof(Link);
    } else if constexpr (is_jump(Run.last())) {
        if (window.has_jumped) {
            if (!window.destination.fits_uint64()) return Exit::invalid_jump;
            const uint64_t pc = window.destination.low();
            const BlockTable::Entry& guess = frame.program->blocks.guess(pc);
            if (guess.pc == pc) [[likely]] {
                ASSAY_RUN_BLOCK(guess.block);
            }
            frame.next_pc = pc;
            [[clang::musttail]] return find_jump(ip, top, gas, frame);
        }
    }
    if constexpr (Run.ends_block()) {
        ASSAY_FOLLOW_LINK(ip, link_next);
    } else {
        ASSAY_RUN_OPERATION(ip);
    }
}

/// The sequences without which not all code could be run.
inline constexpr auto basic_sequences = [] {
    constexpr auto is_basic = [](int opcode) {
        return is_light(opcode) && decoded_as(opcode) == opcode;
    };
    std::array<Sequence, 2 + std::ranges::count_if(std::views::iota(0, 256), is_basic)> all{
        {{short_push, op::JUMP}, {short_push, op::JUMPI}}};
    size_t count = 2;
    for (int opcode = 0; opcode < 256; ++opcode) {
        if (is_basic(opcode)) all[count++] = {static_cast<uint8_t>(opcode)};
    }
    return all;
}();

template <const auto& Sequences>
static constexpr auto light_operations = []<size_t... Position>(std::index_sequence<Position...>) {
    return std::array<Operation, sizeof...(Position)>{
        {{Sequences[Position], run_light<Sequences[Position]>}...}};
}(std::make_index_sequence<std::size(Sequences)>{});

}  // namespace assay::evm
