"""What the whole document says of a long list that lacks items."""

import random
from decimal import Decimal

import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.contracts.definition import OnFail
from assay.documents.document import Document
from assay.jsonvalues import dumps
from assay.task import Task
from support.lists import faults, judge
from support.records import NUMBER, STRING, closed

OVERLOOKED = [("overlooked", "")]
FIELDS = {"parcel_number": STRING, "town": STRING, "sent": STRING, "weight": NUMBER}
HEADINGS = "Parcel no.\tTown\tSent\tWeight"
TOWNS = ["Leeds", "Bath", "York", "Derby"]
NOTES = "\n".join(["Goods travel at the risk of the sender, as the terms of carriage say."] * 40)


def parcels(count):
    chance = random.Random(1)
    return [
        (
            f"PK-{20_000 + 7 * at}",
            chance.choice(TOWNS),
            f"{chance.randint(13, 28)}/03/2026",
            Decimal(chance.randint(1_000, 9_999)) / 100,
        )
        for at in range(count)
    ]


ROWS = parcels(90)
FIRST, SECOND, THIRD = ROWS[:30], ROWS[30:60], ROWS[60:]


def lines(rows):
    return "\n".join("\t".join(map(str, row)) for row in rows)


def weight_of(rows):
    return sum(row[-1] for row in rows)


def table(rows):
    return f"{HEADINGS}\n{lines(rows)}"


def section(rows, headings=HEADINGS):
    return f"{headings}\n{lines(rows)}\nSubtotal\t\t\t{weight_of(rows)}\n"


def found(text, rows, fields=FIELDS, **keywords):
    return faults(fields, text, rows, key="parcels", **keywords)


SECTIONS = {
    "a page each": "\f".join(map(section, (FIRST, SECOND, THIRD))),
    "notes between": f"\n{NOTES}\n\n".join(map(section, (FIRST, SECOND, THIRD))),
    "headings once": section(FIRST) + section(SECOND, "\nNorth depot") + section(THIRD, "\nSouth depot"),
}


@pytest.mark.parametrize("text", SECTIONS.values(), ids=list(SECTIONS))
def test_a_whole_section_is_missed_wherever_it_stands(text):
    assert found(text, ROWS) == []
    for rows in (SECOND + THIRD, FIRST + THIRD, FIRST + SECOND, SECOND):
        assert found(text, rows) == OVERLOOKED
        assert found(text, [row[1:] for row in rows], dict(list(FIELDS.items())[1:])) == OVERLOOKED


def test_a_long_list_goes_to_review_though_only_a_few_items_were_read():
    text = section(ROWS[:4]) + f"{NOTES}\n\f" + section(ROWS[4:])
    [finding] = judge(FIELDS, text, ROWS[:4]).findings
    assert (finding.code, finding.on_fail) == ("overlooked", OnFail.REVIEW)


def test_a_short_table_goes_on_only_under_its_own_headings():
    first, others = table(ROWS[:4]), ROWS[4:6]
    assert found(f"{first}\n{NOTES}\n\nOptional extras\n{lines(others)}", ROWS[:4]) == []
    assert found(f"{first}\n{NOTES}\nOptional extras:\n{lines(others)}", ROWS[:4]) == []
    assert found(f"{first}\n{NOTES}\n\n{table(others)}", ROWS[:4]) == OVERLOOKED


def test_a_row_that_is_printed_twice_is_listed_twice():
    rows = [(*row[1:3], 0) if at in (9, 29) else row[1:] for at, row in enumerate(FIRST)]
    rows[29] = rows[9]
    fields, text = dict(list(FIELDS.items())[1:]), f"Town\tSent\tWeight\n{lines(rows)}"
    assert found(text, rows, fields) == []
    assert found(text, rows[:-1], fields) == OVERLOOKED


def test_a_heading_that_a_far_row_prints_too_does_not_draw_its_rows_there():
    fields = {"van": STRING, "town": STRING, "miles": NUMBER}
    first = [("310", TOWNS[at % 4], 500 + at) for at in range(30)]
    second = [("420", "York", 310), ("420", "Derby", 501), ("420", "Leeds", 502)]
    second += [("420", TOWNS[at % 4], 700 + at) for at in range(27)]
    pages = [f"Van {rows[0][0]}\nTown\tMiles\n{lines(row[1:] for row in rows)}\n" for rows in (first, second)]
    verdict = judge(fields, "\f".join(pages), first + second)
    assert verdict.findings == ()
    assert {verdict.spans[f"/items/{at}/van"].start for at in range(30)} == {len("Van ")}


def test_a_groups_first_row_is_missed_though_the_others_take_its_value():
    fields = {"depot": STRING} | FIELDS
    groups = {"North": FIRST, "South": SECOND}
    rows = [(depot, *row) for depot, members in groups.items() for row in members]
    printed = [(row[0] if at % 30 == 0 else "", *row[1:]) for at, row in enumerate(rows)]
    text = f"Depot\t{table(printed)}"
    assert found(text, rows, fields) == []
    assert found(text, rows[1:], fields) == OVERLOOKED
    assert found(text, rows[:30] + rows[31:], fields) == OVERLOOKED


def cards(rows, form):
    return "\n\n".join(form.format(*row) for row in rows)


LAYOUTS = {
    "reordered": lambda rows: "Weight\tSent\tTown\tParcel no.\n" + lines(row[::-1] for row in rows),
    "renamed": lambda rows: "Consignment\tGoing to\tLeft us\tKilos\n" + lines(rows),
    "cards": lambda rows: cards(rows, "Parcel no.: {}\nTown: {}\nSent: {}\nWeight: {}"),
    "labels in a line": lambda rows: cards(rows, "Parcel {} | Town: {} | Sent: {} | Weight: {}"),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=list(LAYOUTS))
@pytest.mark.parametrize("has_a_key", [True, False])
def test_items_in_another_layout_are_missed(layout, has_a_key):
    text = f"{section(FIRST)}{NOTES}\n\fLate additions\n\n{layout(SECOND[:5])}"
    fields, start = dict(list(FIELDS.items())[not has_a_key :]), int(not has_a_key)
    assert found(text, [row[start:] for row in FIRST + SECOND[:5]], fields) == []
    assert found(text, [row[start:] for row in FIRST], fields) == OVERLOOKED


def test_a_new_key_is_enough_in_a_layout_with_no_labels():
    text = f"{section(FIRST)}{NOTES}\n\fPK-31234 went to York\non 14/03/2026, at 12.50 kg"
    assert found(text, [*FIRST, ("PK-31234", "York", "14/03/2026", Decimal("12.50"))]) == []
    assert found(text, FIRST) == OVERLOOKED


def test_a_new_key_outweighs_values_that_a_listed_item_has_too():
    twin = ("PK-31234", *FIRST[4][1:])
    text = f"{section(FIRST)}{NOTES}\n\f{LAYOUTS['renamed']([twin])}"
    assert found(text, [*FIRST, twin]) == []
    assert found(text, FIRST) == OVERLOOKED


@pytest.mark.parametrize("layout", [table, *LAYOUTS.values()], ids=["a copy", *LAYOUTS])
def test_a_page_about_listed_items_has_no_further_ones(layout):
    assert found(f"{section(FIRST)}{NOTES}\n\fDetails\n\n{layout(FIRST[3:9])}", FIRST) == []


@pytest.mark.parametrize(
    "other",
    [
        "This manifest replaces the one that had PK-19000 on it.",
        "Order no.: PO-20414",
        "Town\tParcels\tWeight\nLeeds\t9\t410.20\nBath\t7\t388.15\nYork\t14\t702.90",
        "Cheque\tPayee\tDate\tAmount\nC-1\tAda Moss\t14/03/2026\t10.50\nC-2\tBo Lind\t15/03/2026\t66.25\n"
        "C-3\tCy Wren\t16/03/2026\t17.75",
    ],
)
def test_a_remark_a_summary_or_another_table_has_no_further_items(other):
    assert found(f"{section(FIRST)}\n{other}", FIRST) == []


def test_a_list_may_ask_for_some_sections_only():
    text = f"Parcels\n{section(FIRST)}\nReturns\n{section(SECOND)}"
    assert found(text, FIRST) == []
    assert found(text, FIRST, description="The parcels of every section.") == OVERLOOKED
    text = f"Outward\n{section(FIRST)}\nReturns\n{section(SECOND)}"
    assert found(text, FIRST) == OVERLOOKED
    assert found(text, FIRST, description="Only the outward ones.") == []
    assert found(text, FIRST, description="All of them, without the returns.") == []


def test_another_lists_table_is_left_to_that_list():
    listed = {"type": "array", "items": closed(**FIELDS)}
    contract = build_contract(closed(outward=listed, inward=listed))
    task = Task(contract=contract, document=Document(f"{section(FIRST)}\f{section(SECOND)}"))
    for inward, paths in ((SECOND, []), (SECOND[:-3], [("/inward",)])):
        lists = {"outward": FIRST, "inward": inward}
        record = {key: [dict(zip(FIELDS, row, strict=True)) for row in rows] for key, rows in lists.items()}
        assert [each.paths for each in verify(task, dumps(record)).findings] == paths


@pytest.mark.parametrize(
    "count",
    [
        "Parcels: {}",
        "March 2026 | Parcels: {}",
        "Number of parcels {}",
        "Total parcels\t{}",
        "{} records",
        "Sender\tParcels\nHeron Mills\t{}",
    ],
)
def test_a_list_must_reach_a_printed_count(count):
    assert found(f"{count.format(30)}\n\n{table(FIRST)}", FIRST) == []
    assert found(f"{count.format(31)}\n\n{table(FIRST)}", FIRST) == OVERLOOKED
    assert found(f"{count.format(31)}\n\n{table(FIRST)}", FIRST, description="Only the heavy ones.") == []


@pytest.mark.parametrize(
    "line",
    [
        "Parcel 44",
        "Parcel number: 44",
        "Parcels 2026",
        "Number of days 31",
        "Parcels last year: 44",
        "You may send up to 50 parcels a month.",
    ],
)
def test_other_numbers_are_no_count(line):
    assert found(f"{line}\n\n{table(FIRST)}", FIRST) == []


@pytest.mark.parametrize("position", [0, 12, 30])
def test_a_running_number_may_not_be_skipped(position):
    odd = ("by hand", "Ripon")
    rows = [*FIRST[:position], odd, *FIRST[position:]]
    text = f"No.\t{table((at, *row) for at, row in enumerate(rows, start=1))}"
    fields = FIELDS | {"sent": {"type": ["string", "null"]}, "weight": {"type": ["number", "null"]}}
    whole = [(*row, None, None)[:4] for row in rows]
    assert found(text, whole, fields) == []
    assert found(text, FIRST, fields) == OVERLOOKED


def test_the_document_may_skip_a_running_number_itself():
    text = f"No.\t{table((at + (at > 12), *row) for at, row in enumerate(FIRST, start=1))}"
    assert found(text, FIRST) == []


def test_a_total_under_a_long_list_must_be_a_sum_of_its_column():
    def under(total):
        return found(f"{table(FIRST)}\nTotal\t\t\t{total}", FIRST)

    assert under(weight_of(FIRST)) == []
    assert under(weight_of(FIRST) + Decimal("0.03")) == []
    assert under(weight_of(FIRST) + Decimal("14.20")) == OVERLOOKED


def test_a_total_may_be_of_one_section_of_all_or_take_in_a_sum_brought_forward():
    text = f"{section(FIRST)}\f{table(SECOND)}\nTotal\t\t\t{{}}"
    assert found(text.format(weight_of(SECOND)), FIRST + SECOND) == []
    assert found(text.format(weight_of(FIRST + SECOND)), FIRST + SECOND) == []
    text = f"{HEADINGS}\nBrought forward\t\t\t500.25\n{lines(FIRST)}\nTotal\t\t\t{{}}"
    assert found(text.format(weight_of(FIRST) + Decimal("500.25")), FIRST) == []


def test_two_swapped_columns_of_a_long_list_are_misplaced():
    fields = {"parcel_number": STRING, "weight": NUMBER, "volume": NUMBER}
    rows = [(row[0], row[3], other[3]) for row, other in zip(FIRST, SECOND, strict=True)]
    text = f"Parcel no.\tWeight\tVolume\n{lines(rows)}"
    assert found(text, rows, fields) == []
    assert found(text, [(key, volume, weight) for key, weight, volume in rows], fields) == [("misplaced", "")]


def test_numbers_that_are_set_right_have_the_headings_that_are_set_left():
    fields = {"town": STRING, "weight": NUMBER, "volume": NUMBER}
    rows = [(row[1], row[3], other[3]) for row, other in zip(FIRST, SECOND, strict=True)]
    printed = [f"{at:>3} {row[0]:10}{row[1]:>18}{row[2]:>18}" for at, row in enumerate(rows, start=1)]
    text = "\n".join([f"{'#':4}{'Town':10}{'Weight':18}Volume", *printed])
    assert found(text, rows, fields) == []
    assert found(text, [(town, volume, weight) for town, weight, volume in rows], fields) == [
        ("misplaced", "")
    ]
