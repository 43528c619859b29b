"""Time and memory grow no faster than the document. Quadratic work on these would outlast any test."""

import random
import tracemalloc

import pytest

from assay.documents.lines import lines_of
from assay.evidence import Printed, strings
from support.readers import reader
from support.records import NUMBER, STRING, closed, run
from support.scripted import ScriptedEngine

RECORD = {"vendor": "Heron Cafe", "total": 198}
SCHEMA = closed(vendor=STRING, total=NUMBER)
TEXT = "Heron Cafe\nTotal 198\n"


@pytest.mark.parametrize("gap", [" ", "\n", "\t"])
async def test_a_bracket_before_a_long_gap_is_put_in_a_prompt(gap):
    engine = ScriptedEngine(RECORD, context_tokens=1_000_000)
    assert (await run(SCHEMA, TEXT + "<" + gap * 1_000_000 + "x", engine)).data == RECORD


def test_a_line_of_nothing_but_spaces_is_passed_over():
    assert [line.text.strip() for line in lines_of("a" + " " * 30_000_000 + "b\nc")] == ["a", "b", "c"]


async def test_a_document_far_too_long_for_the_context_is_never_sent_whole():
    engine = reader(lambda shown: RECORD if "Heron" in shown else dict.fromkeys(RECORD))
    assert (await run(SCHEMA, TEXT + "Nothing more was said.\n" * 7_000, engine)).data == RECORD
    assert max(len(request.messages[-1].content) for request in engine.requests) < 20_000


def test_the_index_takes_a_few_dozen_bytes_for_each_character():
    chance = random.Random(0)
    text = TEXT + "".join(f"{chance.randrange(10**6)} " for _ in range(40_000))
    Printed(TEXT, None).find(198)  # Loads the names of months and currencies.
    tracemalloc.start()
    try:
        printed = Printed(text, None)
        assert all(printed.find(value) for value in RECORD.values())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 32 * len(text)


@pytest.mark.parametrize("size", range(1, 9))
def test_where_the_text_is_cut_into_pieces_changes_no_evidence(size, monkeypatch):
    text = "Cafe\u0301s, Café-Nord  서울특별시 東京都 ₹1,200.50\nधन्यवाद INV-20/7 Heron"
    values = [
        "Cafés",
        "Café",
        "Café-Nord",
        "서울",
        "東京",
        "1,200.50",
        "धन्यवाद",
        "धन",
        "INV-20/7",
        "Her",
        "Heron",
    ]
    whole = [Printed(text, None).find(value) for value in values]
    monkeypatch.setattr(strings, "_PIECE_CHARACTERS", size)
    assert [Printed(text, None).find(value) for value in values] == whole
    assert [value for value, spans in zip(values, whole, strict=True) if not spans] == ["Café", "धन", "Her"]
