from decimal import Decimal

import pytest

from assay.evidence import Printed, Quote, cite


def starts(text, *quotes):
    return {path: span.start for path, span in cite(quotes, Printed(text, None)).items()}


def lines(text, rows):
    quotes = [Quote(f"/rows/{n}/{key}", value) for n, row in enumerate(rows) for key, value in row.items()]
    return [text.count("\n", 0, start) for start in starts(text, *quotes).values()]


def test_a_value_that_is_not_printed_has_no_entry():
    assert starts("Ref ZX-9", Quote("/ref", "ZX-9"), Quote("/carrier", "Heron"), Quote("/l/0", 4)) == {
        "/ref": 4
    }


@pytest.mark.parametrize(
    ("marked", "path", "label"),
    [
        ("Subtotal 5.00\nTotal ^5.00\nCash 5.00", "/total", ""),
        ("Sub Total 5.00\nGrand Total RM^5.00", "/total", ""),
        ("Total 5.00\nSub-total ^5.00", "/subtotal", ""),
        ("Amount paid 5.00 Amount due ^5.00", "/amountDue", ""),
        ("Total 5.00\nTotal tax ^5.00", "/total_tax", ""),
        ("Netto 5,00\nBetrag ^5,00", "/x", "Betrag"),
        ("Cash\n5.00\nTotal\n^5.00", "/total", ""),
        ("Net | Tax | Total\n5.00 | 0.00 | ^5.00", "/total", ""),
        ("Seller fee 5.00\nBuyer fee ^5.00", "/buyer/fee", ""),
        ("小计5.00\n合计^5.00", "/x", "合计"),
        pytest.param("Item 5.00\n" * 6000 + "Total ^5.00\n" + "Item 5.00\n" * 50, "/total", "", id="long"),
    ],
)
def test_a_value_printed_several_times_is_cited_beside_its_label(marked, path, label):
    assert starts(marked.replace("^", ""), Quote(path, 5, label=label)) == {path: marked.index("^")}


def test_equal_items_get_a_span_each_until_there_are_no_more():
    quotes = [Quote(f"/lines/{n}", "Tea") for n in range(5)]
    assert list(starts("Receipt\nTea\nTea\nTea\nBun", *quotes).values()) == [8, 12, 16, 16, 16]


def test_the_values_of_an_item_are_cited_on_its_own_row():
    text = "Table 1, in EUR\n" + "".join(f"K-{n} 1 2.50\n" for n in range(30))
    rows = [{"currency": "EUR", "qty": 1, "sku": f"K-{n}", "price": Decimal("2.5")} for n in range(30)]
    assert lines(text, rows) == [line for n in range(1, 31) for line in (0, n, n, n)]


def test_items_listed_out_of_order_keep_their_own_rows():
    rows = [{"name": "Bun", "qty": 1}, {"name": "Tea", "qty": 1}]
    assert lines("Tea 1\nJam 1\nBun 1", rows) == [2, 2, 0, 0]


def test_an_item_over_several_lines_does_not_borrow_from_the_one_before():
    text = "Tea\nprice 3\nqty 2\nBun\nqty 4\nprice 2"
    rows = [{"name": "Tea", "price": 3, "qty": 2}, {"name": "Bun", "qty": 4, "price": 2}]
    assert lines(text, rows) == [0, 1, 2, 3, 4, 5]


def test_two_fields_of_an_item_take_their_own_columns_or_share_one_print():
    quotes = [Quote("/r/0/name", "Tea"), Quote("/r/0/price", 3), Quote("/r/0/amount", 3)]
    assert list(starts("Tea 3.00 3.00", *quotes).values()) == [0, 4, 9]
    assert list(starts("Tea 3.00\nBun 3.00", *quotes).values()) == [0, 4, 4]


def test_an_inner_list_is_cited_under_its_own_parent():
    quotes = [Quote("/orders/0/id", "B2"), Quote("/orders/0/lines/0", "Tea")]
    assert starts("A1\nTea\nB2\nTea", *quotes) == {"/orders/0/id": 7, "/orders/0/lines/0": 10}
