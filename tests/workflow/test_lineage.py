import pickle
import random

import pytest

from assay import pointers
from assay.workflow.review.lineage import Lineage, guess_lineage
from support.tables import goods


def origins(stored, rows):
    return guess_lineage({"rows": stored}, {"rows": rows}).rows["/rows"]


def test_pointers_follow_their_rows_through_nested_lists():
    rows = {"/orders": [2, None, 0], "/orders/0/lines": [1], "/orders/1/lines": [0]}
    lineage = pickle.loads(pickle.dumps(Lineage(rows)))
    for present, stored in [
        ("", ""),
        ("/orders/0/lines/0/sku", "/orders/2/lines/1/sku"),
        ("/orders/2/lines/4", "/orders/0/lines/4"),
        ("/a~1b/3", "/a~1b/3"),
    ]:
        assert (lineage.before(present), lineage.after(stored)) == (stored, present)
    assert {lineage.before(each) for each in ("/orders/1", "/orders/1/lines/0", "/orders/3")} == {None}
    assert {lineage.after(each) for each in ("/orders/1/id", "/orders/2/lines/0/sku")} == {None}


def test_a_second_copy_of_a_row_is_new():
    assert [Lineage({"/rows": [0, 0]}).before(f"/rows/{row}") for row in (0, 1)] == ["/rows/0", None]


@pytest.mark.parametrize(
    ("stored", "rows", "expected"),
    [
        ("abab", "bab", [1, 2, 3]),
        ("abc", "cab", [2, 0, 1]),
        ("aba", "aaba", [0, None, 1, 2]),
        ("abc", "axc", [0, None, 2]),
        ([1, True], [True], [1]),
        ([{"a": 1, "b": None}], [{"c": 2}, {"a": 1}], [None, 0]),
    ],
)
def test_equal_rows_are_found_wherever_they_are(stored, rows, expected):
    assert origins(list(stored), list(rows)) == expected


def test_the_lists_in_a_row_that_moved_are_followed_too():
    stored = [{"id": "A", "lines": ["x"]}, {"id": "B", "lines": ["p", "q", "r"]}]
    lineage = guess_lineage({"rows": stored}, {"rows": [{"id": "B", "lines": ["q", "r"]}]})
    assert lineage.before("/rows/0/lines/1") == "/rows/1/lines/2"


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_are_traced_to_their_rows(seed):
    pick, stored = random.Random(seed), goods(40, seed=seed)
    rows, expected = list(stored), list(range(40))
    for new in goods(25, first=1000, seed=seed):
        at, to = pick.randrange(len(rows)), pick.randrange(len(rows) - 1)
        match pick.choice(["insert", "remove", "move", "correct"]):
            case "insert":
                rows.insert(at, new)
                expected.insert(at, None)
            case "remove":
                del rows[at], expected[at]
            case "move":
                rows.insert(to, rows.pop(at))
                expected.insert(to, expected.pop(at))
            case "correct" if expected[at] is not None:
                rows[at] = stored[expected[at]] | {key: new[key] for key in pick.sample(list(new), 2)}
    lineage = guess_lineage({"rows": stored}, {"rows": rows})
    assert lineage.rows["/rows"] == expected
    for pointer, _ in pointers.leaves({"rows": rows}):
        before = lineage.before(pointer)
        assert before is None or lineage.after(before) == pointer


def test_a_new_column_in_30000_rows_that_have_nothing_of_their_own_keeps_every_row():
    stored = [{"unit": "kg", "size": number % 3, "price": number} for number in range(30_000)]
    rows = [row | {"price": -1 - row["price"]} for row in stored]
    assert origins(stored, rows) == list(range(30_000))
