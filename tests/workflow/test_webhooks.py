import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from sqlalchemy import select
from standardwebhooks import Webhook, WebhookVerificationError

from assay.jsonvalues import loads
from assay.settings import Settings
from assay.store.tables import deliveries
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.records import webhooks
from support.processes import eventually
from support.receiver import receiver
from support.scripted import ScriptedEngine
from support.service import RIGHT, TOO_LARGE, bill, working


async def test_an_outcome_is_sent_signed_for_its_tenant_and_again_after_a_review(on_each_database):
    async with (
        receiver() as hook,
        working(on_each_database, ScriptedEngine(TOO_LARGE), webhook_allow=hook.url) as service,
    ):
        extraction = await service.submit("default", bill(webhook=f"{hook.url}/in?token=1"))
        await eventually(lambda: hook.got)
        reviewed = await service.reviewing.decide(LOCAL_CALLER, extraction.id, "accept", RIGHT, None)
        await eventually(lambda: len(hook.got) == 2)
        own, other = [Webhook(await service.access.webhook_secret(each)) for each in ("default", "other")]
        rotated = Webhook(await service.access.webhook_secret("default", rotate=True))

    events = [own.verify(each.body, each.headers) for each in hook.got]
    assert [(each["type"], each["data"]["status"]) for each in events] == [
        ("extraction.finished", "needs_review"),
        ("extraction.reviewed", "accepted"),
    ]
    last = hook.got[1]
    assert reviewed.to_json() in last.body
    assert last.path == "/in?token=1"
    assert last.headers["webhook-id"] != hook.got[0].headers["webhook-id"]
    for forger in (other, rotated):
        with pytest.raises(WebhookVerificationError):
            forger.verify(last.body, last.headers)


async def test_a_failed_delivery_is_tried_again_as_the_same_message_and_no_redirect_is_followed(
    on_each_database, monkeypatch
):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (0, 0, 0))
    async with (
        receiver("500 Oops\r\nSet-Cookie: a=b", "307 Moved\r\nLocation: /elsewhere") as hook,
        working(on_each_database, ScriptedEngine(RIGHT), webhook_allow=hook.url) as service,
    ):
        await service.submit("t", bill(webhook=f"{hook.url}/in"))
        await eventually(lambda: len(hook.got) == 3)
    sent = {
        (each.path, each.headers["webhook-id"], each.body, each.headers.get("cookie")) for each in hook.got
    }
    assert sent == {("/in", hook.got[0].headers["webhook-id"], hook.got[0].body, None)}


async def test_the_outbox_outlives_its_process_and_the_address_is_checked_again(
    on_sqlite, monkeypatch, caplog
):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (0,))
    async with receiver() as hook:
        async with working(
            on_sqlite, ScriptedEngine(RIGHT), own_only=True, webhook_allow=hook.url
        ) as service:
            await service.submit("t", bill(content=b"", webhook=f"{hook.url}/kept"))
            await service.submit("t", bill(content=b"", webhook=f"{hook.url}/withdrawn"))
        async with working(on_sqlite, ScriptedEngine(RIGHT), webhook_allow=f"{hook.url}/kept"):
            await eventually(lambda: hook.got and "giving up" in caplog.text)
    assert [(each.path, loads(each.body)["data"]["status"]) for each in hook.got] == [("/kept", "failed")]


async def outbox(service):
    return await service.database.read(lambda connection: connection.execute(select(deliveries)).all())


async def until_outbox(service, condition):
    async with asyncio.timeout(60):
        while not condition(rows := await outbox(service)):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return rows


async def test_after_410_nothing_more_is_sent_about_that_extraction(on_each_database, monkeypatch):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (3600,))
    async with (
        receiver("500 Oops", "410 Gone") as hook,
        working(on_each_database, ScriptedEngine(TOO_LARGE), webhook_allow=hook.url) as service,
    ):
        gone = await service.submit("default", bill(webhook=hook.url))
        await until_outbox(service, lambda rows: rows and rows[0].tries == 1)
        await service.reviewing.decide(LOCAL_CALLER, gone.id, "accept", RIGHT, None)
        await until_outbox(service, lambda rows: not rows)  # The event that was waiting goes too.
        await service.reviewing.report(LOCAL_CALLER, gone.id, "It is wrong after all.", [])
        assert await outbox(service) == []

        other = await service.submit("default", bill(webhook=hook.url))
        await eventually(lambda: len(hook.got) == 3)
    assert [loads(each.body)["data"]["id"] for each in hook.got] == [gone.id, gone.id, other.id]


async def test_a_receiver_that_asks_for_time_gets_it(on_each_database):
    async with (
        receiver("429 Too Many Requests\r\nRetry-After: 7200") as hook,
        working(on_each_database, ScriptedEngine(RIGHT), webhook_allow=hook.url) as service,
    ):
        extraction = await service.submit("default", bill(webhook=hook.url))
        [row] = await until_outbox(service, lambda rows: rows and rows[0].tries == 1)
    assert row.due_at - extraction.created_at >= timedelta(seconds=7200)


@pytest.mark.parametrize(
    ("retry_after", "seconds"),
    [
        ("", 15),
        ("100", 100),
        ("0", 15),
        ("86400000", 36_000),
        pytest.param("9" * 5000, 36_000, id="5,000 digits"),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 36_000),
        ("Fri Dec 31 23:59:59 9999", 36_000),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 15),
        ("Sun, 99 Nov 99999999999999999999 08:49:37 GMT", 15),
        *[(nonsense, 15) for nonsense in ("-100", "nan", "1e9", "²²²", "soon")],
    ],
)
def test_the_wait_is_the_longer_of_the_schedules_and_the_receivers_with_jitter(retry_after, seconds):
    waits = [webhooks.seconds_to_wait(2, retry_after) for _ in range(200)]
    assert seconds <= min(waits) < seconds * 1.05
    assert seconds * 1.15 < max(waits) <= seconds * 1.2


def test_retry_after_may_be_a_date():
    in_an_hour = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert 3000 < webhooks.seconds_to_wait(0, in_an_hour) <= 3600 * 1.2


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://erp.example/hooks", True),
        ("https://ERP.example:443/hooks/a?b=c", True),
        ("http://localhost:9000/any", True),
        ("http://erp.example/hooks", False),
        ("https://erp.example:8443/hooks", False),
        ("https://erp.example/hooksmith", False),
        ("https://erp.example/hooks/../admin", False),
        ("https://erp.example/hooks/%2e%2e/admin", False),
        ("https://erp.example.other.example/hooks", False),
        ("https://erp.example@other.example/hooks", False),
        ("https://me@erp.example/hooks", False),
        ("http://localhost:9001/any", False),
        ("http://localhost:port/", False),
        ("/hooks", False),
    ],
)
def test_an_address_is_allowed_only_at_or_below_a_listed_prefix(monkeypatch, url, allowed):
    monkeypatch.setenv("ASSAY_WEBHOOK_ALLOW", "https://erp.example/hooks, http://localhost:9000")
    assert webhooks.is_allowed(url, Settings().webhook_allow) is allowed
