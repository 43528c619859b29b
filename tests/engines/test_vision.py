"""What vLLM's client learns of a server's vision, and what loading it asks of a GPU."""

import pytest

from assay.contracts.contract import build_contract
from assay.contracts.problems import UnusableContract
from assay.engines.base import Message, Picture, PromptTooLong, Request
from assay.engines.kind import Severity
from assay.engines.vision import require_vision
from assay.engines.vllm.demands import demands_of
from assay.engines.vllm.remote import REMOTE
from assay.engines.vllm.supervisor import vllm_arguments
from assay.settings import Settings
from support.fake_vllm import error
from support.forms import ORDER


def showing(count):
    pictures = (Picture(b"page", "image/jpeg", 10, 10),) * count
    return Request(messages=(Message("user", "Read it", pictures),), grammar='start: "{}"', max_tokens=200)


@pytest.mark.parametrize(("limit", "found"), [(0, 0), (1, 1), (3, 3), (999, 8)])
async def test_the_probe_finds_how_many_pictures_a_request_may_hold(server, engine, limit, found):
    server.max_pictures = limit
    assert (await engine.ready()).max_pictures == found


async def test_a_server_that_drops_pictures_has_no_vision(server, engine):
    server.max_pictures, server.picture_tokens = 8, 0
    assert (await engine.ready()).max_pictures == 0


async def test_a_server_that_breaks_on_a_picture_still_serves_text(server, engine):
    server.overrides["/tokenize"] = error(500)
    assert (await engine.ready()).max_pictures == 0


async def test_pictures_count_against_the_context_however_short_the_text(server, engine):
    server.max_pictures = 8
    await engine.complete(showing(3))
    with pytest.raises(PromptTooLong, match="1,202 tokens"):
        await engine.complete(showing(4))
    assert [each["max_tokens"] for each in server.chats] == [1000 - 902]


async def test_a_server_that_comes_back_with_vision_is_no_longer_refused(server, engine):
    with pytest.raises(UnusableContract, match="takes no pictures"):
        await require_vision(build_contract(ORDER), engine)
    server.max_pictures = 2
    await require_vision(build_contract(ORDER), engine)
    assert (await engine.ready()).max_pictures == 2


@pytest.mark.parametrize(
    ("limit", "severity", "words"), [(0, Severity.NOTE, "none"), (2, Severity.OK, "up to 2")]
)
async def test_the_doctor_says_whether_there_is_vision(server, limit, severity, words):
    server.max_pictures = limit
    *_, vision = await REMOTE.examine(Settings(engine_url=server.url))
    assert (vision.severity, vision.message.startswith(f"Vision: {words}")) == (severity, True)


def test_vision_is_loaded_only_on_request_and_then_takes_more_of_the_card():
    text, vision = (vllm_arguments(Settings(vision=each)) for each in (False, True))
    assert "--language-model-only" in set(text) - set(vision)
    assert demands_of(vision).least_mib == demands_of(text).least_mib + 600
