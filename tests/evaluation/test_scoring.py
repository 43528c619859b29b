from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from assay.evaluation.matching import Match
from assay.evaluation.scoring import Labels, score_record


def scores(expected, record, normalized=None):
    labels = Labels(expected=expected, normalized=normalized or {}, is_scored=lambda pointer: True)
    return score_record(labels, record, Match.FOLDED)


def marks(expected, record, normalized=None):
    return [score.mark for score in scores(expected, record, normalized)]


def rows(*names):
    return {"rows": [{"name": name, "amount": ord(name), "unit": "kg"} for name in names]}


def test_each_way_of_being_right_or_wrong_has_its_mark():
    expected = {"a": "x", "b": None, "c": "x", "d": "x", "e": None, "f": None}
    record = {"a": "X", "b": None, "c": "y", "d": None, "e": 0, "unlabelled": "z"}
    assert marks(expected, record) == [
        "right",
        "right_abstention",
        "wrong_value",
        "wrong_abstention",
        "unwanted_value",
        "right_abstention",
    ]


def test_with_no_record_even_a_null_label_is_wrong():
    assert marks({"a": None, "b": [], "c": [1, 2]}, None) == ["no_record"] * 4


def test_the_normalized_spelling_is_right_too():
    expected, normalized = {"total": "RM 9.50"}, {"/total": Decimal("9.5")}
    found = [marks(expected, {"total": total}, normalized) for total in ("RM9.50", "9.50", "95")]
    assert found == [["right"], ["right"], ["wrong_value"]]


def test_a_missed_row_leaves_the_later_rows_right():
    found = scores(rows("a", "b", "c"), rows("b", "c"))
    assert [score.mark for score in found] == ["missing_item"] * 3 + ["right"] * 6
    assert (found[3].field, found[3].path) == ("/rows/*/name", "/rows/0/name")


def test_an_extra_or_repeated_row_is_wrong():
    assert marks(rows("a"), rows("z", "a")) == ["right"] * 3 + ["extra_item"] * 3
    assert marks(rows("a"), rows("a", "a")) == ["right"] * 3 + ["extra_item"] * 3


def test_an_extra_row_counts_only_in_the_labelled_columns():
    assert marks({"rows": [{"name": "a"}]}, rows("a", "b")) == ["right", "extra_item"]


def test_a_misread_item_is_one_mistake():
    assert marks({"tags": ["a", "b"]}, {"tags": ["c", "a"]}) == ["right", "wrong_value"]


def test_an_empty_list_is_a_label():
    found = [marks({"tags": []}, {"tags": tags}) for tags in ([], ["a"], [{}], None)]
    assert found == [["right"], ["extra_item"], ["extra_item"], ["wrong_abstention"]]


def test_a_value_of_another_kind_is_wrong():
    assert marks({"a": {"b": None}, "c": [1], "d": 1}, {"a": "x", "c": 1, "d": [1]}) == ["wrong_value"] * 3


def test_lists_inside_rows_are_paired_as_well():
    expected = {"rows": [{"tags": ["a", "b"]}, {"tags": ["c"]}]}
    found = scores(expected, {"rows": [{"tags": ["c"]}, {"tags": ["b"]}]})
    assert [(score.mark, score.path) for score in found] == [
        ("missing_item", None),
        ("right", "/rows/1/tags/0"),
        ("right", "/rows/0/tags/0"),
    ]


SCALARS = st.sampled_from([None, True, 0, 1, "1", "1.0", "a", "A"])
ITEMS = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.fixed_dictionaries({"x": inner, "y": inner}),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(ITEMS, max_size=5).flatmap(lambda items: st.tuples(st.just(items), st.permutations(items))))
def test_the_order_of_a_list_is_not_scored(lists):
    expected, shuffled = lists
    assert {score.right for score in scores({"rows": expected}, {"rows": shuffled})} == {True}
