"""Times the commands that prove on generated inputs of a usual size, and of ten times that.

Each input is compiled first, outside the timing, except under the gate, which always compiles.
Times are the CPU time of the whole process and its children, on one thread.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CASES: dict[str, tuple[str, int, Callable[[int], inputs.Files]]] = {
    "tests in one contract": ("prove", 50, lambda size: inputs.tests(1, size)),
    "contracts of ten tests": ("prove", 5, lambda size: inputs.tests(size, 10)),
    "clauses in one contract": ("prove", 40, lambda size: inputs.clauses(size // 10)),
    "files of ten clauses": ("prove", 20, inputs.sources),
    "functions in one contract": ("audit", 20, lambda size: inputs.large(size // 5)),
    "files": ("audit", 20, inputs.sources),
    "functions on each side": ("equiv A.sol B.sol", 20, lambda size: inputs.twins(size // 5)),
    "ledgers in a specification": ("build pools.spec", 4, inputs.specification),
    "contracts of tests": ("gate", 5, lambda size: inputs.tests(size, 10)),
}


@dataclass
class Measure:
    seconds: float
    megabytes: float
    verdicts: Counter[str]


def measure(command: list[str], folder: Path, cache_home: Path) -> Measure:
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            ["assay", *command, "--json", "--jobs", "1"],
            cwd=folder,
            env=os.environ | {"XDG_CACHE_HOME": str(cache_home), "ASSAY_NO_CACHE": "0"},
            stdout=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1, 3):
            sys.exit(f"bench: assay ended with status {process.returncode} in {folder}")
        output.seek(0)
        verdicts = Counter(result["verdict"] for result in json.load(output)["results"])
    return Measure(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, verdicts)


def run_case(name: str, size: int) -> str:
    line, _, make = CASES[name]
    command = line.split()
    folder = CACHE / "assay-dev" / "scale" / f"{name.replace(' ', '-')}-{size}"
    for path, text in make(size).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    # It shares the user's builds, and none of the user's proofs.
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (CACHE / "assay" / "builds").mkdir(parents=True, exist_ok=True)
        (home / "assay").mkdir()
        (home / "assay" / "builds").symlink_to(CACHE / "assay" / "builds")
        is_gate = command == ["gate"]
        if not is_gate:
            measure([*command, "--timeout", "0.001", "--no-cache"], folder, home)
        first = measure(command, folder, home)
        again = "" if is_gate else f"{measure(command, folder, home).seconds:.2f} s"
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in first.verdicts.items())
    return (
        f"| `{command[0]}` | {size} {name} | {first.seconds:.2f} s | {first.megabytes:.0f} MB "
        f"| {again} | {verdicts} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", help="only cases whose command and name match")
    arguments = parser.parse_args()
    print("| Command | Input | Time | Memory | Again, cached | Results |")
    print("| --- | --- | --: | --: | --: | --- |")
    for name, (command, size, _) in CASES.items():
        if re.search(arguments.match, f"{command} {name}"):
            for factor in (1, 10):
                print(run_case(name, size * factor), flush=True)


if __name__ == "__main__":
    main()
