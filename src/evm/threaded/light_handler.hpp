// The handler of a sequence of light instructions: their printed handlers, one after another.
// A source file defines ASSAY_HANDLER_TARGET as the attribute of its processor, and includes this.
#pragma once

#include <array>
#include <cstddef>
#include <ranges>
#include <tuple>
#include <utility>

#include "evm/program.hpp"
#include "evm/threaded/sequence.hpp"
#include "evm/threaded/window.hpp"
#include "generated/execute.hpp"

namespace assay::evm {

constexpr StackUse stack_use(const Sequence& sequence) {
    StackUse use;
    for (const uint8_t opcode : sequence.view()) {
        const generated::OpcodeInfo& info = generated::opcode_table[opcode];
        use.add(info.stack_need, info.stack_growth, info.stack_change);
    }
    return use;
}

template <Sequence Run, size_t... Position>
[[gnu::always_inline, gnu::flatten]] inline Exit execute_all(Window& window, std::index_sequence<Position...>) {
    Exit exit = Exit::none;
    std::ignore =
        (((exit = generated::execute<Run.opcodes[Position]>(window)) == Exit::none) && ...);
    return exit;
}

template <size_t... Place>
[[gnu::always_inline]] inline void write_back(const Window& window, std::index_sequence<Place...>) {
    ((window.is_written(Place) ? void(window.stack[Place] = window.locals[Place]) : void()), ...);
}

template <Sequence Run>
[[ASSAY_HANDLER_TARGET]] ASSAY_HANDLER static Exit run_light(uint8_t* ip, Word* top, uint64_t gas,
                                                             Frame& frame) {
    constexpr StackUse use = stack_use(Run);
    std::array<Word, use.need + use.growth> locals;
    Window window{{}, ip, gas, frame, top - use.need, locals.data(), use.need};
    ASSAY_TRY(execute_all<Run>(window, std::make_index_sequence<Run.length>{}));
    write_back(window, std::make_index_sequence<use.need + use.change>{});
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
    if constexpr (Run.last() == fall_through || generated::opcode_table[Run.last()].ends_block) {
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
