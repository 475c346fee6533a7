"""Deploys Cases.sol, and runs assay."""

import json
import subprocess
from pathlib import Path

import traffic

ROOT = Path(__file__).parents[2]
SOURCE = Path(__file__).with_name("Cases.sol")
ETHER = traffic.ETHER


def assay(*arguments, **options):
    command = ["assay", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def cast(*arguments):
    return subprocess.check_output(["cast", *map(str, arguments)], text=True).strip()


def report(*arguments, status=0):
    done = assay(*arguments, "--json")
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


class Chain(traffic.Node):
    """Alice owns all, but for some coins on the desk."""

    def __init__(self, url):
        super().__init__(url)
        self.url = url
        self.compiled |= traffic.compile_contracts(SOURCE)
        self.alice, self.bob, self.carol = self.accounts[:3]
        self.coin = self.deploy("Coin")
        self.desk = self.deploy("Desk", self.coin)
        self.box = self.deploy("Box")
        self.proxy = self.deploy("Proxy", self.box)
        self.call(self.alice, self.coin, "transfer", self.desk, 500 * ETHER)
        self.mine()
