"""What an identity may name, when two are equal, and how a change to one is told."""

from decimal import Decimal

import pytest
from pydantic import BaseModel

import assay_client
from assay.contracts.contract import build_contract
from assay.contracts.diff import diff
from assay.contracts.problems import UnusableContract
from assay.jsonvalues import loads
from assay.workflow.duplicates.digests import identity_of
from support.records import NULLABLE, NUMBER, STRING, closed

DAY = {"type": "string", "format": "date"}
FIELDS = {
    "number": NULLABLE,
    "total": NUMBER,
    "price": {"anyOf": [NUMBER, STRING]},
    "seller": {"anyOf": [closed(name=STRING), {"type": "null"}]},
    "items": {"type": "array", "items": closed(name=STRING)},
    "kind": {"const": "bill"},
    "day": DAY | {"x-assay-year-starts": 4},
    "at": {"type": "string", "format": "date-time"},
}


def contract(*identity, **fields):
    return build_contract({"schema": closed(**FIELDS | fields), "identity": list(identity)})


@pytest.mark.parametrize(
    ("identity", "fields", "said"),
    [
        (["/numbr"], {}, "/identity/0.*Did you mean `number`"),
        (["number"], {}, "starts with a slash"),
        (["/number", "/seller"], {}, "/identity/1.*a list or an object"),
        ([""], {}, "a list or an object"),
        (["/items"], {}, "a list or an object"),
        (["/items/*/name"], {}, "`/items` holds many values"),
        (["/items/0/name"], {}, "`/items` holds many values"),
        (["/number", "/number"], {}, "listed twice"),
        (["/kind"], {}, "never vary"),
        ([f"/{each}" for each in range(21)], {}, "at most 20"),
        (["/day"], {"day": DAY | {"x-assay-year-starts": "April"}}, "from 1 to 12"),
        (["/day"], {"day": STRING | {"x-assay-year-starts": 4}}, "format: date"),
    ],
)
def test_an_identity_that_could_not_work_is_refused_with_the_fix(identity, fields, said):
    with pytest.raises(UnusableContract, match=said):
        contract(*identity, **fields)


@pytest.mark.parametrize(
    ("field", "one", "other", "is_same"),
    [
        ("number", "INV 17/a", " inv17/A\n", True),
        ("number", "INV-17", "ＩＮＶ\N{EN DASH}१७", True),
        ("number", "Straße é", "STRASSE e\N{COMBINING ACUTE ACCENT}", True),
        ("number", "1/23", "12/3", False),
        ("number", "007", "7", False),
        ("number", "Müller", "Muller", False),
        ("total", 100, Decimal("100.00"), True),
        ("total", 100, Decimal("1E+2"), True),
        ("total", 0, Decimal("-0.0"), True),
        ("total", 100, 10, False),
        ("total", 10**40 + 1, 10**40 + 2, False),
        ("price", "7.50", Decimal("7.5"), True),
        ("price", "100.00", "100", True),
        ("price", "007", 7, False),
        ("number", "7.50", "7.5", False),
        ("day", "2025-04-01", "2026-03-31", True),
        ("day", "2026-03-31", "2026-04-01", False),
        ("day", "soon", "never", False),
        ("at", "2026-03-01T10:00:00Z", "2026-03-01T15:30:00+05:30", True),
        ("at", "2026-03-01T10:00:00Z", "2026-03-01T10:00:00+05:30", False),
    ],
)
def test_values_are_equal_as_a_person_means_it(field, one, other, is_same):
    ours, theirs = (identity_of("t", contract(f"/{field}"), {field: each}, None) for each in (one, other))
    assert ours.by_values
    assert (ours.by_values == theirs.by_values) is is_same


@pytest.mark.parametrize("seller", [None, {}, {"name": None}, {"name": " "}])
def test_a_record_that_lacks_a_part_has_no_identity(seller):
    record = {"number": "1", "seller": seller}
    assert identity_of("t", contract("/number", "/seller/name"), record, None).by_values is None


def test_the_diff_tells_of_an_identity_but_not_of_its_order_or_a_rename():
    def told(old, new, steps=()):
        return [(each.message, each.breaks) for each in diff(old, new, steps) if each.part == "identity"]

    none, both = contract(), contract("/number", "/day")
    effect = "A record goes to review if an accepted one has the same /number, /day (its year, from month 4)."
    assert told(none, both) == [(f"It is new. {effect}", ())]
    assert told(contract("/number", "/day", day=DAY), both) == [(f"It changed. {effect}", ())]
    assert told(both, none) == [("It is gone, so no record is held as a duplicate.", ())]
    assert told(both, contract("/day", "/number")) == []
    old = build_contract({"schema": closed(no=STRING), "identity": ["/no"]}, name="a", version=1)
    migrate = {"from": 1, "rename": {"/no": "/number"}}
    new = build_contract({"schema": closed(number=STRING), "identity": ["/number"], "migrate": migrate})
    assert told(old, new, [new]) == []


def test_the_clients_contract_has_the_key_only_if_it_is_given():
    class Bill(BaseModel):
        number: str

    assert "identity" not in loads(assay_client.Contract(Bill).to_json())
    written = loads(assay_client.Contract(Bill, identity=("/number",)).to_json())
    assert build_contract(written).definition.identity == ["/number"]
