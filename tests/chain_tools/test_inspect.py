import json
import random
import re

import pytest
from cases import SOURCE, assay, cast, report


def by_signature(inspection):
    return {f.get("signature", f["selector"]): f for f in inspection["functions"]}


def test_finds_mutability_and_who_holds_each_power():
    functions = by_signature(report("inspect", f"{SOURCE}:Box"))
    assert {name: (f["mutability"], f["reaches"]) for name, f in functions.items()} == {
        "owner()": ("view", {}),
        "twice(uint256)": ("pure", {}),
        "transferOwnership(address)": ("nonpayable", {}),
        "destroy()": (
            "nonpayable",
            {"selfdestruct": ["the address in slot 0x0", "the contract itself"]},
        ),
        "pay(address)": ("nonpayable", {"etherTransfer": ["callers that a mapping lists"]}),
        "leak()": ("payable", {"etherTransfer": ["anyone"]}),
    }


def test_tells_a_proxy_from_its_target(node):
    proxy = report("inspect", node.proxy, "--rpc", node.url)
    assert (proxy["proxy"]["kind"], proxy["proxy"]["target"]) == ("EIP-1967", node.box)
    assert by_signature(proxy)["fallback"]["reaches"] == {"delegatecall": ["anyone"]}
    assert re.fullmatch(r"0\.8\.\d+", proxy["metadata"]["solc"])
    assert re.fullmatch(r"Qm\w{44}", proxy["metadata"]["ipfs"])
    for other in (node.box, node.desk):
        assert report("inspect", other, "--rpc", node.url)["proxy"] is None

    bare = report("inspect", node.ask("eth_getCode", node.proxy, "latest"))["proxy"]
    assert bare == {"kind": "EIP-1967", "slot": proxy["proxy"]["slot"]}
    clone = f"363d3d373d3d3d363d73{node.box[2:]}5af43d82803e903d91602b57fd5bf3"
    assert report("inspect", clone)["proxy"] == {"kind": "EIP-1167", "target": node.box}
    assert "no code" in assay("inspect", node.alice, "--rpc", node.url).stderr


def test_lists_and_draws_the_code():
    code = "0x34600657fe005b00"
    listing = assay("inspect", code, "--disassemble").stdout.splitlines()
    assert listing == [
        re.sub(r"0000(\w{4}):", r"\1 ", line) for line in cast("disassemble", code).splitlines()
    ]
    graph = assay("inspect", code, "--dot").stdout
    assert re.findall(r"b(\d+) -> b(\d+)", graph) == [("0", "4"), ("0", "6")]
    assert "b5" not in graph


def test_finds_the_functions_of_a_table_with_a_row_for_each():
    """As Vyper lays it out for size. A row has a selector, and then where its function is."""
    selectors = [0x12340000 + 97 * 1000 * n + n for n in range(97)]
    rows = sorted(selectors, key=lambda selector: selector % 97)
    # The selector of this row would be looked for in another, so no call reaches its function.
    lost = rows[5]
    rows[5] += 1
    look_up = "5f3560e01c" + "6006600660618306026100" + "2c" + "01601a39" + "5f51"
    compare = "818160101c14602157" + "00"
    enter = "5b61ffff1656"
    functions = "5b5f5f5500"
    table = "".join(f"{selector:08x}0027" for selector in rows)
    found = report("inspect", "0x" + look_up + compare + enter + functions + table)
    assert found["hasAllSelectors"]
    named = [f for f in found["functions"] if f["selector"] != "fallback"]
    assert {int(f["selector"], 16) for f in named} == set(selectors) - {lost}
    assert all(f["complete"] for f in named)


def test_says_when_a_jump_cannot_be_followed():
    (function,) = report("inspect", "0x5f3556" + "5b00")["functions"]
    assert not function["complete"]


@pytest.mark.parametrize("seed", range(8))
def test_takes_any_bytes(seed):
    choose = random.Random(seed)
    common = [0x5B, 0x56, 0x57, 0x60, 0x5F, 0x35, 0x80, 0x14]
    code = bytes(choose.choice([*common, choose.randrange(256)]) for _ in range(2000))
    done = assay("inspect", "0x" + "5f35" * 8 + code.hex(), "--json")
    assert json.loads(done.stdout)["size"] == 2016
