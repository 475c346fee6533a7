"""Kills a replay at random moments, resumes it each time, and compares it with one left alone.

./dev exec python3 tests/sources/kills.py [KILLS]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import assay, contents, generate


def command(replay: list[str], folder: Path) -> list[str]:
    store = ["--store", str(folder / "store"), "--root-every", "70", "--jobs", "2", "--json"]
    datasets = ["--dataset", "logs,traces,storage_diffs", "--format", "csv", "--chunk", "20"]
    return [*replay, *store, *datasets, "--out", str(folder / "out")]


def outcome(replay: list[str], folder: Path) -> tuple[Any, dict[str, bytes], int]:
    done = assay(*command(replay, folder))
    assert done.returncode == 0, done.stderr + done.stdout[:2000]
    result = json.loads(done.stdout)
    return result["store"], contents(folder / "out"), result.get("skipped", 0)


def campaign(folder: Path, kills: int, blocks: int) -> tuple[int, int]:
    """Returns how many stores it took, and how many of them resumed past a commit."""
    chance = random.Random(kills)
    replay = generate(folder, 2000, blocks, 10)
    began = time.monotonic()
    store, output, _ = outcome(replay, folder / "whole")
    longest = time.monotonic() - began
    assert len(output) >= 3 * blocks // 20
    stores = resumed = 0
    while kills > 0:
        stores += 1
        place = folder / str(stores)
        for _ in range(min(kills, chance.randint(1, 8))):
            run = subprocess.Popen(
                ["assay", *command(replay, place)],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
            try:
                _, errors = run.communicate(timeout=chance.uniform(0, longest / 2))
            except subprocess.TimeoutExpired:
                run.kill()
                _, errors = run.communicate()
            assert run.returncode in (0, -9), errors
            if run.returncode == 0:
                break
            kills -= 1
        found_store, found_output, skipped = outcome(replay, place)
        assert found_store == store and found_output == output, f"{place} differs"
        resumed += skipped > 0
    return stores, resumed


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with tempfile.TemporaryDirectory() as scratch:
        used, partway = campaign(Path(scratch), count, 8000)
    # The store commits twice a second, so a chain that replays too quickly never tests resuming.
    assert partway > 0, "no kill came after a commit"
    print(f"{count} kills on {used} stores ({partway} resumed past a commit): all end the same")
