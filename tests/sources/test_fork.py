"""`assay prove --fork-url` on a real anvil. The name of each Solidity test gives its verdict."""

import json
from pathlib import Path
from typing import Any

from harness import Anvil, Case, Mock, assay, error

VERDICTS = {"false": ("refuted", "unknown")}
KEY = "0123456789secretkey"


class Fork(Case):
    def test_verdicts(self) -> None:
        anvil = Anvil()
        self.addCleanup(anvil.close)
        store = anvil.send(data="0x602a600755" + "69600435545f5260205ff3" + "5f52600a6016f3")
        anvil.ask("anvil_mine", 2)
        anvil.ask("anvil_setStorageAt", store["contractAddress"], "0x7", f"0x{43:064x}")
        mock = Mock(anvil.post)
        self.addCleanup(mock.close)

        def prove(*flags: object) -> Any:
            source = Path(__file__).parent / "forked" / "Forked.t.sol"
            fork = ["--fork-url", f"{mock.url}/{KEY}", "--cache", self.folder, "--retries", 0]
            done = assay("prove", source, *fork, "--json", "--timeout", 20, *flags)
            self.assertNotIn(KEY, done.stdout + done.stderr)
            return json.loads(done.stdout)["results"]

        results = prove("--fork-block-number", 2)
        self.assertEqual(len(results), 11)
        block = anvil.ask("eth_getBlockByNumber", "0x2", False)["hash"]
        for result in results:
            with self.subTest(result["name"]):
                named = result["name"].split("_")[1]
                self.assertIn(result["verdict"], VERDICTS.get(named, (named,)), result)
                self.assertIn(f"block 2 ({block})", result["assumptions"][-1])
        self.assertEqual(prove("-mt", "pinnedSlot")[0]["verdict"], "refuted")

        mock.edit = lambda call, answer: (
            error(call, -32000, f"no {KEY}") if call["method"] == "eth_getStorageAt" else answer
        )
        self.assertEqual(prove("-mt", "pinned", "--fork-block-number", 2)[0]["verdict"], "proved")
        uncached = prove("-mt", "pinned")[0]
        self.assertEqual(uncached["verdict"], "unknown")
        self.assertIn("eth_getStorageAt failed", uncached["reason"])
