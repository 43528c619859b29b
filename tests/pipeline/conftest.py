import asyncio

import pytest
from tenacity import wait_none

from assay.readers import session


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(session, "BACKOFF", wait_none())


@pytest.fixture
def let_pass(monkeypatch):
    """Move the event loop's clock on by some seconds, so that the test says when a deadline comes."""

    def move(seconds):
        loop = asyncio.get_running_loop()
        now = loop.time
        monkeypatch.setattr(loop, "time", lambda: now() + seconds)

    return move
