"""The built program, a real anvil, and a node that can be made to misbehave, all on loopback."""

import json
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from collections.abc import Callable
from contextlib import ExitStack
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from anvil import anvil

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared" / "data"
Call = dict[str, Any]


def assay(*arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    command = ["assay", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)


def generate(folder: Path, accounts: int, blocks: int, transactions: int) -> list[str]:
    """Returns the arguments that replay the chain."""
    sizes = map(str, (accounts, blocks, transactions))
    subprocess.run(["generate-chain", folder, *sizes], check=True, capture_output=True)
    return ["replay", str(folder / "chain.rlp"), "--genesis", str(folder / "genesis.json")]


def contents(folder: Path) -> dict[str, bytes]:
    """Of the files that a reader would see."""
    files = (file for file in folder.rglob("[!.]*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def passes(self, *arguments: object) -> Any:
        done = assay(*arguments, "--json")
        self.assertEqual(done.returncode, 0, done.stderr + done.stdout[:3000])
        return json.loads(done.stdout)

    def fails(self, *arguments: object) -> Any:
        """Returns the first block that does not match."""
        done = assay(*arguments, "--json")
        self.assertEqual(done.returncode, 1, done.stderr)
        return next(block for block in json.loads(done.stdout)["blocks"] if not block["ok"])

    def refuses(self, message: str, *arguments: object, **options: Any) -> str:
        done = assay(*arguments, **options)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertIn(message, done.stderr)
        return done.stderr


class Anvil:
    def __init__(self) -> None:
        running = ExitStack()
        self.url = running.enter_context(anvil("--order", "fifo"))
        self.close = running.close

    def post(self, request: Any) -> Any:
        connection = HTTPConnection(self.url.removeprefix("http://"), timeout=60)
        connection.request("POST", "/", json.dumps(request), {"Content-Type": "application/json"})
        answer = json.load(connection.getresponse())
        connection.close()
        return answer

    def ask(self, method: str, *params: object) -> Any:
        answer = self.post({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        assert "error" not in answer, answer
        return answer["result"]

    def send(self, **fields: str) -> Any:
        """Mines a block with one transaction, and returns its receipt."""
        sender = {"from": self.ask("eth_accounts")[0], "gas": "0x100000"}
        self.ask("evm_setAutomine", False)
        sent = self.ask("eth_sendTransaction", sender | fields)
        self.ask("evm_mine")
        return self.ask("eth_getTransactionReceipt", sent)


def error(call: Call, code: int, message: str) -> Call:
    return {"jsonrpc": "2.0", "id": call["id"], "error": {"code": code, "message": message}}


class Mock:
    """Answers by `source`. A test may `edit` each answer, and `reply` with something else."""

    def __init__(self, source: Callable[[list[Call]], list[Call]], port: int = 0) -> None:
        self.calls: list[Call] = []
        self.batches: list[int] = []
        self.lacks: set[str] = set()
        self.edit: Callable[[Call, Call], Call] = lambda _call, answer: answer
        self.reply: Callable[[list[Call]], tuple[int, Any]] = lambda answers: (200, answers)
        self.source = source
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, body = mock.serve(request)
                text = body if isinstance(body, str) else json.dumps(body)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, *_arguments: Any) -> None:
                pass

        ThreadingHTTPServer.request_queue_size = 64
        self.server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def serve(self, request: Any) -> tuple[int, Any]:
        calls = request if isinstance(request, list) else [request]
        self.calls += calls
        self.batches.append(len(calls))
        given = {answer["id"]: answer for answer in self.source(calls)}
        answers = [
            error(call, -32601, "Method not found")
            if call["method"] in self.lacks
            else self.edit(call, given[call["id"]])
            for call in calls
        ]
        status, body = self.reply(answers)
        is_bare = isinstance(request, dict) and isinstance(body, list) and len(body) == 1
        return status, body[0] if is_bare else body

    def methods(self) -> set[str]:
        return {call["method"] for call in self.calls}

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()
