"""Runs the commands of a page in one shell, in a scratch copy, and compares what they print."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from pages import ROOT, Command

from anvil import anvil

USUAL_NODE = "http://127.0.0.1:8545"
LEFTOVERS = shutil.ignore_patterns(".lake", "__pycache__", "build", "cache", "out", "target")
# The copy has nothing to build.
DEV = """#!/usr/bin/env bash
case $1 in
run) exec assay "${@:2}" ;;
exec | env) exec "${@:2}" ;;
python) exec "$ASSAY_PYTHON" "${@:2}" ;;
*) echo "./dev $1 cannot run in this test; mark its block as not run" && exit 99 ;;
esac
"""
# On one thread, results come in the order of the source, and not as they finish.
ASSAY = """#!/usr/bin/env bash
[[ $1 != prove || $* == *--jobs* ]] || set -- prove --jobs 1 "${@:2}"
exec "$PROGRAM" "$@"
"""


def without_times(text: str) -> str:
    return re.sub(r" *\b\d+\.\d+s\b(, [\d.,]+ Mgas/s)?", " TIME", text)


def matches(shown: list[str], printed: str) -> bool:
    """A line of `…` stands for any lines, and `…` within a line for any of its text."""
    pattern = ""
    for line in without_times("\n".join(shown)).strip("\n").splitlines():
        if line.strip() == "…":
            pattern += r"(?:.*\n)*?"
        else:
            pattern += ".*".join(map(re.escape, line.rstrip().split("…"))) + r"\n"
    # Whether it compiles depends on the cache.
    lines = without_times(printed).strip("\n").splitlines()
    kept = "".join(line.rstrip() + "\n" for line in lines if line != "Compiling...")
    return re.fullmatch(pattern, kept) is not None


def prepare(folder: Path) -> dict[str, str]:
    """Makes the copy, and returns the environment to run in."""
    for part in ("examples", "python/examples"):
        shutil.copytree(ROOT / part, folder / "checkout" / part, ignore=LEFTOVERS)
    (folder / "bin").mkdir()
    for name, text in (("checkout/dev", DEV), ("bin/assay", ASSAY)):
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    # Each page starts with no proofs or answers cached. Builds are shared, since solc is slow.
    builds = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "assay/builds"
    builds.mkdir(parents=True, exist_ok=True)
    (folder / "cache/assay").mkdir(parents=True)
    (folder / "cache/assay/builds").symlink_to(builds)
    (folder / "home").mkdir()
    return {
        "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
        "PROGRAM": shutil.which("assay") or "",
        "HOME": str(folder / "home"),
        "XDG_CACHE_HOME": str(folder / "cache"),
        "ASSAY_PYTHON": os.environ["ASSAY_PYTHON"],
        "PYTHONPATH": str(ROOT / "python/src"),
        "PYTHONDONTWRITEBYTECODE": "1",
        # Forge would download a compiler.
        "FOUNDRY_SOLC": shutil.which("solc") or "solc",
        "FOUNDRY_OFFLINE": "true",
    }


def run_script(script: str, folder: Path, environment: dict[str, str]) -> None:
    with subprocess.Popen(
        ["bash", "-u", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
    ) as shell:
        try:
            shell.wait(timeout=600)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)


def faults_in(commands: list[Command], folder: Path) -> list[str]:
    """How the commands differ from what is shown. Their anvil gets a free port, and not 8545."""
    environment = prepare(folder)
    with contextlib.ExitStack() as nodes:
        script, url, ran = "", None, []
        for command in commands:
            words = command.text.partition(" #")[0].split()
            if words[0] == "anvil":
                expected = ["anvil", "--hardfork", "cancun", "--silent", "&"]
                assert words == expected, f"{command.place}: write `{' '.join(expected)}`"
                url = environment["ETH_RPC_URL"] = nodes.enter_context(anvil())
                continue
            needs_node = USUAL_NODE in command.text or "cast" in words
            assert url or not needs_node, f"{command.place}: the page has not started anvil"
            log = folder / f"{len(ran)}.log"
            text = command.text.replace(USUAL_NODE, url or "")
            quoted = shlex.quote(str(log))
            script += f"{{ {text}\n}} >{quoted} 2>&1\necho $? >{quoted}.status\n"
            ran.append((command, log))
        run_script(script, folder / "checkout", environment)

    faults = []
    for command, log in ran:
        printed = log.read_text().replace(url or USUAL_NODE, USUAL_NODE) if log.exists() else ""
        ending = log.with_suffix(".log.status")
        status = int(ending.read_text()) if ending.exists() else "the end of the shell"
        if status != command.status:
            fault = f"exits with {status}, not {command.status}"
        elif command.output is not None and not matches(command.output, printed):
            fault = "prints something other than the page shows"
        else:
            continue
        faults.append(f"{command.place}: {fault}\n$ {command.text}\n{printed}")
    return faults
