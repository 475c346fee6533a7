"""Times the EVM: beside revm, on two threads, and on hostile input. See docs/performance.md."""

import argparse
import functools
import json
import os
import platform
import re
import statistics
import subprocess
import sys
from pathlib import Path

import hostile_code
import hostile_precompiles
import page
import threads
import worst
from assembly import Program
from sides import DATA, Side, Timing, build_assay, build_revm, load_blocks, load_kernels, measure

SUITES = ("revm", "caches", "threads", "worst")
SLOWEST_SHOWN = 12


def show(mode: str, timings: list[Timing], peer: str = "revm") -> None:
    print(f"\n{mode:28}{'assay ms':>10}{peer + ' ms':>10}{'ratio':>8}")
    for timing in timings:
        times = f"{timing.assay / 1e6:10.3f}{timing.peer / 1e6:10.3f}"
        print(f"{timing.case.name:28}{times}{timing.ratio:8.2f}")
    if all(timing.case.gas for timing in timings):
        ours = statistics.median(1e3 * timing.case.gas / timing.assay for timing in timings)
        theirs = statistics.median(1e3 * timing.case.gas / timing.peer for timing in timings)
        print(f"{'median Mgas/s':28}{ours:10.0f}{theirs:10.0f}")
    print(f"{'geometric mean':48}{page.mean_ratio(timings):8.2f}", flush=True)


def hardware() -> str:
    about = Path("/proc/cpuinfo")
    text = about.read_text() if about.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    vectors = " with AVX-512" if "avx512" in text else ""
    name = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores of {name}{vectors}, at a load of {os.getloadavg()[0]:.0f}"


class Bench:
    """Each suite adds its sections of the page, and its figures."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        nested = options.blocks / "blocks"
        self.folder: Path = nested if nested.is_dir() else options.blocks
        self.passes: int = options.passes
        self.sections: dict[str, str] = {}
        self.figures: dict[str, float] = {}

    @functools.cached_property
    def peer(self) -> tuple[Path, str]:
        return build_revm()

    def start_sides(self) -> list[Side]:
        return [Side(build_assay()), Side(self.peer[0])]

    def revm(self) -> None:
        folder: Path = self.options.kernels
        files = sorted([*folder.glob("main/*.json"), *folder.glob("apps/*.json")])
        if not files:
            sys.exit(f"bench: {folder} has no kernel in main/ or apps/")
        sides = self.start_sides()
        blocks, kernels = load_blocks(sides, self.folder), load_kernels(sides, files)
        setting = f"revm {self.peer[1]}; {len(blocks)} blocks, {len(kernels)} kernels"
        print(f"{setting}, {self.passes} passes")
        timings = {
            "execution": measure(sides, "execution", blocks, self.passes, "carried"),
            "verified": measure(sides, "verified", blocks, self.passes, "carried"),
            "kernels": measure(sides, "kernels", kernels, self.passes, "cold"),
        }
        for mode, each in timings.items():
            show(mode, each)
            self.figures[mode] = page.mean_ratio(each)
        rows = {f"`{mode}`": timings[mode] for mode in ("execution", "verified")}
        least = min(timing.ratio for timing in timings["kernels"])
        self.sections["revm"] = (
            f"On {hardware()}; {setting}.\n\n{page.blocks_table('Measure', rows)}\n\n"
            f"On `kernels` the ratio is {self.figures['kernels']:.2f}, and {least:.2f} at least."
        )
        if self.options.write:
            page.CHART.write_text(page.chart(timings["execution"]))

    def caches(self) -> None:
        sides = self.start_sides()
        blocks = load_blocks(sides, self.folder)
        rows = {
            "Cold": measure(sides, "execution", blocks, self.passes, "cold"),
            "Warm": measure(sides, "execution", blocks, self.passes, "warm"),
        }
        self.figures |= {name.lower(): page.mean_ratio(each) for name, each in rows.items()}
        self.sections["caches"] = page.blocks_table("Code cache", rows)

    def threads(self) -> None:
        timings, counts = threads.time_blocks(self.folder, self.passes)
        show("two threads", timings, "alone")
        self.sections["threads"], figures = threads.report(
            self.folder, timings, counts, self.passes
        )
        self.figures |= figures

    def time_worst(self, programs: list[Program]) -> list[Timing]:
        # These run long enough to need few passes.
        passes = min(self.passes, 3)
        return worst.time_programs(self.start_sides(), Side(build_assay()), programs, passes)

    def worst(self) -> None:
        code = self.time_worst(hostile_code.programs())
        print(f"\n{worst.table(code)}")
        precompiles = self.time_worst(hostile_precompiles.programs())
        self.sections["instructions"] = worst.table(code[:SLOWEST_SHOWN])
        self.sections["precompiles"] = worst.table(precompiles)
        for name, timings in (("instruction", code), ("precompile", precompiles)):
            self.figures[f"worst_{name}_ns_per_gas"] = timings[0].assay / timings[0].case.gas


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench evm", description=__doc__)
    parser.add_argument(
        "blocks", nargs="?", type=Path, default=DATA / "mainnet", help="a folder of block files"
    )
    parser.add_argument(
        "--kernels", type=Path, default=DATA / "kernels", help="a folder with main/ and apps/"
    )
    parser.add_argument("--passes", type=int, default=7, help="timings of each case (default 7)")
    parser.add_argument(
        "--suite", choices=[*SUITES, "all"], default="revm", help="what to time (default revm)"
    )
    parser.add_argument("--write", action="store_true", help="also update docs/performance.md")
    options = parser.parse_args()
    if options.passes < 1:
        parser.error("--passes must be at least 1")
    if options.suite != "worst" and not options.blocks.is_dir():
        parser.error(f"{options.blocks} is not a folder")

    bench = Bench(options)
    for suite in SUITES if options.suite == "all" else [options.suite]:
        getattr(bench, suite)()
    print("", *bench.sections.values(), sep="\n\n")
    if options.write:
        page.write(bench.sections)
    print(json.dumps({name: round(figure, 3) for name, figure in bench.figures.items()}))


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"bench: {error}")
