"""What the pages name must exist: files, anchors, commands and flags."""

import re
import subprocess
from functools import cache

import pytest
from pages import LANGUAGES, PAGES, ROOT, SHELLS, Page, read

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
FLAG = re.compile(r"(?<![\w-])--[a-z](?:[\w.-]*\w)?(?![\w.-]*\*)")
# An invocation, up to the next command or the flags that it passes on.
INVOCATION = re.compile(
    r"(?:(?<![\w./'\"-])assay|\./dev run) ((?:(?:cert|evm) )?[a-z]\w*)((?:(?! -- )[^|;#])*)"
)


def said_by(*command):
    done = subprocess.run(
        command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    return done.stdout + done.stderr


@cache
def flags_of(command):
    return set(FLAG.findall(said_by(*command.split(), "--help")))


@cache
def commands():
    def under(*group):
        listing = said_by("assay", *group, "--help").partition("Examples:")[0]
        names = re.findall(r"^  ([a-z]\w*)(?:, \w+)?  +[A-Z]", listing, re.MULTILINE)
        return [" ".join([*group, name]) for name in names]

    return {*under(), *under("cert"), *under("evm")}


@cache
def takes(command, flag):
    if flag in flags_of(f"assay {command}"):
        return True
    # Halmos's flags that do nothing here are accepted, and not listed.
    return command == "prove" and "not expected" not in said_by("assay", "prove", "/-", flag + "=1")


def unknown_names(page):
    unknown = []
    typed = [command.text for block in page.blocks() for command in block.commands()]
    for text in typed + page.code_spans():
        for command, rest in INVOCATION.findall(re.sub(r"'[^']*'|\"[^\"]*\"", "''", text)):
            if command not in commands():
                unknown.append(f"assay {command}")
                continue
            flags = FLAG.findall(rest)
            unknown += [f"assay {command} {flag}" for flag in flags if not takes(command, flag)]
        for action in re.findall(r"\./dev ([a-z]+)", text):
            if f"./dev {action}" not in said_by(ROOT / "dev"):
                unknown.append(f"./dev {action}")

    others = re.findall(r"^<!-- flags of: (.*?) -->", page.text, re.MULTILINE)
    known = set().union(*map(flags_of, ["assay", *others, *(f"assay {c}" for c in commands())]))
    # A span that starts with another program's name holds that program's flags.
    ours = [text for text in page.code_spans() + typed if text.startswith(("-", "./dev bench"))]
    flags = [flag for text in ours for flag in FLAG.findall(text)]
    return unknown + [flag for flag in flags if flag not in known and not takes("prove", flag)]


def broken_links(page):
    broken = []
    for link in page.links():
        if link.startswith("https://"):
            continue
        path, _, anchor = link.partition("#")
        file = ((ROOT / page.name).parent / path).resolve()
        if not file.exists() or (anchor and anchor not in (read(file) if path else page).anchors()):
            broken.append(link)
    return broken


@each_page
def test_commands_and_flags_exist(page):
    assert unknown_names(page) == []


@each_page
def test_links_resolve(page):
    assert broken_links(page) == []


@each_page
def test_paths_in_the_examples_tests_and_tools_exist(page):
    named = [
        s for s in page.code_spans() if re.fullmatch(r"(examples|tests|spec|bench)/[\w./-]+", s)
    ]
    # Cargo writes its lock when the benchmark first runs.
    assert [path for path in named if not (ROOT / path.removesuffix("Cargo.lock")).exists()] == []


@each_page
def test_blocks_name_their_language_and_excerpts_are_true(page):
    for block in page.blocks():
        place = f"{block.page}:{block.line}"
        assert block.language in LANGUAGES, f"{place}: name one of {sorted(LANGUAGES)}"
        if block.language not in SHELLS:
            assert not block.lines[0].startswith("$ "), f"{place}: commands go in `console`"
        if source := re.fullmatch(r"from (\S+)", block.note):
            remaining = iter(line.strip() for line in (ROOT / source[1]).read_text().splitlines())
            for line in map(str.strip, block.lines):
                assert line in ("", "…") or line in remaining, f"{place}: {line}"


def test_the_readme_leads_to_every_page():
    linked = {link.partition("#")[0] for link in read(ROOT / "README.md").links()}
    assert {page.name for page in PAGES if page.name.startswith("docs/")} - linked == set()


def test_what_does_not_exist_is_found():
    text = """
# A `heading`
[a](#a-heading) [b](#absent) [c](prove.md#verdicts) [d](prove.md#absent) [e](absent.md)
`--json` `--absent N` `--early-exit` `forge build --sizes` `assay absent` `./dev absent`
<!-- not run: it needs a node -->
```sh
assay replay URL --follow \\
    --loop 2
assay deploy . --yes -- --unlocked
```
"""
    page = Page("docs/page.md", text)
    assert broken_links(page) == ["#absent", "prove.md#absent", "absent.md"]
    assert unknown_names(page) == [
        "assay replay --loop",
        "assay absent",
        "./dev absent",
        "--absent",
    ]
