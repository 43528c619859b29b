"""Reviewed records in the pipeline: as examples, and as a second reading."""

import math
from decimal import Decimal

import pytest

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import Completion, Finish, Token
from assay.jsonvalues import dumps, loads
from assay.learning.reviewed import Reviewed
from assay.pipeline.run import extract
from assay.readers.model.logprobs import value_logprobs
from assay.task import Task
from benchmarks.right_model import with_keys_of
from support.grammars import matcher_for
from support.records import JUDGED, NUMBER, STRING, closed, found, gate, purposes
from support.scripted import ScriptedEngine, reply
from support.shops import SCHEMA, bill, reviewed_for

TEXT, RIGHT = bill("Café Nord", "new")


async def run(engine, written=SCHEMA, text=TEXT, reviewed=None, is_calibrated=False):
    reviewed = reviewed_for(text) if reviewed is None else reviewed
    task = Task(
        contract=build_contract(written), document=Document(text), reviewed=reviewed, gate=gate(is_calibrated)
    )
    return await extract(task, engine)


def completion(*pieces):
    tokens = tuple(Token(*each) if isinstance(each, tuple) else Token(each, 0) for each in pieces)
    text = "".join(token.text for token in tokens)
    return Completion(text=text, finish=Finish.STOP, prompt_tokens=1, output_tokens=1, tokens=tokens)


def with_total(total, chance):
    before, after = dumps(RIGHT | {"total": "?"}, indent=0).split('"?"')
    return completion(before, (str(total), math.log(chance)), after)


def shown(engine):
    messages = engine.requests[0].messages[1:-1]
    return [
        (text.content, loads(answer.content))
        for text, answer in zip(messages[::2], messages[1::2], strict=True)
    ]


async def test_the_nearest_record_is_shown_cut_down():
    text = "ACME\n" + "A line that says nothing of use.\n" * 40 + "Total 12.50\n" + "Small print.\n" * 40
    engine = ScriptedEngine({"shop": "ACME", "total": Decimal("12.50")})
    reviewed = [
        Reviewed(text=text, record=engine.script[0]),
        Reviewed(text="B 1", record={"shop": "B", "total": 1}),
    ]
    await run(engine, closed(shop=STRING, total=NUMBER), text, reviewed)
    [(example, answer)] = shown(engine)
    assert answer == engine.script[0]
    assert "ACME" in example
    assert "Total 12.50" in example
    assert len(example) < 150


async def test_a_long_list_is_shown_by_its_first_rows():
    names = [f"Article number {number} in stock" for number in range(30)]
    engine = ScriptedEngine({"rows": ["Bolt"]})
    reviewed = [Reviewed(text="\n".join(names), record={"rows": names})]
    await run(engine, closed(rows={"type": "array", "items": STRING}), "Bolt", reviewed)
    assert shown(engine) == [("\n".join(["<document>", *names[:3], "</document>"]), {"rows": names[:3]})]


async def test_a_judgement_gets_several_examples_the_nearest_last():
    reviewed = [Reviewed(text=f"Message {kind}", record={"kind": kind}) for kind in "abc"]
    engine = ScriptedEngine({"kind": "a"})
    await run(engine, closed(kind={"enum": list("abc")}), "Hello", reviewed)
    assert [answer["kind"] for _, answer in shown(engine)] == list("cba")


@pytest.mark.parametrize(
    ("text", "shop"), [("Bill from Heron, harbour", "Heron"), ("Receipt of Quill, paper", "Quill")]
)
async def test_the_contracts_example_is_shown_until_a_closer_record_exists(text, shop):
    written = {
        "schema": closed(shop=STRING),
        "examples": [{"text": "Bill from Heron", "record": {"shop": "Heron"}}],
    }
    engine = ScriptedEngine({"shop": shop})
    await run(engine, written, text, [Reviewed(text="Receipt of Quill", record={"shop": "Quill"})])
    assert [answer for _, answer in shown(engine)] == [{"shop": shop}]


@pytest.mark.parametrize("changes", [{"record": {"name": "Quill"}}, {"unlabelled": ["/shop"]}])
async def test_a_record_that_is_no_reviewed_answer_under_this_version_is_not_shown(changes):
    engine = ScriptedEngine({"shop": "Quill"})
    await run(
        engine,
        closed(shop=STRING),
        "Quill",
        [Reviewed(**{"text": "Quill", "record": {"shop": "Quill"}} | changes)],
    )
    assert shown(engine) == []


@pytest.mark.parametrize("is_calibrated", [False, True])
async def test_a_printed_value_of_an_example_is_never_accepted_elsewhere(is_calibrated):
    engine = ScriptedEngine(RIGHT | {"shop": "Heron Freight"})
    outcome = await run(engine, text="Unsigned note of 3 May 2026: 14.00", is_calibrated=is_calibrated)
    assert outcome.status == "needs_review"


@pytest.mark.parametrize(
    ("summary", "is_accepted"),
    [
        ("The parcel from Heron Freight is late.", False),
        ("Heron lost a parcel.", False),
        ("Parcel 88231 is late.", False),
        ("The parcel from Quill is late.", True),
        ("The parcel is late, says Support.", True),
    ],
)
async def test_a_judged_text_may_not_borrow_an_examples_particulars(summary, is_accepted):
    example = Reviewed(
        text="My parcel 88231 from Heron Freight never came. The driver left.",
        record={"summary": "The parcel from Heron Freight is missing, says Support."},
    )
    written = {"schema": closed(summary=JUDGED), "prompt": "Write as Support would."}
    outcome = await run(ScriptedEngine({"summary": summary}), written, "Quill's parcel is late", [example])
    assert set(found(outcome)) == (set() if is_accepted else {("not_in_document", "/summary")})


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        (JUDGED, "我的订单88231一直没有送到", "客户的订单88231未送达"),
        (JUDGED, "It never came.\nMarta", "Marta has no parcel."),
        ({"type": "object", "additionalProperties": NUMBER}, "Hours of Marta 12", {"Marta": 12}),
    ],
)
async def test_nor_may_an_unspaced_text_a_sentences_first_word_or_a_key(field, text, value):
    record = {"x": value}
    for document, findings in ((text, []), ("Hours of Jon 12", [("not_in_document", "/x")])):
        outcome = await run(
            ScriptedEngine(record), closed(x=field), document, [Reviewed(text=text, record=record)]
        )
        assert set(found(outcome)) == set(findings)


async def test_a_corrected_review_is_cut_around_its_new_value():
    text = "Goods 10.00\n" + "Small print.\n" * 40 + "Total 12.50"
    for total in ("10.00", "12.50"):
        engine = ScriptedEngine({"total": total})
        await run(engine, closed(total=STRING), text, [Reviewed(text=text, record={"total": total})])
        [(example, _)] = shown(engine)
        assert [each for each in ("10.00", "12.50") if each in example] == [total]


async def test_agreement_is_accepted_and_signalled():
    outcome = await run(ScriptedEngine(with_total(RIGHT["total"], 0.5)))
    signals = outcome.signals["/total"]
    assert (outcome.data, outcome.fields["/total"].source) == (RIGHT, "model")
    assert (signals.agreement, signals.logprob) == (True, math.log(0.5))
    assert signals.layout_support > 0.8 > 0.2 > signals.layout_doubt


async def test_a_surer_layout_reader_gives_the_candidate_and_a_conflict():
    outcome = await run(ScriptedEngine(with_total(2000, 0.6)))
    assert (outcome.candidate, found(outcome)) == (RIGHT, [("conflict", "/total")])
    assert outcome.fields["/total"].source == "layout"
    assert outcome.fields["/total"].evidence[0].text == str(RIGHT["total"])
    assert outcome.signals["/total"].agreement is False


@pytest.mark.usefixtures("no_places")
async def test_a_surer_model_keeps_its_value():
    outcome = await run(ScriptedEngine(with_total(2000, 0.999)))
    assert outcome.record["total"] == 2000
    assert outcome.signals["/total"].layout_doubt > 0.8


@pytest.mark.usefixtures("no_places")
async def test_the_layout_readers_value_goes_through_the_rules():
    written = {
        "schema": SCHEMA,
        "rules": [{"name": "round", "check": "data.total == 2000", "paths": ["/total"]}],
    }
    outcome = await run(ScriptedEngine(with_total(2000, 0.6)), written)
    assert (outcome.candidate["total"], found(outcome)) == (2000, [("conflict", "/total")])


async def test_the_layout_reader_confirms_a_repair():
    outcome = await run(ScriptedEngine(RIGHT | {"total": 1}, RIGHT))
    assert (outcome.data, outcome.fields["/total"].source) == (RIGHT, "repair")


async def test_it_gives_a_candidate_where_the_model_gave_nothing():
    outcome = await run(ScriptedEngine(reply("", Finish.REFUSAL)), is_calibrated=False)
    assert outcome.status == "needs_review"
    assert outcome.candidate["total"] == RIGHT["total"]
    assert ("refused",) in found(outcome)


async def test_once_calibrated_it_mends_a_value_without_a_repair():
    reviewed = [
        Reviewed(text=each.text, record=each.record, similarity=each.similarity / 3)
        for each in reviewed_for(TEXT)
    ]
    outcome = await run(ScriptedEngine(RIGHT | {"total": 1}), reviewed=reviewed, is_calibrated=True)
    assert (outcome.data, purposes(outcome)) == (RIGHT, ["first"])


async def test_once_calibrated_the_model_is_asked_only_what_is_unsettled():
    engine = ScriptedEngine({"order": None})
    outcome = await run(engine, reviewed=reviewed_for(TEXT, 20), is_calibrated=True)
    assert outcome.data == RIGHT
    assert matcher_for(engine.requests[0].grammar)('{"order": null}')
    assert [answer for _, answer in shown(engine)] == [{"order": None}]
    assert (outcome.fields["/total"].source, outcome.signals["/total"].agreement) == ("layout", None)


async def test_a_settled_record_takes_no_call():
    text, record = bill("Heron Freight", "new")
    outcome = await run(ScriptedEngine(), text=text, reviewed=reviewed_for(text, 20), is_calibrated=True)
    assert (outcome.data, outcome.attempts) == (record, ())


@pytest.mark.parametrize(
    ("opening", "right"),
    [
        ("Alder Tools Ltd\nDelivery Date: 2026-02-01", {"issued": "2026-03-14"}),
        ("Birch Stores Ltd\nDate: 2026-03-14\nSupplier: Alder Tools Ltd", {"vendor": "Alder Tools Ltd"}),
    ],
)
async def test_the_model_is_asked_where_a_known_sender_has_changed_a_label_or_its_opening(opening, right):
    def invoice(opening, number):
        return f"{opening}\nInvoice for goods supplied\nTotal due: {number}.50\nPayment within thirty days"

    reviewed = [
        Reviewed(
            text=invoice(f"Alder Tools Ltd\nDate: 2026-01-{day}", day),
            record={"vendor": "Alder Tools Ltd", "issued": f"2026-01-{day}"},
            similarity=0.9,
        )
        for day in range(10, 30)
    ]
    record = {"vendor": "Alder Tools Ltd", "issued": "2026-03-14"}
    engine = ScriptedEngine(lambda request: with_keys_of(request.grammar, record))
    task = Task(
        contract=build_contract(closed(vendor=STRING, issued=STRING | {"format": "date"})),
        document=Document(invoice(opening, 77) + "\nWritten on 14 March 2026"),
        reviewed=reviewed,
        gate=gate(is_calibrated=True),
    )
    outcome = await extract(task, engine)
    assert all(name in engine.requests[0].grammar for name in right)
    assert outcome.data is None or outcome.data["vendor"] == record["vendor"]


def test_each_value_gets_its_own_tokens():
    pieces = [
        '{"a\\": b',
        '":',
        (' "x', -1),
        ('\\",', -2),
        ('",', -3),
        ' "c": [',
        ("[]", -4),
        ",",
        (" 1", -5),
        "]}",
    ]
    written = completion(*pieces)
    expected = {'/a": b': (-1, -2, -3), "/c/0": (-4,), "/c/1": (-5,)}
    assert value_logprobs(written, loads(written.text)) == expected


def test_tokens_that_do_not_spell_the_reply_give_no_logprobs():
    assert value_logprobs(reply('{"a": 1}'), {"a": 1}) == {}


@pytest.mark.parametrize(
    ("printed", "is_known"), [("HERON FREIGHT LTD.", True), ("Heron Frelght Ltd", False)]
)
async def test_a_name_is_compared_with_those_that_were_reviewed(printed, is_known):
    reviewed = [Reviewed(text="Heron Freight Ltd", record={"shop": "Heron Freight Ltd"}, similarity=0.7)]
    outcome = await run(ScriptedEngine({"shop": printed}), closed(shop=STRING), printed, reviewed)
    signals = outcome.signals["/shop"]
    assert (signals.precedent, signals.is_near_miss) == ((0.7, False) if is_known else (0, True))
