from concurrent.futures import ThreadPoolExecutor

import pytest
from support.audience import write_match

from storyreel.batch import executors


@pytest.fixture(scope="session")
def match(tmp_path_factory):
    return write_match(tmp_path_factory.mktemp("match"))


@pytest.fixture
def in_threads(monkeypatch):
    """Saves starting processes, where the test is not about them."""
    monkeypatch.setattr(executors, "local", lambda workers: ThreadPoolExecutor(2))
