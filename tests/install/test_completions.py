"""Types into real shells, which load the scripts from where the package has them."""

import os
import pty
import re
import shlex
import shutil
import subprocess

import pytest

# What is typed before Tab, and what the last word becomes.
CASES = {
    "assay pro": "prove",
    "assay evm state": "statetest",
    "assay cert verify --bytec": "--bytecode",
    "assay prove Tok": "Token.sol",
    "assay prove --json --match-t": "--match-test",
    "assay prove --solc Tok": "Token.sol",
    "assay prove --timeout Tok": "Tok",
    "assay prove --solver bit": "bitwuzla",
    "assay audit Token.sol --property reen": "reentrancy",
    "assay replay --format=par": "--format=parquet",
    "assay replay --out To": "Tomes",
    "assay evm run --fork Osa": "Osaka",
    "assay ledger Tok": "Tok",
    "assay completions z": "zsh",
}


def type_into(command, setup, folder):
    """The last word of each case after Tab, as a function that stands in for assay is given it."""
    setup += '; assay() { printf "<%s>\\n" "${@: -1}" >>answers; }'
    # Each line waits for its prompt, since a terminal would take Tab itself before that.
    lines = [f"{setup}; PS1=pro\\mpt:\n", *(f"{case}\t\n" for case in CASES)]
    ours, theirs = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "HOME": folder, "TERM": "xterm", "LANG": "C.UTF-8"}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(
        ["timeout", "--foreground", "-sKILL", "300", "setsid", "-wc", *command],
        cwd=folder,
        env=environment,
        **streams,
    ):
        os.close(theirs)
        for line in lines:
            os.write(ours, line.encode())
            shown = b""
            while not re.search(rb"\n[^\n]*prompt:", shown):
                shown += os.read(ours, 4096)
        os.close(ours)
    return re.findall(r"<(.*?)/?>", (folder / "answers").read_text())


def bash(share, folder):
    script = share / "bash-completion/completions/assay"
    return type_into(["bash", "--norc"], f"source {shlex.quote(str(script))}", folder)


def zsh(share, folder):
    functions = shlex.quote(str(share / "zsh/site-functions"))
    return type_into(
        ["zsh", "-f"], f"fpath+=({functions}); autoload compinit; compinit -uD", folder
    )


def fish(share, folder):
    script = "source $argv[1]; for line in $argv[2..]; echo (complete -C $line); end"
    file = share / "fish/vendor_completions.d/assay.fish"
    command = [shutil.which("fish"), "--no-config", "-c", script, file, *CASES]
    output = subprocess.check_output(command, cwd=folder, env={"HOME": folder}, text=True)
    offers = [line.partition("\t")[0].removesuffix("/") for line in output.splitlines()]
    return [offer or case.split()[-1] for offer, case in zip(offers, CASES, strict=True)]


@pytest.mark.parametrize("shell", [bash, zsh, fish])
def test_tab_completes(shell, tree, tmp_path):
    (tmp_path / "Token.sol").touch()
    (tmp_path / "Tomes").mkdir()
    assert dict(zip(CASES, shell(tree / "share", tmp_path), strict=True)) == CASES
