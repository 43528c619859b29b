"""Print that RapidOCR's detector passes over, as it does amid much blank paper."""

from dataclasses import replace

import pytest
from PIL import Image, ImageDraw, ImageFont

from assay.documents.formats.ocr import recogniser
from assay.documents.formats.pictures import read_picture, read_scan
from support.files import picture
from support.scans import lines_of, signature, squares, unread_of

NOTE = ["Delivery note", "Customer: Acme Ltd", "Quantity: 100"]
TERMS = [(20, 20 + 40 * row, "The goods remain the property of the seller") for row in range(10)]


def sparse_page():
    """A4 at 144 dpi, with print of 11 points."""
    page = Image.new("RGB", (1190, 1684), "white")
    for row, line in enumerate(NOTE):
        ImageDraw.Draw(page).text((100, 64 + 32 * row), line, "black", ImageFont.load_default(22))
    return page


def with_shapes():
    page = sparse_page()
    draw = ImageDraw.Draw(page)
    draw.rectangle((20, 20, 1170, 1664), outline="black", width=3)
    draw.rectangle((800, 1450, 1100, 1610), "red")
    draw.ellipse((40, 800, 70, 830), "black")
    return page


@pytest.mark.parametrize(
    "page",
    [sparse_page, with_shapes, lambda: sparse_page().rotate(180)],
    ids=["clean", "a frame, a block and a hole", "upside down"],
)
def test_every_line_of_a_sparse_page_is_read(page):
    pieces = list(read_scan(page(), 0, None))
    assert (sorted(lines_of(pieces)), unread_of(pieces)) == (sorted(NOTE), [])


def test_every_line_of_a_sparse_picture_is_read():
    assert lines_of(read_picture(sparse_page(), 0, None, is_small=False)) == NOTE


@pytest.fixture
def blind_below_the_terms(monkeypatch):
    detect = recogniser._detect
    monkeypatch.setattr(
        recogniser, "_detect", lambda *given: [box for box in detect(*given) if box[0].imag < 420]
    )


def test_print_that_the_detector_misses_is_read_and_other_ink_is_not(blind_below_the_terms):
    page = picture(*TERMS, (20, 460, "Quantity: 100"), (600, 460, "7"), size=(736, 736))
    page.paste(signature(), (0, 550))
    page.paste(squares(90, 1, (270, 60)), (410, 560))
    (read,) = read_scan(page, 0, None)
    found = [(mark.text, mark.is_doubtful) for run in read.runs[len(TERMS) :] for mark in run.marks]
    assert found == [("Quantity:", False), ("100", False), ("7", True)]


def test_one_illegible_line_on_a_full_page_is_reported(blind_below_the_terms, monkeypatch):
    read = recogniser._read

    def read_all_but_the_quantity(strip, corners):
        line = read(strip, corners)
        return replace(line, confidence=0.3) if "Quantity" in line.text else line

    monkeypatch.setattr(recogniser, "_read", read_all_but_the_quantity)
    (unread,) = unread_of(read_scan(picture(*TERMS, (20, 460, "Quantity: 100"), size=(736, 736)), 0, None))
    assert unread.reason == "Part of page 1 is illegible. Send a sharper scan."
