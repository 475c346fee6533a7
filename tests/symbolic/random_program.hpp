// Random bytecode whose offsets, sizes, keys, callees and branches depend on its calldata.
#pragma once

#include <array>

#include "base/bytes.hpp"
#include "generated/opcodes.hpp"
#include "random_terms.hpp"

namespace assay::test {

inline constexpr unsigned input_words = 3;
inline constexpr uint64_t outer_address = 0x1000;
inline constexpr uint64_t inner_address = 0x1001;

class RandomProgram {
public:
    RandomProgram(term::Dice& dice, bool makes_calls, bool reads_gas)
        : dice_(dice), makes_calls_(makes_calls), reads_gas_(reads_gas) {
        for (unsigned count = 2 + dice.below(4); count > 0; --count) statement(2);
        // Show some storage too.
        key();
        emit("SLOAD");
        push(160);
        emit("MSTORE");
        dice.below(3) == 0 ? small(255) : push(192);
        push(0);
        emit(dice.below(6) == 0 ? "REVERT" : "RETURN");
    }

    Bytes code;

private:
    void emit(std::string_view name) {
        const auto found =
            std::ranges::find(generated::opcode_table, name, &generated::OpcodeInfo::name);
        code.push_back(found - generated::opcode_table.begin());
    }

    void emit_one_of(std::initializer_list<std::string_view> names) {
        emit(names.begin()[dice_.below(names.size())]);
    }

    void push(const Word& value) {
        const unsigned size = std::max(byte_length(value), 1U);
        emit("PUSH" + std::to_string(size));
        const Hash bytes = to_hash(value);
        append(code, ByteView{bytes}.last(size));
    }

    /// Gives the place of a destination that `land` fills in.
    size_t push_label() {
        push(0x100);
        return code.size() - 2;
    }

    void aim(size_t label, size_t destination) {
        code[label] = destination >> 8U;
        code[label + 1] = destination;
    }

    void land(size_t label) {
        aim(label, code.size());
        emit("JUMPDEST");
    }

    void input() {
        push(32 * dice_.below(input_words));
        emit("CALLDATALOAD");
    }

    void masked_input(unsigned mask) {
        input();
        push(mask);
        emit("AND");
    }

    void small(unsigned mask) {
        switch (dice_.below(5)) {
            case 0: return push(dice_.below(mask + 1));
            case 1: return push(dice_.below(mask + 1) & ~31U);
            case 2: return masked_input(mask & ~31U);
            case 3: return masked_input(mask);
            default:
                masked_input(mask >> 1U);
                push(dice_.below((mask / 2) + 1));
                return emit("ADD");
        }
    }

    void key() {
        if (dice_.below(2) == 0) return small(3);
        small(3);
        push(0);
        emit("MSTORE");
        push(dice_.below(2));
        push(32);
        emit("MSTORE");
        push(dice_.below(4) == 0 ? 32 : 64);
        push(0);
        emit("KECCAK256");
        small(1);
        emit("ADD");
    }

    /// One of the two contracts, an empty account, or the identity precompile.
    void account() {
        if (dice_.below(6) == 0) return push(4);
        small(1);
        push(inner_address);
        emit("ADD");
    }

    void value(unsigned depth) {
        switch (dice_.below(depth == 0 ? 3 : 10)) {
            case 0: return push(dice_.word());
            case 1:
            case 2: return input();
            case 3: small(127); return emit_one_of({"MLOAD", "CALLDATALOAD"});
            case 4: key(); return emit_one_of({"SLOAD", "SLOAD", "TLOAD"});
            case 5: account(); return emit_one_of({"BALANCE", "EXTCODESIZE", "EXTCODEHASH"});
            case 6:
                if (reads_gas_ && dice_.below(3) == 0) return emit("GAS");
                return emit_one_of({"MSIZE", "CALLDATASIZE", "RETURNDATASIZE", "SELFBALANCE"});
            case 7: value(depth - 1); return emit_one_of({"ISZERO", "NOT", "CLZ", "CALLDATALOAD"});
            default:
                value(depth - 1);
                value(depth - 1);
                return emit_one_of({"ADD", "SUB", "LT", "SGT", "EQ", "AND", "OR", "XOR", "BYTE",
                                    "SHL", "SHR", "SAR", "SIGNEXTEND"});
        }
    }

    void call() {
        for (unsigned i = 0; i < 4; ++i) small(127);
        const bool has_value = dice_.below(2) == 0;
        if (has_value) small(15);
        account();
        push(dice_.pick(std::array{0, 700, 5000, 30'000, 200'000}));
        has_value ? emit_one_of({"CALL", "CALL", "CALLCODE"})
                  : emit_one_of({"STATICCALL", "DELEGATECALL"});
        push(128);
        emit("MSTORE");
    }

    void loop() {
        masked_input(7);
        const size_t top = code.size();
        emit("JUMPDEST");
        emit("DUP1");
        emit("ISZERO");
        const size_t exit = push_label();
        emit("JUMPI");
        input();
        emit("DUP2");
        emit("SHR");
        push(1);
        emit("AND");
        const size_t skip = push_label();
        emit("JUMPI");
        for (const std::string_view name :
             {"DUP1", "PUSH0", "MLOAD", "DUP1", "ADD", "ADD", "PUSH0"}) {
            emit(name);
        }
        emit_one_of({"MSTORE", "MSTORE", "TSTORE"});
        land(skip);
        push(1);
        emit("SWAP1");
        emit("SUB");
        aim(push_label(), top);
        emit("JUMP");
        land(exit);
        emit("POP");
    }

    void statement(unsigned depth) {
        switch (dice_.below(depth == 0 ? 6 : 9)) {
            case 0:
            case 1:
                value(2);
                small(127);
                return emit_one_of({"MSTORE", "MSTORE", "MSTORE8"});
            case 2:
            case 3:
                small(63);
                small(127);
                small(127);
                if (dice_.below(12) == 0) return emit("RETURNDATACOPY");
                return emit_one_of({"MCOPY", "MCOPY", "CALLDATACOPY", "CODECOPY"});
            case 4:
            case 5:
                value(1);
                key();
                return emit_one_of({"SSTORE", "SSTORE", "TSTORE"});
            case 6: return makes_calls_ ? call() : statement(0);
            case 7:
                return depth == 2 && makes_calls_ && dice_.below(2) == 0 ? loop() : statement(0);
            default: {
                value(1);
                const size_t skip = push_label();
                emit("JUMPI");
                statement(depth - 1);
                return land(skip);
            }
        }
    }

    term::Dice& dice_;
    bool makes_calls_;
    bool reads_gas_;
};

}  // namespace assay::test
