"""An error bound from its first review to its withdrawal, with a model whose mistakes the test decides."""

import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import replace
from hashlib import sha256
from itertools import count

import httpx
import pytest

from assay.engines.base import RequestRefused, Token
from assay.jsonvalues import dumps, loads
from assay.store.columns import NOW
from assay.store.tables import audits
from assay.web.app import create_site
from assay.workflow.access.keys import LOCAL_CALLER
from assay.workflow.queue.intake import Submission
from support.monitoring import scrape
from support.pages import words_of
from support.readers import shown
from support.scripted import ScriptedEngine, reply
from support.service import assert_problem, everything_stored, serving

TENANT, URL = "default", "/v1/contracts/parcel"
SIZE = {"enum": ["small", "large"]}
PARCEL = {"type": "object", "properties": {"size": SIZE, "box": SIZE}, "required": ["size", "box"]}
RIGHT = {"size": "small", "box": "small"}


def text_of(number):
    """Enough like the others to be their example, and no copy of any."""
    words = re.findall("." * 8, sha256(str(number).encode()).hexdigest())
    return f"Parcel {number} from the depot\n{' '.join(words)}"


def case(number, **changes):
    return {"id": str(number), "text": text_of(number), "expected": RIGHT} | changes


class Depot:
    def __init__(self, client, engine):
        self.client, self.service, self.engine = client, client.service, engine
        self.numbers = count()

    def answer(self, **wrong):
        self.engine.script = (RIGHT | wrong,)

    async def policy(self, **changes):
        (await self.client.patch(f"{URL}/policy", json=changes)).raise_for_status()

    async def send(self, how_many=1):
        sent = [Submission(contract="parcel", content=text_of(next(self.numbers))) for _ in range(how_many)]
        stored = [await self.service.submit(TENANT, each) for each in sent]
        return await asyncio.gather(*(self.service.wait(TENANT, each) for each in stored))

    async def review(self, extractions):
        for each in extractions:
            await self.service.reviewing.decide(LOCAL_CALLER, each.id, "accept", RIGHT, "Checked.")

    async def report(self, extractions):
        for each in extractions:
            await self.service.reviewing.report(LOCAL_CALLER, each.id, "Wrong.")

    async def page(self):
        transport = httpx.ASGITransport(create_site(self.service))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as browser:
            return words_of(await browser.get("/contracts/parcel/bound"))

    async def load(self, how_many, *, case=case, **query):
        lines = "\n".join(dumps(case(next(self.numbers))) for _ in range(how_many))
        (await self.client.post(f"{URL}/labels", content=lines, params=query)).raise_for_status()

    async def bound(self):
        return await self.service.bounds.get(TENANT, "parcel")

    async def calibrate(self):
        await self.service.calibration.run(TENANT, "parcel", self.engine)
        return await self.bound()

    async def show(self):
        await self.load(30)
        bound = await self.calibrate()
        assert (bound.status, bound.shown.labels) == ("shown", 20)
        return bound


@asynccontextmanager
async def depot_on(settings, *, own_only=True):
    """Unless the service does all its work, it calibrates only when it is told to."""
    async with serving(settings, engine := ScriptedEngine(RIGHT), own_only=own_only) as client:
        await client.put(f"{URL}/versions/1", json=PARCEL)
        depot = Depot(client, engine)
        await depot.policy(max_error=0.4, counted_paths=["/size"], audit_rate=1e-12)
        yield depot


@pytest.fixture
async def depot(on_sqlite):
    async with depot_on(on_sqlite) as depot:
        yield depot


@pytest.fixture(autouse=True)
def few_lessons(monkeypatch):
    """Ten labels teach, in place of fifty. Each is read through the whole pipeline, which takes time."""
    monkeypatch.setattr("assay.workflow.learning.bound.state.MIN_LESSONS", 10)
    monkeypatch.setattr("assay.workflow.learning.succession.MIN_LESSONS", 10)
    monkeypatch.setattr("assay.workflow.learning.calibration.ENOUGH_LESSONS", 8)


def reasons(extractions):
    return {each.findings[0].code if each.findings else each.status for each in extractions}


async def test_a_bound_is_shown_by_reviews_and_withdrawn_by_audits(on_each_database):
    async with depot_on(on_each_database) as depot:
        needed = (await depot.bound()).reviews_needed
        warm_up = await depot.send(10)
        assert (reasons(warm_up), warm_up[0].calibrated) == ({"bound_not_shown"}, False)
        await depot.review(warm_up)
        assert (await depot.bound()).reviews_needed == needed - 10
        bound = await depot.calibrate()
        assert (bound.status, bound.calibrated, bound.snapshot.labels) == ("not_shown", True, 0)

        tests = await depot.send(bound.reviews_needed)
        await depot.review(tests[:-1])
        assert (await depot.calibrate()).status == "not_shown"
        await depot.review(tests[-1:])
        assert (await depot.calibrate()).status == "shown"
        [accepted] = await depot.send()
        assert (accepted.status, accepted.calibrated) == ("accepted", True)
        assert accepted.confidence > 0.9

        await depot.policy(audit_rate=1)
        depot.answer(box="large")  # It doesn't count.
        await depot.review(await depot.send(3))
        depot.answer(size="large")
        drawn = await depot.send(9)
        assert reasons(drawn) == {"audit"}
        await depot.review(drawn[:8])
        assert dict((await depot.bound()).audits) == {"reviewed": 11, "wrong": 8, "overdue": 0, "waiting": 1}
        assert "Audits have found 8 of 11 wrong." in (await depot.bound()).detail
        await depot.review(drawn[8:])
        told = (await depot.client.get(f"{URL}/bound")).json()
        assert "of 40%, was withdrawn. Audits contradicted it: 9 of 9 in a row were wrong." in told["detail"]
        assert (told["audits"]["wrong"], told["withdrawal"]["shown"]["labels"]) == (9, len(tests))
        assert (await scrape(depot.service))("bound_status", "status") == {"withdrawn": 1}

        depot.answer()
        assert reasons(await depot.send()) == {"bound_not_shown"}
        bound = await depot.calibrate()
        assert (bound.status, bound.snapshot.labels) == ("withdrawn", 0)


async def test_corrected_records_past_the_bound_withdraw_it(on_each_database):
    async with depot_on(on_each_database) as depot:
        await depot.show()
        right = await depot.send(4)
        depot.answer(box="large")
        wrong_where_it_does_not_count = await depot.send(1)
        depot.answer(size="large")
        wrong = await depot.send(5)
        assert reasons(right + wrong) == {"accepted"}

        reported = right[:1] + wrong_where_it_does_not_count + wrong
        await depot.report(reported)
        await depot.review(reported[:-1])
        await depot.service.records.erase(TENANT, wrong[0].id)
        bound = await depot.bound()
        assert (bound.status, bound.measured.corrected, bound.measured.reported) == ("shown", 4, 1)
        assert "Of all 10 that it accepted, reports have shown 4 to be wrong, with 1 yet" in bound.detail
        counted = (await scrape(depot.service))("bound_accepted", "result")
        assert counted == {"unchallenged": 5, "reported": 1, "corrected": 4}
        assert (await scrape(depot.service))("bound_measured_automation", "contract") == {"parcel@1": 1}

        await depot.service.reviewing.decide(LOCAL_CALLER, wrong[-1].id, "reject", None, None)
        bound = await depot.bound()
        assert (bound.status, bound.shown, bound.measured.corrected) == ("withdrawn", None, 5)
        assert "5 of the 10 records that it accepted had been found wrong" in bound.withdrawal.reason
        assert reasons(await depot.send()) == {"bound_not_shown"}
        page = await depot.page()
        assert "under the last bound, then reported and found wrong 5 of 10" in page
        assert "at most" not in page


async def test_a_long_good_past_does_not_hide_a_stretch_of_corrected_records(depot):
    await depot.show()
    await depot.send(30)
    depot.answer(size="large")
    await depot.report(wrong := await depot.send(17))
    await depot.review(wrong)
    assert "17 of 17 accepted in a row" in (await depot.bound()).withdrawal.reason


async def test_a_bound_that_accepts_nothing_says_so_and_has_every_review_test_its_successor(
    depot, monkeypatch
):
    monkeypatch.setattr("assay.workflow.learning.oversight.LATEST", 12)
    first = await depot.show()
    assert "suggests that >99.9% of records will be accepted" in first.detail
    depot.engine.script = ("Hm.",)
    await depot.review(await depot.send(12))
    depot.answer()
    bound = await depot.calibrate()
    assert (bound.shown.automation, bound.measured.automation) == (1, 0)
    assert "Of the latest 12 records it accepted 0 (0%), where its test suggested >99.9%." in bound.detail
    assert "going by its test >99.9% Needed no person, of the latest 12 0%" in await depot.page()

    drawn = await depot.send(bound.reviews_needed)
    assert reasons(drawn) == {"audit"}
    await depot.review(drawn)
    assert (await depot.calibrate()).snapshot.id == bound.successor.id
    assert reasons(await depot.send()) == {"accepted"}


async def test_a_failed_test_is_told_with_the_bound_that_its_labels_would_support(depot):
    def with_a_fifth_rejected(number):
        return case(number) if number % 5 else case(number, expected_status="rejected")

    await depot.policy(max_error=0.1)
    await depot.load(10, case=with_a_fifth_rejected, examples_only=True)
    await depot.load(60, case=with_a_fifth_rejected)
    bound = await depot.calibrate()
    assert (bound.on_course, bound.failed_test) == (False, None)
    assert "12 of the 60 records that passed the checks were wrong" in bound.detail
    assert "it won't be shown" in bound.detail

    await depot.load(30, case=with_a_fifth_rejected)
    bound = await depot.calibrate()
    supported = bound.failed_test.supports.max_error
    assert "The last test failed: 18 of the 90 records" in bound.detail
    assert f"would support a bound of about {supported:.0%}" in bound.detail
    assert "which failed" in await depot.page()
    await depot.policy(max_error=supported)
    assert (await depot.calibrate()).status == "shown"


async def test_a_change_of_policy_is_named_as_the_cause_at_once(depot):
    await depot.show()
    await depot.policy(max_error=0.01)
    for bound in (await depot.bound(), await depot.calibrate()):
        assert "The last bound, of 40%, was withdrawn. The policy's max_error changed." in bound.detail
        assert bound.withdrawal.shown.labels == 20


async def test_a_tighter_bound_is_not_shown_by_old_labels_once_reports_speak_against_it(on_each_database):
    async with depot_on(on_each_database) as depot:
        await depot.show()
        await depot.send(7)
        depot.answer(size="large")
        await depot.report(wrong := await depot.send(3))
        await depot.review(wrong)
        depot.answer()
        await depot.policy(max_error=0.25)
        bound = await depot.calibrate()
        assert (bound.status, bound.snapshot.labels) == ("withdrawn", 0)
        assert "Reports put its error above 25%: 3 of the 10" in bound.detail
        await depot.load(20)
        assert (await depot.calibrate()).status == "shown"


async def test_reports_still_count_once_the_same_labels_have_shown_the_bound_again(depot):
    await depot.show()
    depot.answer(size="large")
    await depot.report(wrong := await depot.send(3))
    depot.answer()
    depot.engine.info = replace(depot.engine.info, model="other")
    assert (await depot.calibrate()).measured.reported == 3
    await depot.review(wrong)
    assert "2 of the 3 records" in (await depot.bound()).withdrawal.reason


async def test_documents_that_a_rule_rejects_do_not_stand_in_for_training_labels(depot):
    rule = {"name": "box", "check": "data.box == 'small'", "on_fail": "reject"}
    await depot.service.contracts.add(TENANT, "parcel", 2, {"schema": PARCEL, "rules": [rule]})
    forced = await depot.client.post(
        f"{URL}/promotions", json={"version": 2, "force": True, "reason": "New."}
    )
    forced.raise_for_status()
    depot.answer(box="large")
    assert reasons(await depot.send(5)) == {"rule_failed"}
    depot.answer()
    sent = await depot.send(25)
    await depot.review(sent[3:])
    assert (await depot.calibrate()).reviews_needed == 3
    await depot.review(sent[:3])
    assert (await depot.calibrate()).status == "shown"


async def test_a_bound_on_choices_ends_with_the_embedding_models_that_read_them(depot, monkeypatch, caplog):
    await depot.show()
    monkeypatch.setattr("assay.workflow.learning.snapshots.embedding_in_use", lambda: "another")
    assert reasons(await depot.send()) == {"bound_not_shown"}
    await depot.calibrate()
    assert "The embedding models changed." in caplog.text


async def test_reported_examples_are_named_as_the_cause(depot, caplog):
    await depot.show()
    oldest = (await depot.service.records.page(TENANT, limit=1000)).items[::-1]
    await depot.report(oldest[:4])
    await depot.service.records.erase(TENANT, oldest[4].id)
    await depot.calibrate()
    assert "Of its 10 examples, it has lost 5: 1 erased or expired, and 4 reported as wrong." in caplog.text


async def test_only_records_above_the_threshold_are_accepted(depot):
    def wrong_and_unsure_of_half(request):
        is_wrong = int(shown(request).split()[1]) % 2
        text = dumps(RIGHT | {"size": "large"} if is_wrong else RIGHT, indent=0)
        return replace(reply(text), tokens=tuple(Token(each, -1.0 if is_wrong else -0.01) for each in text))

    depot.engine.script = (wrong_and_unsure_of_half,)
    await depot.load(50, examples_only=True)
    await depot.load(80)
    bound = await depot.calibrate()
    assert bound.shown.error < 0.4 < bound.snapshot.curve[-1].error
    fresh = await depot.send(10)
    assert reasons(fresh[::2]) == {"accepted"}
    assert "low_confidence" in reasons(fresh[1::2])
    threshold = round(bound.shown.threshold, 4)  # As a stored confidence is.
    assert {each.status == "accepted" for each in fresh if each.confidence <= threshold} == {False}


async def test_the_state_warns_of_counted_free_text(depot):
    url = "/v1/contracts/ticket-triage"
    await depot.client.patch(f"{url}/policy", json={"max_error": 0.1})
    assert "/summary is free text" in (await depot.client.get(f"{url}/bound")).json()["detail"]


async def test_a_new_model_must_show_the_bound_anew(on_each_database):
    async with depot_on(on_each_database) as depot:
        await depot.show()
        depot.engine.info = replace(depot.engine.info, model="worse")
        depot.answer(size="large")
        assert reasons(await depot.send()) == {"bound_not_shown"}
        bound = await depot.calibrate()
        assert (bound.status, bound.withdrawal.reason) == (
            "withdrawn",
            "The model changed, from scripted to worse.",
        )

        depot.engine.info = replace(depot.engine.info, model="better")
        depot.answer()
        bound = await depot.calibrate()
        assert (bound.status, bound.snapshot.model) == ("shown", "better")


async def test_a_successor_is_shown_on_fresh_labels_while_the_bound_holds(on_each_database):
    async with depot_on(on_each_database) as depot:

        def unsure_of_a_third(request):
            return RIGHT if int(shown(request).split()[1]) % 3 else "Hm."

        depot.engine.script = (unsure_of_a_third,)
        await depot.load(36)
        first = await depot.calibrate()
        assert first.shown.automation < 0.9
        await depot.load(12, examples_only=True)
        depot.answer()
        bound = await depot.calibrate()
        assert (bound.status, bound.snapshot.id) == ("shown", first.snapshot.id)
        assert (bound.successor.examples, bound.successor.labels) == (48, 0)

        await depot.load(15)
        later = await depot.calibrate()
        assert (later.snapshot.id, later.shown.automation) == (bound.successor.id, 1)


async def test_erasing_its_examples_ends_a_bound_and_expiry_leaves_nothing_to_learn_from(on_each_database):
    async with depot_on(on_each_database) as depot:
        await depot.show()
        oldest = (await depot.service.records.page(TENANT, limit=1000)).items[::-1]
        await depot.service.records.erase(TENANT, oldest[0].id)
        assert (await depot.calibrate()).snapshot.examples == 10
        await depot.service.records.erase(TENANT, oldest[1].id)
        assert (await depot.calibrate()).snapshot.examples == 8

        await depot.policy(retention_days=0)
        await depot.service.retention.sweep()
        assert "erased" in (await depot.calibrate()).withdrawal.reason
        assert not re.search("from the depot|'imported'", await everything_stored(depot.service))


async def test_no_test_label_is_an_example_or_its_own_example(depot):
    await depot.load(10, examples_only=True)
    await depot.load(20)
    assert (await depot.calibrate()).shown.labels == 20
    await depot.send(5)
    for request in depot.engine.requests:
        *examples, own = map(int, re.findall(r"Parcel (\d+)", repr(request.messages)))
        assert examples
        assert own not in examples
        assert max(examples) < 10


async def test_reviews_that_were_not_drawn_by_lot_teach_and_never_test(depot):
    await depot.policy(max_error=None)
    depot.engine.script = ("Hm.",)
    await depot.review(await depot.send(10))
    depot.answer()
    assert (await depot.calibrate()).calibrated
    await depot.policy(max_error=0.4)
    bound = await depot.calibrate()
    assert (bound.status, bound.snapshot) == ("not_shown", None)


async def test_a_document_that_failed_is_not_read_again(depot):
    await depot.load(10)
    depot.engine.script = (RequestRefused("No."),)
    assert reasons(await depot.send()) == {"engine_error"}
    depot.answer()
    assert (await depot.calibrate()).snapshot.labels == 0


async def test_audits_that_nobody_reviews_come_to_count_as_wrong(depot):
    await depot.show()
    await depot.policy(audit_rate=1)
    await depot.send(9)
    assert (await depot.calibrate()).status == "shown"
    aged = audits.update().values(created_at=NOW - 15 * 86_400.0)
    await depot.service.database.write(lambda connection: connection.execute(aged))
    bound = await depot.calibrate()
    assert bound.withdrawal.reason.startswith("Audits were left unreviewed: 9 waited over 14 days")
    assert (bound.status, bound.audits.overdue) == ("withdrawn", 9)


async def test_a_running_service_shows_a_bound_by_itself(on_sqlite):
    async with depot_on(on_sqlite, own_only=False) as depot, asyncio.timeout(120):
        await depot.load(30)
        while (await depot.bound()).status != "shown":  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        assert reasons(await depot.send()) == {"accepted"}


async def test_a_reported_or_rejected_record_is_no_example(depot):
    async def examples_shown():
        await depot.send()
        return "Parcel 0 " in repr(depot.engine.requests[-1].messages)

    await depot.review(first := await depot.send())
    assert await examples_shown()
    await depot.service.reviewing.report(LOCAL_CALLER, first[0].id, "Wrong.")
    assert not await examples_shown()
    await depot.service.reviewing.decide(LOCAL_CALLER, first[0].id, "reject", None, None)
    assert not await examples_shown()


async def test_an_import_is_whole_or_nothing_adds_no_copy_and_exports_as_it_came(depot):
    async def post(*cases):
        return await depot.client.post(f"{URL}/labels", content="\n".join(map(dumps, cases)))

    good = case(1, unlabelled=["/box"])
    assert_problem(await post(good, case(2, expected={"size": "small"})), 422, 'Case "2"', "Nothing")
    assert_problem(await post({"id": "1", "file": "parcel.txt", "expected": RIGHT}), 422, "`text`")
    again = case(2, text=text_of(1).upper())
    assert (await post(good, again)).json() == {
        "contract": "parcel@1",
        "imported": 1,
        "already_there": 1,
        "partial": 0,
    }
    assert depot.engine.requests == []

    await post(case(4, expected_status="rejected"))
    assert "expected" not in loads((await depot.client.get(f"{URL}/labels")).text.splitlines()[-1])

    await post(third := case(3, unlabelled=["/box"]))
    exported = loads((await depot.client.get(f"{URL}/labels")).text.splitlines()[-1])
    assert exported | {"id": "3"} == third | {"inputs": {}}
