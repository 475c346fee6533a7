"""Reads the manual's Markdown. docs/contributing.md says how a page is written."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHELLS = {"sh", "console"}
# Any other name is refused, so that no commands hide in a block that is not run.
LANGUAGES = SHELLS | {"python", "text", "solidity", "toml", "json", "yaml", "lean", "cpp", "cmake"}
FENCE = re.compile(
    r"^(?: *<!-- (?P<note>[^\n]*) -->\n)?(?P<indent> *)```(?P<language>[^\n]*)\n"
    r"(?P<body>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass
class Command:
    place: str
    text: str
    # None where the page does not show what it prints.
    output: list[str] | None

    @property
    def status(self) -> int:
        stated = re.search(r"# exits with (\d+)$", self.text)
        return int(stated[1]) if stated else 0


@dataclass
class Block:
    page: str
    line: int
    language: str
    lines: list[str]
    # The comment on the line above.
    note: str

    @property
    def is_run(self) -> bool:
        return not re.fullmatch(r"not run: \S.*", self.note)

    def commands(self) -> list[Command]:
        if self.language == "python":
            script = "\n".join(["\"$ASSAY_PYTHON\" - <<'END'", *self.lines, "END"])
            return [Command(f"{self.page}:{self.line}", script, None)]
        if self.language not in SHELLS:
            return []
        found: list[Command] = []
        for number, line in enumerate(self.lines, self.line):
            place = f"{self.page}:{number}"
            if found and found[-1].text.endswith("\\"):
                found[-1].text += "\n" + line
            elif self.language == "sh":
                if line and not line.startswith("#"):
                    found.append(Command(place, line, None))
            elif line.startswith("$ "):
                found.append(Command(place, line[2:], []))
            else:
                assert found and found[-1].output is not None, f"{place}: output before a command"
                found[-1].output.append(line)
        return found


@dataclass
class Page:
    name: str
    text: str

    def blocks(self) -> list[Block]:
        return [
            Block(
                self.name,
                self.text.count("\n", 0, fence.start("body")) + 1,
                fence["language"],
                [line.removeprefix(fence["indent"]) for line in fence["body"].splitlines()],
                fence["note"] or "",
            )
            for fence in FENCE.finditer(self.text)
        ]

    def commands_to_run(self) -> list[Command]:
        return [command for block in self.blocks() if block.is_run for command in block.commands()]

    def prose(self) -> str:
        return FENCE.sub("", self.text)

    def code_spans(self) -> list[str]:
        return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose())]

    def links(self) -> list[str]:
        return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", self.prose()))

    def anchors(self) -> set[str]:
        """As GitHub makes them."""
        headings = re.findall(r"^#+ (.*)", self.prose(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def read(file: Path) -> Page:
    return Page(str(file.relative_to(ROOT)), file.read_text(encoding="utf-8"))


PATTERNS = ["README.md", "docs/*.md", "examples/README.md", "examples/*/README.md"]
PAGES = [read(file) for pattern in PATTERNS for file in sorted(ROOT.glob(pattern))]
