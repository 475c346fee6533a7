import contextlib
import json
import subprocess
import threading

import pytest
from cases import SOURCE, Chain, assay

import traffic
from anvil import anvil


@contextlib.contextmanager
def watch(url, *arguments):
    """Gives a function that waits for the next alert."""
    command = ["assay", "watch", "--rpc", url, "--interval", "0.05", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watcher:
        patience = threading.Timer(120, watcher.kill)
        patience.start()
        try:
            assert any(line.startswith(b"watching from") for line in watcher.stderr)
            yield lambda: json.loads(
                watcher.stdout.readline() or pytest.fail(str(watcher.stderr.read()))
            )
        finally:
            patience.cancel()
            watcher.kill()


def alerts_of(node, first, *arguments):
    blocks = ["--from-block", first, "--to-block", node.height()]
    done = assay("watch", "--rpc", node.url, *blocks, *arguments)
    assert done.returncode == (1 if done.stdout else 0), done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_pending_transaction_that_would_break_an_invariant_is_told_before_it_is_mined(node):
    with watch(node.url, f"{node.coin}={SOURCE}:Coin") as next_alert:
        node.call(node.alice, node.coin, "transfer", node.bob, 5)
        node.call(node.alice, node.coin, "mint", 5)
        harmful = node.call(node.alice, node.coin, "transfer", node.alice, 5)
        alerts = [next_alert(), next_alert()]
        assert node.ask("eth_getTransactionReceipt", harmful) is None
        node.mine()
        alerts += [next_alert(), next_alert()]
    assert {alert["transaction"] for alert in alerts} == {harmful}
    assert [(alert["pending"], alert["source"]["line"]) for alert in alerts] == [
        (True, 4),
        (True, 21),
        (False, 4),
        (False, 21),
    ]


def test_reads_immutables_and_conditions_and_says_what_it_cannot_watch(node):
    first = node.height() + 1
    node.call(node.bob, node.coin, "mint", 1)
    node.mine()
    supply = ["--call", f"supply={node.coin} totalSupply()(uint256)"]
    watched = [f"{node.coin}={SOURCE}:Coin", *supply, "--where", "supply < 2 * old(supply)"]
    assert alerts_of(node, first, *watched) == []
    node.call(node.bob, node.coin, "mint", 10**24)
    node.mine()
    broken, condition = alerts_of(node, first, *watched)
    assert (broken["source"]["line"], condition["alert"]) == (5, "condition")
    notes = assay("watch", "--rpc", node.url, "--to-block", 1, *watched).stderr
    assert "Cases.sol:6 is not watched" in notes


def test_sees_a_watched_account_lose_its_tokens(node):
    node.call(node.alice, node.coin, "approve", node.bob, 5)
    theft = node.call(node.bob, node.coin, "transferFrom", node.alice, node.bob, 5)
    node.mine()
    held = ["--call", f"held={node.coin} balanceOf(address)(uint256) {node.alice}"]
    (alert,) = alerts_of(node, node.height(), node.alice, *held, "--where", "held >= old(held)")
    assert alert["transaction"] == theft


def test_tells_of_each_planted_sandwich_and_no_other():
    with anvil() as url:
        made = traffic.generate(url, 60)
        node = traffic.Node(url)
        node.url = url
        alerts = alerts_of(node, 2, made["contracts"]["Token"])
        assert alerts_of(node, 2, made["contracts"]["Liar"]) == []
    assert made["sandwiches"]
    assert [(a["alert"], a["transactions"][0]) for a in alerts] == [
        ("sandwich", planted["front"]) for planted in made["sandwiches"]
    ]


def test_misses_no_block_while_the_node_restarts(tmp_path):
    saved = ["--state", str(tmp_path / "state.json"), "--preserve-historical-states"]
    with contextlib.ExitStack() as lasting:
        with anvil(*saved) as url:
            node = Chain(url)
            options = [node.coin, "--where", "false", "--no-pending", "--retries", 0]
            next_alert = lasting.enter_context(watch(url, *options))
        # These are mined where the watcher cannot see them.
        with anvil(*saved) as elsewhere:
            unseen = traffic.Node(elsewhere)
            unseen.selectors = node.selectors
            sent = []
            for amount in range(3):
                sent.append(unseen.call(node.bob, node.coin, "mint", amount))
                unseen.mine()
        with anvil(*saved, port=int(url.rpartition(":")[2])):
            assert [next_alert()["transaction"] for _ in sent] == sent
