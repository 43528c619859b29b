"""`assay extract` and `assay eval` under a contract with `images`."""

from contextlib import nullcontext
from pathlib import Path

import pytest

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


@pytest.mark.parametrize(
    "arguments", [("extract", "order.json", "plain.pdf"), ("eval", "order.json", "cases.jsonl")]
)
def test_an_engine_without_vision_stops_the_command(assay, monkeypatch, arguments):
    engine = ScriptedEngine(PRINTED)
    monkeypatch.setattr("assay.cli.evaluate.open_engine", lambda _: nullcontext(engine))

    ran = assay(*arguments, engine=engine)

    assert (ran.status != 0, "ASSAY_VISION=true" in ran.err, engine.requests) == (True, True, [])
