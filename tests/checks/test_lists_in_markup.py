"""Lists in JSON and XML that have several values, or several rows, to a line."""

import json
import time

import pytest

from support.lists import MAYBE, faults, judge, numbered, with_cells
from support.records import NUMBER, STRING

FIELDS = {"sku": STRING, "quantity": NUMBER, "unit_price": MAYBE}
ROWS = numbered(("CUP-01", 4, 14.5), ("JAR-22", 2, 9.75), ("PAN-03", 7, 62))
OBJECTS = [{"sku": sku, "qty": count, "unitPrice": float(price)} for sku, count, price in ROWS]
COMPACT = {"separators": (",", ":")}


def joined(template, between=""):
    return between.join(template.format(*row) for row in ROWS)


ELEMENTS = "<line><sku>{}</sku><qty>{}</qty><unitPrice>{}</unitPrice></line>"
LAYOUTS = {
    "compact": json.dumps({"id": "A-5", "lines": OBJECTS, "total": 511.5}, **COMPACT),
    "spaced": json.dumps({"lines": OBJECTS}),
    "a bare array": json.dumps(OBJECTS),
    "an object to a line": "\n".join(map(json.dumps, OBJECTS)),
    "in a message": f"Hello,\nThe payload was: {json.dumps({'lines': OBJECTS})}\nRegards",
    "keys that come and go": json.dumps(
        [
            OBJECTS[0],
            {"note": 'a "}, {" b', "tags": ["x", "y"]} | OBJECTS[1],
            dict(reversed(OBJECTS[2].items())),
        ]
    ),
    "objects in a row": "[" + joined('{{"item":{{"sku":"{}"}},"qty":{},"unit":{{"price":{}}}}}', ",") + "]",
    "beside a like array": json.dumps({"lines": OBJECTS, "seen": [OBJECTS[0] | {"sku": "BOX-09"}] * 2}),
    "arrays": '[["sku","qty","unit price"],' + joined('["{}",{},{}]', ",") + "]",
    "elements": f'<?xml version="1.0"?><order><id>A-5</id><lines>{joined(ELEMENTS)}</lines></order>',
    "an element to a line": "<lines>\n" + joined("\t" + ELEMENTS, "\n") + "\n</lines>",
    "attributes": "<order>" + joined('<line sku="{}" qty="{}" unitPrice="{}"/>') + "</order>",
}
each_layout = pytest.mark.parametrize("text", LAYOUTS.values(), ids=list(LAYOUTS))


@each_layout
def test_a_right_list_is_accepted_in_any_order(text):
    assert judge(FIELDS, text, ROWS).findings == ()
    assert judge(FIELDS, text, ROWS[::-1]).findings == ()


@each_layout
def test_any_dropped_row_is_overlooked(text):
    for kept in (ROWS[1:], ROWS[::2], ROWS[:2], ROWS[:1], ROWS[2:]):
        assert faults(FIELDS, text, kept) == [("overlooked", "")], kept


@each_layout
def test_another_rows_value_is_misplaced(text):
    for index, other in ((0, 1), (1, 0), (1, 2), (2, 0)):
        for column in range(3):
            wrong = with_cells(ROWS, index, {column: ROWS[other][column]})
            assert "misplaced" in dict(faults(FIELDS, text, wrong)), wrong


@each_layout
def test_keys_tell_the_columns_apart(text):
    assert "misplaced" in dict(faults(FIELDS, text, [(sku, price, count) for sku, count, price in ROWS]))
    assert "overlooked" in dict(faults(FIELDS, text, [(sku, count, None) for sku, count, _ in ROWS]))


def test_a_null_is_right_where_the_row_has_a_null_or_lacks_the_key():
    text = json.dumps([OBJECTS[0], OBJECTS[1] | {"unitPrice": None}, {"sku": "PAN-03", "qty": 7, "bin": 12}])
    assert faults(FIELDS, text, [ROWS[0], ("JAR-22", 2, None), ("PAN-03", 7, None)]) == []


@pytest.mark.parametrize(
    "text",
    [
        '{"id":"A-5","tags":["oak","pine","ash"],"town":"Leeds"}',
        "<a><id>A-5</id><tag>oak</tag><tag>pine</tag><tag>ash</tag><town>Leeds</town></a>",
    ],
)
def test_a_list_of_bare_values_is_held_to_its_array(text):
    assert faults(STRING, text, ["oak", "pine", "ash"], key="tags") == []
    assert faults(STRING, text, ["oak", "pine"], key="tags") == [("overlooked", "")]


def test_a_long_line_is_checked_to_its_end():
    rows = [(f"S{n}", n + 1000, n + 5000) for n in range(300)]
    text = json.dumps([dict(zip(FIELDS, row, strict=True)) for row in rows])
    assert faults(FIELDS, text, rows) == []
    assert faults(FIELDS, text, rows[:-1]) == [("overlooked", "")]


@pytest.mark.parametrize("piece", ["[", "}", '{"', '\\"', "<a>", "</a>", "<![CDATA[", '<a b="', " "])
def test_broken_markup_takes_no_longer_than_any_text(piece):
    started = time.process_time()
    for text in (f'[{{"a":1}},{{"a":{piece * 20_000}]', f"<a>{piece * 20_000}</a>"):
        judge(FIELDS, f"{LAYOUTS['spaced']}\n{text}", ROWS)
    assert time.process_time() - started < 5
