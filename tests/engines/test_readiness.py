import asyncio
from contextlib import aclosing

import pytest

from assay.engines.base import EngineInfo, EngineMisconfigured, EngineUnavailable, Message, Request
from assay.engines.vllm import VllmEngine
from assay.settings import Backend
from support.fake_vllm import CHAT, HANG, error

REQUEST = Request(messages=(Message("user", "Hello."),), grammar='start: "{}"', max_tokens=10)


async def ready(url, **options):
    async with aclosing(VllmEngine(url, **options)) as engine:
        return await engine.ready()


@pytest.mark.parametrize("suffix", ["", "/", "/v1", "/v1/"])
async def test_a_fit_server_is_described(server, suffix):
    info = EngineInfo(engine="vllm 0.32.0", model="tiny", backend=Backend.LLGUIDANCE, context_tokens=1000)
    assert await ready(server.url + suffix) == info


@pytest.mark.parametrize(
    "url", ["localhost:8000", "ftp://localhost", "http://", "http://a:port", "http://a:99999"]
)
def test_a_bad_url_is_refused_with_an_example(url):
    with pytest.raises(EngineMisconfigured, match="such as http://"):
        VllmEngine(url)


async def test_a_server_that_ignores_grammars_is_never_sent_a_document(server, engine):
    server.obeys_grammars = False
    with pytest.raises(EngineMisconfigured, match="ignores grammars"):
        await engine.complete(REQUEST)
    assert server.chats == []


@pytest.mark.parametrize(
    ("running", "pinned", "advice"),
    [
        ("xgrammar", Backend.LLGUIDANCE, "ASSAY_GRAMMAR_BACKEND=xgrammar"),
        ("guidance", Backend.XGRAMMAR, "ASSAY_GRAMMAR_BACKEND=llguidance"),
        ("auto", Backend.LLGUIDANCE, 'not pinned.*"backend":"guidance"'),
        ("auto", Backend.XGRAMMAR, 'not pinned.*"backend":"xgrammar"'),
    ],
)
async def test_only_the_pinned_backend_will_do(server, running, pinned, advice):
    server.backend = running
    with pytest.raises(EngineMisconfigured, match=advice):
        await ready(server.url, backend=pinned)


async def test_a_refused_probe_is_the_operators_to_mend(server):
    server.overrides[CHAT] = error(400, "No chat template")
    with pytest.raises(EngineMisconfigured, match="chat template"):
        await ready(server.url)


async def test_a_model_that_is_not_served_is_refused_with_those_that_are(server):
    with pytest.raises(EngineMisconfigured, match="serves tiny, not huge"):
        await ready(server.url, model="huge")


async def test_an_adapter_has_the_context_of_its_model(server):
    server.models.append({"id": "invoices", "parent": "tiny", "max_model_len": None})
    info = await ready(server.url, model="invoices")
    assert (info.model, info.context_tokens) == ("invoices", 1000)


@pytest.mark.parametrize(("models", "advice"), [([], "serves no model"), ([{"id": "a"}], "no context size")])
async def test_a_server_that_is_not_vllm_is_refused(server, models, advice):
    server.models = models
    with pytest.raises(EngineMisconfigured, match=advice):
        await ready(server.url)


async def test_the_api_key_is_sent(server):
    server.api_key = "sesame"
    assert (await ready(server.url, api_key="sesame\n")).model == "tiny"
    with pytest.raises(EngineMisconfigured, match="ASSAY_ENGINE_API_KEY"):
        await ready(server.url, api_key="wrong")


async def test_a_password_in_the_url_stays_out_of_errors(server):
    server.overrides["/v1/models"] = None
    with pytest.raises(EngineUnavailable, match=f"No answer from the engine at {server.url}") as raised:
        await ready(server.url.replace("//", "//ada:sesame@"))
    assert "sesame" not in str(raised.value)


async def test_documents_do_not_go_to_a_proxy_named_in_the_environment(server, monkeypatch):
    async with type(server)().listening() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        await ready(server.url)
    assert (server.proofs, proxy.connections) == (1, 0)


async def test_callers_share_one_proof_until_a_fresh_one_is_asked_for(server, engine):
    await asyncio.gather(*(engine.complete(REQUEST) for _ in range(20)))
    await engine.ready()
    assert server.proofs == 1
    await asyncio.gather(engine.ready(fresh=True), engine.ready(fresh=True))
    assert server.proofs == 2


async def test_one_caller_leaving_does_not_end_the_probe_for_the_others(engine):
    leaving, staying = asyncio.create_task(engine.ready()), asyncio.create_task(engine.ready())
    await asyncio.sleep(0)
    leaving.cancel()
    assert (await staying).model == "tiny"


async def test_closing_ends_a_probe_that_hangs(server, engine):
    server.overrides[CHAT] = HANG
    waiting = asyncio.create_task(engine.ready())
    await server.hanging.wait()
    waiting.cancel()
    await engine.aclose()
    assert await asyncio.wait_for(server.abandoned.wait(), 60)


async def test_after_a_failure_the_server_must_prove_itself_again(server, engine):
    server.script.append(None)
    with pytest.raises(EngineUnavailable, match="No answer"):
        await engine.complete(REQUEST)
    server.obeys_grammars = False
    with pytest.raises(EngineMisconfigured, match="ignores grammars"):
        await engine.ready()
    server.obeys_grammars = True
    assert (await engine.complete(REQUEST)).text == "{}"


async def test_a_failed_fresh_proof_voids_the_old_one(server, engine):
    await engine.ready()
    server.obeys_grammars = False
    for fresh in (True, False):
        with pytest.raises(EngineMisconfigured):
            await engine.ready(fresh=fresh)


async def test_a_grammar_refused_by_a_changed_backend_is_not_blamed_on_the_request(server, engine):
    await engine.ready()
    server.backend = "xgrammar"
    server.script.append(error(400, "Invalid grammar specification."))
    with pytest.raises(EngineMisconfigured, match="uses the xgrammar backend"):
        await engine.complete(REQUEST)
