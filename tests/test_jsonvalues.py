from decimal import Decimal

import pytest

from assay import jsonvalues, pointers


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1, "a": 1}',
        '{"a": NaN}',
        '{"a": -Infinity}',
        '{"a": 1e400}',
        '{"a": 1e-400}',
        '{"a": 1e99999999999999999999}',
        '{"a": ' + "9" * 5000 + "}",
        '{"a": "\\ud83d"}',
        '{"\\ud83d": 1}',
        '{"a": "raw\ttab"}',
        '{"a": 1,}',
        'Sure! {"a": 1}',
        '```json\n{"a": 1}\n```',
        '{"a": 1} {"a": 2}',
        "[" * 101 + "]" * 101,
        "[" * 50_000,
        b'{"a": "\xff"}',
        "",
    ],
    ids=lambda text: ascii(text)[:30],
)
def test_what_programs_would_read_in_different_ways_is_malformed(text):
    with pytest.raises(jsonvalues.MalformedJson):
        jsonvalues.loads(text)


def test_numbers_and_key_order_survive_a_round_trip():
    text = '{"z":7400.10,"a":9007199254740993,"m":[0.1,"é😀"]}'
    assert jsonvalues.loads(text)["z"] == Decimal("7400.10")
    assert jsonvalues.dumps(jsonvalues.loads(text)) == text


def test_one_equals_one_point_zero_but_not_true():
    assert jsonvalues.same({"a": [1]}, {"a": [Decimal("1.0")]})
    assert not jsonvalues.same({"a": [1]}, {"a": [True]})


def test_pointers_escape_slashes_and_tildes():
    path = pointers.join("", "a/b", "~1", 0)
    record = {"a/b": {"~1": ["old"]}}
    assert path == "/a~1b/~01/0"
    assert pointers.put(record, path, "new") == {"a/b": {"~1": ["new"]}}
    assert pointers.get(record, path) == "old"
    assert pointers.expand(record, "/a~1b/~01/*") == [path]
