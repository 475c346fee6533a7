// Builds bytecode for tests: `sstore(0, apply(op::ADD, {1, 2})) + op::STOP`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <string_view>

#include "base/bytes.hpp"
#include "base/hex.hpp"
#include "generated/opcodes.hpp"

namespace assay::testing {

namespace op = generated::op;

/// An opcode converts to itself, and a number or an address to the shortest PUSH of it.
struct Bytecode {
    Bytes bytes;

    Bytecode() = default;
    explicit Bytecode(ByteView raw) : bytes(to_bytes(raw)) {}
    Bytecode(op::Opcode opcode) : bytes{opcode} {}
    Bytecode(int number) : Bytecode(Word{static_cast<uint64_t>(number)}) {}
    Bytecode(const Address& address) : Bytecode(to_word(address)) {}
    Bytecode(const Word& word) : Bytecode(word, std::max(1U, byte_length(word))) {}
    /// The PUSH of this many bytes.
    Bytecode(const Word& word, size_t size) : bytes{static_cast<uint8_t>(op::PUSH0 + size)} {
        const Hash all = to_hash(word);
        append(bytes, ByteView{all}.last(size));
    }

    [[nodiscard]] size_t size() const { return bytes.size(); }

    Bytecode& operator+=(const Bytecode& more) {
        append(bytes, more.bytes);
        return *this;
    }
    friend Bytecode operator+(Bytecode first, const Bytecode& second) { return first += second; }
};

inline Bytecode raw(std::string_view hex) { return Bytecode{parse_hex(hex)}; }

inline Bytecode repeat(size_t count, const Bytecode& code) {
    Bytecode all;
    for (size_t i = 0; i < count; ++i) all += code;
    return all;
}

/// An instruction after its arguments, of which the first ends up on top.
inline Bytecode apply(op::Opcode opcode, std::initializer_list<Bytecode> arguments) {
    Bytecode code;
    for (const Bytecode& argument : arguments | std::views::reverse) code += argument;
    return code + opcode;
}

inline Bytecode mstore(const Bytecode& offset, const Bytecode& value) {
    return apply(op::MSTORE, {offset, value});
}
inline Bytecode sload(const Bytecode& key) { return apply(op::SLOAD, {key}); }
inline Bytecode sstore(const Bytecode& key, const Bytecode& value) {
    return apply(op::SSTORE, {key, value});
}
inline Bytecode return_word(const Bytecode& value) {
    return mstore(0, value) + apply(op::RETURN, {0, 32});
}
inline Bytecode revert() { return apply(op::REVERT, {0, 0}); }

/// Calls with all the gas, the start of memory as input, and its first word for the output.
inline Bytecode call(const Bytecode& callee, const Bytecode& value = 0,
                     const Bytecode& input_size = 0) {
    return apply(op::CALL, {op::GAS, callee, value, 0, input_size, 0, 32});
}

/// Writes bytes to the start of memory.
inline Bytecode to_memory(const Bytecode& data) {
    Bytecode code;
    for (size_t i = 0; i < data.size(); ++i) code += apply(op::MSTORE8, {Word{i}, data.bytes[i]});
    return code;
}

/// Init code that leaves this code.
inline Bytecode deploying(const Bytecode& code) {
    return to_memory(code) + apply(op::RETURN, {0, Word{code.size()}});
}

inline Bytecode create(const Bytecode& init_code) {
    return to_memory(init_code) + apply(op::CREATE, {0, 0, Word{init_code.size()}});
}

}  // namespace assay::testing
