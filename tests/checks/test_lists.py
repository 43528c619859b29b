"""The place of a list's values. Each layout's right record is accepted, and each mistake in it is held."""

from decimal import Decimal
from itertools import combinations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.lists import DATE, MAYBE, faults, judge, numbered, with_cells
from support.records import NULLABLE, NUMBER, STRING, closed

GOODS = {"name": STRING, "quantity": NUMBER, "price": NUMBER, "amount": NUMBER}
PAIRS = {"name": STRING, "amount": NUMBER}
ENTRIES = {"date": DATE, "description": STRING, "debit": MAYBE, "credit": MAYBE}

SHELVES = numbered(("Oak shelf", 2, 42, 84), ("Pine stool", 3, 19, 57), ("Ash peg", 12, 1.5, 18))
MARCH = numbered(
    ("2026-03-02", "Rent", 900, None),
    ("2026-03-03", "Salary", None, 2100),
    ("2026-03-14", "Card payment Grocer", 41.2, None),
    ("2026-03-15", "Refund Cycle Hut", None, 18),
)
SPACED = """Order 5521
Item        Qty   Price   Amount
Oak shelf   2     42.00    84.00
Pine stool  3     19.00    57.00
Ash peg     12     1.50    18.00
Subtotal                  159.00
VAT 20%                    31.80
Total                     190.80
Cash                      200.00
"""
STATEMENT = """Date        Description             Debit     Credit    Balance
2026-03-01  Balance brought forward                     1000.00
2026-03-02  Rent                    900.00               100.00
2026-03-03  Salary                            2100.00   2200.00
Page 1 of 2
\fHeron Bank                                  Account 4471
Date        Description             Debit     Credit    Balance
2026-03-14  Card payment Grocer      41.20              2158.80
2026-03-15  Refund Cycle Hut                    18.00   2176.80
Page 2 of 2
"""
CARDS = """Name: Oak shelf
Quantity: 2
Price: 42.00
Amount: 84.00

Name: Pine stool
Quantity: 3
Price: 19.00
Amount: 57.00

Name: Ash peg
Quantity: 12
Price: 1.50
Amount: 18.00
"""
LAYOUTS = {
    "spaced": (GOODS, SPACED, SHELVES),
    "single spaces": (GOODS, "\n".join(" ".join(line.split()) for line in SPACED.splitlines()), SHELVES),
    "csv": (
        GOODS,
        'name,qty,price,amount\n"Oak shelf",2,42.00,84.00\nPine stool,3,19.00,57.00\nAsh peg,12,1.50,18.00',
        SHELVES,
    ),
    "markdown": (
        GOODS,
        "| Item | Qty | Price | Amount |\n|---|--:|--:|--:|\n| Oak shelf | 2 | 42.00 | 84.00 |\n"
        "| Pine stool | 3 | 19.00 | 57.00 |\n| Ash peg | 12 | 1.50 | 18.00 |\n| **Total** | | | 159.00 |",
        SHELVES,
    ),
    "figures on a second line": (
        GOODS,
        "HERON STORES\nTill 4\nOak shelf\n  2 x 42.00     84.00\nPine stool\n  3 x 19.00     57.00\n"
        "Ash peg\n  12 x 1.50     18.00\nTOTAL          159.00\nCASH           160.00\nCHANGE           1.00",
        SHELVES,
    ),
    "cards": (GOODS, CARDS, SHELVES),
    "german, with wrapped descriptions": (
        GOODS,
        "Pos\tBezeichnung\tMenge\tEinzelpreis\tGesamtpreis\n1\tEichenregal\t4 Stk\t42,00\t168,00\n"
        "\tgeölt, 80 cm breit\n2\tHocker Kiefer\t1 Stk\t19,50\t19,50\n\tLieferung ab Werk\n"
        "3\tHaken Esche\t12 Stk\t1,50\t18,00\nZwischensumme\t\t\t\t205,50\nMwSt 19 %\t\t\t\t39,05",
        numbered(("Eichenregal", 4, 42, 168), ("Hocker Kiefer", 1, 19.5, 19.5), ("Haken Esche", 12, 1.5, 18)),
    ),
    "french, with semicolons": (
        GOODS,
        "Désignation;Qté;P.U.;Montant\nÉtagère chêne;2;42,00;84,00\nTabouret;3;19,00;57,00\n"
        "Total HT;;;141,00",
        numbered(("Étagère chêne", 2, 42, 84), ("Tabouret", 3, 19, 57)),
    ),
    "a language that has no vocabulary": (
        GOODS,
        "Kipengee      Idadi   Bei      Kiasi\nMkate         2       65.00    130.00\n"
        "Maziwa        3       55.00    165.00\nSukari        4       150.00   600.00\n"
        "Zote pamoja                    895.00",
        numbered(("Mkate", 2, 65, 130), ("Maziwa", 3, 55, 165), ("Sukari", 4, 150, 600)),
    ),
    "japanese": (
        GOODS,
        "品名\t数量\t単価\t金額\n緑茶\t2\t450\t900\n煎餅\t3\t380\t1,140\n羊羹\t4\t620\t2,480\n合計\t\t\t4,520",
        [("緑茶", 2, 450, 900), ("煎餅", 3, 380, 1140), ("羊羹", 4, 620, 2480)],
    ),
    "a till roll": (
        {"name": STRING, "quantity": NUMBER, "amount": NUMBER},
        "Bar La Garza\nMesa 7\n2 Tortilla       9,00\n3 Caña           7,50\n1 Pimientos      6,20\n"
        "TOTAL           22,70",
        numbered(("Tortilla", 2, 9), ("Caña", 3, 7.5), ("Pimientos", 1, 6.2)),
    ),
    "two rows": (
        PAIRS,
        "Cloves 12.50\nPepper 30.00\nTotal 42.50",
        numbered(("Cloves", 12.5), ("Pepper", 30)),
    ),
    "a statement over two pages": (ENTRIES, STATEMENT, MARCH),
    "only words": (
        {"name": STRING, "city": STRING},
        "Name | City\nAda Moss | Leeds\nBo Lind | Malmö\nCy Roy | Pune",
        [("Ada Moss", "Leeds"), ("Bo Lind", "Malmö"), ("Cy Roy", "Pune")],
    ),
}
each_layout = pytest.mark.parametrize(("fields", "text", "rows"), LAYOUTS.values(), ids=list(LAYOUTS))


def codes(fields, text, rows):
    return {code for code, _ in faults(fields, text, rows)}


@each_layout
def test_a_right_list_is_accepted_in_any_order(fields, text, rows):
    assert judge(fields, text, rows).findings == ()
    assert judge(fields, text, rows[::-1]).findings == ()


@each_layout
def test_any_dropped_row_is_overlooked(fields, text, rows):
    for index in range(len(rows)):
        assert faults(fields, text, rows[:index] + rows[index + 1 :]) == [("overlooked", "")], index


@each_layout
def test_a_cell_from_the_row_above_or_below_is_misplaced(fields, text, rows):
    for index, other in [pair for at in range(len(rows) - 1) for pair in ((at, at + 1), (at + 1, at))]:
        for column, (ours, theirs) in enumerate(zip(rows[index], rows[other], strict=True)):
            if theirs is not None and ours != theirs:
                wrong = with_cells(rows, index, {column: theirs})
                assert "misplaced" in codes(fields, text, wrong), wrong


@each_layout
def test_two_cells_of_a_row_that_are_swapped_are_misplaced(fields, text, rows):
    schemas = list(fields.values())
    for index, row in enumerate(rows):
        for one, other in combinations(range(len(row)), 2):
            if schemas[one] == schemas[other] and row[one] != row[other]:
                wrong = with_cells(rows, index, {one: row[other], other: row[one]})
                assert "misplaced" in codes(fields, text, wrong), wrong


def test_a_finding_names_the_rival_quotes_the_row_and_asks_for_a_repair():
    (finding,) = judge(GOODS, SPACED, with_cells(SHELVES, 0, {3: 57})).findings
    assert (finding.code, finding.paths, finding.on_fail) == ("misplaced", ("/items/0/amount",), "repair")
    assert finding.message == (
        "`amount` is printed in another item's row. 84.00 stands in its place in “Oak shelf 2 42.00 84.00”."
    )
    assert [each.text for each in finding.rivals] == ["84.00"]


def test_an_item_that_takes_the_next_rows_quantity_casts_no_doubt_on_that_row():
    assert faults(GOODS, SPACED, with_cells(SHELVES, 0, {1: 3})) == [("misplaced", "/0/quantity")]


def test_values_under_their_own_headings_are_confirmed_and_sums_and_products_support_them():
    placements = judge(GOODS, SPACED, SHELVES).draft.placements
    assert all(placements[f"/items/1/{key}"].is_confirmed for key in ("quantity", "price", "amount"))
    assert placements["/items"].adds_up
    assert placements["/items/1/price"].adds_up


def test_with_no_heading_sum_or_product_nothing_is_confirmed():
    verdict = judge(PAIRS, "Cloves 12.50\nPepper 30.00", numbered(("Cloves", 12.5), ("Pepper", 30)))
    assert not verdict.findings
    assert not any(each.is_confirmed for each in verdict.draft.placements.values())


def test_a_whole_column_is_misplaced_by_its_heading():
    text = (
        "Date        Text    Amount   Balance\n2026-03-02  Rent    900.00   100.00\n"
        "2026-03-03  Gas      40.00    60.00"
    )
    rows = [("2026-03-02", 100), ("2026-03-03", 60)]
    expected = [("misplaced", "/0/amount"), ("misplaced", "/1/amount")]
    assert faults({"date": DATE, "amount": NUMBER}, text, rows) == expected


def test_a_price_given_as_the_amount_is_misplaced_by_the_product():
    fields = {"name": STRING, "quantity": NUMBER, "amount": NUMBER}
    assert faults(fields, "Oak shelf 2 42.00 84.00", [("Oak shelf", 2, 42)]) == [("misplaced", "/0/amount")]


def test_a_quantity_may_be_headed_amount():
    text = "Amount\tProduct\tPrice\tTotal\n2\tOak shelf\t42.00\t84.00\n3\tPine stool\t19.00\t57.00"
    assert faults(GOODS, text, SHELVES[:2]) == []


def test_a_rows_number_is_not_its_quantity():
    text = "Pos  Item        Qty  Amount\n1    Oak shelf   2    84.00\n2    Pine stool  2    38.00"
    fields = {"name": STRING, "quantity": NUMBER, "amount": NUMBER}
    assert faults(fields, text, [("Oak shelf", 2, 84), ("Pine stool", 2, 38)]) == []
    assert faults(fields, text, [("Oak shelf", 1, 84), ("Pine stool", 2, 38)]) == [
        ("misplaced", "/0/quantity")
    ]


def test_one_print_may_be_a_price_and_an_amount_but_not_a_quantity_too():
    assert faults(GOODS, "1 Oak shelf   42.00", [("Oak shelf", 1, 42, 42)]) == []
    assert ("misplaced", "/0/amount") in faults(GOODS, "2 Oak shelf   42.00", [("Oak shelf", 2, 42, 2)])


def test_a_row_that_prints_no_quantity_may_be_given_one():
    text = "1 Tea      3.00\n  Bun      2.50\n2 Jam      4.00"
    rows = numbered(("Tea", 1, 3), ("Bun", 1, 2.5), ("Jam", 2, 4))
    assert faults({"name": STRING, "quantity": NUMBER, "amount": NUMBER}, text, rows) == []


def test_a_clipped_text_is_misplaced_unless_every_item_takes_that_part():
    assert faults(GOODS, SPACED, with_cells(SHELVES, 1, {0: "stool"})) == [("misplaced", "/1/name")]
    woods = [("Oak", 84), ("Pine", 57), ("Ash", 18)]
    assert faults({"wood": STRING, "amount": NUMBER}, SPACED, woods) == []


@pytest.mark.parametrize(
    "row", [("Subtotal", 159), ("VAT", Decimal("31.80")), ("Total", Decimal("190.80")), ("Cash", 200)]
)
def test_a_line_of_the_totals_is_no_item(row):
    rows = [(name, amount) for name, _, _, amount in SHELVES]
    assert faults(PAIRS, SPACED, [*rows, row]) == [("misplaced", "")]


def test_an_item_may_have_a_totals_word_in_its_name():
    text = "Cloves          12.50\nTotal Gym mat   30.00\nGift card       20.00\nTotal           62.50"
    assert faults(PAIRS, text, numbered(("Cloves", 12.5), ("Total Gym mat", 30), ("Gift card", 20))) == []


def test_a_list_of_taxes_holds_the_lines_of_tax():
    text = "Subtotal     100.00\nState tax      6.00\nCity tax       2.50\nTotal        108.50"
    assert faults(PAIRS, text, numbered(("State tax", 6), ("City tax", 2.5)), key="taxes") == []
    assert faults(PAIRS, text, [("State tax", 6)], key="taxes") == [("overlooked", "")]


def test_the_heading_is_no_item():
    fields, text, rows = LAYOUTS["only words"]
    assert faults(fields, text, [("Name", "City"), *rows]) == [("misplaced", "")]


ORDERS = "Order PO-311\nCloves 12.50\nPepper 30.00\nOrder PO-478\nNutmeg 44.75\nMace 8.10"


@pytest.mark.parametrize(
    ("orders", "wrong"),
    [
        ((311, 311, 478, 478), []),
        ((311, 311, 311, 311), [2, 3]),
        ((311, 478, 478, 478), [1]),
        ((311, 311, 311, 478), [2]),
    ],
)
def test_a_value_from_a_heading_is_that_of_the_nearest_above(orders, wrong):
    spices = numbered(("Cloves", 12.5), ("Pepper", 30), ("Nutmeg", 44.75), ("Mace", 8.1))
    rows = [(f"PO-{order}", *spice) for order, spice in zip(orders, spices, strict=True)]
    assert faults({"order": STRING, **PAIRS}, ORDERS, rows) == [
        ("misplaced", f"/{each}/order") for each in wrong
    ]


def test_a_date_is_filled_down_and_never_up():
    text = (
        "Date        Name   Amount\n2026-03-02  Rent   900.00\n            Gas     40.00\n"
        "2026-03-05  Tea      3.00"
    )
    fields = {"date": DATE, **PAIRS}
    rows = [("2026-03-02", "Rent", 900), ("2026-03-02", "Gas", 40), ("2026-03-05", "Tea", 3)]
    assert faults(fields, text, rows) == []
    assert faults(fields, text, with_cells(rows, 1, {0: "2026-03-05"})) == [("misplaced", "/1/date")]


def test_a_value_printed_once_may_be_every_items():
    text = "Prices in EUR\nCloves 12.50\nPepper 30.00"
    assert (
        faults({**PAIRS, "currency": STRING}, text, numbered(("Cloves", 12.5, "EUR"), ("Pepper", 30, "EUR")))
        == []
    )


@pytest.mark.parametrize("text", [SPACED, CARDS, LAYOUTS["figures on a second line"][1]])
@pytest.mark.parametrize(("column", "key"), [(1, "quantity"), (2, "price")])
def test_a_null_is_overlooked_where_its_row_has_the_value(text, column, key):
    fields = GOODS | {"quantity": MAYBE, "price": MAYBE}
    assert faults(fields, text, with_cells(SHELVES, 1, {column: None})) == [("overlooked", f"/1/{key}")]


@pytest.mark.parametrize("blank", ["", "-", "n/a"])
def test_a_null_is_right_for_an_empty_cell(blank):
    text = f"Name | City\nAda Moss | Leeds\nBo Lind | {blank}"
    assert faults({"name": STRING, "city": NULLABLE}, text, [("Ada Moss", "Leeds"), ("Bo Lind", None)]) == []


@pytest.mark.parametrize("rows", [[], None])
@pytest.mark.parametrize(
    "layout", ["spaced", "single spaces", "csv", "two rows", "a statement over two pages"]
)
def test_a_list_with_no_items_is_overlooked_where_there_are_rows(layout, rows):
    fields, text, _ = LAYOUTS[layout]
    assert faults(fields, text, rows) == [("overlooked", "")]


def test_a_list_is_rightly_empty_under_a_heading_with_no_rows():
    assert faults(GOODS, "Item   Qty   Price   Amount\nTotal                 0.00", []) == []


def test_rows_that_add_up_are_whole_whatever_stands_between_them():
    text = "Lunch set      12.00\nSoup            4.00\nTea             3.00\nTotal          15.00"
    assert faults(PAIRS, text, [("Lunch set", 12), ("Tea", 3)]) == []


def test_a_row_in_another_layout_is_found_by_the_total():
    text = "Oak shelf\t2\t42.00\t84.00\nAssembly, as agreed 30.00\nTotal\t114.00"
    assert faults(GOODS, text, SHELVES[:1]) == [("overlooked", "")]


def test_discounts_payments_and_a_total_that_ocr_has_spoilt_are_no_rows():
    text = "Tea        3.00\nPromo     -0.50\nBun        2.50\nTDTAL      5.50\nVisa       5.00"
    assert faults(PAIRS, text, numbered(("Tea", 3), ("Bun", 2.5))) == []


def test_a_second_section_is_the_lists_unless_a_title_names_the_first():
    text = (
        "Materials\nOak shelf   2   42.00   84.00\nPine stool  3   19.00   57.00\n"
        "Subtotal               141.00\n"
        "Labour\nFitting     2   30.00   60.00\nSubtotal                60.00\nTotal                  201.00"
    )
    assert faults(GOODS, text, SHELVES[:2]) == [("overlooked", "")]
    assert faults(GOODS, text, SHELVES[:2], key="materials") == []


@pytest.mark.parametrize(
    "keywords",
    [{"description": "Only the lines over 50."}, {"description": "Nur die Möbel."}, {"maxItems": 2}],
)
def test_a_list_may_be_meant_to_hold_some_rows(keywords):
    assert faults(GOODS, SPACED, SHELVES[:2], **keywords) == []


def test_a_list_may_leave_out_the_options_under_an_item():
    text = "Milk tea       4.00\n    Pearls     0.50\nGreen tea      3.00\nTotal          7.50"
    rows, description = [("Milk tea", 4), ("Green tea", 3)], "The drinks, without their toppings."
    assert faults(PAIRS, text, rows, description=description) == []
    assert faults(PAIRS, text, rows[:1], description=description) == [("overlooked", "")]


def test_a_list_of_debits_has_no_row_for_a_credit():
    rows = [(day, name, debit) for day, name, debit, _ in MARCH if debit]
    assert (
        faults({"date": DATE, "description": STRING, "amount": NUMBER}, STATEMENT, rows, key="debits") == []
    )


@pytest.mark.parametrize(
    "text",
    ["Allergies\n- Penicillin\n- Latex\n- Peanuts\nSeen by Dr Roy", "Allergies: Penicillin, Latex, Peanuts"],
)
def test_a_list_of_bare_texts_is_held_to_its_points(text):
    allergies = ["Penicillin", "Latex", "Peanuts"]
    assert faults(STRING, text, allergies, key="allergies") == []
    for some in (allergies[1:], allergies[::2], allergies[:1], []):
        assert faults(STRING, text, some, key="allergies") == [("overlooked", "")], some


def test_a_title_over_or_under_bare_texts_is_no_item():
    assert (
        faults(STRING, "Allergies\nPenicillin\nLatex\nProcedures\nChest radiograph", ["Penicillin", "Latex"])
        == []
    )


def test_a_list_of_bare_numbers_is_held_to_its_column():
    text = "Day   Reading\nMon   12.5\nTue   13.1\nWed   11.8"
    readings = [Decimal("12.5"), Decimal("13.1"), Decimal("11.8")]
    assert faults(NUMBER, text, readings, key="readings") == []
    assert faults(NUMBER, text, readings[:2], key="readings") == [("overlooked", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Ada and Bo paid 12.50 and 30.00 respectively. The room cost 80.00 in all.",
        "We were paid 12.50 by Ada on Monday.\nThe weather turned, and 3.00 went on tea.\n"
        "Bo then sent 30.00 by post.",
        "Name     Ada      Bo\nAmount   12.50    30.00",
    ],
)
def test_a_list_may_come_from_prose_or_from_a_table_on_its_side(text):
    assert faults(PAIRS, text, numbered(("Ada", 12.5), ("Bo", 30))) == []


def test_text_that_has_lost_its_line_ends_still_has_an_order_and_a_total():
    text = " ".join(SPACED.split())
    assert faults(GOODS, text, SHELVES) == []
    assert faults(GOODS, text, with_cells(SHELVES, 0, {3: 57})) == [("misplaced", "/0/amount")]
    assert faults(GOODS, text, SHELVES[::2]) == [("overlooked", "")]


def test_each_inner_list_is_held_to_its_own_rows():
    def found(first, second):
        lines = [
            [{"name": name, "amount": amount} for name, amount in numbered(*each)] for each in (first, second)
        ]
        fields = {"order": STRING, "lines": {"type": "array", "items": closed(**PAIRS)}}
        return faults(fields, ORDERS, [("PO-311", lines[0]), ("PO-478", lines[1])])

    first, second = [("Cloves", 12.5), ("Pepper", 30)], [("Nutmeg", 44.75), ("Mace", 8.1)]
    assert found(first, second) == []
    assert found(first, second[:1]) == [("overlooked", "/1/lines")]


def test_an_item_of_common_values_is_cited_in_the_row_that_has_them_all():
    text = "\n".join(
        f"{wood} | {size} | {count}" for wood in ("Oak", "Ash") for size in "SML" for count in range(2, 9)
    )
    fields = {"wood": STRING, "size": STRING, "quantity": NUMBER}
    verdict = judge(fields, text, [("Ash", "L", 7)], description="Only the one that was sent.")
    assert not verdict.findings
    assert verdict.spans["/items/0/wood"].start == text.index("Ash | L | 7")


def ledger(count):
    rows = [(f"T{n}", n + 1000, n + 5000) for n in range(count)]
    return "\n".join(["id | debit | credit", *(" | ".join(map(str, row)) for row in rows)]), rows


def test_a_long_list_is_not_asked_for_again_whole():
    text, rows = ledger(60)
    fields = {"id": STRING, "debit": NUMBER, "credit": NUMBER}
    (short,) = judge(fields, text, rows[:50]).findings
    assert (short.code, short.on_fail) == ("overlooked", "review")
    assert short.message == "The list has no item for “T50 | 1050 | 5050”, nor for 9 more."
    (swapped,) = judge(fields, text, [(name, credit, debit) for name, debit, credit in rows]).findings
    assert (swapped.code, swapped.paths, swapped.on_fail) == ("misplaced", ("/items",), "review")
    (one,) = judge(fields, text, with_cells(rows, 7, {1: 1008})).findings
    assert (one.paths, one.on_fail) == (("/items/7/debit",), "repair")


def test_a_list_of_discounts_is_rightly_empty_beside_a_table_of_goods():
    assert faults(PAIRS, SPACED, [], key="discounts") == []
    assert faults(PAIRS, "Discounts\nName      Amount\nLoyalty   4.00", [], key="discounts") == [
        ("overlooked", "")
    ]


def test_an_empty_list_is_overlooked_for_a_table_far_down_a_long_document():
    text = "Terms and conditions apply.\n" * 2_100 + ledger(12)[0]
    assert faults({"id": STRING, "debit": NUMBER, "credit": NUMBER}, text, []) == [("overlooked", "")]


PIECES = [
    "Tea",
    "Total",
    "Qty",
    "Amount",
    "Name:",
    "合計",
    "ﬁ",
    "1",
    "2",
    "0",
    "3.50",
    "-7.00",
    "1,250",
    "2026-03-02",
]
GAPS = [" ", "   ", "\t", ",", ";", " | ", "\n", "\n", "\r\n", "\n\n", "\n\f", " x ", '"', "\n- "]
CELLS = st.sampled_from([None, 0, 1, 2, Decimal("3.50"), -7, 1250])


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)), max_size=40),
    st.lists(
        st.tuples(st.sampled_from(["Tea", "Total", "合計", "fi", None]), CELLS, CELLS, CELLS), max_size=4
    ),
)
def test_on_any_text_a_rival_is_what_the_document_prints_there(pieces, rows):
    text = "".join(piece + gap for piece, gap in pieces)
    fields = {"name": NULLABLE, "quantity": MAYBE, "price": MAYBE, "amount": MAYBE}
    for finding in judge(fields, text, rows).findings:
        assert all(text[each.start : each.end] == each.text for each in finding.rivals)


@pytest.mark.parametrize("kept", [2, 15])
def test_a_row_that_has_the_sum_of_those_above_it_by_chance_does_not_end_the_table(kept):
    rows = [(f"T{n}", n, 0) for n in range(1, 131)]
    text = "\n".join(" | ".join(map(str, row)) for row in rows)
    assert faults({"id": STRING, "debit": NUMBER, "credit": NUMBER}, text, rows[:kept]) == [
        ("overlooked", "")
    ]


ACCOUNTS = (
    "Sales         48,210\nCost of sales 19,875\nMargin        28,335\n"
    "Wages          9,120\nRent           4,300"
)


def test_a_line_that_is_worked_out_from_the_items_above_it_is_no_row():
    rows = [("Sales", 48210), ("Cost of sales", 19875), ("Wages", 9120), ("Rent", 4300)]
    assert faults(PAIRS, ACCOUNTS, rows) == []
    assert faults(PAIRS, ACCOUNTS, rows[:3]) == [("overlooked", "")]


def test_a_total_is_an_item_where_the_items_can_say_that_they_are_one():
    fields = {**PAIRS, "isTotal": {"type": "boolean"}}
    rows = numbered(("Cloves", 12.5, False), ("Pepper", 30, False), ("Total", 42.5, True))
    assert faults(fields, LAYOUTS["two rows"][1], rows) == []


def test_a_number_that_is_counted_and_printed_only_by_chance_is_not_misplaced():
    text = "Oak shelf   2   84.00\nPine stool  3   57.00\nAsh peg     4   18.00\nElm box     1    9.00"
    rows = [(1, "Oak shelf", 84), (2, "Pine stool", 57), (3, "Ash peg", 18), (4, "Elm box", 9)]
    assert faults({"position": NUMBER, **PAIRS}, text, rows) == []


def test_a_word_that_became_a_choice_is_not_clipped_from_its_text():
    text = "Name             Amount\nTea large        4.00\nBun              2.50\nJam              3.00"
    rows = numbered(("Tea", 4, "large"), ("Bun", 2.5, "plain"), ("Jam", 3, "plain"))
    assert faults({**PAIRS, "size": {"enum": ["large", "plain"]}}, text, rows) == []


def test_the_next_rows_name_is_misplaced_where_the_two_rows_cost_the_same():
    text = "1 Custard bun   12.00\n1 Caramel bun   12.00\nTotal           24.00"
    fields = {"name": STRING, "quantity": NUMBER, "amount": NUMBER}
    assert faults(fields, text, [("Caramel bun", 1, 12)] * 2) == [("misplaced", "/0/name")]


@each_layout
def test_two_rows_that_have_each_others_last_cell_are_held(fields, text, rows):
    last = len(fields) - 1
    wrong = with_cells(with_cells(rows, 0, {last: rows[1][last]}), 1, {last: rows[0][last]})
    assert codes(fields, text, wrong) & {"misplaced", "overlooked"}


HARDWARE = "Item  Qty  Price  Amount\nNut  2  1.50  3.00\nBolt  4  2.00  8.00\n"
FIXINGS = numbered(("Nut", 2, 1.5, 3), ("Bolt", 4, 2, 8))
NULLABLE_GOODS = {"name": NULLABLE, "quantity": MAYBE, "price": MAYBE, "amount": MAYBE}


@pytest.mark.parametrize("has_a_total", [True, False])
def test_a_row_of_an_evenly_rising_list_is_not_taken_to_be_worked_out(has_a_total):
    rows = numbered(*((f"Widget W{at}", 2, at + 0.5, 2 * at + 1) for at in range(110, 130)))
    text = "".join(f"{name}\t{count}\t{price:.2f}\t{amount:.2f}\n" for name, count, price, amount in rows)
    text += f"Total\t{sum(row[-1] for row in rows):.2f}" if has_a_total else ""
    assert faults(GOODS, text, rows) == []
    assert faults(GOODS, text, rows[:10] + rows[11:]) == [("overlooked", "")]


def test_a_total_shows_that_a_row_is_the_sum_of_two_others_by_chance():
    text = "Oak shelf   10.25\nPine stool  20.50\nElm box     30.75\nAsh peg      4.00\nTotal       65.50"
    rows = numbered(("Oak shelf", 10.25), ("Pine stool", 20.5), ("Ash peg", 4))
    assert faults(PAIRS, text, rows) == [("overlooked", "")]


def test_a_number_in_a_text_does_not_shift_columns_that_single_spaces_divide():
    text = "Désignation Qté P.U. HT Montant HT\nSac ciment 35 kg 12 8,40 100,80\nSable 3 42,00 126,00"
    assert faults(GOODS, text, numbered(("Sac ciment 35 kg", 12, 8.4, 100.8), ("Sable", 3, 42, 126))) == []
    assert faults(GOODS, text, numbered(("Sac ciment 35 kg", 12, 100.8, 8.4), ("Sable", 3, 42, 126)))
    text = "Date Description Withdrawals Deposits Balance\n2026-04-02 ATM 60.00 580.00\n"
    text += "2026-04-17 SHELL OIL 5741 41.18 538.82"
    rows = numbered(("2026-04-02", "ATM", 60, None), ("2026-04-17", "SHELL OIL 5741", 41.18, None))
    assert faults(ENTRIES, text, rows) == []


@pytest.mark.parametrize("name", ["Carried forward", "Übertrag", "Parts subtotal", "Balance carried forward"])
def test_a_sum_in_the_middle_of_a_list_is_no_item(name):
    text = f"{HARDWARE}{name}  11.00\nGear  1  5.00  5.00\nTotal 16.00"
    rows = [*FIXINGS, (name, None, None, 11), ("Gear", 1, 5, 5)]
    assert faults(NULLABLE_GOODS, text, rows) == [("misplaced", "")]
    assert faults(PAIRS, text, [(row[0], row[-1]) for row in rows]) == [("misplaced", "")]
    assert faults(NULLABLE_GOODS, text, rows[:2] + rows[3:]) == []


@pytest.mark.parametrize("name", ["Delivery", "Total Care toothpaste", "Доставка", "New Balance 574"])
def test_a_row_with_a_totals_word_is_found_by_the_subtotal(name):
    text = f"{HARDWARE}{name}  1  5.00  5.00\nSubtotal 16.00"
    assert faults(GOODS, text, FIXINGS) == [("overlooked", "")]
    assert faults(GOODS, text, [*FIXINGS, (name, 1, 5, 5)]) == []


def test_a_charge_that_makes_up_the_total_is_no_row_without_a_rows_columns():
    assert faults(GOODS, f"{HARDWARE}Delivery  5.00\nTotal 16.00", FIXINGS) == []


def test_items_of_nothing_but_nulls_stand_for_no_row():
    assert faults(NULLABLE_GOODS, f"{HARDWARE}Total 11.00", [(None,) * 4] * 2) == [("overlooked", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Milk 3.5% 1.19 B\nBread 3.49 A\nEggs 2.00 A",
        "Milk\nColour: White\n£1.19\n\nBread\nColour: Brown\n£3.49\n\nEggs\nColour: Blue\n£2.00",
    ],
)
def test_a_null_name_is_overlooked_where_the_row_has_no_columns(text):
    rows = numbered((None, 1.19), ("Bread", 3.49), ("Eggs", 2))
    assert faults({"name": NULLABLE, "amount": NUMBER}, text, rows) == [("overlooked", "/0/name")]


def test_the_last_row_is_overlooked_though_the_record_has_its_balance():
    text = "Tag;Text;Betrag;Saldo\n02.03.2026;Strom;-92,00;753,10\n16.03.2026;Markt;-47,00;706,10\n"
    text += "23.03.2026;Miete;-80,00;626,10\nNeuer Kontostand;626,10"
    rows, singles = [("Strom", -92), ("Markt", -47), ("Miete", -80)], {"closing_balance": Decimal("626.10")}
    assert faults(PAIRS, text, rows, singles=singles) == []
    assert faults(PAIRS, text, rows[:2], singles=singles) == [("overlooked", "")]


def test_an_and_between_two_names_is_no_part_of_either():
    names = ["HERON BANK PLC", "ALDER CAPITAL LLC", "BIRCH SECURITIES CORP.", "ELM TRUST AG"]
    text = "HERON BANK PLC,\nALDER CAPITAL LLC,\nBIRCH SECURITIES CORP. and\nELM TRUST AG"
    assert faults(STRING, text, names) == []
    assert faults(STRING, text.replace(" and", " and Sons"), names) == [("misplaced", "/2")]


def test_a_heading_that_cannot_be_lined_up_does_not_vouch_for_a_null():
    text = "Désignation Qté P.U. HT Montant HT\nSac ciment 35 kg 12 8,40 100,80\nSable 3 42,00 126,00"
    rows = numbered(("Sac ciment 35 kg", 12, 8.4, 100.8), ("Sable", 3, None, 126))
    assert faults(NULLABLE_GOODS, text, rows) == [("overlooked", "/1/price")]


TWO_SIDES = (
    "Details        {:<8}    {:<8}     Balance\n"
    "Grocer            86.42                1,117.76\n"
    "Salary                      2,140.00   3,257.76\n"
    "Rent             875.00                2,382.76\n"
    "Energy           112.30                2,270.46"
)
SIGNED = numbered(("Grocer", -86.42), ("Salary", 2140), ("Rent", -875), ("Energy", -112.3))
DEBITS = [SIGNED[0], *SIGNED[2:]]


@pytest.mark.parametrize("sides", [("Paid out", "Paid in"), ("Cargo", "Abono")])
def test_a_signed_amount_has_the_columns_of_both_sides(sides):
    text = TWO_SIDES.format(*sides)
    assert faults(PAIRS, text, SIGNED) == []
    assert faults(PAIRS, text, DEBITS) == [("overlooked", "")]
    assert faults(PAIRS, text, with_cells(SIGNED, 1, {1: Decimal("3257.76")})) == [("misplaced", "/1/amount")]


def test_a_list_of_one_side_does_not_overlook_the_other():
    text = TWO_SIDES.format("Paid out", "Paid in")
    assert faults(PAIRS, text, DEBITS, key="withdrawals") == []
    assert faults(PAIRS, text, [(name, -amount) for name, amount in DEBITS], key="expenses") == []


STATEMENT_CSV = "Details,Paid out,Paid in,Balance\nGrocer,86.42,,1117.76\nSalary,,2140.00,3257.76\n"
STATEMENT_CSV += "Rent,875.00,,2382.76\nEnergy,112.30,,2270.46\n"


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(STATEMENT_CSV, id="clean"),
        pytest.param(f"March,,,\n,,,\n{STATEMENT_CSV}", id="title rows"),
        pytest.param(f"{STATEMENT_CSV}Total,1073.72,2140.00,\n", id="a row of totals"),
        pytest.param(STATEMENT_CSV.replace(",", ", "), id="a space after each comma"),
        pytest.param(STATEMENT_CSV.replace("Salary,", "Salary, "), id="a space in one cell"),
        pytest.param(STATEMENT_CSV.replace(",Paid", " ,Paid"), id="spaces in the header"),
        pytest.param(STATEMENT_CSV.replace("\n", ",\n"), id="a comma at each end"),
        pytest.param(STATEMENT_CSV.replace("\nRent", "\n   \nRent"), id="a line of spaces"),
    ],
)
def test_a_statement_is_judged_alike_however_its_csv_was_saved(text):
    assert faults(PAIRS, text, SIGNED) == []
    assert faults(PAIRS, text, DEBITS) == [("overlooked", "")]


def test_wide_characters_do_not_shift_a_spaced_tables_columns():
    text = "产品名称      数量   单价   金额\n光电传感器    200    36.00      7,200.00\n"
    text += "接近开关      150    24.00      3,600.00"
    rows = numbered(("光电传感器", 200, 36, 7200), ("接近开关", 150, 24, 3600))
    assert faults(NULLABLE_GOODS, text, rows) == []


def test_a_key_of_idle_words_is_not_named_by_the_lists_own_heading():
    text = "Item\tDescription\tPrevious\tThis period\n1\tDeck\t510.00\t255.00\n2\tRoof\t120.00\t480.00"
    assert faults({"description": STRING, "this_period": NUMBER}, text, [("Deck", 255), ("Roof", 480)]) == []


def test_the_quantity_ordered_need_not_multiply_out_if_less_was_shipped():
    text = "ITEM ORD SHP PACK DESCRIPTION PRICE EXTENSION\n120977 2 1 36/1 LB BUTTER 128.50 128.50"
    fields = {"name": STRING} | dict.fromkeys(["qty_ordered", "qty_shipped", "price", "amount"], NUMBER)
    assert faults(fields, text, numbered(("BUTTER", 2, 1, 128.5, 128.5))) == []
