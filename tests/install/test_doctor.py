import json
import shutil
import subprocess


def examine(assay, *arguments, **variables):
    done = assay("doctor", "--json", *arguments, **variables)
    return done.returncode, {tool["name"]: tool for tool in json.loads(done.stdout)["tools"]}


def test_a_package_alone_is_ready(assay):
    status, tools = examine(assay)
    assert status == 0
    assert [name for name in tools if tools[name]["bundled"]] == ["solc", "forge", "parquet"]
    assert tools["slither"]["status"] == "missing"
    assert "to get it: pip install slither-analyzer" in assay("doctor").stdout


def test_it_knows_the_real_tools_and_prefers_them(assay, tmp_path):
    names = ["solc", "forge", "cast", "anvil", "lean", "lake"]
    folders = {shutil.which(name).rpartition("/")[0] for name in [*names, "bash"]}
    _, tools = examine(
        assay, "--timeout", "100", PATH=":".join(sorted(folders, key=len, reverse=True))
    )
    for name in names:
        assert (tools[name]["status"], tools[name]["bundled"]) == ("found", False)
        printed = subprocess.check_output([tools[name]["path"], "--version"], text=True)
        assert tools[name]["version"].count(".") == 2 and tools[name]["version"] in printed


def test_it_says_what_is_wrong_with_a_tool(assay, tmp_path):
    scripts = {
        "solc": (f"{shutil.which('sleep')} 1000", "did not answer in 3 s"),
        "forge": (r"printf '\033[2J\377 1.2'", "gave no version, and printed: \x1b[2J\ufffd 1.2"),
        "cast": ("echo cast 1.0.0; echo no >&2; exit 7", "ended with status 7, and printed: no"),
        "anvil": ("kill -9 $$", "was killed by signal 9"),
        "slither": ("echo needs Python 3.12", "gave no version, and printed: needs Python 3.12"),
    }
    for name, (script, _) in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    status, tools = examine(assay, "--timeout", "3", PATH=tmp_path)
    assert status == 1
    for name, (_, fault) in scripts.items():
        assert (tools[name]["status"], tools[name]["fault"]) == ("broken", fault)
    (tmp_path / "solc").unlink()
    text = assay("doctor", PATH=tmp_path).stdout
    assert "\x1b" not in text and "To mend: forge, cast, anvil, slither." in text


def test_a_program_with_nothing_round_it_says_what_to_get(tmp_path):
    command = [shutil.which("assay"), "doctor"]
    done = subprocess.run(command, env={"HOME": tmp_path}, capture_output=True, text=True)
    assert done.returncode == 1
    assert "To mend: solc, forge." in done.stdout and "getfoundry.sh" in done.stdout
