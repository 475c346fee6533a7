"""Breaks the specification, the IR and the C++ primitives in small ways, and says what notices."""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from checks import PlainCopy, Stage, running_stages
from mutants import (
    HERE,
    ROOT,
    Mutant,
    equivalents,
    primitive_mutants,
    sample,
    specification_mutants,
)
from workshop import BUILD, build_primitives, build_specification, require

CHECKS = ["proofs", "vectors", "differential"]
# It notices any change to what is printed, right or wrong, so it never counts as a catch.
DRIFT = "drift"


@dataclass
class Result:
    place: str
    change: str
    # Whether each check that ran caught it.
    caught: dict[str, bool] = field(default_factory=dict)

    def is_caught(self) -> bool:
        return any(self.caught.get(check) for check in CHECKS)


def judge(
    mutants: list[Mutant], stages: list[Stage], options: argparse.Namespace
) -> Iterator[Result]:
    for stage in stages:
        if stage.is_cheap and (complaint := stage.run(0)):
            sys.exit(f"mutate: {stage.check} fails even without a mutant: {complaint}")
    for number, mutant in enumerate(mutants, 1):
        result = Result(f"{mutant.file}:{mutant.line}", mutant.marked)
        for stage in stages:
            is_settled = (
                result.caught.get(stage.check) if options.every_check else result.is_caught()
            )
            if is_settled or stage.check in options.without:
                continue
            is_caught = stage.run(number) is not None
            # That a sample missed it says nothing of the whole check.
            if is_caught or not stage.is_cheap:
                result.caught[stage.check] = is_caught
        yield result


def selected(mutants: list[Mutant], options: argparse.Namespace) -> list[Mutant]:
    return [m for m in mutants if re.search(options.only, f"{m.file}:{m.line} {m.marked}")]


def mutate_specification(options: argparse.Namespace, scratch: Path) -> Iterator[Result]:
    mutants = specification_mutants()
    total = len(mutants)
    for file, part in equivalents():
        named = [mutant for mutant in mutants if mutant.file == file and part in mutant.marked]
        if len(named) != 1:
            sys.exit(f"equivalent.toml: {file} has {len(named)} mutants with: {part}")
        mutants.remove(named[0])
    print(f"It has {total} mutants, of which {total - len(mutants)} are listed as equivalent.")
    mutants = sample(selected(mutants, options), options.count, options.seed)
    if not mutants:
        return
    program = build_specification(mutants, scratch / "switched")
    tester: list[str | Path] = [program, "statetest", "--fail-fast"]
    plain = PlainCopy(mutants, scratch / "plain")
    stages = running_stages(program, BUILD / "assay-differential", tester)
    stages += [Stage("proofs", plain.proofs), Stage(DRIFT, plain.drift)]
    yield from judge(mutants, stages, options)


def mutate_ir(options: argparse.Namespace, scratch: Path) -> Iterator[Result]:
    spec = ROOT / "spec"
    require("lake", "build", "Proofs.Refinement", folder=spec)
    settings = {"ASSAY_MUTANTS": str(options.count // 2), "ASSAY_SEED": str(options.seed)}
    output = require("lake", "env", "lean", HERE / "IrMutants.lean", folder=spec, settings=settings)
    for definition, change, refusal in map(json.loads, output.splitlines()):
        if re.search(options.only, f"{definition} {change}"):
            remark = f" ({refusal})" if refusal else ""
            yield Result(definition, change + remark, {"proofs": refusal is not None})


def mutate_primitives(options: argparse.Namespace, scratch: Path) -> Iterator[Result]:
    mutants = selected(primitive_mutants(), options)
    if not mutants:
        return
    assay, server = build_primitives(mutants, scratch)
    tester: list[str | Path] = [assay, "evm", "statetest", "--jobs", "1"]
    yield from judge(mutants, running_stages(BUILD / "assay-spec", server, tester), options)


KINDS = {"specification": mutate_specification, "ir": mutate_ir, "primitives": mutate_primitives}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev spec mutate", description=__doc__)
    add = parser.add_argument
    add("--kind", action="append", choices=KINDS, help="only this kind; may be repeated")
    add("--count", type=int, default=60, help="of the specification; the IR gets half (60)")
    add("--seed", type=int, default=1, help="picks the sample (default: 1)")
    add("--only", default="", metavar="REGEX", help="only mutants whose place or text matches")
    add("--every-check", action="store_true", help="go on after a check has caught a mutant")
    skippable = [*CHECKS, DRIFT]
    add("--without", action="append", default=[], choices=skippable, help="leave a check out")
    return parser.parse_args()


def show(result: Result) -> None:
    words = {True: "caught", False: "missed", None: "-"}
    columns = [f"{words[result.caught.get(check)]:<{len(check) + 1}}" for check in [*CHECKS, DRIFT]]
    verdict = "" if result.is_caught() else "SURVIVED "
    print(*columns, f"{verdict}{result.place}  {result.change}", flush=True)


def main() -> int:
    options = parse_options()
    summaries, everything = [], []
    for kind in options.kind or KINDS:
        print(f"\n== {kind}\n" + "  ".join([*CHECKS, DRIFT]), flush=True)
        results = []
        with tempfile.TemporaryDirectory(prefix="assay-mutants-") as scratch:
            for result in KINDS[kind](options, Path(scratch)):
                show(result)
                results.append(result)
        ran = Counter(check for result in results for check in result.caught)
        hits = Counter(check for result in results for check, hit in result.caught.items() if hit)
        scores = ", ".join(
            f"{check} {hits[check]} of {ran[check]}" for check in CHECKS if ran[check]
        )
        apart = f"; apart, the drift gate {hits[DRIFT]} of {ran[DRIFT]}" if ran[DRIFT] else ""
        caught = sum(result.is_caught() for result in results)
        summaries.append(f"{kind}: {caught} of {len(results)} caught ({scores}{apart})")
        everything += results
    print("", *summaries, sep="\n")
    return 0 if everything and all(result.is_caught() for result in everything) else 1


if __name__ == "__main__":
    sys.exit(main())
