import random

import pytest

from assay.contracts.contract import build_contract
from assay.contracts.lineage import Lineage
from assay.contracts.translation import Translation
from assay.evaluation.pair_scoring import PairScorer
from assay.evaluation.paired import MIN_RECORDS, Pair, SideScore, judge, sign_test
from assay.pipeline.outcome import Outcome
from support.records import JUDGED, NULLABLE, NUMBER, STRING, closed
from support.renames import LINES, ORDER, RECORD, SUPPLIER, SUPPLIER_BY_SET, SWAPPED, changed, version


def pair(old="", new="", fields="abc", accepted=(False, False)):
    before, after = (SideScore(wrong=tuple(w), accepted=a) for w, a in zip((old, new), accepted, strict=True))
    return Pair(fields=tuple(fields), old=before, new=after)


def failed(pairs):
    return [name for name, test in judge(pairs).tests.items() if test.failed]


@pytest.mark.parametrize(
    ("worse", "better", "ways"), [(0, 0, 1), (6, 0, 1), (9, 1, 11), (8, 2, 56), (0, 3, 8)]
)
def test_the_p_value_is_the_binomial_tail_and_ties_do_not_count(worse, better, ways):
    test = sign_test([(0, 2)] * worse + [(2, 1)] * better + [(1, 1)] * 50, 0.05)
    assert test.p_value == ways / 2 ** (worse + better)


def test_the_least_that_is_judged_is_the_least_that_could_be_refused():
    assert judge([pair(new="a")] * MIN_RECORDS).verdict == "worse"
    assert judge([pair(new="a")] * (MIN_RECORDS - 1)).verdict == "too_few"
    assert judge([pair()] * MIN_RECORDS).verdict == "no_worse"
    assert judge([pair("abc", "abc")] * 50).verdict == "too_few"
    assert judge([pair(fields="")] * 50).verdict == "too_few"


def test_gains_in_other_fields_do_not_hide_one_that_broke():
    assert failed([pair(old="ab", new="c")] * 10) == ["c"]


def test_accepting_the_same_mistakes_that_used_to_go_to_review_is_worse():
    assert failed([pair("a", "a", accepted=(False, True))] * 6) == ["wrong and accepted"]


def test_an_equally_good_version_is_seldom_refused_even_when_fields_fail_together():
    chance = random.Random(1)

    def wrong():
        rate = chance.choice([0.05, 0.6])
        return [name for name in "abc" if chance.random() < rate]

    runs = [judge([pair(wrong(), wrong(), accepted=(True, True)) for _ in range(40)]) for _ in range(400)]
    assert 0 < sum(each.verdict == "worse" for each in runs) <= 0.05 * len(runs)


def measured(old, new, reviewed, answer):
    old, new = build_contract(old), build_contract(new)
    lineages = Lineage([old], [old]), Lineage([old], [new, old] if new.definition.migrate else [new])
    pair_scorer = PairScorer(old=Translation(lineages[0]), new=Translation(lineages[1]))
    return pair_scorer.pair(reviewed, (), *(Outcome(record=each) for each in (reviewed, answer)))


@pytest.mark.parametrize(
    ("written", "changes", "wrong"),
    [
        (SUPPLIER, {"vendor": ("supplier", "Stork")}, "/supplier"),
        (SUPPLIER_BY_SET, {"vendor": ("supplier", "Stork")}, "/supplier"),
        (
            LINES,
            {"items": ("lines", [{"name": "Tea", "quantity": 2}, {"name": "Salt", "quantity": 6}])},
            "/lines/*/quantity",
        ),
        (SWAPPED, {"net": 12, "total": 12}, "/total"),
        (
            version({"rename": {"/vendor": "/seller/name"}}, vendor=("seller", closed(name=STRING))),
            {"vendor": ("seller", {"name": "Stork"})},
            "/seller/name",
        ),
    ],
)
def test_a_renamed_field_is_compared_with_its_old_self(written, changes, wrong):
    found = measured(ORDER, written, RECORD, changed(RECORD, **changes))
    assert (len(found.fields), found.old.wrong, found.new.wrong) == (8, (), (wrong,))


def test_constants_prose_and_fields_of_only_one_version_are_not_scored():
    old = closed(v={"const": 1}, total=NUMBER, summary=JUDGED, gone=STRING)
    new = closed(v={"const": 2}, total=NUMBER, summary=JUDGED, added=STRING)
    reviewed = {"v": 1, "total": 5, "summary": "Tea.", "gone": "x"}
    found = measured(old, new, reviewed, {"v": 2, "total": 6, "summary": "A tea.", "added": "y"})
    assert (found.fields, found.old.wrong, found.new.wrong) == (("/total",), (), ("/total",))


def test_a_label_is_migrated_and_a_placeholder_is_no_label():
    old = closed(kind={"enum": ["tech", "bill"]}, ref=NUMBER)
    values = {"/kind": "data.kind == 'tech' ? 'technical' : 'billing'", "/ref": "null"}
    new = {
        "schema": closed(kind={"enum": ["technical", "billing"]}, ref=NULLABLE),
        "migrate": {"from": 1, "set": values},
    }
    right, wrong = (
        measured(old, new, {"kind": "tech", "ref": 1}, {"kind": kind, "ref": "A1"})
        for kind in ("technical", "billing")
    )
    assert (right.fields, right.new.wrong, wrong.new.wrong) == (("/kind",), (), ("/kind",))


def test_a_member_that_the_reviewer_could_not_choose_is_counted_apart():
    old, new = closed(kind={"enum": ["a", "b"]}), closed(kind={"enum": ["a", "b", "c"]})
    added, other = (measured(old, new, {"kind": "a"}, {"kind": kind}) for kind in "cb")
    assert (added.fields, added.unjudged, other.new.wrong) == ((), 1, ("/kind",))


def test_an_invented_optional_value_is_wrong_and_a_maps_keys_are_not_named():
    schema = closed(po=STRING, pay={"type": "object", "additionalProperties": NUMBER}) | {"required": []}
    found = measured(schema, schema, {"pay": {"Ada": 1}}, {"po": "7", "pay": {"Ada": 2}})
    assert found.new.wrong == ("/pay/*", "/po")
