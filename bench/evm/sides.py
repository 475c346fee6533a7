"""The two programs that are timed.

Each side is a program that stays running, and answers each line of its input with one line:

    load-block FILE, load-kernels FILE   how many blocks, or kernels, it now holds
    forget                               drops all analysed code
    execution N, verified N, kernels N   runs that block or kernel; the nanoseconds of CPU time
    root                                 the root of the state that the last run left

assay's side also answers these:

    threads N                            times by the wall clock from now on, on this many threads
    counts                               transactions run at the first try, the second, and directly
    outcome N                            a kernel's state root, logs hash, gas and status, unchecked

A side stops with an error when a result differs from the block's header or the kernel's vector.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
DATA = ROOT.parent / "shared" / "data"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "assay-dev"
BUILD = ROOT / "build" / os.environ.get("ASSAY_PRESET", "release")

# What analysed code a case starts with: none, that of the cases before it, or also its own.
Cache = Literal["cold", "carried", "warm"]


@dataclass
class Case:
    name: str
    gas: int = 0


@dataclass
class Timing:
    """The median nanoseconds of each side."""

    case: Case
    assay: float
    peer: float

    @property
    def ratio(self) -> float:
        return self.peer / self.assay


class Side:
    def __init__(self, program: Path) -> None:
        self.name = program.name
        self.process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, request: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(request, file=self.process.stdin, flush=True)
        answer: str = self.process.stdout.readline().strip()
        if not answer:
            sys.exit(f"bench: {self.name} failed on `{request}`")
        return answer


def build_assay() -> Path:
    subprocess.run(["ninja", "-C", BUILD, "assay-bench"], stdout=sys.stderr, check=True)
    return BUILD / "assay-bench"


def build_revm() -> tuple[Path, str]:
    """The program, and the version of revm in it."""
    settings = {
        "CARGO_TARGET_DIR": str(CACHE / "revm"),
        # The toolchain's compiler finds the GMP that assay uses.
        "RUSTFLAGS": "-C target-cpu=native -C linker=clang",
        "CC": "clang",
        "CFLAGS": "-march=native",
    }
    folder = HERE / "revm"
    subprocess.run(
        ["cargo", "build", "--release"], cwd=folder, env=os.environ | settings, check=True
    )
    packages = tomllib.loads((folder / "Cargo.lock").read_text())["package"]
    version = next(package["version"] for package in packages if package["name"] == "revm")
    return CACHE / "revm" / "release" / "revm-bench", version


def agreed(sides: list[Side], request: str, subject: str) -> str:
    answers = [side.ask(request) for side in sides]
    if len(set(answers)) != 1:
        sys.exit(f"bench: {subject}: the sides answer `{request}` with {answers}")
    return answers[0]


def load_blocks(sides: list[Side], folder: Path) -> list[Case]:
    """Loads the post-Merge blocks, oldest first."""
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        for file in [*folder.glob("*.json"), *folder.glob("*.json.zst")]:
            text = subprocess.check_output(["zstd", "-dcf", file])
            block = json.loads(text)["block"]
            if int(block["difficulty"], 16) == 0 and block["transactions"]:
                plain = Path(scratch) / file.name
                plain.write_bytes(text)
                found.append((int(block["number"], 16), int(block["gasUsed"], 16), plain))
        found.sort()
        for _, _, plain in found:
            agreed(sides, f"load-block {plain}", plain.name)
    if not found:
        sys.exit(f"bench: {folder} has no post-Merge block with transactions")
    return [Case(str(number), gas) for number, gas, _ in found]


def load_kernels(sides: list[Side], files: list[Path]) -> list[Case]:
    cases: list[Case] = []
    for file in files:
        added = int(agreed(sides, f"load-kernels {file}", file.name)) - len(cases)
        cases += [Case(f"{file.stem}/{index}") for index in range(added)]
    return cases


def measure(
    sides: list[Side], mode: str, cases: list[Case], passes: int, cache: Cache
) -> list[Timing]:
    """The first pass is not counted: it builds one-off tables, and compares the sides' states."""
    samples: list[dict[Side, list[int]]] = [{side: [] for side in sides} for _ in cases]
    for turn in range(passes + 1):
        for index, case in enumerate(cases):
            if index == 0 or cache == "cold":
                agreed(sides, "forget", case.name)
            for side in sides if (turn + index) % 2 else reversed(sides):
                if cache == "warm":
                    side.ask(f"{mode} {index}")
                samples[index][side].append(int(side.ask(f"{mode} {index}")))
            if turn == 0:
                agreed(sides, "root", case.name)
    return [
        Timing(case, *(statistics.median(times[side][1:]) for side in sides))
        for case, times in zip(cases, samples, strict=True)
    ]
