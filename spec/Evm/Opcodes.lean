import Evm.Instructions.Arithmetic
import Evm.Instructions.Environment
import Evm.Instructions.Memory
import Evm.Instructions.Stack
import Evm.Instructions.Storage
import Evm.Instructions.System

/-! The table of opcodes. EELS: `vm/instructions/__init__.py`. -/
namespace Evm

structure Instruction where
  opcode : Nat
  name : String
  since : Fork
  /-- How many bytes of data follow the opcode. -/
  immediateSize : Nat
  run : Exec Unit

def singleInstructions : List Instruction := [
  ⟨0x00, "STOP", .frontier, 0, Op.stop⟩,
  ⟨0x01, "ADD", .frontier, 0, Op.add⟩,
  ⟨0x02, "MUL", .frontier, 0, Op.mul⟩,
  ⟨0x03, "SUB", .frontier, 0, Op.sub⟩,
  ⟨0x04, "DIV", .frontier, 0, Op.div⟩,
  ⟨0x05, "SDIV", .frontier, 0, Op.sdiv⟩,
  ⟨0x06, "MOD", .frontier, 0, Op.mod⟩,
  ⟨0x07, "SMOD", .frontier, 0, Op.smod⟩,
  ⟨0x08, "ADDMOD", .frontier, 0, Op.addmod⟩,
  ⟨0x09, "MULMOD", .frontier, 0, Op.mulmod⟩,
  ⟨0x0a, "EXP", .frontier, 0, Op.exp⟩,
  ⟨0x0b, "SIGNEXTEND", .frontier, 0, Op.signextend⟩,
  ⟨0x10, "LT", .frontier, 0, Op.lessThan⟩,
  ⟨0x11, "GT", .frontier, 0, Op.greaterThan⟩,
  ⟨0x12, "SLT", .frontier, 0, Op.signedLessThan⟩,
  ⟨0x13, "SGT", .frontier, 0, Op.signedGreaterThan⟩,
  ⟨0x14, "EQ", .frontier, 0, Op.equal⟩,
  ⟨0x15, "ISZERO", .frontier, 0, Op.isZero⟩,
  ⟨0x16, "AND", .frontier, 0, Op.bitwiseAnd⟩,
  ⟨0x17, "OR", .frontier, 0, Op.bitwiseOr⟩,
  ⟨0x18, "XOR", .frontier, 0, Op.bitwiseXor⟩,
  ⟨0x19, "NOT", .frontier, 0, Op.bitwiseNot⟩,
  ⟨0x1a, "BYTE", .frontier, 0, Op.getByte⟩,
  ⟨0x1b, "SHL", .constantinople, 0, Op.bitwiseShl⟩,
  ⟨0x1c, "SHR", .constantinople, 0, Op.bitwiseShr⟩,
  ⟨0x1d, "SAR", .constantinople, 0, Op.bitwiseSar⟩,
  ⟨0x1e, "CLZ", .osaka, 0, Op.countLeadingZeros⟩,
  ⟨0x20, "KECCAK256", .frontier, 0, Op.keccak256⟩,
  ⟨0x30, "ADDRESS", .frontier, 0, Op.address⟩,
  ⟨0x31, "BALANCE", .frontier, 0, Op.balance⟩,
  ⟨0x32, "ORIGIN", .frontier, 0, Op.origin⟩,
  ⟨0x33, "CALLER", .frontier, 0, Op.caller⟩,
  ⟨0x34, "CALLVALUE", .frontier, 0, Op.callvalue⟩,
  ⟨0x35, "CALLDATALOAD", .frontier, 0, Op.calldataload⟩,
  ⟨0x36, "CALLDATASIZE", .frontier, 0, Op.calldatasize⟩,
  ⟨0x37, "CALLDATACOPY", .frontier, 0, Op.calldatacopy⟩,
  ⟨0x38, "CODESIZE", .frontier, 0, Op.codesize⟩,
  ⟨0x39, "CODECOPY", .frontier, 0, Op.codecopy⟩,
  ⟨0x3a, "GASPRICE", .frontier, 0, Op.gasprice⟩,
  ⟨0x3b, "EXTCODESIZE", .frontier, 0, Op.extcodesize⟩,
  ⟨0x3c, "EXTCODECOPY", .frontier, 0, Op.extcodecopy⟩,
  ⟨0x3d, "RETURNDATASIZE", .byzantium, 0, Op.returndatasize⟩,
  ⟨0x3e, "RETURNDATACOPY", .byzantium, 0, Op.returndatacopy⟩,
  ⟨0x3f, "EXTCODEHASH", .constantinople, 0, Op.extcodehash⟩,
  ⟨0x40, "BLOCKHASH", .frontier, 0, Op.blockHash⟩,
  ⟨0x41, "COINBASE", .frontier, 0, Op.coinbase⟩,
  ⟨0x42, "TIMESTAMP", .frontier, 0, Op.timestamp⟩,
  ⟨0x43, "NUMBER", .frontier, 0, Op.number⟩,
  ⟨0x44, "PREVRANDAO", .frontier, 0, Op.prevRandao⟩,
  ⟨0x45, "GASLIMIT", .frontier, 0, Op.gasLimit⟩,
  ⟨0x46, "CHAINID", .istanbul, 0, Op.chainId⟩,
  ⟨0x47, "SELFBALANCE", .istanbul, 0, Op.selfBalance⟩,
  ⟨0x48, "BASEFEE", .london, 0, Op.baseFee⟩,
  ⟨0x49, "BLOBHASH", .cancun, 0, Op.blobHash⟩,
  ⟨0x4a, "BLOBBASEFEE", .cancun, 0, Op.blobBaseFee⟩,
  ⟨0x50, "POP", .frontier, 0, Op.discard⟩,
  ⟨0x51, "MLOAD", .frontier, 0, Op.mload⟩,
  ⟨0x52, "MSTORE", .frontier, 0, Op.mstore⟩,
  ⟨0x53, "MSTORE8", .frontier, 0, Op.mstore8⟩,
  ⟨0x54, "SLOAD", .frontier, 0, Op.sload⟩,
  ⟨0x55, "SSTORE", .frontier, 0, Op.sstore⟩,
  ⟨0x56, "JUMP", .frontier, 0, Op.jump⟩,
  ⟨0x57, "JUMPI", .frontier, 0, Op.jumpi⟩,
  ⟨0x58, "PC", .frontier, 0, Op.pc⟩,
  ⟨0x59, "MSIZE", .frontier, 0, Op.msize⟩,
  ⟨0x5a, "GAS", .frontier, 0, Op.gas⟩,
  ⟨0x5b, "JUMPDEST", .frontier, 0, Op.jumpdest⟩,
  ⟨0x5c, "TLOAD", .cancun, 0, Op.tload⟩,
  ⟨0x5d, "TSTORE", .cancun, 0, Op.tstore⟩,
  ⟨0x5e, "MCOPY", .cancun, 0, Op.mcopy⟩,
  ⟨0x5f, "PUSH0", .shanghai, 0, Op.push0⟩,
  ⟨0xf0, "CREATE", .frontier, 0, Op.create⟩,
  ⟨0xf1, "CALL", .frontier, 0, Op.call⟩,
  ⟨0xf2, "CALLCODE", .frontier, 0, Op.callcode⟩,
  ⟨0xf3, "RETURN", .frontier, 0, Op.return'⟩,
  ⟨0xf4, "DELEGATECALL", .homestead, 0, Op.delegatecall⟩,
  ⟨0xf5, "CREATE2", .constantinople, 0, Op.create2⟩,
  ⟨0xfa, "STATICCALL", .byzantium, 0, Op.staticcall⟩,
  ⟨0xfd, "REVERT", .byzantium, 0, Op.revert⟩,
  ⟨0xfe, "INVALID", .frontier, 0, Op.invalid⟩,
  ⟨0xff, "SELFDESTRUCT", .frontier, 0, Op.selfdestruct⟩]

def instructions : List Instruction :=
  singleInstructions
    ++ (List.range' 1 32).map (fun n => ⟨0x5f + n, s!"PUSH{n}", .frontier, n, Op.pushN n⟩)
    ++ (List.range' 1 16).map (fun n => ⟨0x7f + n, s!"DUP{n}", .frontier, 0, Op.dupN (n - 1)⟩)
    ++ (List.range' 1 16).map (fun n => ⟨0x8f + n, s!"SWAP{n}", .frontier, 0, Op.swapN n⟩)
    ++ (List.range' 0 5).map (fun n => ⟨0xa0 + n, s!"LOG{n}", .frontier, 0, Op.logN n⟩)

end Evm
