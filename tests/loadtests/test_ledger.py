from collections import Counter
from decimal import Decimal

import pytest

from loadtests.invoices import invoice
from loadtests.ledger import Fate, Ledger, fate_of

RECORD = invoice("A-1", 0).record


@pytest.mark.parametrize(
    ("status", "data", "fate"),
    [
        ("accepted", RECORD, "right"),
        ("accepted", RECORD | {"total": RECORD["total"] + Decimal("0.01")}, "wrong"),
        ("accepted", invoice("A-2", 0).record, "wrong"),
        ("needs_review", None, "unaccepted"),
        ("failed", None, "unaccepted"),
    ],
)
def test_only_a_documents_own_record_is_right(status, data, fate):
    assert fate_of({"status": status, "data": data}, RECORD) == fate


@pytest.mark.parametrize(
    ("fates", "may_refuse", "failures"),
    [
        ({"right": 9, "unaccepted": 1}, False, []),
        ({"right": 8, "unaccepted": 2}, False, ["2 unaccepted, which is over --max-unaccepted"]),
        ({"right": 8, "wrong": 1, "error": 1}, True, ["1 wrong", "1 error"]),
        ({"right": 7}, False, ["3 lost"]),
        ({"right": 4, "refused": 6}, True, []),
        ({"right": 4, "refused": 6}, False, ["6 refused"]),
        ({"right": 3, "unaccepted": 1, "refused": 6}, True, ["1 unaccepted, which is over --max-unaccepted"]),
        ({"refused": 10}, True, ["none right"]),
    ],
)
def test_a_run_of_ten_passes_only_if_each_is_accounted_for(fates, may_refuse, failures):
    ledger = Ledger(10, Counter({Fate(name): count for name, count in fates.items()}))
    assert ledger.failures(may_refuse=may_refuse, max_unaccepted=0.1) == failures
