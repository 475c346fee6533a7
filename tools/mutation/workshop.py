"""Builds programs from a scratch copy of the sources, on top of the checkout's own build."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from mutants import HERE, ROOT, Mutant, write_switched

BUILD = Path(os.environ["ASSAY_BUILD"])


def require(*command: str | Path, folder: Path, settings: dict[str, str] | None = None) -> str:
    environment = os.environ | (settings or {})
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"mutate: {command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def compile_like(original: Path, source: Path, *extra: str) -> Path:
    """Compiles a file with the flags that the build gives another, but with little optimising."""
    database = json.loads((BUILD / "compile_commands.json").read_text())
    command = next(entry["command"] for entry in database if Path(entry["file"]) == original)
    compiler, *flags = shlex.split(command.partition(" -o ")[0])
    result = source.with_suffix(".o")
    require(compiler, *extra, *flags, "-O1", "-w", "-c", source, "-o", result, folder=BUILD)
    return result


def link_like(program: str, objects: list[Path], scratch: Path) -> Path:
    """Links a program again. Objects that come first leave their twins in libraries unused."""
    command = require("ninja", "-t", "commands", "-s", program, folder=BUILD)
    words = shlex.split(command.split("&&")[1].replace(f" -o {program} ", " "))
    # The linker's list of dependencies belongs to the checkout's build.
    words = ["--no-undefined" if word.startswith("--dependency-file") else word for word in words]
    linker, *rest = (word for word in words if not word.endswith(".c.o"))
    require(linker, *objects, *rest, "-o", scratch / program, folder=BUILD)
    return scratch / program


def copy_specification(scratch: Path) -> Path:
    return Path(shutil.copytree(ROOT / "spec", scratch / "spec"))


def build_specification(mutants: list[Mutant], scratch: Path) -> Path:
    """An assay-spec that holds all the mutants."""
    spec = copy_specification(scratch)
    write_switched(mutants, scratch)
    for module in (spec / "Evm").rglob("*.lean"):
        module.write_text("import Evm.Switch\n" + module.read_text())
    shutil.copy(HERE / "Switch.lean", spec / "Evm")
    require("lake", "build", "Runner", folder=spec)
    modules = [path for name in ("Evm", "Runner") for path in (spec / name).rglob("*.lean")]
    printed = Path(".lake/build/ir")
    objects = [
        compile_like(
            ROOT / "spec" / printed / "Runner.c",
            spec / printed / module.relative_to(spec).with_suffix(".c"),
        )
        for module in [*modules, spec / "Evm.lean", spec / "Runner.lean"]
    ]
    return link_like("assay-spec", objects, scratch)


def build_primitives(mutants: list[Mutant], scratch: Path) -> tuple[Path, Path]:
    """An assay and an assay-differential that hold all the mutants."""
    shutil.copytree(ROOT / "src", scratch / "src")
    write_switched(mutants, scratch)
    # The printed code is instantiated only in src/evm, so a header's mutant shows through that.
    sources = {path.relative_to(ROOT) for path in (ROOT / "src/evm").rglob("*.cpp")}
    sources |= {Path(mutant.file) for mutant in mutants if mutant.file.endswith(".cpp")}
    extra = [f"-I{scratch / 'src'}", "-include", str(HERE / "switch.hpp")]
    objects = [compile_like(ROOT / source, scratch / source, *extra) for source in sorted(sources)]
    return link_like("assay", objects, scratch), link_like("assay-differential", objects, scratch)
