import pytest

from assay.documents.document import Box, Span, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reading import Limits, draw_page, read_document
from support.files import HEIGHT, WIDTH, at, ink_in, pdf, picture, span_of, table

ROWS = [["Item", "Qty", "Price"], ["Bolt", "2", "42.50"], ["Nut", "3", "1.00"]]
TEXT = "Item\tQty\tPrice\nBolt\t2\t42.50\nNut\t3\t1.00"
LEDGER = [
    ["Date", "Payee", "Debit", "Credit"],
    ["1 May", "Rent", "900.00", ""],
    ["2 May", "Pay", "", "55.00"],
]
ENCRYPTED = f"/ID [<00><00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O <{'1' * 64}> /U <{'2' * 64}> >>"


def test_a_row_is_one_line_whatever_order_it_was_printed_in():
    backwards = "".join(reversed(table(ROWS).splitlines(keepends=True)))
    assert read_document(pdf(backwards)).text == TEXT


def test_an_area_gives_the_whole_words_that_it_touches():
    document = read_document(pdf(at(40, 40, "Cover"), table(ROWS)))

    def text_in(left, top, right, bottom, page=2):
        span = document.span_in(Box(page, left / WIDTH, top / HEIGHT, right / WIDTH, bottom / HEIGHT))
        return span.text if span else ""

    assert text_in(310, 51, 310, 51) == "42.50"
    assert text_in(30, 42, 45, 70) == "Bolt Nut"
    assert text_in(200, 0, 250, HEIGHT) == text_in(0, 0, WIDTH, HEIGHT, page=3) == ""


def test_an_empty_cell_keeps_its_column_even_on_the_next_page():
    text = read_document(pdf(table(LEDGER[:2]), table(LEDGER[2:]))).text
    assert text == "Date\tPayee\tDebit\tCredit\n1 May\tRent\t900.00\t\n\f2 May\tPay\t\t55.00"


def test_a_cell_that_ran_out_of_room_is_put_back_in_its_row_with_a_box_for_each_line():
    rows = [
        ["1", "Stainless steel bolts with washers and", "2", "42.50"],
        ["", "matching nuts"],
        ["2", "Tape", "1", "3.00"],
    ]
    document = read_document(pdf(table(rows, pitch=12)))
    assert (
        document.text == "1\tStainless steel bolts with washers and matching nuts\t2\t42.50\n2\tTape\t1\t3.00"
    )
    upper, lower = span_of(document, "and matching").boxes
    assert (upper.left > lower.right, upper.bottom <= lower.top) == (True, True)


def test_a_line_under_a_cell_with_room_to_spare_stays_a_line():
    rows = [["1", "Bolts", "2", "42.50"], ["", "Garden tools"]]
    assert read_document(pdf(table(rows, pitch=12))).text == "1\tBolts\t2\t42.50\n\tGarden tools"


def test_a_span_has_its_page_and_a_box_around_just_its_words():
    span = span_of(read_document(pdf(at(40, 40, "Cover"), "", at(300, 400, "Total 42.50 EUR"))), "42.50")
    (box,) = span.boxes
    assert span.page == box.page == 3
    assert (box.left * WIDTH, box.right * WIDTH) == pytest.approx((325, 350), abs=1)
    assert box.top * HEIGHT < 395 < 400 < box.bottom * HEIGHT < 405


@pytest.mark.parametrize("keys", ["/Rotate 90", "/Rotate 180", "/Rotate 270", "/CropBox [20 400 500 780]"])
def test_a_turned_or_cropped_page_reads_the_same_and_its_boxes_fit_its_image(keys):
    file = File(pdf(table(ROWS), page_keys=keys))
    document = read_document(file)
    assert document.text == TEXT
    assert ink_in(draw_page(file, document.pages[0].source).jpeg, span_of(document, "42.50").boxes[0]) > 0.1


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (at(40, 40, "42.") + at(53.9, 40, "50", size=9), "42.50"),
        (at(40, 40, "Total") + at(40.3, 40, "Total"), "Total"),
        (at(40, 40, "Fee 9.00", size=1), "Fee 9.00"),
        (table(ROWS) + at(40, 90, "DRAFT", 40, ".7 .7 -.7 .7"), f"{TEXT}\nDRAFT"),
    ],
    ids=["a word in two runs", "bold by overprinting", "small print", "a watermark"],
)
def test_tricks_of_printing_neither_split_nor_double_nor_lose_text(page, text):
    assert read_document(pdf(page)).text == text


def test_what_was_filled_in_is_read_beside_its_label():
    widget = "/Type /Annot /Subtype /Widget"
    notes = (
        f"<< {widget} /FT /Tx /T (a) /V (42.50) /Rect [100 757 200 770] >>",
        f"<< {widget} /FT /Btn /T (b) /V /Off /AS /Off /Rect [100 737 110 750] >>",
        "<< /Type /Annot /Subtype /FreeText /Contents (In May) /Rect [100 717 200 730] >>",
    )
    labels = at(40, 40, "Total") + at(40, 60, "Paid") + at(40, 80, "Due")
    fields = "/AcroForm << /Fields [4 0 R 5 0 R] >>"
    form = pdf(labels, page_keys="/Annots [4 0 R 5 0 R 6 0 R]", catalog_keys=fields, others=notes)
    assert read_document(form).text == "Total\t42.50\nPaid\t☐\nDue\tIn May"


def test_stray_bytes_before_a_pdf_change_nothing():
    assert read_document(b"\xef\xbb\xbf\r\n" + pdf(table(ROWS))).text == TEXT


def test_pages_past_the_thousandth_are_read():
    document = read_document(pdf(*[""] * 1001, at(40, 40, "The end")))
    assert span_of(document, "The end").page == 1002


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(at(40, 40, "Secret"), trailer_keys=ENCRYPTED), "encrypted"),
        (pdf(table(ROWS))[:-200], "damaged"),
        (pdf(""), "No text"),
        (pdf("", "", ""), "over 2 pages"),
        (pdf(picture()), "`ocr` extra"),
    ],
    ids=["encrypted", "cut short", "blank", "too long", "scanned"],
)
@pytest.mark.usefixtures("no_ocr")
def test_a_pdf_that_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        read_document(content, Limits(pages=2))


@pytest.mark.parametrize(
    "page",
    [
        picture(),
        (picture(), at(10, 790, "Scanned with a phone. " * 12, size=4)),
        "".join(
            f"{100 + n * 8} 400 m {100 + n * 8} 410 {106 + n * 8} 410 {106 + n * 8} 400 c f\n"
            for n in range(50)
        ),
    ],
    ids=["a scan", "a stamped scan", "text saved as curves"],
)
@pytest.mark.usefixtures("no_ocr")
def test_a_page_that_needs_ocr_is_named_when_there_is_none(page):
    (reason,) = read_document(pdf(table(ROWS), page)).unread
    assert reason.startswith("Page 2 ")
    assert "`ocr` extra" in reason


@pytest.mark.usefixtures("no_ocr")
def test_a_scan_with_a_text_layer_needs_no_ocr():
    assert read_document(pdf((picture(), table(ROWS * 9, top=200)))).unread == ()


def test_an_excerpt_keeps_the_boxes_of_its_words():
    document = read_document(pdf(table(ROWS), table(LEDGER)))
    last_row = document.text.index("2 May")
    excerpt = document.excerpt([(0, len("Item\tQty\tPrice\n")), (last_row, len(document.text))])
    assert excerpt.text == "Item\tQty\tPrice\n2 May\tPay\t\t55.00"
    for text in ("Qty", "55.00"):
        assert span_of(excerpt, text).boxes == span_of(document, text).boxes != ()


def test_plain_text_has_no_pages():
    assert read_document(b"Total 5").locate(Span(6, 7, "5")).page is None
