"""The tests need assay, anvil and solc on the PATH, as `./dev python -m pytest python` has them."""

import collections
import re
import subprocess
import threading
from types import SimpleNamespace

import pytest

import traffic

BLOCKS = 300
LISTENING = r"Listening on (\S+)"


@pytest.fixture(scope="session")
def chain():
    """A real anvil with the traffic of tests/support, and what was planted in it."""
    command = ["anvil", "--host", "127.0.0.1", "--port", "0", "--hardfork", "cancun"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as anvil:
        try:
            lines = anvil.stdout
            assert lines
            url = next(f"http://{m[1]}" for line in lines if (m := re.match(LISTENING, line)))
            # It logs each request, and would stop once the pipe was full.
            threading.Thread(target=collections.deque, args=(lines, 0), daemon=True).start()
            made = traffic.generate(url, BLOCKS)
            yield SimpleNamespace(url=url, node=traffic.Node(url), **made)
        finally:
            anvil.kill()
