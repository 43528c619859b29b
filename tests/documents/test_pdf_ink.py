"""What a PDF's page shows and its text layer lacks or misstates. OCR is slow, so there is little text."""

import string

import numpy as np
import pytest

from assay.documents.reading import read_document
from support.files import HEIGHT, Pasted, at, box, pdf, pdf_meaning, picture, rule, span_of, table

TERMS = "".join(
    at(40, 140 + 14 * line, "Goods remain our property until they are paid for.") for line in range(3)
)
STAMP = picture((10, 10, "Order PO-5521"), size=(220, 56))
PASTED = Pasted(STAMP, 300, 400, 410, 428)
BILL = at(40, 40, "Invoice from Birchwood Mills", 14) + at(40, 70, "Total due for these goods 742.10", 14)


def as_outlines(image, left, top, scale=0.5):
    """A path that fills the image's dark pixels."""
    rows, columns = np.nonzero(np.array(image.convert("L")) < 128)
    corners = zip(left + scale * columns, HEIGHT - top - scale * rows, strict=True)
    return "".join(f"{x} {y} {scale} {scale} re " for x, y in corners) + "f\n"


@pytest.mark.parametrize(
    "ink",
    [PASTED, as_outlines(STAMP, 300, 400)],
    ids=["a picture", "outlines"],
)
def test_writing_that_is_not_text_is_read_in_its_place(ink):
    document = read_document(pdf([TERMS, ink]))
    assert (document.text.splitlines()[-1], document.unread) == ("Order PO-5521", ())
    (place,) = span_of(document, "PO-5521").boxes
    assert 300 < place.left * 600 < 380
    assert 395 < place.top * HEIGHT < 415


@pytest.mark.parametrize("fade", [0, 0.6])
@pytest.mark.parametrize("zoom", [0.3, 1, 2.5])
def test_a_picture_is_read_however_large_or_pale(zoom, fade):
    image = STAMP.point(lambda level: level + fade * (255 - level))
    pasted = Pasted(image, 20, 400, 20 + 220 * zoom, 400 + 56 * zoom)
    assert read_document(pdf([TERMS, pasted])).text.endswith("Order PO-5521")


def test_a_picture_pasted_over_an_amount_takes_its_place():
    patch = Pasted(picture((10, 10, "640.00"), size=(110, 56)), 95, 25, 150, 53)
    text = read_document(pdf([at(40, 44, "Total") + at(100, 44, "910.00") + TERMS, patch])).text
    assert text.splitlines()[0] == "Total\t640.00"


def test_a_line_that_a_scans_own_text_lacks_is_read_and_the_others_only_once():
    scan = picture((40, 100, "Invoice KD-310"), (40, 300, "Total 640.00"))
    text = read_document(pdf([scan, f"q 3 Tr {at(40, 127, 'Invoice KD-310', 28)} Q"])).text
    assert text == "Invoice KD-310\n\nTotal 640.00"


@pytest.mark.usefixtures("no_ocr")
def test_without_ocr_a_picture_is_named_and_one_as_small_as_a_logo_is_set_apart():
    small, large = (read_document(pdf([TERMS, each])) for each in (PASTED, Pasted(STAMP, 50, 400, 490, 512)))
    assert (len(small.small_unread), small.unread) == (1, ())
    assert (len(large.unread), large.small_unread) == (1, ())
    assert "`ocr` extra" in large.unread[0]


@pytest.mark.usefixtures("no_ocr")
def test_rules_bands_and_frames_are_not_taken_for_writing():
    grid = "".join(
        rule(40 + 14 * n, 300, 40 + 14 * n, 440) + rule(40, 300 + 14 * n, 180, 300 + 14 * n)
        for n in range(11)
    )
    dotted = rule(40, 500, 500, 500, "[1 2] 0 d")
    rounded = "60 200 m 200 200 l 210 200 210 200 210 190 c 210 100 l 60 100 l 50 100 50 100 50 110 c S\n"
    document = read_document(pdf([box(0, 0, 600, 90, "0.5 g"), TERMS, grid, dotted, rounded]))
    assert document.unread == document.small_unread == ()


@pytest.mark.parametrize(
    "meanings",
    [
        {each: chr(0xE000 + ord(each)) for each in string.ascii_letters + string.digits},
        {each: chr(ord(each) + 0x70) for each in string.ascii_lowercase},
        dict(zip("aeiou", "qxzkw", strict=True)),
    ],
    ids=["private use", "another code page", "other letters"],
)
def test_a_garbled_text_layer_is_read_by_ocr(meanings):
    text = read_document(pdf_meaning(meanings, BILL)).text
    assert " ".join(text.split()) == "Invoice from Birchwood Mills Total due for these goods 742.10"


@pytest.mark.usefixtures("no_ocr")
def test_without_ocr_a_layer_that_looks_garbled_is_named():
    (reason,) = read_document(pdf_meaning(dict(zip("aeiou", "qxzkw", strict=True)), BILL)).unread
    assert "garbled" in reason


def test_a_sound_layer_is_kept_though_it_looks_garbled():
    lines = ["sku xkcd pqrs mnth qtrly", "blk wht grn brwn slvr"]
    document = read_document(pdf(at(40, 40, lines[0], 14) + at(40, 58, lines[1], 14)), on_scan=pytest.fail)
    assert (document.text.splitlines(), document.unread) == (lines, ())


@pytest.mark.usefixtures("no_ocr")
def test_a_page_of_codes_and_figures_needs_no_ocr():
    rows = [[f"XK-{n}-ZT", "HDMI DVB-T2", f"{n}.50", "PCS"] for n in range(4400, 4440)]
    document = read_document(pdf(table(rows)))
    assert (document.text, document.unread) == ("\n".join(map("\t".join, rows)), ())


@pytest.mark.usefixtures("no_ocr")
def test_a_bullet_with_no_character_leaves_its_line_sound():
    document = read_document(pdf_meaning({"*": "\uf0b7"}, at(40, 40, "* Total 5.00")))
    assert (document.text.split()[1:], document.unread, document.small_unread) == (["Total", "5.00"], (), ())
