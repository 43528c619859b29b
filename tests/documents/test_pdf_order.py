"""Text comes out of a page in the order and the form that it is read in."""

import string
import textwrap
import unicodedata

import pytest

from assay.documents.reading import read_document
from support.files import at, pdf, pdf_meaning, rule, span_of, table

LEASE = (
    "The tenant shall keep the garden tidy and shall clear the gutters twice in each year. The deposit is "
    "held by the agent, who is called Marsh and Fielding Property Services Limited, until the keys come "
    "back. Either side may end this lease by giving three months of notice in writing to the other. Pets "
    "need the consent of the owner, which shall not be withheld without a good reason."
)


def text_of(*pages):
    return read_document(pdf(*pages)).text


def column(lines, left, top=100):
    return "".join(at(left, top + 12 * number, line) for number, line in enumerate(lines))


@pytest.mark.parametrize(("count", "offset"), [(2, 0), (2, 6), (3, 0), (3, 4)])
def test_columns_of_prose_are_read_one_after_the_other(count, offset):
    lines = textwrap.wrap(LEASE, 96 // count)
    length = -(-len(lines) // count)
    columns = (
        column(lines[each * length :][:length], 40 + each * 510 // count, 100 + each * offset)
        for each in range(count)
    )
    form = at(40, 60, "Tenant:") + at(300, 60, "Odile Varga")
    text = text_of(form + "".join(columns) + at(40, 300, "Signed") + at(300, 300, "1 May"))
    assert text.splitlines()[0] == "Tenant:\tOdile Varga"
    assert " ".join(text.split()) == f"Tenant: Odile Varga {LEASE} Signed 1 May"


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Birchwood Mills Limited", "Alder Works and Company"],
            ["Unit 4, Station Approach", "The Old Forge, Mill Lane"],
            ["Northampton, England", "Wolverhampton, England"],
        ],
        [
            ["Name of the insured person", "Odile Marguerite Varga"],
            ["Address of the property", "Fourteen Station Approach"],
            ["Kind of cover that applies", "buildings and their contents"],
        ],
    ],
    ids=["two addresses", "labels and values"],
)
def test_other_text_side_by_side_stays_in_rows(rows):
    assert text_of(table(rows, lefts=(40, 250), pitch=12)) == "\n".join(map("\t".join, rows))


def drawn_from_the_left(*lines):
    """Each line is cells as they look, from left to right. Small Latin letters draw the foreign ones."""
    foreign = dict.fromkeys(each for line in lines for each in "".join(line) if not each.isascii())
    stand_ins = dict(zip(foreign, string.ascii_lowercase, strict=False))
    rows = [[cell.translate(str.maketrans(stand_ins)) for cell in line] for line in lines]
    meanings = {letter: unicodedata.normalize("NFKC", meant) for meant, letter in stand_ins.items()}
    return read_document(pdf_meaning(meanings, table(rows, lefts=(40, 200, 360))))


def backwards(text):
    return text[::-1]


@pytest.mark.parametrize(
    ("looks", "reads"),
    [
        ("1,250.00 :" + backwards("סכום לתשלום"), "סכום לתשלום: 1,250.00"),
        (backwards("בתאריך") + " INV-2026-42 " + backwards("חשבונית"), "חשבונית INV-2026-42 בתאריך"),
        ("(" + backwards("תל אביב") + ") 12 " + backwards("רחוב"), "רחוב 12 (תל אביב)"),
        ("+972 3 555 0100 " + backwards("טלפון"), "טלפון +972 3 555 0100"),
        ("-50.00 " + backwards("הנחה"), "הנחה -50.00"),
        ("1 250,00 " + backwards("מחיר"), "מחיר 1 250,00"),
        (backwards("شركة الس\N{ARABIC LIGATURE LAM WITH ALEF ISOLATED FORM}م"), "شركة السلام"),
        ("SUPPLIER NAME: " + backwards("האלון הירוק") + " LTD", "SUPPLIER NAME: האלון הירוק LTD"),
    ],
    ids=["a number", "a code", "brackets", "a phone", "a sign", "thousands", "a ligature", "amid English"],
)
def test_right_to_left_text_is_in_the_order_that_it_is_read(looks, reads):
    assert drawn_from_the_left([looks]).text == reads


def test_a_right_to_left_table_starts_at_the_right_and_keeps_its_boxes():
    document = drawn_from_the_left(
        list(map(backwards, ["מחיר", "כמות", "פריט"])), ["(625.00)", "2", backwards("שולחן עץ")]
    )
    assert document.text == "פריט\tכמות\tמחיר\nשולחן עץ\t2\t(625.00)"
    assert span_of(document, "625.00").boxes[0].left < 0.1 < 0.6 <= span_of(document, "שולחן").boxes[0].left


def test_a_right_to_left_label_comes_before_its_value_on_an_english_page():
    document = drawn_from_the_left(["THE REST OF THIS PAGE IS ENGLISH"], ["625.00", backwards("מחיר")])
    assert document.text.splitlines()[-1] == "מחיר\t625.00"


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("BT /F 10 Tf 40 700 Td [(H) -110 (´) 440 (el) -110 (`) 440 (ene)] TJ ET", "Hélène"),
        (at(40, 40, "Muller") + at(49.4, 40, "¨"), "Müller"),
        (at(40, 40, "Ecole") + at(41.7, 37.8, "´"), "École"),
        (at(40, 40, "l´été, `x` and 2^8 ~ a"), "l´été, `x` and 2^8 ~ a"),
    ],
    ids=["as TeX prints them", "printed afterwards", "on a capital", "standing alone"],
)
def test_a_loose_accent_joins_the_letter_that_it_stands_on(page, text):
    assert text_of(page) == text


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (at(40, 80, "$34", 40) + at(108, 64, "95", 16), "$34^95"),
        (at(40, 80, "$34", 40) + at(108, 80, "95", 16), "$34^95"),
        (at(56.9, 36, "2", 6) + at(40, 40, "480"), "480^2"),
        ("BT /F 10 Tf 40 700 Td (480) Tj 4 Ts (2) Tj 0 Ts ( a year) Tj ET", "480^2 a year"),
        (at(40, 36, "1", 6) + at(43.5, 40, "480 is waived"), "^1 480 is waived"),
        (at(40, 40, "CO") + at(55, 42, "2", 6), "CO2"),
    ],
    ids=["cents", "small cents", "a footnote", "by a rise", "before a number", "lowered"],
)
def test_raised_digits_never_join_a_number(page, text):
    assert text_of(page) == text


def boxes(text, top, pitch=18):
    return "".join(at(150 + pitch * place, top, each) for place, each in enumerate(text) if each != " ")


@pytest.mark.parametrize("pitch", [14, 18, 24])
def test_characters_in_boxes_are_one_word(pitch):
    page = (
        at(40, 40, "Member")
        + boxes("40817265", 40, pitch)
        + at(40, 62, "Name")
        + boxes("ODILE VARGA", 62, pitch)
    )
    assert text_of(page) == "Member\t40817265\nName\tODILE VARGA"


def test_a_grid_of_single_digits_under_headings_stays_a_table():
    page = boxes("MTWTF", 40) + boxes("88786", 54) + boxes("84786", 68)
    assert text_of(page) == "\n".join("\t".join(row) for row in ("MTWTF", "88786", "84786"))


def test_letter_spacing_divides_no_words():
    letters = " -300 ".join(f"({letter})" for letter in "INVOICE No4471")
    assert text_of(f"BT /F 10 Tf 40 700 Td [{letters}] TJ ET") == "INVOICE No4471"


WALLS = "".join(rule(left, 20, left, 120) for left in (36, 112, 220, 300))


@pytest.mark.parametrize(
    ("upper", "lower", "cell"),
    [
        ("PO-2026-0004", "81736", "PO-2026-000481736"),
        ("PO-2026-", "000481736", "PO-2026-000481736"),
        ("ann@example.", "org", "ann@example.org"),
        ("Oak shelf with", "brackets", "Oak shelf with brackets"),
    ],
)
def test_a_cell_that_wraps_at_its_wall_is_whole(upper, lower, cell):
    page = table([[upper, "Alder Works", "57.00"], [lower]], lefts=(40, 116, 224), pitch=12)
    assert text_of(page + WALLS) == f"{cell}\tAlder Works\t57.00"


@pytest.mark.parametrize("lower", ["POL-9988776", "14.08.2026", "1,204.50"])
def test_another_value_under_a_code_is_not_its_end(lower):
    page = table([["PO-2026-0004", "Alder Works", "57.00"], [lower]], lefts=(40, 116, 224), pitch=12)
    assert "PO-2026-0004" in text_of(page + WALLS).split()


@pytest.mark.parametrize("figures_top", [40, 46, 52])
def test_a_wrapped_cell_is_whole_wherever_its_figures_stand(figures_top):
    page = column(["Delivery to the second", "floor"], 40, 40) + table(
        [["1", "35.00"]], (170, 220), figures_top
    )
    assert text_of(page) == "Delivery to the second floor\t1\t35.00"


def test_a_rule_keeps_a_line_out_of_the_row_above():
    page = table([["Delivery to the second", "1", "35.00"], ["floor tiles"]], (40, 170, 220), pitch=13)
    assert text_of(page + rule(30, 43, 300, 43)).splitlines()[-1] == "floor tiles"


def test_a_total_close_under_a_row_is_not_its_text():
    page = table([["Pine stool with feet", "3", "57.00"], ["Total due: 141.00"]], (40, 150, 220), pitch=12)
    assert text_of(page).splitlines()[-1] == "Total due: 141.00"


@pytest.mark.parametrize(("top_line", "is_its_end"), [("and its flue", True), ("Furniture", False)])
def test_a_row_takes_back_its_end_from_the_next_page(top_line, is_its_end):
    heading, lefts = ["Description", "Qty", "Amount"], (40, 185, 260)
    first = table([heading, ["Yearly service of the old boiler", "1", "190.00"]], lefts, pitch=20)
    second = table([heading, [top_line], ["Pine stool", "3", "57.00"]], lefts, pitch=20)
    text = text_of(first, second)
    assert (f"boiler {top_line}\t1\t190.00" in text, text.count(top_line)) == (is_its_end, 1)


def grid(lefts, tops):
    return "".join(
        [*(rule(x, tops[0], x, tops[-1]) for x in lefts), *(rule(lefts[0], y, lefts[-1], y) for y in tops)]
    )


def test_a_rule_divides_cells_that_are_only_a_space_apart():
    assert text_of(at(40, 40, "Coats 12 40") + grid((38, 67.5, 81.5, 96), (30, 44))) == "Coats\t12\t40"


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["1,284,5", "00.75"], "Crane hire\t1,284,500.75"),
        (["45.00", "a night"], "Crane hire\t45.00\na night"),
    ],
)
def test_a_label_that_is_centred_beside_two_lines_starts_their_row(lines, text):
    assert text_of(at(40, 46, "Crane hire") + column(lines, 110, 40) + grid((36, 106, 200), (30, 57))) == text


def test_a_table_of_two_wordy_columns_stays_in_rows():
    rows = [["fitted a new valve to the hall radiator", "the old valve was left with the tenant"]] * 4
    assert text_of(table(rows, lefts=(40, 250), pitch=18)) == "\n".join(map("\t".join, rows))


def test_what_a_span_spells_out_stands_in_its_place_even_inside_a_form():
    ligature = "/Span << /ActualText (ffi) >> BDC (ff) Tj (i) Tj EMC"
    content = f"BT /F 10 Tf 0 0 Td (She) Tj {ligature} (eld) Tj ET"
    keys = "/Subtype /Form /BBox [0 -9 99 20] /Resources << /Font << /F 3 0 R >> >>"
    form = f"<< {keys} /Length {len(content)} >>"
    file = pdf("1 0 0 1 200 700 cm /X Do", others=[f"{form}\nstream\n{content}\nendstream"])
    file = file.replace(b"/XObject <<", b"/XObject << /X 4 0 R").replace(b"startxref", b"")
    assert read_document(file).text == "Sheffield"
