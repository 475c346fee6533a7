"""Sequential replay of era1 and RLP files, in memory and on a store."""

import gzip
import json
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from harness import ROOT, SHARED, Case, contents, generate
from kills import campaign, command

LAST = 121


def rooted(result: Any) -> list[int]:
    return [block["number"] for block in result["blocks"] if "stateRoot" in block["checked"]]


class BlockFiles(Case):
    def test_one_fork_does_not_excuse_a_repeated_time(self) -> None:
        chain = ROOT / "examples" / "chain"
        parent, child = (json.loads((chain / f"3000000{n}.json").read_text()) for n in (2, 3))
        child["block"]["timestamp"] = parent["block"]["timestamp"]
        (self.folder / "block.json").write_text(json.dumps(child))
        flags = ["--witnesses", chain / "witnesses", "--fork", "BPO2"]
        block = self.fails("replay", self.folder / "block.json", *flags)
        self.assertIn("does not follow its parent", block.get("error", ""))

    def test_the_kin_of_era1_are_named(self) -> None:
        genesis = self.folder / "genesis.json"
        genesis.write_text(
            '{"config": {"chainId": 1}, "gasLimit": 1, "difficulty": 1, "alloc": {}}'
        )
        for cause, types in {"of the beacon chain": [2, 0x69], "an ere file": [3, 3]}.items():
            records = (kind.to_bytes(8, "little") for kind in [0x3265, *types])
            (self.folder / "history").write_bytes(b"".join(records))
            self.refuses(cause, "replay", self.folder / "history", "--genesis", genesis)


class Generated(Case):
    scratch: Path
    replay: list[str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.replay = generate(cls.scratch, 30, LAST - 1, 4)

    def setUp(self) -> None:
        super().setUp()
        self.stored = [*self.replay, "--store", str(self.folder / "store")]
        rest = (self.scratch / "chain.rlp").read_bytes()
        self.blocks: list[bytes] = []
        while rest:
            size = 3 + int.from_bytes(rest[1:3])
            self.blocks.append(rest[:size])
            rest = rest[size:]

    def of(self, blocks: list[bytes], name: str = "other.rlp") -> list[object]:
        (self.folder / name).write_bytes(b"".join(blocks))
        return ["replay", self.folder / name, *self.replay[2:]]

    def with_false_root(self, number: int) -> list[bytes]:
        """The chain up to that block."""
        block = bytearray(self.blocks[number - 1])
        block[6 + 33 + 33 + 21 + 5] ^= 1
        return [*self.blocks[: number - 1], bytes(block)]

    def test_every_root_is_checked_in_memory(self) -> None:
        result = self.passes(*self.replay)
        self.assertEqual(rooted(result), list(range(1, LAST + 1)))
        self.assertEqual({block["state"] for block in result["blocks"]}, {"computed"})

    def test_a_store_has_every_root_wherever_it_commits(self) -> None:
        for last in [*range(1, 25), 60, LAST]:
            result = self.passes(*self.stored, "--root-every", 1, "--blocks", f":{last}")
            self.assertEqual(result["store"]["block"], last)
            self.assertEqual(rooted(result), list(range(result.get("skipped", 0) + 1, last + 1)))
        self.assertEqual(self.passes(*self.stored)["skipped"], LAST)

    def test_a_store_checks_roots_at_intervals_and_at_the_end(self) -> None:
        self.assertEqual(rooted(self.passes(*self.stored, "--root-every", 50)), [50, 100, LAST])

    def test_a_state_larger_than_the_budget_needs_a_store(self) -> None:
        large = generate(self.folder, 130_000, 30, 20)
        self.refuses("pass --store", *large[:1], self.scratch / "chain.rlp", *self.crowded())
        result = self.passes(*large, "--store", self.folder / "store", "--memory", "64M")
        self.assertEqual(rooted(result), [43])

    def crowded(self) -> list[object]:
        genesis = json.loads((self.scratch / "genesis.json").read_text())
        genesis["alloc"] = {f"{n:040x}": {"balance": "1"} for n in range(170_000)}
        (self.folder / "crowded.json").write_text(json.dumps(genesis))
        return ["--genesis", self.folder / "crowded.json", "--memory", "64M"]

    def test_a_false_root_fails_and_reaches_no_output(self) -> None:
        false = self.of(self.with_false_root(40))
        self.assertEqual(self.fails(*false)["mismatches"][0]["field"], "stateRoot")
        out = ["--dataset", "blocks", "--format", "jsonl", "--out", self.folder / "out"]
        out += ["--root-every", 30, "--chunk", 10]
        self.assertEqual(self.fails(*false, *self.stored[-2:], *out)["number"], 40)
        rows = b"".join(contents(self.folder / "out").values())
        self.assertRegex(rows, rb'"block_number": ?29\b')
        self.assertNotRegex(rows, rb'"block_number": ?(3[1-9]|40)\b')
        self.refuses("did not match the header of block 40", *self.stored)

    def test_a_root_that_is_computed_beside_the_replay_can_fail(self) -> None:
        false = self.of(self.with_false_root(40) + self.blocks[40:])
        block = self.fails(*false, *self.stored[-2:], "--root-every", 20)
        self.assertEqual((block["number"], block["mismatches"][0]["field"]), (40, "stateRoot"))

    def test_files_may_overlap_be_compressed_and_come_in_any_order(self) -> None:
        self.of([gzip.compress(b"".join(self.blocks[50:]))], "a.rlp.gz")
        self.of(self.blocks[:60], "b.rlp")
        result = self.passes("replay", self.folder, *self.replay[2:], "--blocks", "40:70")
        self.assertEqual(rooted(result), list(range(40, 71)))

    def test_saved_blocks_replay_alone(self) -> None:
        self.passes(*self.replay, "--save", self.folder / "saved")
        result = self.passes("replay", self.folder / "saved", *self.replay[2:])
        self.assertEqual(len(result["blocks"]), LAST)

    def test_bad_input(self) -> None:
        self.refuses("cut short", *self.of([*self.blocks[:9], self.blocks[9][:-1]]))
        self.refuses("block 11 cannot follow block 9", *self.of(self.blocks[:9] + self.blocks[10:]))
        self.refuses("at byte 0", *self.of([b"0xf902"]))
        self.refuses("there is no block", *self.of([]))
        self.refuses("--genesis", *self.replay[:2])
        self.refuses(f"end at block {LAST}", *self.replay, "--blocks", "1:500")
        self.refuses("ends before it begins", *self.replay, "--blocks", "5:4")
        self.refuses("--memory takes", *self.replay, "--memory", "2 bananas")
        self.refuses("neither a store", *self.replay, "--store", self.scratch)

    def test_a_store_keeps_to_its_chain_and_version(self) -> None:
        self.passes(*self.stored, "--blocks", ":50")
        self.refuses("already replayed", *self.of(self.with_false_root(40)), *self.stored[-2:])
        out = ["--dataset", "logs", "--format", "csv", "--out", self.folder / "out"]
        self.refuses("the output lacks block 1", *self.stored, *out)
        genesis = json.loads((self.scratch / "genesis.json").read_text()) | {"nonce": "1"}
        (self.folder / "other.json").write_text(json.dumps(genesis))
        self.refuses(
            "whose genesis is", *self.stored[:3], self.folder / "other.json", *self.stored[4:]
        )
        (self.folder / "store" / "FORMAT").write_text("assay store 2\n")
        self.refuses('its format is "assay store 2"', *self.stored)

    def test_a_full_disk_loses_no_committed_block(self) -> None:
        large = generate(self.folder, 20_000, 40, 4)
        stored = [*large, *self.stored[-2:]]
        self.passes(*stored, "--blocks", ":1")
        for limit in (1_000, 100_000, 300_000):

            def fill(size: int = limit) -> None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

            self.refuses("File too large", *stored, preexec_fn=fill)
            self.assertEqual(self.passes(*stored, "--blocks", ":1")["store"]["block"], 1)
        self.assertEqual(rooted(self.passes(*stored)), [42])

    def test_a_full_disk_under_the_output_loses_no_row(self) -> None:
        def fill() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

        self.refuses("too large", *command(self.replay, self.folder / "a"), preexec_fn=fill)
        for name in "ab":
            self.passes(*[a for a in command(self.replay, self.folder / name) if a != "--json"])
        self.assertEqual(contents(self.folder / "a" / "out"), contents(self.folder / "b" / "out"))

    def test_kills(self) -> None:
        campaign(self.folder, 6, 200)


@unittest.skipUnless(SHARED.is_dir(), "../shared/data is absent")
class Shared(Case):
    era1 = SHARED / "mainnet" / "era1" / "mainnet-00000-5ec1ffb8.era1"
    genesis = SHARED / "mainnet" / "genesis.json"

    def test_era1(self) -> None:
        result = self.passes("replay", self.era1, "--genesis", self.genesis)
        self.assertEqual(rooted(result), list(range(1, 8192)))
        stored = self.passes("replay", self.era1, "--genesis", self.genesis, "--store", self.folder)
        self.assertEqual(rooted(stored), [8191])

    def test_damaged_era1(self) -> None:
        whole = self.era1.read_bytes()
        index = len(whole) - 8 * (8192 + 3)
        difficulty = whole.index(b"\x06\x00\x20\x00\x00\x00\x00\x00") + 8
        places = {60: "", 30: "checksum", index + 26: "index", index - 1: "accumulator"}
        for place, message in (places | {difficulty: "total difficulty"}).items():
            damaged = bytearray(whole)
            damaged[place] ^= 1
            (self.folder / "a.era1").write_bytes(damaged)
            self.refuses(message, "replay", self.folder, "--genesis", self.genesis)
        (self.folder / "a.era1").write_bytes(whole[:-100])
        self.refuses("index", "replay", self.folder, "--genesis", self.genesis)

    def test_the_chains_of_other_clients_tests(self) -> None:
        for name, last in (("rpc-chain", 54), ("geth-tools", 600)):
            archive = SHARED / "conformance" / f"{name}.tar.zst"
            subprocess.run(["cmake", "-E", "tar", "xf", archive], cwd=self.folder, check=True)
            chain = next((self.folder / name).rglob("chain.rlp"))
            replay = ["replay", chain, "--genesis", chain.with_name("genesis.json")]
            self.assertEqual(len(rooted(self.passes(*replay))), last)
            store = ["--store", self.folder / f"{name}.store", "--root-every", 1]
            self.assertEqual(len(rooted(self.passes(*replay, *store))), last)
