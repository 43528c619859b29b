import os
from contextlib import asynccontextmanager

import pytest

import assay
from support.scripted import ScriptedEngine


@pytest.fixture(autouse=True)
def alone(monkeypatch):
    """No setting comes from outside, and no engine is left for the next test."""
    for name in [name for name in os.environ if name.startswith("ASSAY_")]:
        monkeypatch.delenv(name)
    yield
    assay.close()


@pytest.fixture
def engine(monkeypatch):
    """The engine that the library opens. Set its `script`. `history` lists each opening and closing."""
    scripted = ScriptedEngine()
    scripted.history = []

    @asynccontextmanager
    async def open_engine(settings):
        scripted.history.append(("open", settings.model))
        yield scripted
        scripted.history.append(("close", settings.model))

    monkeypatch.setattr("assay.library.engine.open_engine", open_engine)
    return scripted
