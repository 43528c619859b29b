from contextlib import aclosing

import pytest

from assay.engines.vllm import VllmEngine
from support.fake_vllm import FakeVllm


@pytest.fixture
async def server():
    async with FakeVllm().listening() as fake:
        yield fake


@pytest.fixture
async def engine(server):
    async with aclosing(VllmEngine(server.url)) as client:
        yield client
