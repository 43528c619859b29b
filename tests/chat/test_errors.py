"""Every error on OpenAI's routes has OpenAI's shape."""

import json

import pytest

from assay.api.bodies import MAX_STRUCTURE_BYTES
from assay.engines.base import EngineUnavailable
from support.chat import ASKED, assert_openai_error, file_part, json_schema, system, text_part, user
from support.scripted import ScriptedEngine
from support.service import BILL, LATER, POSTED, RIGHT, TEXT, assert_problem, bearer, serving

CHAT = "/v1/chat/completions"
PLAIN = ASKED | {"response_format": json_schema(BILL["schema"])}
FOREIGN = {"Authorization": "Bearer sk-for-openai"}


def tool(name):
    return {"type": "function", "function": {"name": name, "parameters": BILL["schema"]}}


@pytest.fixture
async def http(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(RIGHT), root_path="/assay") as client:
        yield client


@pytest.mark.parametrize(
    ("changes", "param", "said"),
    [
        ({"n": 2}, "n", "must be 1"),
        ({"functions": [{"name": "a"}]}, "functions", "obsolete"),
        ({"messages": []}, "messages", "at least 1"),
        ({"messages": [{"role": "boss", "content": "x"}]}, "messages[0].role", "system"),
        ({"messages": [user(*[text_part("x")] * 1500)] * 2}, "messages", "2000 parts"),
        ({"model": None}, "model", "string"),
        ({"tools": [tool("a")]}, "tools", "only one of them"),
        ({"tools": [tool("a"), tool("b")], "response_format": None}, "tool_choice", "doesn't choose"),
        ({"tools": [tool("a")], "tool_choice": tool("b")}, "tool_choice", "not in `tools`"),
        ({"response_format": {"type": "json_schema"}}, "response_format.json_schema", "needs the key"),
        ({"response_format": json_schema({"type": "array"})}, "response_format", "must be an object"),
        ({"response_format": json_schema({"type": "object", "required": 1})}, "response_format", "/required"),
        ({"response_format": json_schema({"$ref": "#/$defs/Gone"})}, "response_format", "can't be used"),
        ({"webhook": "http://localhost/hook"}, None, "ASSAY_WEBHOOK_ALLOW"),
    ],
)
def test_a_bad_request_is_400_and_names_its_fault(served, changes, param, said):
    error = assert_openai_error(served.http.post("/chat/completions", json=PLAIN | changes), 400, said)
    assert (error["type"], error["param"]) == ("invalid_request_error", param)
    assert served.extractions() == []


@pytest.mark.parametrize("root", ["", "/assay"])
async def test_the_frameworks_own_errors_have_the_shape_with_or_without_the_root_path(
    http, root, monkeypatch
):
    assert_openai_error(await http.post(root + CHAT, content="{"), 400, "not valid JSON")
    assert_openai_error(await http.post(root + CHAT, json=[]), 400)
    assert_openai_error(await http.post(f"{root}{CHAT}?x=1", json=PLAIN), 400, "no query parameter")
    assert_openai_error(
        await http.post(f"{root}/v1/responses", json={}), 404, "only `POST /v1/chat/completions`"
    )
    assert_openai_error(await http.post(root + CHAT, json=PLAIN, headers={"Content-Encoding": "gzip"}), 415)
    assert_openai_error(wrong := await http.get(root + CHAT), 405)
    assert wrong.headers["allow"] == "POST"
    assert_problem(await http.get(f"{root}/v1/modelsx"), 404)

    sound = await http.post(root + CHAT, json=PLAIN)
    assert sound.headers["location"] == f"/assay/v1/extractions/{sound.json()['id']}"
    monkeypatch.setattr(http.service, "submit", None)
    assert assert_openai_error(await http.post(root + CHAT, json=PLAIN), 500)["type"] == "server_error"


async def test_openais_key_counts_as_none_only_while_assay_has_no_keys_and_only_from_this_machine(http):
    assert (await http.post(CHAT, json=PLAIN, headers=FOREIGN)).status_code == 200
    assert (await http.get("/v1/models", headers=FOREIGN)).status_code == 200
    assert_openai_error(await http.post(CHAT, json=PLAIN, headers=FOREIGN | {"Host": "rebound.example"}), 403)
    # It was made for another installation, whose tenant must not be taken for `default`.
    assert_openai_error(await http.post(CHAT, json=PLAIN, headers={"Authorization": "Bearer assay_1_2"}), 401)

    reader = await bearer(http, "acme", "read")
    assert (
        assert_openai_error(await http.post(CHAT, json=PLAIN, headers=FOREIGN), 401)["code"]
        == "invalid_api_key"
    )
    assert_openai_error(await http.post(CHAT, json=PLAIN, headers=reader), 403, "role submit")


async def test_a_full_queue_is_a_rate_limit(on_sqlite):
    engine = ScriptedEngine(RIGHT)
    engine.outage = EngineUnavailable("Away.")
    async with serving(on_sqlite, engine, max_queued=1) as http:
        await http.post("/v1/extractions", json=POSTED, headers=LATER)
        response = await http.post(CHAT, json=PLAIN)
    assert assert_openai_error(response, 429)["type"] == "rate_limit_error"
    assert response.headers["retry-after"] == "5"


async def test_a_body_over_the_limit_is_refused(on_sqlite):
    async with serving(on_sqlite, ScriptedEngine(RIGHT), max_body_bytes=2000) as http:
        response = await http.post(CHAT, json=PLAIN | {"messages": [user(TEXT * 100)]})
    assert_openai_error(response, 413, "ASSAY_MAX_BODY_BYTES")


async def test_only_the_users_text_and_files_may_be_large(http):
    many = MAX_STRUCTURE_BYTES // 2
    for changes in (
        {"stop": [[]] * many},
        {"stop": [""] * many},
        {"messages": [system("[]," * many), user(TEXT)]},
    ):
        assert_openai_error(await http.post(CHAT, json=PLAIN | changes), 413, "Send less")
    assert_openai_error(await http.post(CHAT, content='"' + '\\"' * (many + 1)), 400, "not valid JSON")

    archive = file_part(b"\x1f\x8b" + bytes(MAX_STRUCTURE_BYTES))
    answer = await http.post(CHAT, content=json.dumps(PLAIN | {"messages": [user(archive)]}))
    assert "The file is compressed." in answer.json()["choices"][0]["message"]["refusal"]
