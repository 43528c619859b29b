import re

import pytest

from assay.contracts.contract import build_contract
from assay.documents.lines import lines_of
from assay.readers.model.long.passages import Passages
from support.readers import reader, shown
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed, found, run

PROSE = "The parties went on to discuss other matters, none of which bears on the present case.\n" * 400


def labelled(*names):
    """Gives the first value that follows each label."""
    return lambda text: {name: next(iter(re.findall(rf"(?i){name}: (.+)", text)), None) for name in names}


async def test_values_are_found_deep_in_a_long_document_without_reading_all_of_it():
    text = f"{PROSE * 5}Carrier: Heron Freight\n{PROSE * 5}Depot: North\n{PROSE * 5}"
    engine = reader(labelled("carrier", "depot"))
    outcome = await run(closed(carrier=STRING, depot=STRING), text, engine)
    assert outcome.data == {"carrier": "Heron Freight", "depot": "North"}
    assert outcome.fields["/depot"].evidence[0].start == text.index("North")
    assert sum(len(shown(request)) for request in engine.requests[1:]) < len(text) / 10


@pytest.mark.parametrize(
    ("second", "findings"), [("Kite Cargo", [("conflict", "/carrier")]), ("HERON FREIGHT", [])]
)
async def test_parts_that_disagree_go_to_review(second, findings):
    text = f"{PROSE}Carrier: Heron Freight\n{PROSE}Carrier: {second}\n{PROSE}"
    assert found(await run(closed(carrier=STRING), text, reader(labelled("carrier")))) == findings


@pytest.mark.parametrize(("line", "value"), [("Hauled by Heron.\n", "Heron"), ("", None)])
async def test_a_value_is_not_stated_only_once_the_whole_document_is_read(line, value):
    def read(text):
        return labelled("depot")(text) | {"carrier": next(iter(re.findall(r"Hauled by (\w+)", text)), None)}

    outcome = await run(
        closed(depot=STRING, carrier=NULLABLE), f"Depot: North\n{PROSE}{line}{PROSE}", reader(read)
    )
    assert outcome.data == {"depot": "North", "carrier": value}


async def test_a_summary_is_asked_for_once():
    engine = reader(lambda text: {"summary": "Talks, on and on" + "." * (len(text) % 50)})
    outcome = await run(closed(summary=JUDGED), PROSE, engine)
    assert (outcome.status, len(outcome.attempts)) == ("accepted", 1)


async def test_nested_fields_are_read_apart_and_an_object_with_none_is_null():
    schema = closed(
        route=closed(carrier=STRING, depot=STRING), cover={"anyOf": [closed(sum=NUMBER), {"type": "null"}]}
    )
    engine = reader(lambda text: {"route": labelled("carrier", "depot")(text)})
    outcome = await run(schema, f"{PROSE}Carrier: Heron\n{PROSE}Depot: North\n{PROSE}", engine)
    assert outcome.data == {"route": {"carrier": "Heron", "depot": "North"}, "cover": None}


async def test_a_map_read_from_passages_is_incomplete():
    schema = closed(depots={"type": "object", "additionalProperties": STRING})
    engine = reader(lambda text: {"depots": dict(re.findall(r"Depot (\w+): (\w+)", text)) or None})
    assert found(await run(schema, f"{PROSE}Depot A: North\n{PROSE}", engine)) == [("incomplete", "/depots")]


async def test_text_that_takes_more_tokens_than_it_seems_is_still_read():
    text = "abcdef ghijkl mnopqr stuvwx\n" * 800
    outcome = await run(closed(carrier=STRING), f"{text}Carrier: Heron\n{text}", reader(labelled("carrier")))
    assert outcome.data == {"carrier": "Heron"}


async def test_instructions_that_fill_the_context_fail_with_the_cause():
    outcome = await run(
        {"schema": closed(carrier=STRING), "prompt": PROSE[:20_000]}, PROSE, reader(labelled())
    )
    assert (outcome.status, found(outcome)) == ("failed", [("engine_error",)])
    assert "leaves no room" in outcome.findings[0].message


@pytest.mark.parametrize(
    ("name", "field", "line"),
    [
        ("noticePeriod", STRING, "Notices have periods of thirty days."),
        ("x", STRING | {"description": "The landlord's agent."}, "Heron acts as agent."),
        ("supplier", STRING, "The seller is Heron."),
        ("承運人", STRING, "承運人是蒼鷺貨運。"),
    ],
)
def test_a_passage_is_chosen_by_the_fields_name_or_description(name, field, line):
    text = f"{PROSE}{line}\n{PROSE}"
    shape = build_contract(closed(**{name: field})).schema.fields[name]
    passages = Passages(lines_of(text), {f"/{name}": shape})
    chosen = [each for run in passages.select(f"/{name}", 400) for each in run]
    assert line in "".join(text[each.start : each.end] for each in chosen)
    assert sum(each.tokens for each in chosen) <= 400
