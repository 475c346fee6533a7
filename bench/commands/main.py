"""Times the commands that work on a chain, each on a usual input and on one ten times as large."""

import argparse
import contextlib
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inputs import ROOT, Inputs

MAINNET = ROOT.parent / "shared" / "data" / "mainnet"
RUNS = 3


@dataclass
class Case:
    name: str
    #: The size of the input at scale 1, and its unit.
    size: float
    unit: str
    #: Runs in an empty folder.
    command: Callable[[Inputs], list[object]]
    statuses: tuple[int, ...] = (0,)


def replay(*flags: object) -> list[object]:
    return ["assay", "replay", "--jobs", 1, *flags]


def from_files(*flags: object) -> Callable[[Inputs], list[object]]:
    return lambda inputs: replay(inputs.block_files(), "--fork", "Shanghai", *flags)


def on_node(inputs: Inputs) -> list[object]:
    return ["--rpc", inputs.node()["url"], "--no-cache"]


def replay_node(inputs: Inputs) -> list[object]:
    node = inputs.node()
    return replay(node["url"], "--blocks", f"{node['first']}:{node['last']}", "--no-cache")


def replay_era(inputs: Inputs) -> list[object]:
    last = 819 * inputs.scale
    return replay(MAINNET / "era1", "--genesis", MAINNET / "genesis.json", "--blocks", f"1:{last}")


def mainnet_files(inputs: Inputs) -> list[Path]:
    files = sorted((MAINNET / "blocks").iterdir())
    return files[:: 10 // inputs.scale]


def replay_mainnet(inputs: Inputs) -> list[object]:
    return replay(*mainnet_files(inputs), "--witnesses", MAINNET / "witnesses")


def library(inputs: Inputs) -> list[object]:
    return ["deepest-calls", *mainnet_files(inputs)]


def watch(inputs: Inputs) -> list[object]:
    node = inputs.node()
    blocks = ["--from-block", node["first"], "--to-block", node["last"]]
    return ["assay", "watch", node["contracts"]["Token"], *blocks, *on_node(inputs)]


def python(inputs: Inputs) -> list[object]:
    replay = f"assay.Replay('{inputs.block_files()}', jobs=1, options=['--fork', 'Shanghai'])"
    program = f"import assay; {replay}.tables(['logs', 'traces'])"
    return ["env", f"PYTHONPATH={ROOT}/python/src", os.environ["ASSAY_PYTHON"], "-c", program]


def drt(inputs: Inputs) -> list[object]:
    schema = ["--schema", ROOT / "examples" / "drt" / "schema.json"]
    cases = ["--cases", 10_000 * inputs.scale]
    return ["assay", "drt", *schema, *cases, "--model", "cat", "--impl", "cat"]


def count_down(inputs: Inputs) -> list[object]:
    return ["assay", "evm", "run", f"63{10**6 * inputs.scale:08x}5b600190038060055700"]


def transition(inputs: Inputs) -> list[object]:
    return ["assay", "evm", "t8n", "--state.fork", "Shanghai", *inputs.transition()]


def audit(inputs: Inputs) -> list[object]:
    url, address = inputs.deployed()
    return ["assay", "audit", address, "--rpc", url, "--no-cache", "--jobs", 1]


def verify(inputs: Inputs) -> list[object]:
    command = ["assay", "cert", "verify", *map(str, inputs.certificate())]
    statement = json.loads(subprocess.check_output([*command, "--statement"]))
    code = inputs.folder / "creation"
    code.write_text(statement["predicate"]["contracts"][0]["creation"]["code"])
    return [*command, "--bytecode", code]


TABLES = ["--dataset", "logs,traces"]
CASES = [
    Case("`replay` of block files", 100, "blocks", from_files()),
    Case("… with Parquet", 100, "blocks", from_files(*TABLES)),
    Case("… with CSV", 100, "blocks", from_files(*TABLES, "--format", "csv")),
    Case("… with JSON lines", 100, "blocks", from_files(*TABLES, "--format", "jsonl")),
    Case(
        "… with diffs and `--where`",
        100,
        "blocks",
        from_files("--dataset", "storage_diffs,balance_diffs", "--where", "tx.from.balance > 0"),
    ),
    Case("… with witnesses", 10, "mainnet blocks", replay_mainnet),
    Case("`replay` of an RLP export", 100, "blocks", lambda i: replay(*i.export())),
    Case("… with `--store`", 100, "blocks", lambda i: replay(*i.export(), "--store", "store")),
    Case("`replay` of era1", 819, "blocks", replay_era),
    Case("`replay` of a node", 100, "blocks", replay_node),
    Case("`watch`", 100, "blocks", watch, (1,)),
    Case("`simulate`", 100, "steps", lambda i: ["assay", "simulate", i.bundle(), *on_node(i)]),
    Case("`inspect`", 2.4, "KB", lambda i: ["assay", "inspect", i.code()]),
    Case("`audit ADDRESS`", 2.4, "KB", audit),
    Case("`cert verify`", 2.4, "KB", verify),
    Case("`drt`", 10_000, "cases", drt),
    Case("`evm run`", 10**6, "turns", count_down),
    Case(
        "`evm statetest`", 1000, "tests", lambda i: ["assay", "evm", "statetest", i.state_tests()]
    ),
    Case("`evm t8n`", 1000, "transactions", transition),
    Case("The C++ library", 10, "mainnet blocks", library),
    Case("The Python package", 100, "blocks", python),
]


def measure(command: list[object], statuses: tuple[int, ...]) -> tuple[float, float]:
    """CPU seconds, and peak MiB. A child of this process would count this one's memory too."""
    with tempfile.TemporaryDirectory() as folder:
        timed = ["time", "--quiet", "--format=%M", "--output=peak", *map(str, command)]
        before = children_seconds()
        done = subprocess.run(timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        seconds = children_seconds() - before
        if done.returncode not in statuses:
            sys.exit(f"{timed[4:12]} ended with {done.returncode}\n{done.stderr.decode()}")
        return seconds, int(Path(folder, "peak").read_text()) / 1024


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cells(case: Case, inputs: Inputs, runs: int) -> str:
    command = case.command(inputs)
    seconds, peaks = zip(*(measure(command, case.statuses) for _ in range(runs)), strict=True)
    size = f"{case.size * inputs.scale:,.10g} {case.unit}"
    return f"{size} | {statistics.median(seconds):.2f} | {max(peaks):.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", help="a pattern for the names of the rows")
    parser.add_argument("--runs", type=int, default=RUNS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the inputs for the next run")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        scales = [Inputs(folder.resolve(), scale, stack) for scale in (1, 10)]
        for case in CASES:
            is_absent = (
                case.command in (replay_era, replay_mainnet, library) and not MAINNET.is_dir()
            )
            if re.search(options.match, case.name) and not is_absent:
                row = " | ".join(cells(case, inputs, options.runs) for inputs in scales)
                print(f"| {case.name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
