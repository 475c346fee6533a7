from pathlib import Path

import pytest
from cases import assay, report

import traffic


@pytest.fixture
def chain(node):
    node.compiled |= traffic.compile_contracts(Path(__file__).with_name("Scanned.sol"))
    return node


def scan(chain, address, name, *flags, status):
    found = report("audit", address, "--rpc", chain.url, "--property", name, *flags, status=status)
    (result,) = found["results"]
    return result


def repeat(chain, result):
    """Sends the counterexample's calls to the node, and gives whether each succeeded."""
    outcomes = []
    for call in result["counterexample"]["calls"]:
        chain.ask("anvil_impersonateAccount", call["sender"])
        chain.ask("anvil_setBalance", call["sender"], hex(traffic.ETHER))
        sent = chain.send(call["sender"], call["to"], call["calldata"][2:])
        chain.mine()
        outcomes.append(chain.ask("eth_getTransactionReceipt", sent)["status"] == "0x1")
    return outcomes


def test_a_wallet_can_be_taken_over_until_it_is_initialised(chain):
    wallet = chain.deploy("Wallet")
    before = chain.height()
    chain.call(chain.alice, wallet, "initialise")
    chain.mine()

    safe = scan(chain, wallet, "takeover", status=0)
    assert safe["verdict"] == "proved"
    assert any(chain.alice in assumption for assumption in safe["assumptions"])

    taken = scan(chain, wallet, "takeover", "--block", before, status=1)
    assert taken["verdict"] == "refuted"
    assert taken["counterexample"]["start"] == "assumed-state"
    state = {entry["name"]: entry["value"] for entry in taken["counterexample"]["state"]}
    assert state["block"].startswith(f"{before} ")
    assert state["slot 0x0"] == "0x0"
    assert len(taken["counterexample"]["calls"]) == 2


def test_a_stranger_chooses_the_code_to_delegate_to(chain):
    result = scan(chain, chain.deploy("Runner"), "takeover", status=1)
    assert "delegatecall" in result["counterexample"]["failure"]


@pytest.mark.parametrize("name", ["Guild", "Asker"])
def test_a_mapping_is_not_taken_as_empty_nor_real_code_as_a_strangers(chain, name):
    arguments = [chain.deploy("Gauge", 0)] if name == "Asker" else []
    result = scan(chain, chain.deploy(name, *arguments), "takeover", status=3)
    assert result["verdict"] == "unknown"


def test_an_assert_fails_only_from_some_states(chain):
    assert scan(chain, chain.deploy("Gauge", 4), "assertions", status=0)["verdict"] == "proved"
    assert repeat(chain, scan(chain, chain.deploy("Gauge", 5), "assertions", status=1)) == [False]


@pytest.mark.parametrize("name", ["spending", "unchecked-call"])
def test_a_token(chain, name):
    assert scan(chain, chain.deploy("Token", 1), name, status=1)["verdict"] == "refuted"
    assert scan(chain, chain.deploy("Token", 0), name, status=0)["verdict"] == "proved"


def test_a_proxy_runs_its_implementation_on_its_own_storage(chain):
    gauge = chain.deploy("Gauge", 5)
    result = scan(chain, chain.deploy("Proxy", gauge), "assertions", status=0)
    assert any(gauge in assumption.lower() for assumption in result["assumptions"])

    wallet = chain.deploy("Wallet")
    chain.call(chain.alice, wallet, "initialise")
    chain.mine()
    result = scan(chain, chain.deploy("Proxy", wallet), "takeover", status=1)
    assert len(result["counterexample"]["calls"]) == 2


def test_a_proxy_that_anyone_can_upgrade(chain):
    assert repeat(chain, scan(chain, chain.proxy, "takeover", status=1)) == [True]


def test_nothing_is_proved_of_who_controls_a_beacon(chain):
    beacon = chain.deploy("Beacon", chain.deploy("Gauge", 4))
    result = scan(chain, chain.deploy("Follower", beacon), "takeover", status=3)
    assert "beacon" in result["reason"]


def test_the_rest_is_listed_as_needing_source(chain):
    found = report("audit", chain.deploy("Gauge", 4), "--rpc", chain.url)
    assert [result["name"] for result in found["results"]] == ["assertions", "takeover"]
    reasons = {entry["name"]: entry["reason"] for entry in found["inapplicable"]}
    assert reasons["overflow"] == "it needs the source"


def test_bad_input(chain):
    for arguments, cause in [
        ((chain.bob, "--rpc", chain.url), "has no code"),
        ((chain.box,), "needs --rpc"),
        ((chain.box[:-1], "--rpc", chain.url), "40 hex digits"),
        ((chain.box, "--rpc", chain.url, "--contract", "Box"), "need source"),
    ]:
        done = assay("audit", *arguments)
        assert done.returncode == 2
        assert cause in done.stderr
