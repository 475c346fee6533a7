"""Generated inputs, each at a given scale. Those that are slow to make are kept in the folder."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "tests" / "support"))
import traffic  # type: ignore[import-not-found]  # noqa: E402
from anvil import anvil  # type: ignore[import-not-found]  # noqa: E402

#: The private key 1, and its address.
KEY = f"{1:#066x}"
SENDER = "0x7e5f4552091a69125d5dfcb7b8c2659029395bdf"
COUNTER = "0x" + "cc" * 20
#: COUNTER adds one to the slot that its calldata names.
ACCOUNTS = {
    SENDER: {"balance": hex(10**24), "nonce": "0x0", "code": "0x", "storage": {}},
    COUNTER: {"balance": "0x0", "nonce": "0x1", "code": "0x5f3580546001019055", "storage": {}},
}
BLOCK = {
    "currentCoinbase": "0x" + "c0" * 20,
    "currentGasLimit": hex(10**10),
    "currentNumber": "0x1",
    "currentTimestamp": "0x1",
    "currentBaseFee": "0x1",
    "currentRandom": f"{0:#066x}",
    "withdrawals": [],
}
NO_LOGS = "0x1dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d49347"

LEDGER = """
    mapping(address => uint256) held{n};
    function move{n}(address to, uint256 amount) external {{
        require(held{n}[msg.sender] >= amount, "too little in ledger {n}");
        held{n}[msg.sender] -= amount;
        held{n}[to] += amount;
        emit Moved({n}, to, amount);
    }}
    function mint{n}(uint256 amount) external {{
        require(msg.sender == owner);
        held{n}[owner] += amount;
    }}"""


def make(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)


class Inputs:
    """At scale 1 they have the usual size."""

    def __init__(self, folder: Path, scale: int, nodes: contextlib.ExitStack) -> None:
        self.folder = folder / str(scale)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.scale = scale
        self.nodes = nodes
        self.made: Any = None
        self.home: tuple[str, str] | None = None

    def write(self, name: str, content: object) -> Path:
        (self.folder / name).write_text(json.dumps(content))
        return self.folder / name

    def export(self) -> list[object]:
        """100 blocks of 100 transactions for each unit of scale."""
        chain = self.folder / "chain"
        if not chain.exists():
            make("generate-chain", chain, 1000, 100 * self.scale - 1, 100)
        return [chain / "chain.rlp", "--genesis", chain / "genesis.json"]

    def block_files(self) -> Path:
        files = self.folder / "blocks"
        if not files.exists():
            make("assay", "replay", *self.export(), "--save", files)
        return files

    def node(self) -> Any:
        """What `traffic.generate` says of an anvil with 100 blocks for each unit, and its URL."""
        if self.made is None:
            url = self.nodes.enter_context(anvil())
            self.made = traffic.generate(url, 100 * self.scale) | {"url": url}
        return self.made

    def contract(self) -> Path:
        """Without the optimiser, its code has about 2.4 KB for each unit."""
        body = "".join(LEDGER.format(n=n) for n in range({1: 2, 10: 27}[self.scale]))
        file = self.folder / "Ledgers.sol"
        file.write_text(
            "contract Ledgers {\n    address owner = msg.sender;\n"
            f"    event Moved(uint256, address, uint256);{body}\n}}\n"
        )
        return file

    def deployed(self) -> tuple[str, str]:
        """The URL of an anvil of its own, and the contract's address there."""
        if self.home is None:
            url = self.nodes.enter_context(anvil())
            node = traffic.Node(url)
            built = traffic.compile_contracts(self.contract())["Ledgers"]["evm"]["bytecode"]
            creation = {"from": node.accounts[0], "data": "0x" + built["object"]}
            sent = node.ask("eth_sendTransaction", creation)
            node.mine()
            self.home = url, node.ask("eth_getTransactionReceipt", sent)["contractAddress"]
        return self.home

    def code(self) -> Path:
        url, address = self.deployed()
        (self.folder / "code").write_text(traffic.Node(url).ask("eth_getCode", address, "latest"))
        return self.folder / "code"

    def certificate(self) -> list[object]:
        key, certificate = self.folder / "key", self.folder / "certificate.json"
        if not key.exists():
            make("assay", "cert", "keygen", key)
        if not certificate.exists():
            make("assay", "gate", self.contract(), "--key", key, "--cert", certificate)
        return [certificate, "--key", f"{key}.pub"]

    def bundle(self) -> Path:
        """100 transfers of a token for each unit, each to a new holder."""
        node = self.node()
        step = {"from": node["accounts"][0], "to": node["contracts"]["Token"]}
        step["function"] = "transfer(address,uint256)"
        holders = (f"{0x10000 + n:#042x}" for n in range(100 * self.scale))
        return self.write("bundle.json", [step | {"args": [to, "1"]} for to in holders])

    def state_tests(self) -> Path:
        """1,000 for each unit."""
        call = {"gasLimit": ["0x100000"], "value": ["0x0"], "data": ["0x01"], "to": COUNTER}
        call |= {"nonce": "0x0", "gasPrice": "0x1", "secretKey": KEY, "sender": SENDER}
        case = {"hash": KEY, "logs": NO_LOGS, "indexes": {"data": 0, "gas": 0, "value": 0}}
        test = {"env": BLOCK, "pre": ACCOUNTS, "transaction": call, "post": {"Shanghai": [case]}}
        command = ["assay", "evm", "statetest", str(self.write("tests.json", {"first": test}))]
        case["hash"] = json.loads(subprocess.run(command, capture_output=True).stdout)[0][
            "stateRoot"
        ]
        return self.write("tests.json", {f"test{n}": test for n in range(1000 * self.scale)})

    def transition(self) -> list[object]:
        """1,000 transactions for each unit."""
        call = {"gas": "0x10000", "gasPrice": "0x1", "value": "0x0", "to": COUNTER}
        call |= {"secretKey": KEY, "v": "0x0", "r": "0x0", "s": "0x0"}
        calls = [call | {"nonce": hex(n), "input": f"{n:#066x}"} for n in range(1000 * self.scale)]
        files = {"alloc": ACCOUNTS, "env": BLOCK, "txs": calls}
        return [f"--input.{name}={self.write(name, content)}" for name, content in files.items()]
