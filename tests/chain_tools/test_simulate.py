import json
import subprocess

from cases import ETHER, ROOT, SOURCE, assay, cast, report

# The first of anvil's accounts, whose key is public.
ALICES_KEY = "0xac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80"


def step(node, sender, to, data, *more, status=0):
    call = ["--from", sender, "--to", to, "--data", data]
    return report("simulate", "--rpc", node.url, *call, *more, status=status)["steps"][-1]


def kinds(result):
    return [warning["kind"] for warning in result["warnings"]]


def changes(result, account):
    return {a["token"]: int(a["change"]) for a in result["assets"] if a["account"] == account}


def test_a_draining_approval_is_flagged_and_a_plain_transfer_is_not(node):
    approve = f"approve(address,uint256) {node.bob}"
    drain = step(node, node.alice, node.coin, f"{approve} 2**256-1", status=1)
    assert kinds(drain) == ["unlimited-approval"]
    assert kinds(step(node, node.alice, node.coin, f"{approve} 5", status=1)) == [
        "personal-approval"
    ]
    usual = step(node, node.alice, node.coin, f"approve(address,uint256) {node.desk} 5")
    assert usual["approvals"][0]["after"] == "5"
    assert kinds(step(node, node.alice, node.carol, f"{approve} 5", status=1)) == ["no-code"]

    sent = step(node, node.alice, node.coin, f"transfer(address,uint256) {node.bob} 7")
    assert (changes(sent, node.alice), changes(sent, node.bob)) == ({node.coin: -7}, {node.coin: 7})
    assert len(sent["storage"]) == 2
    paid = step(node, node.alice, node.bob, "0x", "--value", "1.5ether")
    assert kinds(step(node, node.alice, node.bob, "0x6869", "--value", 1)) == []
    assert (changes(paid, node.bob), paid["gasUsed"]) == ({None: 3 * ETHER // 2}, 21_000)


def test_sees_a_theft_that_logs_nothing_and_hides_from_simulators(node):
    node.call(node.alice, node.coin, "approve", node.desk, 2**255)
    node.mine()
    theft = step(node, node.alice, node.desk, "claim()", status=1)
    assert kinds(theft) == ["assets-leave"]
    assert changes(theft, node.alice) == {node.coin: -500 * ETHER}


def test_guards_an_earlier_sender_and_refuses_another_chains_request(node, tmp_path):
    allow = {"function": "approve(address,uint256)", "args": [node.bob, 9]}
    take = {"function": "transferFrom(address,address,uint256)", "args": [node.alice, node.bob, 9]}
    steps = [
        {"from": node.alice, "to": node.coin} | allow,
        {"from": node.bob, "to": node.coin} | take,
    ]
    bundle = tmp_path / "bundle.json"
    bundle.write_text(json.dumps(steps))
    assert kinds(report("simulate", bundle, "--rpc", node.url, status=1)["steps"][1]) == [
        "assets-leave"
    ]
    bundle.write_text(json.dumps(steps[0] | {"chainId": "0x89"}))
    assert "is for chain 137" in assay("simulate", bundle, "--rpc", node.url).stderr


def test_warns_of_a_new_owner_or_implementation(node):
    handover = step(node, node.alice, node.box, f"transferOwnership(address) {node.bob}", status=1)
    assert kinds(handover) == ["owner-change"]
    upgrade = step(node, node.bob, node.proxy, f"upgradeTo(address) {node.coin}", status=1)
    assert "implementation-change" in kinds(upgrade)


def test_finds_the_limit_of_a_swap(node):
    def limit(data, *more):
        found = step(node, node.alice, node.desk, data, *more)["slippage"]
        return found["limits"], found["limit"] and int(found["limit"]), int(found["worstLoss"])

    buy = cast("calldata", "buy(uint256,uint256)", 950, 2**40)
    assert limit(buy, "--value", 10) == ("output", 950, 50)
    nested = cast("calldata", "multicall(bytes[])", f"[{buy}]")
    assert limit(nested, "--value", 10) == ("output", 950, 50)
    assert limit(f"buy(uint256,uint256) 0 {2**40}", "--value", 10) == ("output", 0, 1000)
    node.call(node.alice, node.coin, "approve", node.desk, 10**6)
    node.mine()
    funds = ["--balance", f"{node.desk}=1 ether"]
    assert limit("sell(uint256,uint256) 10 1200", *funds) == ("input", 1200, 200)


def test_runs_a_past_transaction_where_it_ran_and_others_just_before_it(node):
    node.call(node.alice, node.coin, "transfer", node.bob, 9)
    past = node.call(node.bob, node.coin, "transfer", node.carol, 9)
    node.mine()
    node.mine()
    for _ in ("fetched", "cached"):
        again = report("simulate", past, "--rpc", node.url)
        used = node.ask("eth_getTransactionReceipt", past)["gasUsed"]
        assert (again["position"], again["steps"][0]["gasUsed"]) == (1, int(used, 16))

    spend = f"transfer(address,uint256) {node.alice} 9"
    assert step(node, node.bob, node.coin, spend, "--before", past)["status"] == "success"
    for block in ([], ["--block", again["block"] - 1]):
        assert "overflow" in step(node, node.bob, node.coin, spend, *block, status=3)["reason"]


def test_runs_a_signed_bundle_with_overrides(node, tmp_path):
    wallet = ["--private-key", ALICES_KEY, "--rpc-url", node.url]
    signed = cast("mktx", node.coin, "transfer(address,uint256)", node.bob, 4, *wallet)
    late = {"from": node.bob, "to": node.desk, "function": "buy(uint256,uint256)", "args": [0, 99]}
    bundle = tmp_path / "bundle.json"
    bundle.write_text(json.dumps([signed, signed, late, late | {"time": 99}]))
    held = f"held={node.coin} balanceOf(address)(uint256) {node.bob}"
    options = ["--rpc", node.url, "--call", held, "--expect", "held == 4"]
    steps = report("simulate", bundle, *options, status=3)["steps"]
    assert [s["status"] for s in steps] == ["success", "invalid", "failure", "success"]
    assert (steps[0]["sender"], steps[2]["reason"]) == (node.alice, 'reverts: "too late"')
    assert steps[3]["expectations"] == [{"condition": "held == 4", "outcome": "tested"}]

    owner = ["--storage", f"{node.box}:0={node.bob}"]
    assert step(node, node.bob, node.box, "destroy()", *owner)["status"] == "success"
    bundle.write_text(json.dumps([late | {"vaule": 1}]))
    assert "did you mean `value`" in assay("simulate", bundle, "--rpc", node.url).stderr


def test_reads_steps_as_people_save_them(node, tmp_path):
    wallet = ["--private-key", ALICES_KEY, "--rpc-url", node.url]
    signed = cast("mktx", node.coin, "transfer(address,uint256)", node.bob, 4, *wallet)
    answers = [{"jsonrpc": "2.0", "id": number, "result": signed} for number in (1, 2)]
    wrapped = f"{signed[:70]}\r\n{signed[70:]}\r\n".upper()
    file = tmp_path / "mes étapes"
    for text in ("\ufeff" + wrapped * 2, json.dumps(answers)):
        file.write_text(text, encoding="utf-8")
        steps = report("simulate", file, "--rpc", node.url, status=3)["steps"]
        assert [s["status"] for s in steps] == ["success", "invalid"]
    assert report("simulate", signed[2:], "--rpc", node.url)["steps"][0]["sender"] == node.alice
    file.write_text(json.dumps(answers[::-1]))
    assert "out of order" in assay("simulate", file, "--rpc", node.url).stderr


def test_prints_a_decoded_trace_in_which_a_symbol_stays_text(node):
    buy = ["--to", node.desk, "--value", 1, "--data", f"buy(uint256,uint256) 0 {2**40}"]
    text = assay(
        "simulate", "--rpc", node.url, "--from", node.bob, *buy, "--project", SOURCE
    ).stdout
    trace = text.partition("Trace\n")[2].splitlines()
    assert f".buy{{value: 1}}(0, {2**40})" in trace[0]
    assert trace[1].endswith(", 100)  returns true")
    assert trace[2].startswith("        emit Transfer(from = ")
    assert "+100 C\\x1b[2J" in text


def test_the_price_crash_of_the_examples_breaks_solvency_at_its_last_step(node):
    done = subprocess.run([ROOT / "examples/crash/run", node.url, "--json"], capture_output=True)
    steps = json.loads(done.stdout)["steps"]
    assert [s["expectations"][0]["outcome"] for s in steps] == ["tested", "tested", "failed"]
    assert (done.returncode, steps[2]["values"]) == (1, {"backing": "14000", "debt": "16000"})
