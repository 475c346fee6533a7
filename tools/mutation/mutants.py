"""Finds the places where the specification and the C++ can be broken."""

import hashlib
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
OPERATORS = ["constant", "comparison", "fork guard"]
NEIGHBOURS = {"<": "≤", "≤": "<", ">": "≥", "≥": ">", "==": "!=", "!=": "=="}

# Comments and strings, then what types, patterns and proofs of termination depend on.
NOT_VALUES = re.compile(
    r'/-.*?-/|--[^\n]*|"[^"\n]*"|(?:BitVec|setWidth|BitVec\.of(?:Nat|Int)) \d+|if h :[^\n]*'
    r"|^ *\|[^\n]*?=>|^[^\n]*\[OfNat[^\n]*|^def powNat.*?\n\n|^(?:@\[\w+\] )?theorem.*?\n\n",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Mutant:
    """Replaces the characters of a file from `start` to `end`."""

    operator: str
    file: str
    start: int
    end: int
    replacement: str
    line: int
    # Its line, with the change marked. Unlike the line's number, this outlives edits elsewhere.
    marked: str

    @staticmethod
    def at(operator: str, file: str, text: str, span: tuple[int, int], new: str) -> "Mutant":
        start, end = span
        before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
        marked = " ".join(f"{before}«{text[start:end]} → {new}»{after}".split())
        return Mutant(operator, file, start, end, new, text.count("\n", 0, start) + 1, marked)

    def switched(self, number: int, original: str) -> str:
        """What behaves as the mutant if it has the active number, and otherwise as before."""
        if not self.file.endswith(".lean"):
            if not self.replacement:
                return f"(assay::is_mutant({number}) ? void() : void({original}))"
            return f"(assay::is_mutant({number}) ? ({self.replacement}) : ({original}))"
        if self.operator == "comparison":
            return f'mutant[{number} "{self.replacement}" "{original}"]'
        return f"(Mutant.pick {number} {self.replacement} {original})"


def write_switched(mutants: list[Mutant], scratch: Path) -> None:
    """Puts all the mutants into a copy of the sources, numbered from 1."""
    for number, mutant in sorted(enumerate(mutants, 1), key=lambda pair: -pair[1].start):
        text = (scratch / mutant.file).read_text()
        switched = mutant.switched(number, text[mutant.start : mutant.end])
        (scratch / mutant.file).write_text(text[: mutant.start] + switched + text[mutant.end :])


def mutants_in(path: Path, forks: list[str], flags: list[str]) -> Iterator[Mutant]:
    text = path.read_text()
    code = NOT_VALUES.sub(lambda match: " " * len(match[0]), text)

    def mutant(operator: str, match: re.Match[str], new: str) -> Mutant:
        return Mutant.at(operator, str(path.relative_to(ROOT)), text, match.span(), new)

    for match in re.finditer(r"(?<![\w.'])(0x[0-9a-f]+|\d+)(?![\w.])", code):
        raised = int(match[0], 0) + 1
        yield mutant("constant", match, hex(raised) if "x" in match[0] else str(raised))
    for match in re.finditer(r"(?<= )([<>≤≥]|[=!]=)(?= )", code):
        yield mutant("comparison", match, NEIGHBOURS[match[0]])
    for match in re.finditer(rf"\b(?:parentR|r)ules\.({'|'.join(flags)})\b", code):
        yield mutant("fork guard", match, f"(!{match[0]})")
    if path.name == "Rules.lean":
        for match in re.finditer(r"(?<=:= )(true|false)\b", code):
            yield mutant("fork guard", match, "false" if match[0] == "true" else "true")
    if path.name == "Opcodes.lean":
        for match in re.finditer(rf"(?<=, )\.({'|'.join(forks[1:])})(?=,)", code):
            yield mutant("fork guard", match, "." + forks[forks.index(match[1]) - 1])


def specification_mutants() -> list[Mutant]:
    rules = (ROOT / "spec/Evm/Rules.lean").read_text()
    forks = re.findall(r"\| (\w+)", rules.partition("inductive Fork")[2].partition("deriving")[0])
    flags = re.findall(r"(\w+) : Bool", rules)
    files = sorted((ROOT / "spec/Evm").rglob("*.lean"))
    return [mutant for path in files for mutant in mutants_in(path, forks, flags)]


def sample(mutants: list[Mutant], count: int, seed: int) -> list[Mutant]:
    """As many of each operator, spread over the files, so that no long table takes them all."""

    def rank(mutant: Mutant) -> bytes:
        return hashlib.sha256(f"{seed} {mutant.file} {mutant.marked}".encode()).digest()

    turns: dict[Mutant, int] = {}
    taken: dict[tuple[str, str], int] = {}
    for mutant in sorted(mutants, key=rank):
        group = (mutant.operator, mutant.file)
        turns[mutant] = taken[group] = taken.get(group, 0) + 1
    chosen: list[Mutant] = []
    for index, operator in enumerate(OPERATORS):
        alike = [mutant for mutant in turns if mutant.operator == operator]
        chosen += sorted(alike, key=lambda mutant: turns[mutant])[: (count + 2 - index) // 3]
    return sorted(chosen, key=lambda mutant: (mutant.file, mutant.start))


def equivalents() -> dict[tuple[str, str], str]:
    """The mutants of the specification that no input can tell from it, with the reason."""
    listed = tomllib.loads((HERE / "equivalent.toml").read_text())
    return {(file, part): why for file, parts in listed.items() for part, why in parts.items()}


def primitive_mutants() -> list[Mutant]:
    mutants = []
    for file, changes in tomllib.loads((HERE / "primitives.toml").read_text()).items():
        text = (ROOT / file).read_text()
        for change in changes:
            before, original, new, after = re.split("«| →|»", change)
            pieces = (
                r"\s+".join(map(re.escape, re.split(" +", s))) for s in (before, original, after)
            )
            found = list(re.finditer("{}({}){}".format(*pieces), text))
            if len(found) != 1:
                print(f"NOT RUN, as {file} now has {len(found)} places for it: {change}")
                continue
            operator = "expression" if new else "omission"
            mutants.append(Mutant.at(operator, file, text, found[0].span(1), new.strip()))
    return mutants
