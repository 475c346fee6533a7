import re

from cases import ROOT, assay, cast
from test_watch import watch

TOKEN = ROOT / "examples/gate/src/Token.sol"


def deploy(node, path, *arguments, answer=""):
    options = ["--rpc", node.url, "--from", node.carol, "--fuzz-calls", 100, "--arg", 42]
    return assay("deploy", path, *options, *arguments, "--", "--unlocked", input=answer)


def has_sent(node):
    return node.ask("eth_getTransactionCount", node.carol, "pending") != "0x0"


def test_sends_nothing_on_no_ship(node, tmp_path):
    (tmp_path / "foundry.toml").write_text("[profile.default]\nsrc = '.'\nsolc = '0.4.0'")
    broken = tmp_path / "Token.sol"
    broken.write_text(TOKEN.read_text().replace("balanceOf[to] +=", "balanceOf[to] ="))
    done = deploy(node, broken, "--yes")
    assert (done.returncode, "NO_SHIP" in done.stdout, has_sent(node)) == (1, True, False)
    assert "warning: the project asks for solc 0.4.0" in done.stderr


def test_refuses_wrong_arguments_before_any_check(node, tmp_path):
    (source := tmp_path / "A.sol").write_text("contract A { constructor(uint8 n) {} }")
    for given, cause in [([], "0 --arg were given"), (["--arg", "many"], "error: --arg: ")]:
        done = assay("deploy", source, "--rpc", node.url, "--from", node.carol, *given)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
        assert "slither" not in done.stdout


def test_takes_no_key_and_no_other_node(node):
    for wallet in (
        ["--private-key", "0xsecret"],
        ["0xsecret"],
        ["--rpc-url=secret"],
        ["--mnemonic secret"],
    ):
        done = assay("deploy", TOKEN, "--rpc", node.url, "--from", node.carol, "--", *wallet)
        assert (done.returncode, "secret" in done.stderr) == (2, False)
    done = assay("deploy", TOKEN, "--rpc", node.url, "--from", node.carol, "--private-key=secret")
    assert ("--private-key" in done.stderr, "secret" in done.stderr) == (True, False)


def test_sends_on_ship_once_confirmed_and_the_watcher_sees_the_code_replaced(node, tmp_path):
    node.ask("evm_setAutomine", True)
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    assay("cert", "keygen", key)
    signing = ["--key", key, "--cert", certificate]
    unconfirmed = deploy(node, TOKEN, *signing, answer="y\n")
    assert "not confirmed" in unconfirmed.stdout, unconfirmed.stdout
    assert not has_sent(node)

    done = deploy(node, TOKEN, *signing, answer="yes\n")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ran the certified constructor" in done.stdout
    token = re.search(r"will be at (\w+)", done.stdout)[1].lower()
    assert cast("call", token, "totalSupply()(uint256)", "--rpc-url", node.url) == "42"

    node.ask("evm_setAutomine", False)
    node.call(node.bob, node.proxy, "upgradeTo", token)
    node.mine()
    certified = ["--cert", certificate, "--key", f"{key}.pub"]
    with watch(node.url, token, node.proxy, *certified) as next_alert:
        # The certificate is of the token alone, and says nothing of the proxy in front of it.
        alerts = [next_alert()]
        node.call(node.bob, node.proxy, "upgradeTo", node.coin)
        alerts.append(next_alert())
        node.mine()
        alerts.append(next_alert())
        node.ask("anvil_setCode", token, "0x00")
        node.mine()
        alerts.append(next_alert())
    assert [(alert["alert"], alert["contract"], alert["pending"]) for alert in alerts] == [
        ("unchecked", node.proxy, False),
        ("code", node.proxy, True),
        ("code", node.proxy, False),
        ("code", token, False),
    ]
