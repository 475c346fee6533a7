"""Loops of each instruction on its slowest operands, and code that attacks caches and buffers."""

import random
from collections.abc import Iterator

from assembly import MAX_CODE, OPCODES, OTHER, Program, apply, call, code, load, push

A = 0xF3A1C5E7092B4D6F8EACD0F214365879BBDDFF00123456789ABCDEF0FEDCBA97
B = 0xC90FDAA22168C234C4C6628B80DC1CD129024E088A67CC74020BBEA63B139B23
PAGE = 32_768
MOST_GAS = 16_000_000


def on_operands(name: str, operands: list[int], pushes: bool = True, note: str = "") -> Program:
    """The operands wait on the stack, and each turn copies them."""
    copy = code(f"DUP{len(operands)}") * len(operands) if operands else b""
    body = code(copy, name, "POP" if pushes else b"")
    setup = code(apply("MSTORE", PAGE, 1), call(4, PAGE), *reversed(operands))
    copies = 8 if name.startswith("LOG") or PAGE in operands else 64
    return Program(
        f"{name} {note}".strip(), body, setup, [bytes(MAX_CODE)], copies, reserve=400_000
    )


def arithmetic() -> Iterator[Program]:
    for name in ["ADD", "SUB", "MUL", "LT", "GT", "SLT", "SGT", "EQ", "AND", "OR", "XOR"]:
        yield on_operands(name, [A, B])
    for name in ["ISZERO", "NOT", "CLZ"]:
        yield on_operands(name, [A])
    for name in ["SHL", "SHR", "SAR", "BYTE", "SIGNEXTEND"]:
        yield on_operands(name, [27, A])
    for bits in (64, 128, 192, 256):
        divisor = B >> (257 - bits)
        for name in ["DIV", "SDIV", "MOD", "SMOD"]:
            yield on_operands(name, [A ^ 1 << 254, divisor], note=f"by {bits} bits")
        for name in ["ADDMOD", "MULMOD"]:
            yield on_operands(name, [A, B, divisor], note=f"by {bits} bits")
    # The second use of a modulus computes its reciprocal, which a third would repay.
    twice = [apply("MULMOD", A, B, modulus) + code("POP") for modulus in (A - 2, B - 2)]
    yield Program("MULMOD, each modulus twice", code(*(each * 2 for each in twice)), copies=16)
    yield on_operands("EXP", [A, 255], note="of 1 byte")
    yield on_operands("EXP", [A, 2**256 - 1], note="of 32 bytes")


def environment() -> Iterator[Program]:
    of_call = ["ADDRESS", "CALLER", "CALLVALUE", "CALLDATASIZE", "CODESIZE", "RETURNDATASIZE"]
    of_block = ["COINBASE", "TIMESTAMP", "NUMBER", "PREVRANDAO", "GASLIMIT", "CHAINID", "BASEFEE"]
    others = ["BLOBBASEFEE", "ORIGIN", "GASPRICE", "SELFBALANCE", "PC", "MSIZE", "GAS"]
    for name in of_call + of_block + others:
        yield on_operands(name, [])
    for name in ["CALLDATALOAD", "BLOCKHASH", "BLOBHASH", "MLOAD", "SLOAD", "TLOAD"]:
        yield on_operands(name, [1])
    for name in ["BALANCE", "EXTCODESIZE", "EXTCODEHASH"]:
        yield on_operands(name, [OTHER])
        yield Program(f"{name}, cold", code("GAS", name, "POP"), copies=16)
    for name in ["MSTORE", "MSTORE8", "SSTORE", "TSTORE"]:
        yield on_operands(name, [1, A], pushes=False)
    for size in (0, 32, PAGE):
        note = f"of {size} bytes"
        yield on_operands("KECCAK256", [0, size], note=note)
        for name in ["CALLDATACOPY", "CODECOPY", "RETURNDATACOPY", "MCOPY"]:
            yield on_operands(name, [1, 0, size], pushes=False, note=note)
        yield on_operands("EXTCODECOPY", [OTHER, 1, 0, size], pushes=False, note=note)
    for topics in range(5):
        yield on_operands(f"LOG{topics}", [0, 0] + [A] * topics, pushes=False)
    yield Program("SLOAD, cold", code("GAS SLOAD POP"), copies=16)
    yield Program("SSTORE, cold", code("PUSH0 GAS SSTORE"), copies=16)
    yield Program("SSTORE, new slots", code("GAS GAS SSTORE"))
    yield Program("TSTORE, new slots", code("GAS GAS TSTORE"), copies=64, gas=MOST_GAS)


def stack() -> Iterator[Program]:
    full = code(A) * 17
    for size in range(33):
        yield Program(f"PUSH{size} POP", code(push(A % 256**size, size), "POP"), copies=256)
    for depth in range(1, 17):
        yield Program(f"DUP{depth} POP", code(f"DUP{depth} POP"), full, copies=256)
        yield Program(f"SWAP{depth}", code(f"SWAP{depth}"), full, copies=256)
    yield Program("JUMPDEST", code("JUMPDEST"), copies=4096)
    yield Program("JUMP", code("PC", 5, "ADD JUMP JUMPDEST"), copies=1024)
    yield Program("JUMPI", code("CODESIZE PC", 5, "ADD JUMPI JUMPDEST"), copies=1024)
    # No predictor can learn so long a run of handlers.
    chance = random.Random(1)
    names = [f"SWAP{depth}" for depth in range(1, 17)] + ["NOT", "ISZERO", "JUMPDEST", "GAS POP"]
    yield Program("Cheap instructions at random", code(*chance.choices(names, k=22_000)), full)


def calls() -> Iterator[Program]:
    for name in ("CALL", "CALLCODE"):
        yield Program(name, apply(name, "GAS", OTHER, 0, 0, 0, 0, 0) + code("POP"), others=[b"\0"])
    for name in ("DELEGATECALL", "STATICCALL"):
        yield Program(name, apply(name, "GAS", OTHER, 0, 0, 0, 0) + code("POP"), others=[b"\0"])
    ends = {name: apply(name, 0, 32) for name in ("RETURN", "REVERT")}
    for name, callee in (ends | {"STOP": code("STOP"), "INVALID": code("INVALID")}).items():
        yield Program(f"Call of {name}", code(call(OTHER, gas=20), "POP"), others=[callee])
    enter = apply("CALL", "GAS", OTHER, 0, 0, 0, 0, 0) + code("POP")
    yield Program("Call of SELFDESTRUCT", enter, others=[code("GAS SELFDESTRUCT")])
    yield Program("CALL with value, cold", apply("CALL", 0, "GAS", 1, 0, 0, 0, 0) + code("POP"))
    yield Program("CREATE", apply("CREATE", 0, 0, 0) + code("POP"))
    yield Program("CREATE2", apply("CREATE2", 0, 0, 0, "GAS") + code("POP"))

    deep = call("ADDRESS")
    yield Program("Deep calls", code(call(OTHER), "POP"), others=[deep], gas=MOST_GAS)
    wide = [apply("MSTORE8", 8191, 1) + deep]
    yield Program("Deep calls with 8 KiB each", code(call(OTHER), "POP"), others=wide, gas=MOST_GAS)
    fresh = [apply("RETURN", 0, 8192)]
    yield Program("Calls that return 8 KiB", code(call(OTHER), "POP"), others=fresh)
    yield Program("Huge memory", b"", apply("MSTORE", 2_800_000, 1), reserve=MOST_GAS, gas=MOST_GAS)
    scattered = code(2_000_000, "GAS", 0x9E3779B1, "MUL MOD MLOAD POP")
    yield Program("Huge memory, read at random", scattered, copies=64, gas=MOST_GAS)


def analysis() -> Iterator[Program]:
    chance = random.Random(2)
    # Each of 2,048 landings jumps on to one that a linear congruential generator picks.
    landing = code("JUMPDEST DUP2 MUL DUP1 DUP4 SHR DUP5 MUL DUP6 ADD JUMP")
    maze = code(80, len(landing), 245, B - 6, A, 80, "JUMP").ljust(80, b"\0") + landing * 2048
    yield Program("Jumps at random", code(call(OTHER, gas=150_000), "POP"), others=[maze])

    def jump_to_end(size: int) -> bytes:
        """Short PUSHes and JUMPDESTs in no order, all of which analysis must read."""
        filler = bytes(chance.choices(code("PUSH1 JUMPDEST"), k=size - 6))
        return code(push(size - 1, 2), "JUMP", filler, "STOP JUMPDEST")

    contracts = [jump_to_end(MAX_CODE) for _ in range(200)]
    each = code(*(call(OTHER + index) + code("POP") for index in range(len(contracts))))
    yield Program("Cold contracts, one far jump each", b"", each, contracts, reserve=MOST_GAS)

    def creating(name: str, init_code: bytes) -> Program:
        halves = [init_code[:MAX_CODE], init_code[MAX_CODE:]]
        setup = load(OTHER, MAX_CODE) + apply("EXTCODECOPY", OTHER + 1, MAX_CODE, 0, MAX_CODE)
        body = apply("CREATE", 0, 0, len(init_code)) + code("POP")
        return Program(name, body, setup, halves, gas=4_000_000, reserve=600_000)

    yield creating("Init code, one far jump", jump_to_end(2 * MAX_CODE))
    # Code is decoded once it has run its own length, and this ends just after that.
    pieces = chance.choices(["JUMPDEST", "JUMPDEST PUSH0 POP", "JUMPDEST GAS POP"], k=20_000)
    thrice = code("MSIZE", 32, "LT ISZERO MSIZE MLOAD POP PUSH0 JUMPI")
    yield creating("Init code, decoded and dropped", code(*pieces, thrice))

    # Each call enters a long basic block at a new place, with too little gas to run it.
    slide = code("PUSH0 CALLDATALOAD JUMP").ljust(MAX_CODE, code("JUMPDEST"))
    heat = code(apply("MSTORE", 0, 3), call(OTHER, 32), call(OTHER, 32))
    step = code(apply("MSTORE", 0, code(1, "PUSH0 MLOAD ADD")), call(OTHER, 32, gas=20), "POP")
    yield Program("Blocks decoded but never run", step, heat, [slide], gas=4_000_000)


def programs() -> list[Program]:
    found = [*arithmetic(), *environment(), *stack(), *calls(), *analysis()]
    named = {word.rstrip(",") for program in found for word in program.name.split()}
    assert named >= OPCODES.keys(), f"no case for {OPCODES.keys() - named}"
    return found
