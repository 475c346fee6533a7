"""Replay from a real anvil, and from mocks of it that lack methods or misbehave."""

import json
import os
import random
import signal
import subprocess
import sys
import time
import unittest
from collections.abc import Callable
from typing import Any

from harness import ROOT, SHARED, Anvil, Call, Case, Mock, assay, contents, error, wait_until

BLOCKS = int(os.environ.get("ASSAY_TRAFFIC_BLOCKS", "12"))
TRACES = {"debug_traceBlockByHash", "debug_traceBlockByNumber"}
KEY = "0123456789secretkey"


class OnAnvil(Case):
    anvil: Anvil
    first: int
    last: int

    @classmethod
    def setUpClass(cls) -> None:
        cls.anvil = Anvil()
        cls.addClassCleanup(cls.anvil.close)
        script = [sys.executable, str(ROOT / "tests" / "support" / "traffic.py"), cls.anvil.url]
        cls.first = json.loads(subprocess.check_output([*script, "--blocks", str(BLOCKS)]))["first"]
        # It fills or clears the slot that the call names, and reads an old block's hash.
        code = "0x6f" + "5f358054159055600943034050000000" + "5f5260106010f3"
        contract = cls.anvil.send(data=code)["contractAddress"]
        for slot in (1, 2, 3, 3, 1, 2):
            cls.anvil.send(to=contract, data=f"0x{slot:064x}")
        cls.anvil.send(to="0x" + "22" * 20)
        cls.anvil.send(data="0x60015f5533ff")  # It fills a slot, and destroys itself.
        cls.last = int(cls.anvil.ask("eth_blockNumber"), 16)

    def setUp(self) -> None:
        super().setUp()
        self.mock = Mock(self.anvil.post)
        self.addCleanup(self.mock.close)
        self.few = ["replay", f"{self.mock.url}/v3/{KEY}", "--no-cache", "--blocks"]
        self.few.append(f"{self.first}:{self.first + 3}")

    def spoil(self, method: str, change: Callable[[Any], Any]) -> None:
        def edit(call: Call, answer: Call) -> Call:
            is_it = call["method"] == method
            return answer | {"result": change(answer["result"])} if is_it else answer

        self.mock.edit = edit

    def states(self, *arguments: object) -> set[str]:
        return {block["state"] for block in self.passes(*arguments)["blocks"]}

    def test_each_method_gives_the_same_result(self) -> None:
        def run(url: str, method: str) -> tuple[Any, dict[str, bytes]]:
            flags = ["--fetch", method, "--save", self.folder / method, "--no-cache"]
            flags += ["--dataset", "logs,traces,storage_diffs,balance_diffs", "--format", "csv"]
            out = self.folder / f"{method}.out"
            blocks = self.passes("replay", url, "--blocks", "2:", *flags, "--out", out)["blocks"]
            return [block | {"source": ""} for block in blocks], contents(out)

        traced = run(self.anvil.url, "tracer")
        self.assertEqual(len(traced[0]), self.last - 1)
        for block in traced[0]:
            self.assertEqual(block["state"], "authenticated")
            self.assertLessEqual({"hash", "parentHash", "stateRoot"}, set(block["checked"]))
        self.assertIn("emptyLeaves", traced[0][-3]["checked"])
        self.assertEqual(run(self.anvil.url, "calls"), traced)

        def give_witness(call: Call, answer: Call) -> Call:
            if call["method"] != "debug_executionWitness":
                return answer
            name = f"{int(call['params'][0], 16)}.json"
            accounts = json.loads((self.folder / "calls" / name).read_text())["prestate"].values()
            witness = json.loads((self.folder / "calls" / "witnesses" / name).read_text())
            codes: Any = [account["code"] for account in accounts if "code" in account]
            if call["id"] % 2:  # As early versions give them.
                codes, witness["state"] = dict(enumerate(codes)), dict(enumerate(witness["state"]))
            return {"id": call["id"], "result": witness | {"codes": codes}}

        self.mock.edit = give_witness
        self.assertEqual(run(self.mock.url, "witness"), traced)
        self.assertFalse(self.mock.methods() & {"eth_getProof", "eth_getStorageAt", *TRACES})

        saved = self.folder / "tracer"
        again = self.passes("replay", saved, "--witnesses", saved / "witnesses", "--fork", "Cancun")
        self.assertEqual([block | {"source": ""} for block in again["blocks"]], traced[0])

    def test_it_falls_back_on_what_the_node_has(self) -> None:
        self.assertEqual(self.states(*self.few[:-1], 1), {"trusted-from-node"})
        self.mock.lacks = TRACES
        self.assertEqual(self.states(*self.few), {"authenticated"})
        self.mock.lacks = {"eth_getProof"}
        self.assertEqual(self.states(*self.few), {"trusted-from-node"})
        self.assertIn("state trusted from the node in 4 blocks", assay(*self.few).stdout)
        self.refuses("Method not found", *self.few, "--fetch", "witness")

    def test_a_node_that_takes_no_batches_and_no_hashes(self) -> None:
        refusal = error({"id": None}, -32600, "not allowed")
        self.mock.reply = lambda answers: (200, refusal if len(answers) > 1 else answers)
        self.mock.edit = lambda call, answer: (
            error(call, -32602, "invalid") if "blockHash" in str(call["params"]) else answer
        )
        self.assertEqual(self.states(*self.few), {"authenticated"})

    def test_each_clients_way_of_refusing_a_large_batch(self) -> None:
        def whole(code: Any, message: str, named: Any = None) -> Call:
            return error({"id": named}, code, message)

        ways: dict[str, Callable[[list[Call]], tuple[int, Any]]] = {
            "geth": lambda answers: (200, [error(answers[0], -32600, "batch too large")]),
            "reth": lambda _: (200, whole(-32011, "The batch response was too large")),
            "nethermind": lambda answers: (
                200,
                [answers[0], *(error(a, -32005, "MaxBatchResponseBodySize") for a in answers[1:])],
            ),
            "a gateway": lambda _: (200, whole("SERVER_ERROR", "no", "")),
            "an allowance for each second": lambda _: (429, whole(-32005, "Too Many Requests")),
            "silence": lambda _: (200, ""),
        }
        for name, way in ways.items():
            self.mock.reply = lambda a, way=way: way(a) if len(a) > 12 else (200, a)  # type: ignore[misc]
            self.mock.batches.clear()
            with self.subTest(name):
                self.passes(*self.few[:-1], self.first, "--fetch", "calls")
                self.assertGreater(max(self.mock.batches), 12)

    def test_errors_name_their_cause(self) -> None:
        for said, wanted in {
            "missing trie node 1f (path )": "an archive node may be needed",
            "distance to target block exceeds maximum proof window": "an archive node",
        }.items():
            reply = error({"id": None}, -32603, "Internal error")
            reply["error"]["data"] = said
            self.mock.reply = lambda _answers, reply=reply: (200, reply)  # type: ignore[misc]
            self.assertIn(said, self.refuses(wanted, *self.few, "--retries", 0))
        self.mock.reply = lambda _answers: (403, "invalid host specified\n")
        self.refuses("invalid host specified", *self.few)
        self.mock.reply = lambda answers: (200, answers)
        self.spoil("eth_getBlockByNumber", lambda block: block | {"slotNumber": "0x1"})
        self.refuses("a fork after Osaka", *self.few, "--retries", 0)

    def test_a_method_outside_the_plan_is_asked_for_once(self) -> None:
        self.mock.edit = lambda call, answer: (
            error(call, -32600, f"{call['method']} is not available on the Free tier")
            if call["method"].startswith("debug_")
            else answer
        )
        self.passes(*self.few[:-1], self.first)
        self.assertEqual(sum(call["method"].startswith("debug_") for call in self.mock.calls), 3)

    def test_a_bundle_is_fetched_in_batches(self) -> None:
        reader = "0x" + "33" * 20
        call = {"from": "0x" + "44" * 20, "to": reader}
        steps: list[Call] = [call | {"data": f"{slot:#066x}"} for slot in range(50)]
        steps[0]["state"] = {reader: {"code": "0x5f3554"}}
        (self.folder / "bundle.json").write_text(json.dumps(steps))
        self.passes("simulate", self.folder / "bundle.json", "--rpc", self.mock.url, "--no-cache")
        self.assertGreaterEqual(len(self.mock.calls), 50)
        self.assertLess(len(self.mock.batches), 20)

    def test_passing_faults_are_retried(self) -> None:
        chance = random.Random(1)

        def edit(call: Call, answer: Call) -> Call:
            faults = [error(call, -32000, "oops"), answer | {"result": None}, {"id": call["id"]}]
            return chance.choice([*faults, answer | {"result": []}, *[answer] * 40])

        def reply(answers: list[Call]) -> tuple[int, Any]:
            chance.shuffle(answers)
            faults = [(429, ""), (503, "<html>"), (200, json.dumps(answers)[:-9]), (200, "null")]
            lists = [(200, answers[1:]), (200, answers * 2), *[(200, answers)] * 20]
            return chance.choice([*faults, *lists])

        self.mock.edit, self.mock.reply = edit, reply
        self.assertEqual(self.states(*self.few, "--fetch", "calls"), {"authenticated"})

    def test_lasting_faults_are_errors_that_hide_the_key(self) -> None:
        echo = error({"id": None}, -32000, f"bad key {KEY}")
        replies = {"bad key [hidden]": (200, echo), "status 401": (401, KEY), "--rate": (429, "")}
        for message, reply in (
            replies | {"invalid JSON": (200, KEY), "no answer": (200, [])}
        ).items():
            self.mock.reply = lambda _answers, reply=reply: reply  # type: ignore[misc]
            self.assertNotIn(KEY, self.refuses(message, *self.few, "--retries", 1))
        without_scheme = self.few[1].removeprefix("http://")
        self.assertNotIn(KEY, self.refuses("http://", "replay", without_scheme, "--blocks", 2))

    def test_a_proof_that_does_not_come_is_no_reason_to_trust(self) -> None:
        self.spoil("eth_getProof", lambda _proof: None)
        self.refuses("eth_getProof failed", *self.few, "--retries", 1)

    def test_a_block_that_is_not_there_or_not_its_hash(self) -> None:
        self.refuses(f"no block 99999; its newest is {self.last}", *self.few[:-1], 99999)
        self.refuses(f"no block {self.last + 1}", *self.few[:-1], self.last + 1, "--retries", 1)
        self.spoil("eth_getBlockByNumber", lambda block: block | {"gasUsed": "0x1"})
        self.refuses("hashes to", *self.few, "--retries", 1)

    def test_false_data_fails_the_block_and_is_kept_nowhere(self) -> None:
        lies: dict[str, Callable[[Any], Any]] = {
            "eth_getBalance": lambda value: hex(int(value, 16) + 1),
            "eth_getProof": lambda proof: proof | {"accountProof": proof["accountProof"][1:]},
            "eth_getBlockByNumber": lambda block: block | {"transactions": []},
        }
        kept = ["--save", self.folder / "saved", "--cache", self.folder / "cache"]
        for method, lie in lies.items():
            self.spoil(method, lie)
            self.fails(*self.few[:2], "--blocks", 2, "--fetch", "calls", *kept)
            self.assertEqual(contents(self.folder), {})

    def test_the_cache_spares_the_node_and_may_be_damaged(self) -> None:
        cached = [*self.few[:2], *self.few[3:], "--cache", self.folder]
        first = self.passes(*cached)["blocks"]
        self.assertFalse(any(KEY in name for name in contents(self.folder)))
        self.mock.calls.clear()
        self.assertEqual(self.passes(*cached)["blocks"], first)
        self.assertFalse(self.mock.methods() & {"eth_getProof", "eth_getBalance", *TRACES})
        for file in self.folder.rglob("*.zst"):
            file.write_bytes(file.read_bytes()[:-20])
        self.assertEqual(self.passes(*cached)["blocks"], first)

    def test_the_rate_and_the_batch_are_limits(self) -> None:
        began = time.monotonic()
        self.passes(*self.few, "--rate", 100, "--batch", 5)
        self.assertEqual(max(self.mock.batches), 5)
        self.assertGreater(time.monotonic() - began, (len(self.mock.calls) - 5) / 100)


class LikeGeth(Case):
    def test_its_tracer_leaves_out_accounts_that_were_empty(self) -> None:
        anvil = Anvil()
        self.addCleanup(anvil.close)
        mock = Mock(anvil.post)
        self.addCleanup(mock.close)
        anvil.send(to="0x" + "11" * 20)
        # In one block, a new account is paid twice, and a counter is created and called twice.
        sender = anvil.ask("eth_accounts")[0]
        command = ["cast", "compute-address", sender, "--nonce", "3"]
        counter = subprocess.check_output(command, text=True).split()[-1]
        payment = {"to": "0x" + "22" * 20, "value": "0x1"}
        creation = {"data": "0x60015f55" + "66" + "5f546001015f55" + "5f5260076019f3"}
        for fields in (payment, payment, creation, {"to": counter}):
            anvil.ask("eth_sendTransaction", {"from": sender, "gas": "0x100000"} | fields)
        anvil.send(to=counter)
        self.assertEqual(int(anvil.ask("eth_getStorageAt", counter, "0x0", "latest"), 16), 3)

        def edit(call: Call, answer: Call) -> Call:
            for trace in answer["result"] if call["method"] in TRACES else []:
                trace["result"] = {
                    address: account
                    for address, account in trace["result"].items()
                    if int(account["balance"], 16) or account.get("nonce")
                }
            return answer

        mock.edit = edit
        replay = ["replay", mock.url, "--blocks", 2, "--fetch", "tracer", "--no-cache"]
        self.assertEqual(self.passes(*replay)["blocks"][0]["state"], "authenticated")
        self.passes(*replay, "--trust-node")


class Following(Case):
    def test_reorganisations_and_a_restart(self) -> None:
        anvil = Anvil()
        self.addCleanup(anvil.close)
        mock = Mock(anvil.post)
        self.addCleanup(lambda: mock.close())

        def mine(count: int, value: int) -> None:
            for _ in range(count):
                anvil.send(to="0x" + "11" * 20, value=hex(value))

        def flags(name: str) -> list[str]:
            out = ["--dataset", "transactions", "--format", "jsonl", "--chunk", "4"]
            places = ["--out", str(self.folder / name), "--cache", str(self.folder / "cache")]
            return [mock.url, "--blocks", "2:", "--retries", "1", *out, *places]

        def rows(name: str) -> list[bytes]:
            files = (self.folder / name).glob("*.jsonl")
            return sorted(line for file in files for line in file.read_bytes().splitlines())

        log = self.folder / "log"
        mine(6, 1)
        with log.open("w") as errors:
            command = ["assay", "replay", *flags("followed"), "--follow", "--json"]
            run = self.enterContext(
                subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors)
            )
        self.addCleanup(run.kill)
        wait_until(lambda: "through block 6" in log.read_text())
        anvil.ask("anvil_rollback", 3)
        mine(3, 2)
        wait_until(lambda: "through block 6" in log.read_text().partition("from 4 on")[2])
        mock.close()
        wait_until(lambda: "waiting" in log.read_text())
        anvil.ask("anvil_rollback", 1)
        mine(4, 3)
        mock = Mock(anvil.post, mock.port)
        wait_until(lambda: "through block 9" in log.read_text())
        run.send_signal(signal.SIGINT)
        result = json.loads(run.communicate()[0])

        self.assertEqual((run.returncode, result["reorganisations"]), (0, [4, 6]))
        afresh = self.passes("replay", *flags("afresh"))
        self.assertEqual(result["blocks"], afresh["blocks"])
        self.assertEqual(rows("followed"), rows("afresh"))
        self.assertGreaterEqual(len(rows("afresh")), 8)


@unittest.skipUnless(SHARED.is_dir(), "../shared/data is absent")
class MainnetWitnesses(Case):
    def test_a_node_that_has_only_blocks_and_witnesses(self) -> None:
        def read(kind: str, number: int) -> Any:
            file = SHARED / "mainnet" / kind / f"{number}.json.zst"
            return json.loads(subprocess.check_output(["zstd", "-dc", file]))

        def answer(call: Call) -> Call:
            if call["method"] not in results:
                return error(call, -32601, "Method not found")
            return {"id": call["id"], "result": results[call["method"]]}

        mock = Mock(lambda calls: [answer(call) for call in calls])
        self.addCleanup(mock.close)
        files = (SHARED / "mainnet" / "witnesses").iterdir()
        numbers = sorted(int(file.name.partition(".")[0]) for file in files)
        for number in numbers if "ASSAY_TRAFFIC_BLOCKS" in os.environ else numbers[::10]:
            file = read("blocks", number)
            results = {"eth_chainId": "0x1", "eth_getBlockByNumber": file["block"]}
            results["debug_executionWitness"] = read("witnesses", number)
            with self.subTest(number):
                found = self.passes("replay", mock.url, "--blocks", number, "--no-cache")["blocks"]
                self.assertEqual(found[0]["gasUsed"], int(file["block"]["gasUsed"], 16))
                self.assertEqual("stateRoot" in found[0]["checked"], not file["block"]["uncles"])
