// The domain on which light instructions run. It lives for one sequence, by value, and the compiler
// folds it away: every height is then a constant, so each of the locals becomes four registers, and
// a word that one instruction pushes and the next one pops never reaches memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include "evm/machine.hpp"
#include "evm/program.hpp"
#include "evm/threaded/sequence.hpp"
#include "evm/threaded/threaded_code.hpp"
#include "evm/values.hpp"
#include "generated/execute.hpp"

namespace assay::evm {

/// A copy of a whole word is a memcpy, whose two ends the compiler leaves in memory.
inline Word by_limbs(const Word& word) {
    return {word.limbs[0], word.limbs[1], word.limbs[2], word.limbs[3]};
}

struct Window : Values {
    /// Whether `ip` is in a decoded block, or in the code itself.
    bool is_decoded;
    /// The next operand.
    uint8_t* ip;
    uint64_t gas;
    Frame& frame;
    /// The part of the stack that the sequence can reach, from the bottom up.
    Word* stack;
    /// Stands in for `stack` at the heights whose bits are set in `written`.
    Word* locals;
    size_t height;
    uint64_t written = 0;
    bool has_jumped = false;
    Word destination{};

    [[nodiscard]] bool is_written(size_t place) const { return ((written >> place) & 1U) != 0; }
    [[nodiscard]] Word read(size_t place) const {
        return is_written(place) ? by_limbs(locals[place]) : by_limbs(stack[place]);
    }
    void write(size_t place, const Word& value) {
        locals[place] = by_limbs(value);
        written |= uint64_t{1} << place;
    }

    void write_back(size_t place) {
        if (is_written(place)) stack[place] = by_limbs(locals[place]);
    }

    Word pop() { return read(--height); }
    void push(const Word& value) { write(height++, value); }
    [[nodiscard]] Word peek(size_t depth) const { return read(height - 1 - depth); }
    void exchange(size_t depth) {
        const Word first = peek(0);
        write(height - 1, peek(depth));
        write(height - 1 - depth, first);
    }

    template <typename Value>
    Value take_operand() {
        ip += sizeof(Value);
        return load<Value>(ip - sizeof(Value));
    }
    Word immediate(size_t size) {
        if (!is_decoded) {
            ip += size;
            return Word::load(ip - sizeof(Word)) & (Word::max() >> (256 - (8 * size)));
        }
        if (size == sizeof(uint32_t)) return take_operand<uint32_t>();
        return by_limbs(take_operand<Word>());
    }
    Word program_counter() {
        return is_decoded ? take_operand<uint32_t>() : ip - 1 - frame.program->start();
    }

    Word mulmod(const Word& a, const Word& b, const Word& modulus) {
        return frame.machine->mulmod(a, b, modulus);
    }

    using Values::select;
    static Word select(bool condition, const Word& if_true, const Word& if_false) {
        return condition ? by_limbs(if_true) : by_limbs(if_false);
    }

    /// Hot code shifts by much the same amount each time, so it branches on the whole limbs.
    template <typename Shift>
    [[nodiscard]] Word shift_by_limbs(const Word& amount, Shift shift) const {
        if (!amount.fits_uint64() || amount.low() >= 256) return {};
        const uint64_t count = amount.low();
        if (!is_decoded) return shift(count);
        if (count < 64) return shift(count % 64);
        if (count >= 192) return shift(192 | (count % 64));
        return count < 128 ? shift(64 | (count % 64)) : shift(128 | (count % 64));
    }
    [[nodiscard]] Word shl(const Word& value, const Word& amount) const {
        return shift_by_limbs(amount, [&](uint64_t count) { return value << count; });
    }
    [[nodiscard]] Word lshr(const Word& value, const Word& amount) const {
        return shift_by_limbs(amount, [&](uint64_t count) { return value >> count; });
    }
    [[nodiscard]] Word ashr(const Word& value, const Word& amount) const {
        const uint64_t fill = value.is_negative() ? UINT64_MAX : 0;
        const Word sign{fill, fill, fill, fill};
        return lshr(value ^ sign, amount) ^ sign;
    }

    /// The handler checks the destination, when it looks for the block there.
    Exit jump_to(const Word& target) {
        has_jumped = true;
        destination = target;
        return Exit::none;
    }

    [[nodiscard]] Nat gas_left() const { return Nat{gas}; }
    [[nodiscard]] const Message& get_message() const { return frame.message; }
    [[nodiscard]] Bytes get_return_data() const { return frame.return_data; }

    [[nodiscard]] bool memory_covers(const Word& offset, const Word& size) const {
        return __builtin_expect(static_cast<long>(frame.memory.covers(offset, size)), 1) != 0;
    }
    [[nodiscard]] Word read_word(const Word& offset) const {
        return Word::load(frame.memory.data() + offset.low());
    }
    void write_word(const Word& offset, const Word& value) {
        value.store(frame.memory.data() + offset.low());
    }
    void write_byte(const Word& offset, const Word& value) {
        frame.memory.data()[offset.low()] = static_cast<uint8_t>(value.low());
    }
};

/// Runs the printed `pay_for_memory` on the whole machine. It spares its caller's registers.
[[clang::preserve_most]] Exit pay_for_memory_of(Frame& frame, Natural offset, Natural size);

/// Printed code finds this before its own template, which keeps that out of every handler.
inline Exit pay_for_memory(Window& window, const Word& offset, const Word& size) {
    window.frame.gas = window.gas;
    const Exit exit = pay_for_memory_of(window.frame, Natural{offset}, Natural{size});
    window.gas = window.frame.gas;
    return exit;
}

template <uint8_t Opcode>
[[gnu::always_inline, gnu::flatten]] inline Exit execute_one(Window& window) {
    if (!window.is_decoded) ++window.ip;
    return generated::execute<Opcode>(window);
}

/// Runs the printed handlers of a sequence one after another, and then updates the stack.
template <Sequence Run>
[[gnu::always_inline]] inline Exit execute_all(Window& window) {
    Exit exit = Exit::none;
    [&]<size_t... Position> [[gnu::always_inline]] (std::index_sequence<Position...>) {
        std::ignore = (((exit = execute_one<Run.opcodes[Position]>(window)) == Exit::none) && ...);
    }(std::make_index_sequence<Run.length>{});
    if (exit != Exit::none) return exit;
    constexpr StackUse use = Run.stack_use();
    [&]<size_t... Place> [[gnu::always_inline]] (std::index_sequence<Place...>) {
        (window.write_back(Place), ...);
    }(std::make_index_sequence<use.need + use.change>{});
    return Exit::none;
}

}  // namespace assay::evm
