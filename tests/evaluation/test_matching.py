from decimal import Decimal

import pytest

from assay.evaluation.matching import Match, fingerprints, matches

EVERY = {"exact", "folded", "alnum"}
LOOSE = {"folded", "alnum"}


@pytest.mark.parametrize(
    ("expected", "actual", "matched_by"),
    [
        ("Acme", "Acme", EVERY),
        (Decimal("60.30"), Decimal("60.3"), EVERY),
        (3, Decimal("3.0"), EVERY),
        ("ACME  Ltd", "acme\nltd", LOOSE),
        ("TI-184/19 - 20", "TI-184/19-20", LOOSE),
        ("Café", "CAFE\u0301", LOOSE),
        ("Straße", "STRASSE", LOOSE),
        ("ＡＢ１", "ab1", LOOSE),
        (Decimal("60.3"), "60.30", LOOSE),
        ("Acme, Ltd.", "Acme Ltd", {"alnum"}),
        ("Café", "Cafe", set()),
        ("काम", "कम", set()),
        ("$", "€", set()),
        ("1.10", "1.1", set()),
        (7, "007", set()),
        (Decimal("60.3"), Decimal("6.03"), set()),
        (Decimal("60.3"), "6.03", set()),
        (5, -5, set()),
        (1, True, set()),
        ("1", True, set()),
        (None, "", set()),
    ],
)
def test_each_match_forgives_only_what_it_says(expected, actual, matched_by):
    assert {match for match in Match if matches(expected, actual, match)} == matched_by
    for match in map(Match, matched_by):
        assert fingerprints(expected, match) & fingerprints(actual, match)
