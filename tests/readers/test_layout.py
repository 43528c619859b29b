"""The layout reader, on layouts and fields that it has no built-in knowledge of."""

import os
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from assay.contracts.contract import build_contract
from assay.contracts.outline import outline_of
from assay.learning.reviewed import Reviewed
from assay.readers.layout.lattice import Lattice, running_log_sums
from assay.readers.layout.ranking import _merged, rank_values
from support.records import NUMBER, STRING, closed
from support.shops import LAYOUTS, SCHEMA, bill, reviewed_for


def read(text, reviewed, schema=SCHEMA):
    return rank_values(text, reviewed, outline_of(build_contract(schema)).values, None)


def values(readings):
    return {path[1:]: reading[0][0] for path, reading in readings.items()}


@pytest.mark.parametrize("shop", LAYOUTS)
def test_it_reads_names_dates_numbers_and_absences(shop):
    text, record = bill(shop, "new")
    readings = read(text, reviewed_for(text))
    assert {"order": None} | values(readings) == record
    assert min(reading[0][1] for reading in readings.values()) > 0.8


def test_it_is_unsure_of_an_unknown_layout():
    text = "Minutes of the chess club\nPresent 14\nDues collected 310.50\nSpent 12.20"
    assert dict(read(text, reviewed_for(text))["/total"]).get(Decimal("310.50"), 0) < 0.8


def test_it_follows_what_reviewers_chose():
    text, _ = bill("Café Nord", "new")
    reviewed = [replace(each, record=each.record | {"total": 2000}) for each in reviewed_for(text)[:8]]
    assert values(read(text, reviewed))["total"] == 2000


def test_it_learns_nothing_from_an_unlabelled_field():
    text, _ = bill("Café Nord", "new")
    reviewed = [replace(each, unlabelled=["/total"]) for each in reviewed_for(text)]
    assert "/total" not in read(text, reviewed)


@pytest.mark.parametrize(
    ("layout", "spelled", "new", "expected"),
    [
        ("請求書\n担当者{}様\n以上", "{}", "渡辺", "渡辺"),
        ("Deliver to\n{} Mill Lane\nLeith\nThanks", "{} Mill Lane, Leith", "77", "77 Mill Lane, Leith"),
        ("IBAN DE{} 5001 0517\nThanks", "DE{}50010517", "77", "DE7750010517"),
        ("Net 3.00\nGross 1,0{}.50\nThanks", "10{}.50", "77", "1077.50"),
    ],
)
def test_it_spells_values_as_reviewers_do(layout, spelled, new, expected):
    fillers = ["田中", "佐藤", "鈴木", "高橋"] if not new.isascii() else ["12", "35", "48", "90"]
    reviewed = [Reviewed(text=layout.format(each), record={"x": spelled.format(each)}) for each in fillers]
    assert values(read(layout.format(new), reviewed, closed(x=STRING))) == {"x": expected}


@pytest.mark.parametrize("text", ["x", " ", "\n\n.", "Total " * 3000])
def test_any_text_gives_chances(text):
    for reading in read(text, reviewed_for(text, 2)).values():
        assert 0 <= sum(chance for _, chance in reading) <= 1.001


def taught_by(*pairs):
    return [Reviewed(text=text, record={"x": value}) for text, value in pairs]


@pytest.mark.parametrize(
    ("reviewed", "printed", "expected"),
    [
        (["58,000", "12,500"], "7,250", 7250),
        (["58.000", "12.500"], "7.250", 7250),
        (["58,000", "12.500"], "7.250", 7250),
        (["58,000", "12,500"], "7.250", None),
    ],
)
def test_reviews_show_which_marks_group_thousands(reviewed, printed, expected):
    pairs = ((f"Total {each}\nThanks", int(each[:2] + each[3:])) for each in reviewed)
    assert values(read(f"Total {printed}\nThanks", taught_by(*pairs), closed(x=NUMBER))) == {"x": expected}


def test_a_value_that_every_reviewer_mended_still_teaches_its_place():
    layout = "Quill 7\n{}\nTel 555"
    misread = ["12 Harbor Rod, Leith", "12 Harbur Road, Leth", "12 Hrbour Rad, Leith"]
    reviewed = taught_by(*((layout.format(each), "12 Harbour Road, Leith") for each in misread))
    assert values(read(layout.format("12 Harbour Road, Leith"), reviewed, closed(x=STRING))) == {
        "x": "12 Harbour Road, Leith"
    }


def test_a_value_printed_in_two_ways_teaches_the_reviewers_spelling():
    reviewed = taught_by(*((f"Goods {n}500\nTotal {n},500.00", f"{n},500.00") for n in (2, 4, 7)))
    assert values(read("Goods 9100\nTotal 9,100.00", reviewed, closed(x=STRING))) == {"x": "9,100.00"}


def test_a_date_in_words_is_read_whole_where_the_reviewed_ones_are_in_digits():
    layout = "Quill\nDate {} 10:15\nThanks"
    reviewed = taught_by(
        *((layout.format(each), each) for each in ("24/03/2018", "17/05/2018", "30/01/2019"))
    )
    assert values(read(layout.format("24 MAR 2018"), reviewed, closed(x=STRING))) == {"x": "24 MAR 2018"}


def test_a_corrected_review_teaches_its_new_value():
    layout = "Goods {0}.10\nTotal {0}.90"
    for cents in ("10", "90"):
        reviewed = taught_by((layout.format(4), f"4.{cents}"))
        assert values(read(layout.format(6), reviewed, closed(x=STRING))) == {"x": f"6.{cents}"}


def test_a_senders_first_review_outweighs_many_of_other_senders():
    text, record = bill("Quill & Sons", "new")
    first_text, first_record = bill("Quill & Sons", 0)
    others = [each for each in reviewed_for(text, 15) if each.record["shop"] != record["shop"]]
    assert (
        values(read(text, [Reviewed(text=first_text, record=first_record, similarity=0.6), *others]))
        == record
    )


def test_a_review_that_is_all_struck_out_teaches_nothing():
    text, _ = bill("Café Nord", "new")
    reviewed = reviewed_for(text)
    blank = replace(reviewed[0], text="   ")
    assert read(text, [blank, *reviewed]) == read(text, reviewed)


def test_a_reading_is_the_same_in_a_new_process():
    text, _ = bill("Café Nord", "new")
    read(text, reviewed_for(text)[3:])
    script = (
        "import runpy, sys; here = runpy.run_path(sys.argv[1]); text = sys.argv[2]; "
        "print(ascii(here['read'](text, here['reviewed_for'](text))))"
    )
    elsewhere = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", script, __file__, text], env=elsewhere, text=True
    )
    assert printed.strip() == ascii(read(text, reviewed_for(text)))


def test_a_wide_record_is_read_as_far_as_its_64th_field():
    record = {f"f{number}": f"v{number}" for number in range(70)}
    text = "\n".join(record.values())
    readings = read(text, [Reviewed(text=text, record=record)], closed(**dict.fromkeys(record, STRING)))
    assert list(values(readings).items()) == list(record.items())[:64]


@pytest.mark.parametrize("length", [1, 16, 17, 1000])
@pytest.mark.parametrize("step", [1, 30, 300, 10_000])
def test_running_sums_are_exact_however_far_apart_the_scores_are(length, step):
    scores = np.random.default_rng(0).normal(0, step, (3, length)).cumsum(axis=1)
    assert running_log_sums(scores) == pytest.approx(np.logaddexp.accumulate(scores, axis=1), rel=1e-12)


def test_documents_laid_end_to_end_get_the_chances_that_each_gets_alone():
    lengths, none = np.array([1, 40, 3]), np.zeros(2)
    scores = np.random.default_rng(0).normal(1, 3, (lengths.sum(), 6)).astype(np.float32)
    parts = np.split(scores, lengths.cumsum()[:-1])
    alone = [Lattice(part, np.array([len(part)]), none).expected() for part in parts]
    assert Lattice(scores, lengths, none).expected() == pytest.approx(np.concatenate(alone, axis=2))


def test_the_places_and_spellings_of_one_value_add_up():
    ranking = _merged([("50.00", 0.35), ("RM 9.00", 0.15), ("9.00", 0.2), ("9.00", 0.2), (None, 0.1)])
    assert ranking == [("9.00", pytest.approx(0.55)), ("50.00", 0.35), (None, 0.1)]
