// The form into which basic blocks are decoded, and how control passes along it.
//
// A block is its header and then a run of operations. An operation is the address of a handler and
// then its operands: the data of each PUSH, and a link for each block that may come next. Each
// handler ends by jumping to the next, with the registers of the machine as its arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "evm/frame.hpp"

namespace assay::evm {

/// No handler returns to another, so none needs to save a register.
#define ASSAY_HANDLER [[clang::preserve_none]]

/// `ip` points at the operands, and `top` just past the top of the stack.
using Handler = Exit (*)(uint8_t* ip, Word* top, uint64_t gas, Frame& frame) ASSAY_HANDLER;

/// Operations are packed, so nothing in them is aligned.
template <typename Value>
[[gnu::always_inline]] inline Value load(const uint8_t* place) {
    Value value;
    std::memcpy(static_cast<void*>(&value), place, sizeof value);
    return value;
}

template <typename Value>
[[gnu::always_inline]] inline void store(uint8_t* place, const Value& value) {
    std::memcpy(place, static_cast<const void*>(&value), sizeof value);
}

struct Block {
    uint32_t base_gas;
    /// The stack may be from `least_height` to `least_height + leeway` bytes high on entry.
    uint32_t least_height;
    uint32_t leeway;

    /// Checks the stack and charges the base gas for all of the block.
    [[gnu::always_inline]] bool admits(const Word* top, uint64_t& gas, const Frame& frame) const {
        const auto height = static_cast<uint32_t>((top - frame.bottom) * sizeof(Word));
        return !__builtin_sub_overflow(gas, base_gas, &gas) && height - least_height <= leeway;
    }

    uint8_t* operations() { return reinterpret_cast<uint8_t*>(this + 1); }
};

/// The way to a block whose position is known when decoding. It is null until first taken.
struct [[gnu::packed]] Link {
    uint32_t pc;
    Block* block;
};

inline Link& link_at(uint8_t* ip) { return *reinterpret_cast<Link*>(ip); }

/// `ip` is an instruction in the code itself.
ASSAY_HANDLER Exit run_directly(uint8_t* ip, Word* top, uint64_t gas, Frame& frame);

// These handlers are the slow ways between blocks.

/// `ip` is a null link to the instruction that comes next in the code.
ASSAY_HANDLER Exit link_next(uint8_t* ip, Word* top, uint64_t gas, Frame& frame);
/// `ip` is a null link to the destination of a jump.
ASSAY_HANDLER Exit link_jump(uint8_t* ip, Word* top, uint64_t gas, Frame& frame);
/// Jumps to `frame.next_pc`.
ASSAY_HANDLER Exit find_jump(uint8_t* ip, Word* top, uint64_t gas, Frame& frame);
/// `ip` is a block that does not admit the frame.
ASSAY_HANDLER Exit refuse(uint8_t* ip, Word* top, uint64_t gas, Frame& frame);

// A tail call must stand in the handler itself, so these are macros. They use its parameters.

#define ASSAY_RUN_OPERATION(place)                                                                 \
    do {                                                                                           \
        uint8_t* const operation = (place);                                                        \
        [[clang::musttail]] return load<Handler>(operation)(operation + sizeof(Handler), top, gas, \
                                                            frame);                                \
    } while (false)

#define ASSAY_RUN_BLOCK(next)                                                                \
    do {                                                                                     \
        Block* const entered = (next);                                                       \
        if (!entered->admits(top, gas, frame)) [[unlikely]] {                                \
            [[clang::musttail]] return refuse(reinterpret_cast<uint8_t*>(entered), top, gas, \
                                              frame);                                        \
        }                                                                                    \
        ASSAY_RUN_OPERATION(entered->operations());                                          \
    } while (false)

#define ASSAY_FOLLOW_LINK(place, make_link)                                \
    do {                                                                   \
        uint8_t* const link = (place);                                     \
        if (link_at(link).block == nullptr) [[unlikely]] {                 \
            [[clang::musttail]] return (make_link)(link, top, gas, frame); \
        }                                                                  \
        ASSAY_RUN_BLOCK(link_at(link).block);                              \
    } while (false)

}  // namespace assay::evm
