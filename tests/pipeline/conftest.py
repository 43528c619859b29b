import pytest
from tenacity import wait_none

from assay.pipeline import calls


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(calls, "BACKOFF", wait_none())
