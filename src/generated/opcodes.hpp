// Printed from spec/Evm/Opcodes.lean by ./dev generate. Do not edit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "generated/rules.hpp"

namespace assay::generated {

inline constexpr size_t stack_limit = 1024;

namespace op {
enum Opcode : uint8_t {
    STOP = 0x0,
    ADD = 0x1,
    MUL = 0x2,
    SUB = 0x3,
    DIV = 0x4,
    SDIV = 0x5,
    MOD = 0x6,
    SMOD = 0x7,
    ADDMOD = 0x8,
    MULMOD = 0x9,
    EXP = 0xa,
    SIGNEXTEND = 0xb,
    LT = 0x10,
    GT = 0x11,
    SLT = 0x12,
    SGT = 0x13,
    EQ = 0x14,
    ISZERO = 0x15,
    AND = 0x16,
    OR = 0x17,
    XOR = 0x18,
    NOT = 0x19,
    BYTE = 0x1a,
    SHL = 0x1b,
    SHR = 0x1c,
    SAR = 0x1d,
    CLZ = 0x1e,
    KECCAK256 = 0x20,
    ADDRESS = 0x30,
    BALANCE = 0x31,
    ORIGIN = 0x32,
    CALLER = 0x33,
    CALLVALUE = 0x34,
    CALLDATALOAD = 0x35,
    CALLDATASIZE = 0x36,
    CALLDATACOPY = 0x37,
    CODESIZE = 0x38,
    CODECOPY = 0x39,
    GASPRICE = 0x3a,
    EXTCODESIZE = 0x3b,
    EXTCODECOPY = 0x3c,
    RETURNDATASIZE = 0x3d,
    RETURNDATACOPY = 0x3e,
    EXTCODEHASH = 0x3f,
    BLOCKHASH = 0x40,
    COINBASE = 0x41,
    TIMESTAMP = 0x42,
    NUMBER = 0x43,
    PREVRANDAO = 0x44,
    GASLIMIT = 0x45,
    CHAINID = 0x46,
    SELFBALANCE = 0x47,
    BASEFEE = 0x48,
    BLOBHASH = 0x49,
    BLOBBASEFEE = 0x4a,
    POP = 0x50,
    MLOAD = 0x51,
    MSTORE = 0x52,
    MSTORE8 = 0x53,
    SLOAD = 0x54,
    SSTORE = 0x55,
    JUMP = 0x56,
    JUMPI = 0x57,
    PC = 0x58,
    MSIZE = 0x59,
    GAS = 0x5a,
    JUMPDEST = 0x5b,
    TLOAD = 0x5c,
    TSTORE = 0x5d,
    MCOPY = 0x5e,
    PUSH0 = 0x5f,
    PUSH1 = 0x60,
    PUSH2 = 0x61,
    PUSH3 = 0x62,
    PUSH4 = 0x63,
    PUSH5 = 0x64,
    PUSH6 = 0x65,
    PUSH7 = 0x66,
    PUSH8 = 0x67,
    PUSH9 = 0x68,
    PUSH10 = 0x69,
    PUSH11 = 0x6a,
    PUSH12 = 0x6b,
    PUSH13 = 0x6c,
    PUSH14 = 0x6d,
    PUSH15 = 0x6e,
    PUSH16 = 0x6f,
    PUSH17 = 0x70,
    PUSH18 = 0x71,
    PUSH19 = 0x72,
    PUSH20 = 0x73,
    PUSH21 = 0x74,
    PUSH22 = 0x75,
    PUSH23 = 0x76,
    PUSH24 = 0x77,
    PUSH25 = 0x78,
    PUSH26 = 0x79,
    PUSH27 = 0x7a,
    PUSH28 = 0x7b,
    PUSH29 = 0x7c,
    PUSH30 = 0x7d,
    PUSH31 = 0x7e,
    PUSH32 = 0x7f,
    DUP1 = 0x80,
    DUP2 = 0x81,
    DUP3 = 0x82,
    DUP4 = 0x83,
    DUP5 = 0x84,
    DUP6 = 0x85,
    DUP7 = 0x86,
    DUP8 = 0x87,
    DUP9 = 0x88,
    DUP10 = 0x89,
    DUP11 = 0x8a,
    DUP12 = 0x8b,
    DUP13 = 0x8c,
    DUP14 = 0x8d,
    DUP15 = 0x8e,
    DUP16 = 0x8f,
    SWAP1 = 0x90,
    SWAP2 = 0x91,
    SWAP3 = 0x92,
    SWAP4 = 0x93,
    SWAP5 = 0x94,
    SWAP6 = 0x95,
    SWAP7 = 0x96,
    SWAP8 = 0x97,
    SWAP9 = 0x98,
    SWAP10 = 0x99,
    SWAP11 = 0x9a,
    SWAP12 = 0x9b,
    SWAP13 = 0x9c,
    SWAP14 = 0x9d,
    SWAP15 = 0x9e,
    SWAP16 = 0x9f,
    LOG0 = 0xa0,
    LOG1 = 0xa1,
    LOG2 = 0xa2,
    LOG3 = 0xa3,
    LOG4 = 0xa4,
    CREATE = 0xf0,
    CALL = 0xf1,
    CALLCODE = 0xf2,
    RETURN = 0xf3,
    DELEGATECALL = 0xf4,
    CREATE2 = 0xf5,
    STATICCALL = 0xfa,
    REVERT = 0xfd,
    INVALID = 0xfe,
    SELFDESTRUCT = 0xff,
};
}  // namespace op

/// What a caller must know of an instruction to check the stack and charge base gas for it.
struct OpcodeInfo {
    /// Empty where no fork has the opcode.
    std::string_view name;
    Fork since = Fork::frontier;
    uint8_t immediate_size = 0;
    uint16_t base_gas = 0;
    /// The least height of the stack at which it does not underflow.
    uint8_t stack_need = 0;
    /// How far above its first height the stack gets.
    uint8_t stack_growth = 0;
    /// Leaves out the result of a call or creation, which resume_caller pushes.
    int8_t stack_change = 0;
    /// It jumps, reads the gas left or always exits, so nothing after it may be paid for early.
    bool ends_block = true;

    [[nodiscard]] constexpr bool exists_in(Fork fork) const {
        return !name.empty() && since <= fork;
    }
};

inline constexpr std::array<OpcodeInfo, 256> opcode_table = [] {
    std::array<OpcodeInfo, 256> table;
    table[0x0] = {"STOP", Fork::frontier, 0, 0, 0, 0, 0, true};
    table[0x1] = {"ADD", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x2] = {"MUL", Fork::frontier, 0, 5, 2, 0, -1, false};
    table[0x3] = {"SUB", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x4] = {"DIV", Fork::frontier, 0, 5, 2, 0, -1, false};
    table[0x5] = {"SDIV", Fork::frontier, 0, 5, 2, 0, -1, false};
    table[0x6] = {"MOD", Fork::frontier, 0, 5, 2, 0, -1, false};
    table[0x7] = {"SMOD", Fork::frontier, 0, 5, 2, 0, -1, false};
    table[0x8] = {"ADDMOD", Fork::frontier, 0, 8, 3, 0, -2, false};
    table[0x9] = {"MULMOD", Fork::frontier, 0, 8, 3, 0, -2, false};
    table[0xa] = {"EXP", Fork::frontier, 0, 10, 2, 0, -1, false};
    table[0xb] = {"SIGNEXTEND", Fork::frontier, 0, 5, 2, 0, -1, false};
    table[0x10] = {"LT", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x11] = {"GT", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x12] = {"SLT", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x13] = {"SGT", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x14] = {"EQ", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x15] = {"ISZERO", Fork::frontier, 0, 3, 1, 0, 0, false};
    table[0x16] = {"AND", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x17] = {"OR", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x18] = {"XOR", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x19] = {"NOT", Fork::frontier, 0, 3, 1, 0, 0, false};
    table[0x1a] = {"BYTE", Fork::frontier, 0, 3, 2, 0, -1, false};
    table[0x1b] = {"SHL", Fork::constantinople, 0, 3, 2, 0, -1, false};
    table[0x1c] = {"SHR", Fork::constantinople, 0, 3, 2, 0, -1, false};
    table[0x1d] = {"SAR", Fork::constantinople, 0, 3, 2, 0, -1, false};
    table[0x1e] = {"CLZ", Fork::osaka, 0, 5, 1, 0, 0, false};
    table[0x20] = {"KECCAK256", Fork::frontier, 0, 30, 2, 0, -1, false};
    table[0x30] = {"ADDRESS", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x31] = {"BALANCE", Fork::frontier, 0, 0, 1, 0, 0, false};
    table[0x32] = {"ORIGIN", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x33] = {"CALLER", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x34] = {"CALLVALUE", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x35] = {"CALLDATALOAD", Fork::frontier, 0, 3, 1, 0, 0, false};
    table[0x36] = {"CALLDATASIZE", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x37] = {"CALLDATACOPY", Fork::frontier, 0, 3, 3, 0, -3, false};
    table[0x38] = {"CODESIZE", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x39] = {"CODECOPY", Fork::frontier, 0, 3, 3, 0, -3, false};
    table[0x3a] = {"GASPRICE", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x3b] = {"EXTCODESIZE", Fork::frontier, 0, 0, 1, 0, 0, false};
    table[0x3c] = {"EXTCODECOPY", Fork::frontier, 0, 0, 4, 0, -4, false};
    table[0x3d] = {"RETURNDATASIZE", Fork::byzantium, 0, 2, 0, 1, 1, false};
    table[0x3e] = {"RETURNDATACOPY", Fork::byzantium, 0, 3, 3, 0, -3, false};
    table[0x3f] = {"EXTCODEHASH", Fork::constantinople, 0, 0, 1, 0, 0, false};
    table[0x40] = {"BLOCKHASH", Fork::frontier, 0, 20, 1, 0, 0, false};
    table[0x41] = {"COINBASE", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x42] = {"TIMESTAMP", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x43] = {"NUMBER", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x44] = {"PREVRANDAO", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x45] = {"GASLIMIT", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x46] = {"CHAINID", Fork::istanbul, 0, 2, 0, 1, 1, false};
    table[0x47] = {"SELFBALANCE", Fork::istanbul, 0, 5, 0, 1, 1, false};
    table[0x48] = {"BASEFEE", Fork::london, 0, 2, 0, 1, 1, false};
    table[0x49] = {"BLOBHASH", Fork::cancun, 0, 3, 1, 0, 0, false};
    table[0x4a] = {"BLOBBASEFEE", Fork::cancun, 0, 2, 0, 1, 1, false};
    table[0x50] = {"POP", Fork::frontier, 0, 2, 1, 0, -1, false};
    table[0x51] = {"MLOAD", Fork::frontier, 0, 3, 1, 0, 0, false};
    table[0x52] = {"MSTORE", Fork::frontier, 0, 3, 2, 0, -2, false};
    table[0x53] = {"MSTORE8", Fork::frontier, 0, 3, 2, 0, -2, false};
    table[0x54] = {"SLOAD", Fork::frontier, 0, 0, 1, 0, 0, false};
    table[0x55] = {"SSTORE", Fork::frontier, 0, 0, 2, 0, -2, true};
    table[0x56] = {"JUMP", Fork::frontier, 0, 8, 1, 0, -1, true};
    table[0x57] = {"JUMPI", Fork::frontier, 0, 10, 2, 0, -2, true};
    table[0x58] = {"PC", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x59] = {"MSIZE", Fork::frontier, 0, 2, 0, 1, 1, false};
    table[0x5a] = {"GAS", Fork::frontier, 0, 2, 0, 1, 1, true};
    table[0x5b] = {"JUMPDEST", Fork::frontier, 0, 1, 0, 0, 0, false};
    table[0x5c] = {"TLOAD", Fork::cancun, 0, 100, 1, 0, 0, false};
    table[0x5d] = {"TSTORE", Fork::cancun, 0, 100, 2, 0, -2, false};
    table[0x5e] = {"MCOPY", Fork::cancun, 0, 3, 3, 0, -3, false};
    table[0x5f] = {"PUSH0", Fork::shanghai, 0, 2, 0, 1, 1, false};
    table[0x60] = {"PUSH1", Fork::frontier, 1, 3, 0, 1, 1, false};
    table[0x61] = {"PUSH2", Fork::frontier, 2, 3, 0, 1, 1, false};
    table[0x62] = {"PUSH3", Fork::frontier, 3, 3, 0, 1, 1, false};
    table[0x63] = {"PUSH4", Fork::frontier, 4, 3, 0, 1, 1, false};
    table[0x64] = {"PUSH5", Fork::frontier, 5, 3, 0, 1, 1, false};
    table[0x65] = {"PUSH6", Fork::frontier, 6, 3, 0, 1, 1, false};
    table[0x66] = {"PUSH7", Fork::frontier, 7, 3, 0, 1, 1, false};
    table[0x67] = {"PUSH8", Fork::frontier, 8, 3, 0, 1, 1, false};
    table[0x68] = {"PUSH9", Fork::frontier, 9, 3, 0, 1, 1, false};
    table[0x69] = {"PUSH10", Fork::frontier, 10, 3, 0, 1, 1, false};
    table[0x6a] = {"PUSH11", Fork::frontier, 11, 3, 0, 1, 1, false};
    table[0x6b] = {"PUSH12", Fork::frontier, 12, 3, 0, 1, 1, false};
    table[0x6c] = {"PUSH13", Fork::frontier, 13, 3, 0, 1, 1, false};
    table[0x6d] = {"PUSH14", Fork::frontier, 14, 3, 0, 1, 1, false};
    table[0x6e] = {"PUSH15", Fork::frontier, 15, 3, 0, 1, 1, false};
    table[0x6f] = {"PUSH16", Fork::frontier, 16, 3, 0, 1, 1, false};
    table[0x70] = {"PUSH17", Fork::frontier, 17, 3, 0, 1, 1, false};
    table[0x71] = {"PUSH18", Fork::frontier, 18, 3, 0, 1, 1, false};
    table[0x72] = {"PUSH19", Fork::frontier, 19, 3, 0, 1, 1, false};
    table[0x73] = {"PUSH20", Fork::frontier, 20, 3, 0, 1, 1, false};
    table[0x74] = {"PUSH21", Fork::frontier, 21, 3, 0, 1, 1, false};
    table[0x75] = {"PUSH22", Fork::frontier, 22, 3, 0, 1, 1, false};
    table[0x76] = {"PUSH23", Fork::frontier, 23, 3, 0, 1, 1, false};
    table[0x77] = {"PUSH24", Fork::frontier, 24, 3, 0, 1, 1, false};
    table[0x78] = {"PUSH25", Fork::frontier, 25, 3, 0, 1, 1, false};
    table[0x79] = {"PUSH26", Fork::frontier, 26, 3, 0, 1, 1, false};
    table[0x7a] = {"PUSH27", Fork::frontier, 27, 3, 0, 1, 1, false};
    table[0x7b] = {"PUSH28", Fork::frontier, 28, 3, 0, 1, 1, false};
    table[0x7c] = {"PUSH29", Fork::frontier, 29, 3, 0, 1, 1, false};
    table[0x7d] = {"PUSH30", Fork::frontier, 30, 3, 0, 1, 1, false};
    table[0x7e] = {"PUSH31", Fork::frontier, 31, 3, 0, 1, 1, false};
    table[0x7f] = {"PUSH32", Fork::frontier, 32, 3, 0, 1, 1, false};
    table[0x80] = {"DUP1", Fork::frontier, 0, 3, 1, 1, 1, false};
    table[0x81] = {"DUP2", Fork::frontier, 0, 3, 2, 1, 1, false};
    table[0x82] = {"DUP3", Fork::frontier, 0, 3, 3, 1, 1, false};
    table[0x83] = {"DUP4", Fork::frontier, 0, 3, 4, 1, 1, false};
    table[0x84] = {"DUP5", Fork::frontier, 0, 3, 5, 1, 1, false};
    table[0x85] = {"DUP6", Fork::frontier, 0, 3, 6, 1, 1, false};
    table[0x86] = {"DUP7", Fork::frontier, 0, 3, 7, 1, 1, false};
    table[0x87] = {"DUP8", Fork::frontier, 0, 3, 8, 1, 1, false};
    table[0x88] = {"DUP9", Fork::frontier, 0, 3, 9, 1, 1, false};
    table[0x89] = {"DUP10", Fork::frontier, 0, 3, 10, 1, 1, false};
    table[0x8a] = {"DUP11", Fork::frontier, 0, 3, 11, 1, 1, false};
    table[0x8b] = {"DUP12", Fork::frontier, 0, 3, 12, 1, 1, false};
    table[0x8c] = {"DUP13", Fork::frontier, 0, 3, 13, 1, 1, false};
    table[0x8d] = {"DUP14", Fork::frontier, 0, 3, 14, 1, 1, false};
    table[0x8e] = {"DUP15", Fork::frontier, 0, 3, 15, 1, 1, false};
    table[0x8f] = {"DUP16", Fork::frontier, 0, 3, 16, 1, 1, false};
    table[0x90] = {"SWAP1", Fork::frontier, 0, 3, 2, 0, 0, false};
    table[0x91] = {"SWAP2", Fork::frontier, 0, 3, 3, 0, 0, false};
    table[0x92] = {"SWAP3", Fork::frontier, 0, 3, 4, 0, 0, false};
    table[0x93] = {"SWAP4", Fork::frontier, 0, 3, 5, 0, 0, false};
    table[0x94] = {"SWAP5", Fork::frontier, 0, 3, 6, 0, 0, false};
    table[0x95] = {"SWAP6", Fork::frontier, 0, 3, 7, 0, 0, false};
    table[0x96] = {"SWAP7", Fork::frontier, 0, 3, 8, 0, 0, false};
    table[0x97] = {"SWAP8", Fork::frontier, 0, 3, 9, 0, 0, false};
    table[0x98] = {"SWAP9", Fork::frontier, 0, 3, 10, 0, 0, false};
    table[0x99] = {"SWAP10", Fork::frontier, 0, 3, 11, 0, 0, false};
    table[0x9a] = {"SWAP11", Fork::frontier, 0, 3, 12, 0, 0, false};
    table[0x9b] = {"SWAP12", Fork::frontier, 0, 3, 13, 0, 0, false};
    table[0x9c] = {"SWAP13", Fork::frontier, 0, 3, 14, 0, 0, false};
    table[0x9d] = {"SWAP14", Fork::frontier, 0, 3, 15, 0, 0, false};
    table[0x9e] = {"SWAP15", Fork::frontier, 0, 3, 16, 0, 0, false};
    table[0x9f] = {"SWAP16", Fork::frontier, 0, 3, 17, 0, 0, false};
    table[0xa0] = {"LOG0", Fork::frontier, 0, 375, 2, 0, -2, false};
    table[0xa1] = {"LOG1", Fork::frontier, 0, 750, 3, 0, -3, false};
    table[0xa2] = {"LOG2", Fork::frontier, 0, 1125, 4, 0, -4, false};
    table[0xa3] = {"LOG3", Fork::frontier, 0, 1500, 5, 0, -5, false};
    table[0xa4] = {"LOG4", Fork::frontier, 0, 1875, 6, 0, -6, false};
    table[0xf0] = {"CREATE", Fork::frontier, 0, 32000, 3, 0, -3, true};
    table[0xf1] = {"CALL", Fork::frontier, 0, 0, 7, 0, -7, true};
    table[0xf2] = {"CALLCODE", Fork::frontier, 0, 0, 7, 0, -7, true};
    table[0xf3] = {"RETURN", Fork::frontier, 0, 0, 2, 0, -2, true};
    table[0xf4] = {"DELEGATECALL", Fork::homestead, 0, 0, 6, 0, -6, true};
    table[0xf5] = {"CREATE2", Fork::constantinople, 0, 32000, 4, 0, -4, true};
    table[0xfa] = {"STATICCALL", Fork::byzantium, 0, 0, 6, 0, -6, true};
    table[0xfd] = {"REVERT", Fork::byzantium, 0, 0, 2, 0, -2, true};
    table[0xfe] = {"INVALID", Fork::frontier, 0, 0, 0, 0, 0, true};
    table[0xff] = {"SELFDESTRUCT", Fork::frontier, 0, 0, 1, 0, -1, true};
    return table;
}();

}  // namespace assay::generated
