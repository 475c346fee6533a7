"""Checks the format of every source file and lints it: lint.py BUILD_FOLDER [FILES...]."""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "python"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "assay-dev" / "tidy"
INCLUDE_ROOTS = [ROOT / "src", ROOT / "tests" / "support"]
NOT_WRITTEN = {".git", ".lake", "generated", "node_modules", "target"}


def run(*command: str | Path) -> bool:
    """Runs a check, and shows its output only if it fails."""
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        print(done.stdout.decode(errors="replace"), end="", flush=True)
    return done.returncode == 0


def source_files(path: Path) -> list[Path]:
    """The files at or under a path that people wrote."""
    is_built = path.name == "build" and not path.is_relative_to(ROOT / "src")
    if is_built or path.name in NOT_WRITTEN or path.parent == ROOT / "src" / "generated":
        return []
    if path.is_dir():
        return [file for entry in sorted(path.iterdir()) for file in source_files(entry)]
    if not path.exists():
        sys.exit(f"lint: {path} does not exist")
    return [path]


def is_script(file: Path, interpreter: bytes) -> bool:
    first_line = file.read_bytes().partition(b"\n")[0]
    return first_line.startswith(b"#!") and interpreter in first_line


@cache
def direct_includes(file: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include "(.+?)"', file.read_text(), re.MULTILINE)
    candidates = (folder / name for name in names for folder in [file.parent, *INCLUDE_ROOTS])
    return [candidate.resolve() for candidate in candidates if candidate.is_file()]


@cache
def inputs(unit: Path) -> list[Path]:
    """A translation unit and all of the project's files that it includes."""
    found = [unit]
    for file in found:
        found.extend(header for header in direct_includes(file) if header not in found)
    return found


def precompile(build: Path) -> list[str]:
    """The arguments that spare clang-tidy the parsing of the standard library."""
    flags = ["-O2", "-fPIC", "-fvisibility=hidden", "-DNDEBUG"]
    header, output = ROOT / "cmake" / "standard_library.hpp", build / "lint.pch"
    language = ["-std=c++23", "-x", "c++-header", "-fpch-instantiate-templates"]
    subprocess.run(["clang++", "-c", *language, *flags, header, "-o", output], check=True)
    # The two may be different builds of one version.
    return [*flags, "-include-pch", str(output), "-Xclang", "-fno-validate-pch"]


def tidy(build: Path, files: list[Path]) -> bool:
    """Runs clang-tidy on the units that cover the files, except those that passed as they are."""
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in database}
    # What Lean prints may not exist yet.
    commands = {unit: command for unit, command in commands.items() if unit.suffix == ".cpp"}
    units = [file for file in files if file in commands]
    for header in files:
        if not any(header in inputs(unit) for unit in units):
            units += [unit for unit in commands if header in inputs(unit)][:1]
    settings = subprocess.check_output(["clang-tidy", "--version"]).partition(b"Host")[0]
    settings += (ROOT / ".clang-tidy").read_bytes()
    # clang-tidy is installed apart from the compiler, and lacks its built-in headers.
    resources = subprocess.check_output(["clang++", "-print-resource-dir"], text=True).strip()
    clang_tidy = ["clang-tidy", "--quiet", f"-p={build}", f"--extra-arg=-resource-dir={resources}"]
    clang_tidy += [f"--extra-arg={argument}" for argument in precompile(build)]
    PASSED.mkdir(parents=True, exist_ok=True)

    def check(unit: Path) -> bool:
        command = commands[unit].replace(str(ROOT), "").encode()
        contents = [settings, command, *(file.read_bytes() for file in inputs(unit))]
        stamp = PASSED / hashlib.sha256(b"\0".join(contents)).hexdigest()
        if not stamp.exists() and run(*clang_tidy, unit):
            stamp.touch()
        return stamp.exists()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, units)))


def check_rust(build: Path, files: list[Path]) -> list[bool]:
    folders = {folder for file in files for folder in file.parents if folder.is_relative_to(ROOT)}
    passed = []
    for manifest in sorted(found for folder in folders for found in folder.glob("Cargo.toml")):
        crate = f"--manifest-path={manifest}"
        passed.append(run("cargo", "fmt", "--check", crate))
        # Clippy would first build revm, which takes minutes.
        if not manifest.is_relative_to(ROOT / "bench"):
            target = f"--target-dir={build / 'clippy'}"
            passed.append(run("cargo", "clippy", "--quiet", crate, target, "--", "--deny=warnings"))
    return passed


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    paths = [Path(argument).resolve() for argument in sys.argv[2:]] or [ROOT]
    files = [file for path in paths for file in source_files(path)]
    cpp = [file for file in files if file.suffix in (".cpp", ".hpp")]
    shell = [file for file in files if is_script(file, b"bash")]
    python = [file for file in files if file.suffix == ".py" or is_script(file, b"python")]
    passed = check_rust(build, [file for file in files if file.suffix == ".rs"])
    if shell:
        passed.append(run("shellcheck", "--external-sources", *shell))
    if python:
        passed.append(run("ruff", "format", "--diff", *python))
        passed.append(run("ruff", "check", *python))
        # One at a time, since scripts in different folders may share a name.
        mypy = ["mypy", "--strict", f"--cache-dir={build / 'mypy'}"]
        typed = [file for file in python if "tests" not in file.relative_to(ROOT).parts]
        package = [file for file in typed if file.is_relative_to(PACKAGE)]
        passed.extend(run(*mypy, file) for file in typed if file not in package)
        if package:
            settings = f"--config-file={PACKAGE / 'pyproject.toml'}"
            libraries = f"--python-executable={os.environ['ASSAY_PYTHON']}"
            passed.append(run(*mypy, settings, libraries, *package))
    if cpp:
        passed.append(run("clang-format", "--dry-run", "--Werror", *cpp))
        passed.append(tidy(build, cpp))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
