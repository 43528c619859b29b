"""Renaming a field in `migrate`: what it does to a record, what is refused, and what the diff says."""

import pytest

from assay.contracts.contract import build_contract
from assay.contracts.diff import diff
from assay.contracts.lineage import Lineage
from assay.contracts.migration import Migrator, check_migration
from assay.contracts.problems import UnusableContract
from assay.contracts.translation import Translation
from support.records import NULLABLE, NUMBER, STRING, closed
from support.renames import (
    LINES,
    ORDER,
    QUANTITIES,
    QUANTITY,
    QUANTITY_BY_SET,
    RECORD,
    SUPPLIER,
    SUPPLIER_BY_SET,
    SWAPPED,
    changed,
    listing,
    version,
)

ROWS = [{"name": "Tea", "quantity": 2}, {"name": "Salt", "quantity": 5}]
FLAT = version({"rename": {"/buyer/city": "/city"}, "remove": ["/buyer"]}, buyer=("city", NULLABLE))
NESTED = version({"rename": {"/vendor": "/seller/name"}}, vendor=("seller", closed(name=STRING)))


def migrated(written, record=RECORD, old=ORDER):
    new = build_contract(written)
    check_migration(build_contract(old), new)
    return Migrator(new).apply(record)


@pytest.mark.parametrize(
    ("written", "changes"),
    [
        (SUPPLIER, {"vendor": ("supplier", "Heron")}),
        (QUANTITY, {"items": ROWS}),
        (LINES, {"items": ("lines", ROWS)}),
        (SWAPPED, {"net": 12, "total": 10}),
        (FLAT, {"buyer": ("city", "Leith")}),
        (NESTED, {"vendor": ("seller", {"name": "Heron"})}),
        (
            version(
                {"rename": {"/buyer": "/payer"}, "remove": ["/buyer/city"]},
                buyer=("payer", closed(name=STRING)),
            ),
            {"buyer": ("payer", {"name": "Ada"})},
        ),
    ],
)
def test_a_rename_moves_the_value_and_leaves_the_old_record_alone(written, changes):
    before = repr(RECORD)
    assert migrated(written) == changed(RECORD, **changes)
    assert repr(RECORD) == before


def test_what_was_not_stated_stays_so():
    lacking = changed(RECORD, vendor=None)
    for written in (SUPPLIER, SUPPLIER_BY_SET):
        assert migrated(written | {"schema": written["schema"] | {"required": []}}, lacking) == lacking
    assert migrated(FLAT, RECORD | {"buyer": None})["city"] is None
    town = version({"rename": {"/buyer/city": "/buyer/town"}}, buyer=closed(name=STRING, town=NULLABLE))
    assert migrated(town, RECORD | {"buyer": None})["buyer"] is None


@pytest.mark.parametrize(
    ("migrate", "fields", "advice"),
    [
        ({"rename": {"/vendr": "/seller"}}, {"vendor": ("seller", STRING)}, "Did you mean `vendor`?"),
        ({"rename": {"/vendor": "/seler"}}, {"vendor": ("seller", STRING)}, "Did you mean `seller`?"),
        ({"rename": {"/vendor": "/seller"}}, {"vendor": ("seller", NUMBER)}, "Convert the value in `set`"),
        ({"rename": {"/vendor": "/seller"}}, {"seller": STRING}, "still requires `/vendor`"),
        ({"rename": {"/net": "/total"}}, {"net": None}, "has `/total` too"),
        ({"rename": {"/net": "/sum", "/total": "/sum"}}, {"sum": NUMBER}, "renamed to `/sum` too"),
        ({"rename": {"/net": "/sum"}, "remove": ["/net"]}, {"net": ("sum", NUMBER)}, "in `remove` too"),
        ({"rename": {"/net": "/sum"}, "set": {"/sum": "1"}}, {"net": ("sum", NUMBER)}, "would overwrite"),
        ({"rename": {"/items/*/qty": "/count"}}, {"count": NUMBER}, "into a list or out of one"),
        ({"rename": {"/items/0/qty": "/items/0/quantity"}}, {"items": QUANTITIES}, "Write `/items/*` in"),
        ({"rename": {"/items/0/qty": "/count"}}, {"count": NUMBER}, "Write `/items/*` in"),
        ({"rename": {"/items/*/qty": "/lines/*/quantity"}}, {"lines": QUANTITIES}, "rename that too"),
        ({"rename": {"/items/*": "/lines/*"}}, {"items": ("lines", QUANTITIES)}, "end in a field's name"),
        ({"rename": {"": "/buyer"}}, {}, "end in a field's name"),
    ],
)
def test_a_rename_that_cannot_work_is_refused_with_the_fix(migrate, fields, advice):
    with pytest.raises(UnusableContract) as refused:
        migrated(version(migrate, **fields))
    assert all(problem.path.startswith("/migrate/rename/") for problem in refused.value.problems)
    assert advice in refused.value.problems[0].message


def changes(*written):
    old, *steps = map(build_contract, (ORDER, *written))
    found = [each for each in diff(old, steps[-1], steps) if each.part == "schema"]
    return [(each.path, each.message, " ".join(each.breaks), each.migrated) for each in found]


def renamed(old, new):
    return new, f"It was `{old}`.", "strict tolerant", True


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (SUPPLIER, [renamed("/vendor", "/supplier")]),
        (SUPPLIER_BY_SET, [renamed("/vendor", "/supplier")]),
        (QUANTITY, [renamed("/items/*/qty", "/items/*/quantity")]),
        (QUANTITY_BY_SET, [renamed("/items/*/qty", "/items/*/quantity")]),
        (LINES, [renamed("/items", "/lines"), renamed("/items/*/qty", "/lines/*/quantity")]),
        (SWAPPED, [renamed("/net", "/total"), renamed("/total", "/net")]),
        (NESTED, [renamed("/vendor", "/seller/name"), ("/seller", "A new required field.", "strict", True)]),
    ],
)
def test_the_diff_shows_a_rename_as_one_change_that_spares_stored_records(written, expected):
    assert changes(written) == expected


def test_the_diff_compares_a_renamed_field_with_its_old_self():
    shorter = version(SUPPLIER["migrate"], vendor=("supplier", STRING | {"maxLength": 3}))
    assert changes(shorter)[1] == ("/supplier", "`maxLength` was not set, and is 3.", "stored", False)
    lines = listing(name=STRING, qty=NUMBER, unit=STRING)
    wider = version({"rename": {"/items": "/lines"}}, items=("lines", lines))
    assert changes(wider)[1] == ("/lines/*/unit", "A new required field.", "strict stored", False)
    narrower = {"rename": {"/items": "/lines"}, "remove": ["/items/*/qty"]}
    dropped = changes(version(narrower, items=("lines", listing(name=STRING))))
    assert dropped[1] == ("/lines/*/qty", "The field is gone.", "strict tolerant", True)


def test_the_diff_follows_a_field_through_several_renames():
    again = version({"from": 2, "rename": {"/supplier": "/seller"}}, vendor=("seller", STRING))
    assert changes(SUPPLIER, again) == [renamed("/vendor", "/seller")]
    back = version({"from": 2, "rename": {"/supplier": "/vendor"}})
    assert changes(SUPPLIER, back) == []


def test_a_rename_does_not_reach_into_a_recursion_and_says_so():
    def tree(name):
        return closed(**{name: STRING}, parts={"type": "array", "items": {"$ref": "#"}}) | {"required": []}

    old = build_contract(tree("name"))
    new = build_contract({"schema": tree("title"), "migrate": {"from": 1, "rename": {"/name": "/title"}}})
    assert [each.path for each in diff(old, new, [new]) if "stored" in each.breaks] == ["/parts/*/name"]
    assert "/parts/*" in Translation(Lineage([old], [new, old])).unlabelled([])


def test_a_pointer_without_its_slash_is_explained():
    with pytest.raises(UnusableContract, match="A pointer starts with a slash"):
        build_contract(version({"rename": {"vendor": "/supplier"}}))
