"""What a second thread gains, and how long the program takes to start. All by the wall clock."""

import os
import statistics
import subprocess
import time
from pathlib import Path

import page
from sides import BUILD, Side, Timing, build_assay, load_blocks, measure


def process_times(commands: list[list[str]], passes: int) -> list[float]:
    """The median seconds of each way to call assay. They take turns; the first is not timed."""
    settings = os.environ | {"ASSAY_PARALLEL": "0"}
    samples: list[list[float]] = [[] for _ in commands]
    for _ in range(passes + 1):
        for arguments, times in zip(commands, samples, strict=True):
            start = time.perf_counter()
            command = [str(BUILD / "assay"), *arguments]
            subprocess.run(command, env=settings, capture_output=True, check=True)
            times.append(time.perf_counter() - start)
    return [statistics.median(times[1:]) for times in samples]


def time_blocks(folder: Path, passes: int) -> tuple[list[Timing], list[int]]:
    """Timings whose peer is assay on one thread, and how transactions took effect."""
    program = build_assay()
    parallel, alone = sides = [Side(program), Side(program)]
    parallel.ask("threads 2")
    alone.ask("threads 1")
    cases = load_blocks(sides, folder)
    timings = measure(sides, "execution", cases, passes, "carried")
    return timings, [int(count) for count in parallel.ask("counts").split()]


def report(
    folder: Path, timings: list[Timing], counts: list[int], passes: int
) -> tuple[str, dict[str, float]]:
    replay = ["replay", str(folder), "--jobs"]
    one, two, both = process_times(
        [[*replay, "1"], [*replay, "2"], [*replay, "2", "--parallel"]], passes
    )
    (start,) = process_times([["--version"]], 3 * passes)
    first, second, direct = (f"{count / sum(counts):.0%}" for count in counts)
    heads = ["Measure", "Ratio", "Even blocks", "Odd blocks", "Least"]
    blocks = page.table(heads, [["`execution`, one thread over two", *page.ratio_cells(timings)]])
    shares = (
        f"Of the transactions, {first} commit at the first try and {second} at the second,"
        f" and {direct} run directly."
    )
    rows = [
        ["`assay replay FOLDER --jobs 1`", f"{1e3 * one:.0f}", ""],
        ["`assay replay FOLDER --jobs 2`", f"{1e3 * two:.0f}", f"{one / two:.2f}"],
        ["`assay replay FOLDER --jobs 2 --parallel`", f"{1e3 * both:.0f}", f"{one / both:.2f}"],
        ["`assay --version`", f"{1e3 * start:.1f}", ""],
    ]
    processes = page.table(["Process", "ms", "Gain over one thread"], rows)
    figures = {
        "parallel": page.mean_ratio(timings),
        "parallel_least": min(timing.ratio for timing in timings),
        "two_threads": one / two,
        "version_ms": 1e3 * start,
    }
    return f"{blocks}\n\n{shares}\n\n{processes}", figures
