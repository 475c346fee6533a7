"""Datasets from a real node, checked against what was planted and what the node itself says."""

import contextlib
import json
import subprocess
import time
from dataclasses import replace

import pytest
from distributed import Client, LocalCluster

import assay
import assay.cluster

FORK = ["--fork", "cancun"]
DATASETS = [
    "transactions",
    "logs",
    "traces",
    "balance_diffs",
    "erc20_transfers",
    "erc721_transfers",
    "false_transfers",
    "sandwiches",
]

WITNESS = """
contract Witness {
    event Transfer(address indexed from, address indexed to, uint256 value);
    mapping(address => uint256) public balanceOf;
    uint256 public totalSupply;

    fallback() external {
        // Far more gas than any of the transactions allows.
        for (uint256 i = 0; i < 30; i++) balanceOf[address(uint160(i))] = 1;
        emit Transfer(msg.sender, address(this), balanceOf[msg.sender]);
        assembly { mstore(0, 1) return(0, 32) }
    }
}
"""


def text(cell):
    return None if cell is None else "0x" + cell.hex()


@pytest.fixture(scope="module")
def whole(chain):
    return assay.Replay(chain.url, blocks=(chain.first, chain.last), options=FORK)


@pytest.fixture(scope="module")
def start(chain, whole):
    return replace(whole, blocks=(chain.first, chain.first + 29))


@pytest.fixture(scope="module")
def tables(whole):
    return whole.tables(DATASETS)


def rows_in(table, replay):
    return [row for row in table.to_pylist() if row["block_number"] <= replay.blocks[1]]


def test_finds_each_lie_and_nothing_else(chain, tables):
    found = tables["false_transfers"].to_pylist()
    assert sorted((text(row["transaction_hash"]), text(row["holder"])) for row in found) == sorted(
        (lie["transaction"], lie["holder"]) for lie in chain.lies
    )
    assert {(row["kind"], row["logged_change"], row["real_change"]) for row in found} == {
        ("less_than_logged", str(10**18), str(9 * 10**17)),
        ("nothing_moved", str(2**256 - 1), "0"),
        ("nothing_moved", str(1 - 2**256), "0"),
    }
    assert tables["erc20_transfers"].num_rows > 1000
    assert tables["erc721_transfers"].num_rows > 30
    assert 2**256 - 1 in assay.integers(tables["erc20_transfers"], "value")


def test_finds_each_sandwich_and_nothing_else(chain, tables):
    names = {"front": "front_transaction_hash", "victim": "transaction_hash"}
    names |= {"back": "back_transaction_hash", "pool": "pool"}
    found = tables["sandwiches"].to_pylist()
    assert [{key: text(row[name]) for key, name in names.items()} for row in found] == (
        chain.sandwiches
    )
    assert {row["protocol"] for row in found} == {"uniswap_v2", "uniswap_v3"}
    assert {text(row["token_in"]) for row in found} == {chain.contracts["Token"]}


def test_logs_and_receipts_are_those_of_the_node(chain, tables, start):
    first, last = start.blocks
    receipts = [
        receipt
        for number in range(first, last + 1)
        for receipt in chain.node.ask("eth_getBlockReceipts", hex(number))
    ]
    assert [
        (text(row["transaction_hash"]), row["gas_used"], row["gas_price"], row["success"])
        for row in rows_in(tables["transactions"], start)
    ] == [
        (r["transactionHash"], *(int(r[k], 16) for k in ["gasUsed", "effectiveGasPrice", "status"]))
        for r in receipts
    ]
    logs = chain.node.ask("eth_getLogs", {"fromBlock": hex(first), "toBlock": hex(last)})
    assert [
        (row["log_index"], text(row["address"]), text(row["topic1"]), text(row["data"]))
        for row in rows_in(tables["logs"], start)
    ] == [(int(log["logIndex"], 16), log["address"], log["topics"][1], log["data"]) for log in logs]


def test_traces_are_those_of_the_node(chain, tables, start):
    def of_node(trace):
        action, result = trace["action"], trace["result"]
        numbers = (int(n, 16) for n in [action["value"], action["gas"], result["gasUsed"]])
        place = "_".join(map(str, trace["traceAddress"]))
        outcome = (action["input"], result["output"], trace.get("error"), trace["subtraces"])
        return (place, action["from"], action["to"], *numbers, *outcome)

    def of_ours(row):
        parties = (text(row["action_from"]), text(row["action_to"]))
        numbers = (int(row["action_value"]), row["action_gas"], row["result_gas_used"])
        data = (text(row["action_input"]), text(row["result_output"]))
        return (row["trace_address"], *parties, *numbers, *data, row["error"], row["subtraces"])

    numbers = range(start.blocks[0], start.blocks[1] + 1)
    traces = [trace for number in numbers for trace in chain.node.ask("trace_block", hex(number))]
    assert list(map(of_ours, rows_in(tables["traces"], start))) == list(map(of_node, traces))


def test_balances_end_where_the_node_has_them(chain, tables):
    diffs = tables["balance_diffs"]
    final = dict(zip(diffs["address"].to_pylist(), assay.integers(diffs, "to_value"), strict=True))
    assert len(final) > len(chain.accounts)
    for address, balance in final.items():
        assert balance == int(chain.node.ask("eth_getBalance", text(address), hex(chain.last)), 16)


def test_calls_give_what_the_node_gives(chain, start):
    token = chain.contracts["Token"]
    calls = replace(start, calls=f"{token} totalSupply()(uint256)").table("eth_calls")
    request = {"to": token, "data": "0x18160ddd"}
    assert assay.integers(calls, "decoded") == [
        int(chain.node.ask("eth_call", request, hex(number)), 16)
        for number in range(start.blocks[0], start.blocks[1] + 1)
    ]


def test_a_condition_can_compare_a_call_with_its_old_value(chain, tables, start):
    token = chain.contracts["Token"]
    calls = [f"supply={token} totalSupply()(uint256)"]
    where = f"tx.called[{token}] && supply < old(supply)"
    found = replace(start, calls=calls, where=where).tables(["transactions", "eth_calls"])
    burns = [
        row["transaction_hash"]
        for row in rows_in(tables["erc20_transfers"], start)
        if row["to_address"] == bytes(20)
    ]
    assert burns
    assert found["transactions"]["transaction_hash"].to_pylist() == burns
    assert found["eth_calls"]["transaction_hash"].to_pylist() == burns


def test_an_override_is_marked_and_is_lent_gas(chain, tables, start, tmp_path):
    liar = chain.contracts["Liar"]
    (tmp_path / "Witness.sol").write_text(WITNESS)
    shadow = replace(start, overrides={liar: tmp_path / "Witness.sol"}, out=tmp_path / "out")
    rows = shadow.table("erc20_transfers").to_pylist()
    assert all(row.pop("shadow") for row in rows)
    assert all("__shadow_erc20_transfers__" in file.name for file in tmp_path.glob("out/*.parquet"))

    def part(rows, of_liar):
        return [row for row in rows if (text(row["erc20"]) == liar) == of_liar]

    real = rows_in(tables["erc20_transfers"], start)
    assert part(rows, False) == part(real, False)
    assert [text(row["to_address"]) for row in part(rows, True)] == [liar] * len(part(real, True))
    assert part(real, True)


def test_two_workers_give_the_same_tables_even_if_one_is_killed(whole, tables, tmp_path):
    # The first task to come by kills the worker that runs it.
    program = tmp_path / "assay"
    program.write_text(
        f'#!/bin/sh\nmkdir "{tmp_path}/killed" 2>/dev/null && kill -9 $PPID\nexec assay "$@"\n'
    )
    program.chmod(0o700)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as client,
    ):
        first_workers = set(client.scheduler_info()["workers"])
        assert assay.cluster.tables(client, replace(whole, chunk=64), DATASETS) == tables
        hurt = replace(whole, chunk=50, program=program, out=tmp_path / "out")
        assert assay.cluster.tables(client, hurt, DATASETS) == tables
        assert len(first_workers - set(client.scheduler_info()["workers"])) == 1


def test_output_follows_a_reorganisation(chain, tmp_path):
    node = chain.node

    def written():
        files = sorted(tmp_path.glob("*.jsonl"))
        return [json.loads(line)["block_hash"] for file in files for line in file.open()]

    def await_the_tip():
        numbers = range(chain.last - 110, node.height() + 1)
        wanted = [node.ask("eth_getBlockByNumber", hex(n), False)["hash"] for n in numbers]
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            with contextlib.suppress(FileNotFoundError):
                if written() == wanted:
                    return
            time.sleep(0.1)
        assert written() == wanted

    fork_point = node.ask("evm_snapshot")
    for _ in range(3):
        node.mine()
    command = ["assay", "replay", chain.url, *FORK, "--follow", f"--blocks={chain.last - 110}:"]
    command += ["--dataset=blocks", "--format=jsonl", f"--out={tmp_path}"]
    with subprocess.Popen(command) as follower:
        try:
            await_the_tip()
            node.ask("evm_revert", fork_point)
            node.send(chain.accounts[0], chain.accounts[1], "", 1)
            for _ in range(4):
                node.mine()
            await_the_tip()
        finally:
            follower.kill()
