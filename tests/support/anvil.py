"""A real anvil on loopback."""

import collections
import contextlib
import re
import subprocess
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def anvil(*arguments: str, port: int = 0) -> Iterator[str]:
    """Gives its URL. It is asked to stop, so that it saves its state if it was told to."""
    command = ["anvil", "--host", "127.0.0.1", "--port", str(port), "--hardfork", "cancun"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, text=True) as node:
        try:
            lines = node.stdout or []
            address = next(m[1] for line in lines if (m := re.match(r"Listening on (\S+)", line)))
            # It logs each request, and would stop once the pipe was full.
            threading.Thread(target=collections.deque, args=(lines, 0), daemon=True).start()
            yield f"http://{address}"
        finally:
            node.terminate()
            node.wait()
