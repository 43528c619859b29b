"""What a PDF's text layer holds and its page doesn't show, or shows struck out."""

import random
import re

import pytest

from assay.documents.reading import read_document
from support.files import HEIGHT, Pasted, at, box, pdf, picture, rule, span_of, table

LABEL = at(40, 40, "Total")
OLD = at(100, 40, "910.00")
OVER_IT = (98, 30, 140, 44)
PRICES = LABEL + OLD + at(150, 40, "640.00")
BLANK = picture(size=(40, 20))
WORDS = "Goods remain our property until they are paid for in full."


def text_of(*parts, **keys):
    return read_document(pdf(list(parts), **keys)).text


def annotated(page, *annotations, **keys):
    numbers = " ".join(f"{4 + index} 0 R" for index in range(len(annotations)))
    others = [f"<< /Type /Annot {each} >>" for each in annotations]
    form = f"/AcroForm << /Fields [{numbers}] >>"
    return text_of(page, page_keys=f"/Annots [{numbers}]", catalog_keys=form, others=others, **keys)


HIDDEN = {
    "white": [f"q 1 g {OLD} Q"],
    "nearly white": [f"q 0.985 g {OLD} Q"],
    "white in CMYK": [f"q 0 0 0 0 k {OLD} Q"],
    "black on black": [box(*OVER_IT, "0 g"), OLD],
    "red on red": [box(*OVER_IT, "1 0 0 rg"), f"q 1 0 0 rg {OLD} Q"],
    "unpainted": [f"q 3 Tr {OLD} Q"],
    "unpainted on a rule": [rule(80, 37, 300, 37), f"q 3 Tr {OLD} Q"],
    "transparent": [f"q /Clear gs {OLD} Q"],
    "under a white box": [OLD, box(*OVER_IT)],
    "under a box that leaves its tips": [OLD, box(98, 33.5, 140, 44)],
    "under a black bar": [OLD, box(*OVER_IT, "0 g")],
    "under a picture": [OLD, Pasted(BLANK, *OVER_IT)],
    "clipped away": [f"q 0 0 50 50 re W n {OLD} Q"],
    "too small to see": [at(100, 40, "910.00", 0.5)],
    "off the page": [at(700, 40, "910.00")],
}


@pytest.mark.parametrize("how", HIDDEN)
def test_hidden_text_is_left_out(how):
    assert text_of(LABEL, *HIDDEN[how], resources="/ExtGState << /Clear << /ca 0 >> >>") == "Total"


def test_text_in_a_layer_that_is_switched_off_is_left_out():
    text = text_of(
        f"{LABEL} /OC /Draft BDC {OLD} EMC",
        resources="/Properties << /Draft 4 0 R >>",
        catalog_keys="/OCProperties << /OCGs [4 0 R] /D << /OFF [4 0 R] >> >>",
        others=["<< /Type /OCG /Name (Draft) >>"],
    )
    assert text == "Total"


SHOWN = {
    "white on a dark band": [box(*OVER_IT, "0 0 0.4 rg"), f"q 1 g {OLD} Q"],
    "pale": [f"q 0.85 g {OLD} Q"],
    "on a white box": [box(*OVER_IT), OLD],
    "highlighted": [OLD, box(*OVER_IT, "/Tint gs 1 1 0 rg")],
    "framed": [OLD, box(*OVER_IT, "0 G", "S")],
    "outlined": [f"q 1 Tr 0.3 w {OLD} Q"],
    "underlined": [OLD, rule(100, 41.5, 131, 41.5)],
    "on a form's line": [OLD, rule(60, 40, 300, 40)],
    "under a white line": [OLD, rule(100, 37, 131, 37, "1 G")],
}


@pytest.mark.parametrize("how", SHOWN)
def test_text_that_shows_is_read(how):
    tint = "/ExtGState << /Tint << /BM /Multiply >> >>"
    assert text_of(LABEL, *SHOWN[how], resources=tint) == "Total\t910.00"


def test_no_thin_or_small_character_is_taken_for_hidden():
    chance = random.Random(0)
    lines = ["".join(chance.choices("1il.,:;'-|Ij", k=30)) + " 1,111.11" for _ in range(50)]
    page = "".join(
        f"q {chance.uniform(0, 0.75):.2f} g "
        + at(chance.uniform(30, 40), 30 + 15 * number + chance.random(), line, chance.uniform(3, 11))
        + "Q "
        for number, line in enumerate(lines)
    )
    assert text_of(page).split() == " ".join(lines).split()


@pytest.mark.parametrize("new", ["640.00", "910.50", "10.00"])
def test_an_amount_typed_over_a_covered_one_is_whole(new):
    assert text_of(LABEL, OLD, box(*OVER_IT), at(100, 40, new)) == f"Total\t{new}"


def test_only_the_last_of_several_corrections_is_read():
    corrections = [box(*OVER_IT) + at(100, 40, amount) for amount in ("720.00", "640.00")]
    assert text_of(LABEL, OLD, *corrections) == "Total\t640.00"


def test_a_correction_takes_its_place_within_a_sentence():
    page = at(40, 40, "Pay 910.00 by May") + box(59, 30, 91.5, 44) + at(60, 40, "640.00")
    assert text_of(page) == "Pay 640.00 by May"


def test_what_is_left_of_a_partly_covered_number_is_in_doubt():
    document = read_document(pdf(LABEL + at(100, 40, "9100") + box(116.5, 30, 140, 44)))
    assert document.text == "Total\t910"
    assert [document.is_doubtful(span_of(document, text)) for text in ("Total", "910")] == [False, True]


@pytest.mark.parametrize(
    "stroke",
    [
        rule(100, 37, 131, 37),
        rule(98, 36, 133, 36, "1 0 0 RG"),
        box(100, 36.5, 131, 37.5, "0 g"),
        rule(99, 42, 132, 31),
    ],
    ids=["a line", "a red line", "a thin box", "a slash"],
)
def test_struck_out_text_is_marked(stroke):
    assert text_of(PRICES + stroke) == "Total\t~~910.00~~\t640.00"


def test_a_line_strikes_only_the_words_that_it_crosses():
    assert text_of(at(40, 40, "Was 910.00 now 640.00") + rule(62, 37, 93, 37)) == "Was ~~910.00~~ now 640.00"


def test_a_struck_amount_that_was_then_covered_does_not_strike_the_new_one():
    assert (
        text_of(LABEL, OLD, rule(100, 37, 131, 37), box(*OVER_IT), at(100, 40, "640.00")) == "Total\t640.00"
    )


ROWS = [["Bolt", "2", "42.50"], ["Nut", "3", "1.00"], ["Tape", "1", "3.00"]]


def test_a_line_right_across_a_ruled_row_cancels_it():
    rules = "".join(rule(30, top, 400, top) for top in (28, 48, 68, 88, 57))
    assert text_of(table(ROWS, pitch=20) + rules).splitlines()[1] == "~~Nut~~\t~~3~~\t~~1.00~~"


def test_the_ruling_of_a_form_that_was_filled_in_askew_strikes_nothing():
    rules = "".join(rule(30, top, 400, top) for top in range(37, 200, 20))
    assert text_of(OLD + rules) == "910.00"


AREA = f"/Rect [98 {HEIGHT - 44} 134 {HEIGHT - 30}]"


@pytest.mark.parametrize(
    ("annotation", "text"),
    [
        (
            f"/Subtype /StrikeOut {AREA} /QuadPoints [98 770 134 770 98 756 134 756]",
            "Total\t~~910.00~~\t640.00",
        ),
        (f"/Subtype /Square {AREA} /IC [1 1 1] /C [1 1 1]", "Total\t640.00"),
        (f"/Subtype /Square {AREA} /IC [1 1 1] /F 2", "Total\t910.00\t640.00"),
        (f"/Subtype /Highlight {AREA} /QuadPoints [98 770 134 770 98 756 134 756]", "Total\t910.00\t640.00"),
        (f"/Subtype /Text {AREA} /Contents (Check this)", "Total\t910.00\t640.00"),
    ],
    ids=["struck out", "whited out", "a hidden cover", "highlighted", "a note's icon"],
)
def test_a_viewers_marks_count_as_they_show(annotation, text):
    assert annotated(PRICES, annotation) == text


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("/FT /Ch /Ff 131072 /V (620) /Opt [[(250) (France)] [(620) (Portugal)]]", "Total\tPortugal"),
        ("/FT /Ch /Ff 393216 /V (Peru) /Opt [[(250) (France)]]", "Total\tPeru"),
        (
            "/FT /Tx /V (0.085) /AA << /F << /S /JavaScript /JS (AFPercent_Format\\(1, 0\\);) >> >>",
            "Total\t8.5%",
        ),
        ("/FT /Tx /V (910.00) /F 2", "Total"),
        ("/FT /Tx /V (secret) /Ff 8192", "Total"),
    ],
    ids=["a drop-down", "typed in a drop-down", "a percentage", "hidden", "a password"],
)
def test_a_field_reads_as_it_shows(field, text):
    assert annotated(LABEL, f"/Subtype /Widget /T (a) {AREA} {field}") == text


def test_characters_that_this_machine_has_no_font_for_are_not_taken_for_hidden():
    system = "/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>"
    font = f"/Subtype /Type0 /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Subtype /CIDFontType0 {system} >>]"
    page = "BT /F 10 Tf 40 700 Td <0e014e2d> Tj 1 g 0 -20 Td <0e02> Tj ET"
    assert text_of(page, font_keys=font) == "ก中"


@pytest.mark.usefixtures("no_ocr")
def test_a_scans_own_text_is_read_where_there_is_ink_under_it():
    scan = picture((40, 100, "Total 640.00"))
    unseen = "q 3 Tr " + at(40, 127, "Total 640.00", 28) + at(40, 400, "Total 910.00", 28) + "Q"
    document = read_document(pdf([scan, unseen]))
    assert (document.text, document.unread, document.small_unread) == ("Total 640.00", (), ())


@pytest.mark.usefixtures("no_ocr")
def test_so_is_text_that_lies_under_its_scan():
    tops = range(100, 300, 50)
    scan = picture(*((10, top, WORDS[:38]) for top in tops))
    document = read_document(pdf([*(at(10, top + 27, WORDS[:38], 28) for top in tops), scan]))
    assert document.text.split() == WORDS[:38].split() * 4


@pytest.mark.parametrize(
    "stroke",
    [
        f"0.8 w 99 {HEIGHT - 37} m 110 {HEIGHT - 34} 120 {HEIGHT - 39} 132 {HEIGHT - 36} c S ",
        "".join(box(left, 36, left + 1.4, 37, "0 g") for left in range(100, 131, 2)),
        at(100, 40, "XXXXX"),
        at(100, 40, "---------"),
    ],
    ids=["a pen's", "dotted", "typed over", "hyphens"],
)
def test_so_is_text_that_is_struck_out_by_other_means(stroke):
    assert text_of(PRICES + stroke) == "Total\t~~910.00~~\t640.00"


def test_the_edge_of_a_stamp_strikes_nothing():
    assert text_of(LABEL + OLD + box(90, 37, 200, 70, "1 0 0 RG", "S")) == "Total\t910.00"


def test_a_dash_that_is_drawn_before_a_number_leaves_its_sign_in_doubt():
    document = read_document(pdf(PRICES + box(96, 36.5, 99.2, 37.3, "0 g")))
    assert [document.is_doubtful(span_of(document, text)) for text in ("910.00", "640.00")] == [True, False]


@pytest.mark.parametrize("line", ["." * 40, "_" * 20])
def test_what_is_typed_on_a_dotted_line_is_read_alone(line):
    assert text_of(LABEL + at(83.3, 40, line) + at(100, 40, "845.20")) == "Total\t845.20"


def with_a_field(page, drawing, *, value="845.20", over="", form="/AcroForm << /Fields [4 0 R] >>"):
    """The field has a drawing of its own, and may have another annotation `over` it."""
    content = f"{drawing}\n"
    frame = "/Subtype /Form /BBox [0 0 36 14] /Resources << /Font << /F 3 0 R >> >>"
    others = [
        f"<< /Type /Annot /Subtype /Widget /FT /Tx /T (a) /V ({value}) {AREA} /AP << /N 5 0 R >> >>",
        f"<< {frame} /Length {len(content)} >>\nstream\n{content}endstream",
        f"<< /Type /Annot {over or '/Subtype /Link /Rect [0 0 1 1]'} >>",
    ]
    return pdf(page, page_keys="/Annots [4 0 R 6 0 R]", catalog_keys=form, others=others)


SHOWS = "BT /F 10 Tf 2 4 Td (845.20) Tj ET"
STALE = "/AcroForm << /Fields [4 0 R] /NeedAppearances true >>"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (with_a_field(LABEL + OLD, f"q 1 g 0 0 36 14 re f Q {SHOWS}"), "Total\t845.20"),
        (with_a_field(LABEL, SHOWS, form=""), "Total\t845.20"),
        (with_a_field(LABEL, SHOWS, value="845.2"), "Total\t845.20"),
        (with_a_field(LABEL, SHOWS, value="640.00", form=STALE), "Total\t640.00"),
        (with_a_field(LABEL, f"1 g {SHOWS}"), "Total"),
        (with_a_field(LABEL, SHOWS, over=f"/Subtype /Square {AREA} /IC [0 0 0]"), "Total"),
    ],
    ids=["over old text", "in no form", "formatted", "to be redrawn", "white", "blacked out"],
)
def test_a_fields_drawing_is_judged_like_any_text(content, text):
    document = read_document(content)
    assert (document.text, document.is_doubtful(span_of(document, text))) == (text, False)


def test_a_field_that_shows_another_value_than_it_holds_is_in_doubt():
    document = read_document(with_a_field(LABEL, SHOWS, value="910.00"))
    assert document.is_doubtful(span_of(document, "845.20"))


def test_a_page_with_a_field_keeps_the_size_and_the_fonts_that_it_inherits():
    content = with_a_field(LABEL, SHOWS).replace(b"/WinAnsiEncoding", b"<< /Differences [97 /Euro] >>")
    inherited = (
        re.search(rb"/MediaBox [^/]*", content)[0],
        re.search(rb"/Resources.*?/XObject <<  >>  >>", content)[0],
    )
    for keys in inherited:
        content = content.replace(keys, b"").replace(b"/Type /Pages", b"/Type /Pages " + keys)
    document = read_document(content.replace(b"startxref", b""))  # Its table of offsets is now wrong.
    assert (document.text, document.pages[0].aspect) == ("Tot€l\t845.20", 0.75)
