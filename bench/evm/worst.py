"""Time per gas on hostile input. Each program becomes a state test that both sides run."""

import json
import sys
import tempfile
from pathlib import Path

import page
from assembly import OTHER, SELF, Program
from sides import Case, Side, Timing, agreed, measure

SENDER = 0xA11CE


def address(number: int) -> str:
    return f"0x{number:040x}"


def state_test(program: Program, root: str, logs: str) -> str:
    codes = {SENDER: b"", SELF: program.assemble()} | dict(enumerate(program.others, OTHER))
    account = {"balance": hex(2**80), "nonce": "0x0", "storage": {}}
    test = {
        "env": {
            "currentCoinbase": address(SENDER),
            "currentGasLimit": hex(program.gas),
            "currentNumber": "0x1000",
            "currentTimestamp": "0x1",
            "currentBaseFee": "0x1",
            "currentDifficulty": "0x0",
            "currentExcessBlobGas": "0x0",
        },
        "pre": {address(at): account | {"code": f"0x{code.hex()}"} for at, code in codes.items()},
        "transaction": {
            "sender": address(SENDER),
            "to": address(SELF),
            "nonce": "0x0",
            "gasPrice": "0x1",
            "data": ["0x"],
            "gasLimit": [hex(program.gas)],
            "value": ["0x0"],
        },
        "post": {
            "Osaka": [{"indexes": {"data": 0, "gas": 0, "value": 0}, "hash": root, "logs": logs}]
        },
    }
    return json.dumps({program.name: test})


def time_programs(
    sides: list[Side], oracle: Side, programs: list[Program], passes: int
) -> list[Timing]:
    """The oracle is another assay. The sides hold no kernels yet, and must repeat its results."""
    cases = []
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "case.json"
        for index, program in enumerate(programs):
            unknown = f"0x{0:064x}"
            file.write_text(state_test(program, unknown, unknown))
            oracle.ask(f"load-kernels {file}")
            root, logs, gas, status = oracle.ask(f"outcome {index}").split()
            if status != "success":
                sys.exit(f"bench: `{program.name}` ends with {status}")
            file.write_text(state_test(program, root, logs))
            agreed(sides, f"load-kernels {file}", program.name)
            cases.append(Case(program.name, int(gas)))
    timings = measure(sides, "kernels", cases, passes, "cold")
    return sorted(timings, key=lambda timing: -timing.assay / timing.case.gas)


def table(timings: list[Timing]) -> str:
    rows = (
        [
            timing.case.name,
            *(f"{time / timing.case.gas:.2f}" for time in (timing.assay, timing.peer)),
            f"{timing.ratio:.2f}",
        ]
        for timing in timings
    )
    return page.table(["Case", "assay, ns/gas", "revm, ns/gas", "Ratio"], rows)
