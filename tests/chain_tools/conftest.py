import pytest
from cases import Chain

from anvil import anvil


@pytest.fixture
def node():
    with anvil() as url:
        yield Chain(url)
