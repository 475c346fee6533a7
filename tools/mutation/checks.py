"""The checks that a mutant has to get past. Each returns what it found wrong, if anything."""

import os
import resource
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mutants import ROOT, Mutant
from workshop import BUILD, copy_specification, require

VECTORS = Path(os.environ["ASSAY_VECTORS"])
# In CPU time, since a busy machine must not make a mutant look caught.
SECONDS_LIMIT = 900
MEMORY_LIMIT = 4 << 30


@dataclass(frozen=True)
class Stage:
    """A check can have two stages: a sample, which is cheap, and the rest."""

    check: str
    run: Callable[[int], str | None]
    is_cheap: bool = False


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_LIMIT, SECONDS_LIMIT))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def complaint_of(number: int, *command: str | Path) -> str | None:
    done = subprocess.run(
        command,
        env=os.environ | {"ASSAY_MUTANT": str(number)},
        capture_output=True,
        text=True,
        errors="replace",
        preexec_fn=limit_resources,
    )
    if done.returncode == 0:
        return None
    return (done.stdout + done.stderr).partition("\n")[0] or f"status {done.returncode}"


def differential(model: Path, implementation: Path, cases: int, seed: int) -> Stage:
    sides = [f"{shlex.quote(str(program))} serve" for program in (model, implementation)]
    command = ["detect", "assay", str(cases), str(seed), *sides]
    return Stage(
        "differential",
        lambda number: complaint_of(number, BUILD / "assay-differential", *command),
        is_cheap=seed == 1,
    )


@cache
def vector_files() -> list[Path]:
    slow = (ROOT / "tools/slow.vectors").read_text().splitlines()[1:]
    files = sorted(VECTORS.rglob("*.json"))
    return [file for file in files if not any(name in str(file) for name in slow)]


def vectors(command: list[str | Path], is_sample: bool) -> Stage:
    def run(number: int) -> str | None:
        # Each batch is spread over all the folders, so a fault in any of them shows early.
        batches = 40
        for first in [0] if is_sample else range(1, batches):
            if complaint_of(number, *command, *vector_files()[first::batches]):
                return f"batch {first + 1} of {batches} fails"
        return None

    return Stage("vectors", run, is_cheap=is_sample)


def running_stages(model: Path, implementation: Path, tester: list[str | Path]) -> list[Stage]:
    """The cheapest come first."""
    stages = [
        differential(model, implementation, 4000, seed=1),
        vectors(tester, is_sample=True),
        differential(model, implementation, 100_000, seed=2),
        vectors(tester, is_sample=False),
    ]
    return [stage for stage in stages if stage.check != "vectors" or VECTORS.is_dir()]


class PlainCopy:
    """A copy of the specification with one mutant written in, as a slip of the pen would be."""

    def __init__(self, mutants: list[Mutant], scratch: Path) -> None:
        self.mutants, self.scratch = mutants, scratch
        self.changed: str | None = None

    def build(self, number: int, target: str) -> subprocess.CompletedProcess[str]:
        if self.changed is None:
            copy_specification(self.scratch)
            # If the proofs failed as they stand, they would seem to catch every mutant.
            require("lake", "build", "Proofs", folder=self.scratch / "spec")
        else:
            (self.scratch / self.changed).write_text((ROOT / self.changed).read_text())
        mutant = self.mutants[number - 1]
        self.changed = mutant.file
        text = (ROOT / mutant.file).read_text()
        mutated = text[: mutant.start] + mutant.replacement + text[mutant.end :]
        (self.scratch / mutant.file).write_text(mutated)
        command = ["lake", "build", target]
        return subprocess.run(command, cwd=self.scratch / "spec", capture_output=True, text=True)

    def proofs(self, number: int) -> str | None:
        lines = self.build(number, "Proofs").stdout.splitlines()
        return next((line for line in lines if line.startswith("error: Proofs")), None)

    def drift(self, number: int) -> str | None:
        if self.build(number, "Emit").returncode:
            return "it cannot be printed"
        printed = self.scratch / "printed"
        require("lake", "env", "lean", "--run", "Emit.lean", printed, folder=self.scratch / "spec")
        files = (file.relative_to(printed) for file in printed.rglob("*") if file.is_file())
        committed = ROOT / "src/generated"
        changed = (f for f in files if (printed / f).read_bytes() != (committed / f).read_bytes())
        return next((f"{file} differs" for file in changed), None)
