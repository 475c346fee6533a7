"""Datasets from block files: their formats, resuming, and what is refused."""

import csv
import json
import resource
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pytest

import assay
import assay.cluster

ROOT = Path(__file__).resolve().parents[2]
CHAIN = ROOT / "examples" / "chain"
MAINNET = ROOT.parent / "shared" / "data" / "mainnet" / "blocks"
FIRST = 30_000_001

needs_mainnet = pytest.mark.skipif(not MAINNET.exists(), reason=f"{MAINNET} is absent")


def replay(out, *options, source=CHAIN, dataset="transactions", **settings):
    command = ["assay", "replay", source, "--out", out, "--dataset", dataset, *options]
    return subprocess.run(command, capture_output=True, text=True, **settings)


def files(folder):
    """By name, with what changes when one is written again."""
    return {file.name: file.stat().st_mtime_ns for file in folder.iterdir() if file.is_file()}


def token():
    return "0x" + assay.Replay(CHAIN).table("logs")["address"][0].as_py().hex()


def test_three_formats_hold_the_same_values(tmp_path):
    def spelt(cell):
        return "0x" + cell.hex() if isinstance(cell, bytes) else cell

    table = assay.Replay(CHAIN).table("transactions")
    rows = [{name: spelt(cell) for name, cell in row.items()} for row in table.to_pylist()]
    assert table.schema.field("block_number").type == pa.uint32()
    for name in ["csv", "jsonl"]:
        assert replay(tmp_path, "--format", name).returncode == 0
    stem = tmp_path / "ethereum__transactions__30000001_to_30000003"
    assert [json.loads(line) for line in stem.with_suffix(".jsonl").open()] == rows
    for line, row in zip(csv.DictReader(stem.with_suffix(".csv").open()), rows, strict=True):
        assert float(line.pop("value_f64")) == row.pop("value_f64")
        assert line == {k: "" if v is None else str(v).lower() for k, v in row.items()}


def test_text_from_the_chain_stays_text(tmp_path):
    name = b'=1+1;@x,"\n-2\xff\x1b'
    # Returns the string: its offset, its length and its bytes.
    code = f"0x60205f5260{len(name):02x}6020527f{name.hex():0<64}60405260605ff3"
    options = ["--call", f"{token()} name()(string)", "--override", f"{token()}={code}"]
    options += ["--blocks", f"{FIRST}:{FIRST}"]
    for kind in ["csv", "jsonl"]:
        assert replay(tmp_path, *options, "--format", kind, dataset="eth_calls").returncode == 0
    (row,) = csv.DictReader(next(tmp_path.glob("*.csv")).open(encoding="utf-8"))
    assert row["decoded"] == "'=1+1;'@x,\"\n'-2\ufffd\ufffd"
    assert name.hex() in row["output_data"]
    line = json.loads(next(tmp_path.glob("*.jsonl")).read_text(encoding="ascii"))
    assert line["decoded"] == name.decode(errors="replace")


def test_a_rerun_writes_only_what_is_missing_or_damaged(tmp_path):
    whole = assay.Replay(CHAIN).table("transactions")
    replay(tmp_path, "--blocks", f"{FIRST + 1}:{FIRST + 1}")
    middle = files(tmp_path)
    assert assay.Replay(CHAIN, out=tmp_path).table("transactions") == whole
    before = files(tmp_path)
    assert len(before) == 3 and middle.items() < before.items()
    assert "wrote 0 rows" in replay(tmp_path).stderr and files(tmp_path) == before

    damaged, lost, kept = sorted(before)
    (tmp_path / damaged).write_bytes(b"PAR1")
    (tmp_path / lost).unlink()
    (tmp_path / ".assay" / "1.partial").write_text("left by a kill")
    assert assay.Replay(CHAIN, out=tmp_path).table("transactions") == whole
    assert files(tmp_path)[kept] == before[kept]
    assert not list(tmp_path.glob(".assay/*.partial"))


def test_files_made_otherwise_are_neither_kept_nor_lost(tmp_path):
    replay(tmp_path, "--where", "!tx.success")
    before = files(tmp_path)
    refused = replay(tmp_path)
    assert refused.returncode == 2 and 'other options (--where "!tx.success")' in refused.stderr
    assert files(tmp_path) == before
    assert replay(tmp_path, "--overwrite").returncode == 0
    whole = assay.Replay(CHAIN).table("transactions")
    assert assay.Replay(CHAIN, out=tmp_path).table("transactions") == whole

    (manifest,) = tmp_path.glob(".assay/*.json")
    fields = json.loads(manifest.read_text())
    for change, cause in [
        ({"hashPrefixes": "0x" + "00" * 12}, "holds a different block 30000003"),
        ({"version": 2}, "in version 2 of the format"),
        ({"blocks": None}, "by another program"),
    ]:
        manifest.write_text(json.dumps(fields | change))
        assert cause in replay(tmp_path).stderr


def test_a_block_that_fails_has_no_rows_and_is_tried_again(tmp_path):
    source, out = tmp_path / "chain", tmp_path / "out"
    shutil.copytree(CHAIN, source)
    spoilt = source / f"{FIRST + 1}.json"
    fields = json.loads(spoilt.read_text())
    fields["block"]["gasUsed"] = "0x1"
    spoilt.write_text(json.dumps(fields))
    with pytest.raises(assay.VerificationError) as failure:
        assay.Replay(source, out=out).table("logs")
    assert [block["number"] for block in failure.value.blocks] == [FIRST + 1]
    assert sorted(files(out)) == [f"ethereum__logs__{n}_to_{n}.parquet" for n in (FIRST, FIRST + 2)]
    assert assay.Replay(CHAIN, out=out).table("logs") == assay.Replay(CHAIN).table("logs")


def test_rows_are_in_order_when_a_later_run_fills_a_gap(tmp_path):
    ends = [CHAIN / f"{FIRST}.json", CHAIN / f"{FIRST + 2}.json"]
    assay.Replay(ends, out=tmp_path).table("logs")
    assert assay.Replay(CHAIN, out=tmp_path).table("logs") == assay.Replay(CHAIN).table("logs")


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_a_full_disk_leaves_no_file(tmp_path, kind):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = replay(tmp_path, "--format", kind, preexec_fn=limit)
    assert done.returncode == 2 and "cannot write transactions" in done.stderr
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("dataset", "where", "keeps"),
    [
        ("transactions", "!success", lambda row: not row["success"]),
        ("transactions", "to_address != address(0)", lambda row: row["to_address"]),
        ("transactions", "tx.value > 1 gwei", lambda row: int(row["value_string"]) > 10**9),
        ("traces", 'action_type == "create"', lambda row: row["action_type"] == "create"),
        ("logs", "address != tx.to || log_index > 0", lambda row: row["log_index"] > 0),
        ("blocks", "tx.creates", lambda row: row["block_number"] == FIRST),
    ],
)
def test_a_condition_keeps_the_rows_that_meet_it(dataset, where, keeps):
    rows = assay.Replay(CHAIN).table(dataset).to_pylist()
    kept = assay.Replay(CHAIN, where=where).table(dataset).to_pylist()
    assert kept == list(filter(keeps, rows)) and 0 < len(kept) < len(rows)


NOBODY = "0x" + "12" * 20


def test_an_override_that_nothing_runs_changes_nothing():
    names = ["transactions", "logs", "traces", "storage_diffs", "balance_diffs", "nonce_diffs"]
    shadows = assay.Replay(CHAIN, overrides={NOBODY: "0xfe"}).tables(names)
    unmarked = {name: table.drop_columns("shadow") for name, table in shadows.items()}
    assert unmarked == assay.Replay(CHAIN).tables(names)


def test_a_call_may_be_written_loosely():
    def calls(text):
        return assay.Replay(CHAIN, calls=f"{token()} {text}").table("eth_calls")

    exact = calls("balanceOf(address)(uint256) tx.from")
    assert any(assay.integers(exact, "decoded"))
    assert calls(" balanceOf( address )  (uint) (tx.from) ") == exact


def test_state_that_a_file_lacks_is_never_taken_as_zero():
    calls = assay.Replay(CHAIN, calls=f"{NOBODY} 0x").table("eth_calls").to_pylist()
    assert {(row["output_data"], row["error"]) for row in calls} == {(None, "unknown_state")}
    with pytest.raises(assay.InputError, match="replay it from a node"):
        assay.Replay(CHAIN, where=f"address({NOBODY}).balance == 0").table("blocks")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--dataset", "log"], "there is no `log`"),
        (["--format", "xlsx"], "not one of"),
        (["--chunk", "0"], "at least 1"),
        (["--where", "tx.vaule > 0"], "tx.value"),
        (["--where", "forall (uint8 x) x < 300"], "cannot be evaluated"),
        (["--call", f"{NOBODY} f(uint8) 256"], "not a value of type uint8"),
        (["--call", f"{NOBODY} f(uint8)"], "takes 1 arguments"),
        (["--call", "0x12 f()"], "not a value of type address"),
        (["--call", "tx.to f()", "--call-each", "block"], "cannot be made after each block"),
        (["--override", NOBODY], "ADDRESS=CODE"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, cause):
    done = replay(tmp_path, *options)
    assert done.returncode == 2 and cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_key_stays_out_of_what_dask_logs():
    parts = assay.cluster.split(assay.Replay("http://127.0.0.1/key", blocks=(5, 20), chunk=10))
    assert [part.blocks for part in parts] == [(5, 9), (10, 19), (20, 20)]
    assert "key" not in repr(parts)


@needs_mainnet
def test_ether_adds_up_on_mainnet():
    """Transfers and fees explain each change of balance, in a block of 2017."""
    tables = assay.Replay(MAINNET / "4370000.json.zst").tables(
        ["blocks", "transactions", "native_transfers", "balance_diffs"]
    )
    (miner,) = tables["blocks"]["author"].to_pylist()
    sums = Counter[object]()
    for row in tables["balance_diffs"].to_pylist():
        sums[row["address"]] += int(row["to_value_string"]) - int(row["from_value_string"])
    moves = [
        (row["from_address"], miner, row["gas_used"] * row["gas_price"])
        for row in tables["transactions"].to_pylist()
    ]
    rewards = []
    for row in tables["native_transfers"].to_pylist():
        if row["transfer_type"] == "reward":
            rewards.append((row["to_address"], int(row["value_string"])))
        else:
            moves.append((row["from_address"], row["to_address"], int(row["value_string"])))
    for payer, payee, value in moves:
        sums[payer] += value
        sums[payee] -= value
    assert len(sums) > 50 and not any(sums.values())
    assert rewards == [(miner, 3 * 10**18)]


@needs_mainnet
def test_findings_on_mainnet():
    blocks = [MAINNET / f"{number}.json.zst" for number in (11743952, 18884981, 18988207, 21688509)]
    tables = assay.Replay(blocks).tables(["sandwiches", "false_transfers"])
    places = ["block_number", "front_transaction_index", "back_transaction_index"]
    assert {tuple(row.values()) for row in tables["sandwiches"].select(places).to_pylist()} == {
        (11743952, 0, 2),
        (11743952, 3, 5),
        (11743952, 8, 127),
        (18988207, 0, 4),
        (21688509, 3, 5),
    }
    liars = {token.as_py().hex()[:8] for token in tables["false_transfers"]["erc20"]}
    # Two tokens of address poisoners, and one that keeps a fee; not WETH, USDT or USDC.
    assert liars >= {"357a1937", "c6b8d045", "48be867b"}
    assert not liars & {"c02aaa39", "dac17f95", "a0b86991"}


def test_the_example_draws_a_picture(tmp_path):
    example = runpy.run_path(str(ROOT / "python" / "examples" / "false_transfers.py"))
    example["main"](str(tmp_path / "plot.png"), str(CHAIN))
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_package_installs_by_path(tmp_path):
    offline = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", str(tmp_path)]
    subprocess.run([*install, ROOT / "python"], check=True)
    assert {"py.typed", "cluster.py"} < {file.name for file in (tmp_path / "assay").iterdir()}
