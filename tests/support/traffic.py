"""Fills a fresh anvil with token and swap traffic, among which are a few lies and sandwiches.

    python3 traffic.py URL [--blocks N] [--seed N]

It needs solc on the PATH, and prints as JSON the blocks, the contracts and what it planted.
"""

import argparse
import hashlib
import http.client
import json
import os
import random
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ETHER = 10**18
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "assay-dev"


def compile_contracts(file: Path) -> Any:
    """Keeps the result, since the compiler takes seconds to start."""
    source = file.read_text()
    wanted = ["evm.bytecode.object", "evm.methodIdentifiers"]
    settings = {"evmVersion": "cancun", "outputSelection": {"*": {"*": wanted}}}
    sources = {file.name: {"content": source}}
    request = json.dumps({"language": "Solidity", "sources": sources, "settings": settings})
    kept = CACHE / f"traffic-{hashlib.sha256(request.encode()).hexdigest()[:16]}.json"
    if not kept.exists():
        output = subprocess.check_output(["solc", "--standard-json"], input=request, text=True)
        if "contracts" not in json.loads(output):
            raise RuntimeError(output)
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = kept.with_suffix(f".{os.getpid()}")
        partial.write_text(output)
        partial.replace(kept)
    return json.loads(kept.read_text())["contracts"][file.name]


def encode(arguments: tuple[int | str, ...]) -> str:
    return "".join(f"{int(a, 16) if isinstance(a, str) else a:064x}" for a in arguments)


class Node:
    """Mines the transactions that were sent since the last block, in that order."""

    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        self.compiled = compile_contracts(Path(__file__).with_name("Traffic.sol"))
        self.selectors: dict[str, dict[str, str]] = {}
        self.accounts: list[str] = self.ask("eth_accounts")
        self.pending = 0
        self.ask("evm_setAutomine", False)
        # Blocks of one second would share a timestamp, which makes them invalid.
        self.ask("anvil_setBlockTimestampInterval", 12)

    def ask(self, method: str, *params: object) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {"Content-Type": "application/json"}
        self.connection.request("POST", "/", json.dumps(request).encode(), headers)
        answer = json.load(self.connection.getresponse())
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def send(self, sender: str, to: str | None, data: str, value: int = 0) -> str:
        # Falling prices keep the order under either of anvil's rules.
        self.pending += 1
        price = hex((200 - self.pending) * 10**9)
        gas = hex(300_000 if to else 3_000_000)
        fields = {"from": sender, "to": to, "data": "0x" + data, "value": hex(value), "gas": gas}
        fees = {"maxFeePerGas": price, "maxPriorityFeePerGas": price}
        return str(self.ask("eth_sendTransaction", fields | fees))

    def call(self, sender: str, to: str, name: str, *arguments: int | str, value: int = 0) -> str:
        return self.send(sender, to, self.selectors[to][name] + encode(arguments), value)

    def deploy(self, name: str, *arguments: int | str) -> str:
        evm = self.compiled[name]["evm"]
        sent = self.send(self.accounts[0], None, evm["bytecode"]["object"] + encode(arguments))
        self.mine()
        address = str(self.ask("eth_getTransactionReceipt", sent)["contractAddress"])
        functions = evm["methodIdentifiers"].items()
        self.selectors[address] = {text.partition("(")[0]: code for text, code in functions}
        return address

    def mine(self) -> None:
        self.ask("evm_mine")
        self.pending = 0

    def height(self) -> int:
        return int(self.ask("eth_blockNumber"), 16)


class Traffic:
    def __init__(self, node: Node, seed: int) -> None:
        self.node = node
        self.random = random.Random(seed)
        self.lies: list[dict[str, str]] = []
        self.sandwiches: list[dict[str, str]] = []
        names = ["Token", "WrappedEther", "Liar", "Collectible", "Bot", "Router"]
        self.contracts = {name: node.deploy(name) for name in names}
        self.token, self.weth, self.liar, self.collectible, self.bot, self.router = (
            self.contracts.values()
        )
        self.pools = [node.deploy("Pool", self.token, self.weth, is_v3) for is_v3 in (0, 1)]
        self.contracts |= {"PoolV2": self.pools[0], "PoolV3": self.pools[1]}
        for token in (self.token, self.weth, self.liar):
            # The router too: anvil's state root is wrong once a slot is set to zero.
            for holder in [*node.accounts, *self.pools, self.bot, self.router]:
                node.call(node.accounts[0], token, "mint", holder, 10_000 * ETHER)
        node.call(node.accounts[0], self.weth, "depositAndShare", self.bot, value=2000 * ETHER)
        node.mine()

    def honest(self, sender: str) -> None:
        call, chance = self.node.call, self.random
        other, amount = chance.choice(self.node.accounts), chance.randrange(ETHER // 100, ETHER)
        pool, side = chance.choice(self.pools), chance.randrange(2)
        actions = [
            lambda: self.node.send(sender, other, "", amount),
            lambda: call(sender, chance.choice([self.token, self.liar]), "transfer", other, amount),
            lambda: call(sender, self.token, "transfer", sender, amount),
            lambda: call(sender, self.token, "transfer", other, 2**255),  # reverts
            lambda: call(sender, self.token, "mint", other, amount),
            lambda: call(sender, self.token, "burn", amount),
            lambda: call(sender, self.weth, "depositAndShare", other, value=amount),
            lambda: call(sender, self.weth, "shareAndWithdraw", other, amount),
            lambda: call(sender, self.collectible, "mint", other, amount),
            lambda: call(sender, pool, "swap", side, amount),
            lambda: call(sender, self.router, "trade", pool, side, amount),
            lambda: call(sender, self.bot, "arbitrage", *chance.sample(self.pools, 2), amount),
        ]
        chance.choice(actions)()

    def lie(self, sender: str, first: str, second: str, turn: int) -> None:
        if turn % 2:
            sent = self.node.call(sender, self.liar, "pretend", first, second, 2**256 - 1)
            holders = [first, second]
        else:
            sent = self.node.call(sender, self.liar, "skim", first, ETHER)
            holders = [first]
        self.lies += [{"transaction": sent, "holder": holder} for holder in holders]

    def sandwich(self, attacker: str, victim: str, helper: str, turn: int) -> None:
        """From one account, or through a bot that two accounts drive."""
        call, pool = self.node.call, self.pools[turn % 2]
        uses_bot = turn // 2 % 2

        def trade(sender: str, side: int, amount: int) -> str:
            if uses_bot:
                return call(sender, self.bot, "trade", pool, side, amount)
            return call(attacker, pool, "swap", side, amount)

        front = trade(attacker, 0, 50 * ETHER)
        squeezed = call(victim, self.router, "trade", pool, 0, 200 * ETHER)
        back = trade(helper, 1, 0)
        self.sandwiches.append({"front": front, "victim": squeezed, "back": back, "pool": pool})

    def near_miss(self, first: str, second: str, third: str, turn: int) -> None:
        """Trades in the order of a sandwich that are none."""
        call, pool = self.node.call, self.pools[turn // 2 % 2]
        if turn % 2:  # Three strangers who share a router, at about the same amount.
            for sender, side in ((first, 0), (second, 0), (third, 1)):
                call(sender, self.router, "trade", pool, side, 100 * ETHER)
        else:  # A change of mind, with a trade the other way in between.
            call(first, pool, "swap", 0, 50 * ETHER)
            call(second, pool, "swap", 1, 200 * ETHER)
            call(first, pool, "swap", 1, 0)

    def block(self, index: int) -> None:
        senders = self.random.sample(self.node.accounts, 8)
        turn, place = divmod(index, 10)
        if special := {3: self.lie, 6: self.sandwich, 8: self.near_miss}.get(place):
            special(senders[0], senders[1], senders[2], turn)
        for sender in senders[3 : 3 + self.random.randrange(6)]:
            self.honest(sender)
        self.node.mine()


def generate(url: str, blocks: int, seed: int = 1) -> dict[str, Any]:
    node = Node(url)
    traffic = Traffic(node, seed)
    first = node.height() + 1
    for index in range(blocks):
        traffic.block(index)
    return {
        "first": first,
        "last": node.height(),
        "accounts": node.accounts,
        "contracts": traffic.contracts,
        "lies": traffic.lies,
        "sandwiches": traffic.sandwiches,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--blocks", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(json.dumps(generate(options.url, options.blocks, options.seed)))
