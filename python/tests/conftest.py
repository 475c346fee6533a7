"""The tests need assay, anvil and solc on the PATH, as `./dev python -m pytest python` has them."""

from types import SimpleNamespace

import pytest

import traffic
from anvil import anvil

BLOCKS = 300


@pytest.fixture(scope="session")
def chain():
    """A real anvil with the traffic of tests/support, and what was planted in it."""
    with anvil() as url:
        made = traffic.generate(url, BLOCKS)
        yield SimpleNamespace(url=url, node=traffic.Node(url), **made)
