"""`assay extract` and `assay eval` under a contract with `images`."""

import io
from contextlib import nullcontext
from email.message import EmailMessage
from pathlib import Path

import pytest
from PIL import Image

from assay.jsonvalues import dumps, loads
from support.files import pdf
from support.forms import CORRECTED, ORDER, ORDER_PAGE, PRINTED, STAMP, read_order
from support.scripted import ScriptedEngine


@pytest.fixture(autouse=True)
def orders(assay):
    Path("order.json").write_text(dumps(ORDER))
    Path("plain.pdf").write_bytes(pdf(ORDER_PAGE))
    Path("stamped.pdf").write_bytes(pdf(ORDER_PAGE + STAMP))
    records = {"plain": PRINTED, "stamped": CORRECTED}
    cases = [{"id": name, "file": f"{name}.pdf", "expected": records[name]} for name in records]
    Path("cases.jsonl").write_text("\n".join(map(dumps, cases)))


def test_extract_shows_the_pages(assay):
    ran = assay("extract", "order.json", "stamped.pdf", engine=ScriptedEngine(read_order, max_pictures=1))

    assert loads(ran.out)["candidate"] == CORRECTED


def test_eval_tells_files_with_the_same_text_apart_even_from_its_cache(assay, monkeypatch):
    engine = ScriptedEngine(read_order, max_pictures=1)
    monkeypatch.setattr("assay.cli.evaluate.open_engine", lambda _: nullcontext(engine))

    runs = [assay("eval", "order.json", "cases.jsonl", "--min-record-accuracy", "1") for _ in range(2)]

    assert ([each.status for each in runs], len(engine.requests)) == ([0, 0], 2)


def test_eval_s_page_highlights_a_value_that_follows_a_picture_with_no_words(assay, monkeypatch):
    photo = io.BytesIO()
    Image.new("RGB", (600, 600), "white").save(photo, "PNG")
    mail = EmailMessage()
    mail.set_content("Customer: Heron Freight")
    mail.add_attachment(photo.getvalue(), "image", "png", filename="photo.png", disposition="inline")
    mail.add_attachment("Quantity: 100", filename="order.txt")
    Path("order.eml").write_bytes(bytes(mail))
    Path("cases.jsonl").write_text(dumps({"id": "mail", "file": "order.eml", "expected": CORRECTED}))
    engine = ScriptedEngine(read_order, max_pictures=1)
    monkeypatch.setattr("assay.cli.evaluate.open_engine", lambda _: nullcontext(engine))

    assay("eval", "order.json", "cases.jsonl", "--html", "report.html")

    assert 'title="/quantity">100</mark>' in Path("report.html").read_text()


@pytest.mark.parametrize(
    "arguments", [("extract", "order.json", "plain.pdf"), ("eval", "order.json", "cases.jsonl")]
)
def test_an_engine_without_vision_stops_the_command(assay, monkeypatch, arguments):
    engine = ScriptedEngine(PRINTED)
    monkeypatch.setattr("assay.cli.evaluate.open_engine", lambda _: nullcontext(engine))

    ran = assay(*arguments, engine=engine)

    assert (ran.status != 0, "ASSAY_VISION=true" in ran.err, engine.requests) == (True, True, [])
