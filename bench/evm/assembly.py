"""Builds the programs of the worst cases."""

import re
from dataclasses import dataclass, field

from sides import ROOT

OPCODES = {
    name: int(value, 16)
    for name, value in re.findall(
        r"^ +(\w+) = (0x\w+),$", (ROOT / "src/generated/opcodes.hpp").read_text(), re.MULTILINE
    )
}

MAX_CODE = 24_576
# Where the program lies, and the first of the other contracts of its case.
SELF = 0xC0DE00
OTHER = 0xD00000

Part = str | int | bytes


def code(*parts: Part) -> bytes:
    """Names are opcodes, a number is the shortest PUSH of it, and bytes stand for themselves."""
    out = b""
    for part in parts:
        if isinstance(part, str):
            out += bytes(OPCODES[name] for name in part.split())
        elif isinstance(part, int):
            out += push(part, (part.bit_length() + 7) // 8)
        else:
            out += part
    return out


def push(value: int, size: int) -> bytes:
    return bytes([OPCODES["PUSH0"] + size]) + value.to_bytes(size)


def apply(name: str, *arguments: Part) -> bytes:
    """An instruction after its arguments, of which the first ends up on top."""
    return code(*reversed(arguments), name)


def call(callee: Part, size: int = 0, gas: Part = "GAS") -> bytes:
    """With the start of memory as input."""
    return apply("STATICCALL", gas, callee, 0, size, 0, 0)


def load(contract: int, size: int) -> bytes:
    """Copies a contract's code to the start of memory."""
    return apply("EXTCODECOPY", contract, 0, 0, size)


@dataclass
class Program:
    """Runs `setup`, then `body` again and again while there is gas."""

    name: str
    body: bytes
    setup: bytes = b""
    # The code of OTHER and of the addresses after it.
    others: list[bytes] = field(default_factory=list)
    copies: int = 1
    gas: int = 2_000_000
    # More than one turn of the loop and the end take.
    reserve: int = 200_000

    def assemble(self) -> bytes:
        again = code(self.reserve, "GAS GT", push(len(self.setup), 2), "JUMPI")
        # What gas is left goes into the state root, on which the two sides must agree.
        end = apply("SSTORE", 0, "GAS")
        return code(self.setup, "JUMPDEST", self.body * self.copies, again, end)
