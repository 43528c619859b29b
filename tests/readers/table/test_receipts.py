"""A till's lines, with no heading and no columns."""

from decimal import Decimal

import pytest

from support.records import NUMBER, STRING, closed, found, run
from support.scripted import ScriptedEngine

MAYBE = {"type": ["number", "null"]}
ITEM = closed(name=STRING, quantity=MAYBE, unit_price=MAYBE, amount=NUMBER)
RECEIPT = closed(items={"type": "array", "description": "What was bought, without toppings.", "items": ITEM})
TOTALS = "\nTOTAL              7.20\nCASH              10.00\nCHANGE             2.80"
INVENTED = {"items": [{"name": "Lobster", "quantity": 9, "unit_price": 8, "amount": 72}]}


def items(*rows):
    cells = (
        [cell if at == 0 or cell is None else Decimal(cell) for at, cell in enumerate(row)] for row in rows
    )
    return {"items": [dict(zip(ITEM["properties"], row, strict=True)) for row in cells]}


PRICED = items(("Green tea", "2", "1.50", "3.00"), ("Rye loaf", "1", "4.20", "4.20"))
COUNTED = items(("Green tea", "2", None, "3.00"), ("Rye loaf", "1", None, "4.20"))
NUMBERED = items(("Green tea 2", None, None, "3.00"), ("7Grain loaf", None, None, "4.20"))
WITH_A_BAG = {"items": PRICED["items"] + items(("Bag", "1", "0", "0"))["items"]}


@pytest.mark.parametrize(
    ("lines", "right"),
    [
        ("2 Green tea        3.00\n1 Rye loaf         4.20", COUNTED),
        ("Green tea    x2    3.00 A\nRye loaf     x1    4.20 B", COUNTED),
        ("2 Green            3.00\n  tea\n1 Rye loaf         4.20", COUNTED),
        ("2 Green tea        3.00\n    Oat milk       0.00\n1 Rye loaf         4.20", COUNTED),
        ("2 Green tea        3.00\n1Rye loaf          4.20", COUNTED),
        ("2xGreen tea        3.00\n1xRye loaf         4.20", COUNTED),
        ("Green tea 2        3.00\nRye loaf1          4.20", COUNTED),
        ("Green tea 2        3.00\n7Grain loaf        4.20", NUMBERED),
        ("Green tea    21.50    3.00\nRye loaf     14.20    4.20", PRICED),
        ("Green tea\n 1.50 x2     3.00\nRye loaf\n 4.20 x1     4.20\nBag\n    0 x1        0", WITH_A_BAG),
        ("Green tea\n 2 x 1.50          3.00\nRye loaf\n 1x4.20            4.20", PRICED),
        ("Green tea\n 1.50 x2           3.00\nRye loaf\n 4.20 x1           4.20", PRICED),
        ("2 @ 1.50\nGreen tea          3.00\n1 @ 4.20\nRye loaf           4.20", PRICED),
        ("Green tea          3.00\n  2 @ 1.50\nRye loaf           4.20\n  1 @ 4.20", PRICED),
    ],
)
async def test_the_lines_stand_in_for_a_list_that_the_model_got_wrong(lines, right):
    outcome = await run(RECEIPT, f"Heron Stores\n\n{lines}{TOTALS}", ScriptedEngine(INVENTED))
    assert outcome.candidate == right
    assert ("conflict", "/items") in found(outcome)


async def test_they_are_accepted_when_the_model_reads_the_same():
    text = f"Heron Stores\n\n2 Green tea        3.00\n1 Rye loaf         4.20{TOTALS}"
    assert (await run(RECEIPT, text, ScriptedEngine(COUNTED))).data == COUNTED
