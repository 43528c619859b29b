"""Which rows are the list's."""

import pytest

from support.readers import shown
from support.records import NUMBER, STRING, closed, found, purposes, run
from support.scripted import ScriptedEngine
from support.tables import (
    LINE,
    ORDER,
    aligned,
    assert_read_by_rule,
    cells_of,
    delimited,
    goods,
    read,
    with_list,
    writing,
)

WANTED, OTHERS = goods(50), goods(12, 51)


def two_tables(first, second):
    return f"{first}\n{aligned(cells_of(WANTED))}\n\n{second}\n{aligned(cells_of(OTHERS))}"


async def test_a_table_that_the_model_turns_down_is_left_out_and_a_person_told():
    outcome = await read(ORDER, two_tables("Sent today", "You may also like"), {"lines": WANTED})
    assert (outcome.record, found(outcome)) == ({"lines": WANTED}, [("overlooked", "/lines")])


async def test_it_is_left_out_unremarked_if_only_the_first_has_the_lists_name():
    await assert_read_by_rule(
        with_list(LINE, "returns"), two_tables("Returns", "Replacements"), {"returns": WANTED}
    )


async def test_a_second_table_is_accepted_from_a_model_that_can_say_no():
    outcome = await run(ORDER, two_tables("Hardware", "Paint"), writing(WANTED + OTHERS))
    assert outcome.data == {"lines": WANTED + OTHERS}


async def test_it_is_held_if_the_model_takes_a_decoy_for_an_item_too():
    def any_item(request):
        return {"lines": [row for row in WANTED + OTHERS if row["code"] in shown(request)] or WANTED[:1]}

    outcome = await run(ORDER, two_tables("Hardware", "Paint"), ScriptedEngine(any_item))
    assert found(outcome) == [("conflict", "/lines")]
    assert outcome.findings[0].message == "The rows under “Paint” are in the list on the model's word alone."


async def test_it_is_held_if_only_the_first_has_the_lists_name():
    engine = ScriptedEngine(lambda request: {"returns": writing(WANTED + OTHERS).script[0](request)["lines"]})
    outcome = await run(with_list(LINE, "returns"), two_tables("Returns", "Replacements"), engine)
    assert ("conflict", "/returns") in found(outcome)


async def test_rows_that_the_description_leaves_out_are_held_if_the_model_takes_them():
    rows = [row | {"status": "Void" if number == 31 else "Open"} for number, row in enumerate(goods(60))]
    schema = with_list(closed(**LINE["properties"], status=STRING))
    schema["properties"]["lines"]["description"] = "The lines. Leave out void ones."
    text = delimited(cells_of(rows, rows[0]))
    assert ("conflict", "/lines") in found(await run(schema, text, writing(rows)))
    right = {"lines": rows[:31] + rows[32:]}
    assert (await read(schema, text, right)).record == right


async def test_summaries_in_words_of_their_own_are_no_rows():
    marks = [{"student": f"Pupil {n}", "maths": 40 + n, "english": 99 - n} for n in range(50)]
    table = [*cells_of(marks, marks[0]), ("Class average", "64", "74"), ("Highest", "89", "99")]
    outcome = await read(
        with_list(closed(student=STRING, maths=NUMBER, english=NUMBER)), delimited(table), {"lines": marks}
    )
    assert (outcome.record, "first" in purposes(outcome)) == ({"lines": marks}, False)


@pytest.mark.parametrize(
    "line",
    [
        "PS Please add 3 of the {description}, {code}, at {unit_price} each, so {amount}.",
        "PS Please add 3 of the {description} as well, which is\n{code}, at {unit_price} each, so {amount}.",
        "- 3 x {description} ({code}) at {unit_price} = {amount}",
    ],
)
@pytest.mark.parametrize("code", ["K-0777", "SPARE"])
async def test_an_item_in_a_sentence_under_the_table_is_read(line, code):
    extra = goods(1, 777)[0] | {"code": code, "quantity": 3}
    text = f"{aligned(cells_of(WANTED))}\n\n{line.format(**extra)}"
    assert (await read(ORDER, text, {"lines": [*WANTED, extra]})).record == {"lines": [*WANTED, extra]}
