"""What a load balancer, or a stranger, gets from the routes that need no key."""

import pytest

from assay.engines.base import EngineStarting, EngineUnavailable
from support.scripted import ScriptedEngine
from support.service import RIGHT, assert_problem, bearer, serving


async def test_head_answers_as_get_does(on_sqlite):
    engine = ScriptedEngine(RIGHT)
    async with serving(on_sqlite, engine) as client:
        assert [(await client.head(path)).status_code for path in ("/healthz", "/readyz")] == [200, 200]
        engine.outage = EngineUnavailable("It is away.")
        assert [(await client.head(path)).status_code for path in ("/healthz", "/readyz")] == [200, 503]


@pytest.mark.parametrize(
    ("kind", "says"), [(EngineUnavailable, "can't be used"), (EngineStarting, "loading")]
)
async def test_once_there_are_keys_readiness_does_not_name_the_engines_address(on_sqlite, kind, says):
    engine = ScriptedEngine(RIGHT)
    engine.outage = kind("No answer from http://gpu-7.internal:8000.")
    async with serving(on_sqlite, engine) as client:
        assert_problem(await client.get("/readyz"), 503, "gpu-7.internal")
        await bearer(client, "acme", "admin")
        response = await client.get("/readyz")
    assert_problem(response, 503, says)
    assert "gpu-7" not in response.text
