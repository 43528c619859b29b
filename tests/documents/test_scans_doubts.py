"""Print that OCR reads clearly and wrongly is marked, or doubtful."""

import subprocess
import sys

import pytest
from PIL import Image, ImageDraw, ImageFont

from assay.documents.formats.ocr import recogniser
from assay.documents.formats.pictures import read_picture
from support.scans import lines_of, printed, require_language


def read(image):
    return list(read_picture(image, 0, None, is_small=False))


def doubtful_in(pieces):
    return [mark.text for run in pieces[0].runs for mark in run.marks if mark.is_doubtful]


def font(size):
    return ImageFont.truetype("DejaVuSans.ttf", size)


def with_stroke(rows, colour):
    """The stroke runs along "49.99", whose digits stand from row 21 to row 41."""
    image = printed("Total 49.99 39.99")
    left, right = (20 + font(28).getlength(text) for text in ("Total ", "Total 49.99"))
    ImageDraw.Draw(image).line([left, rows[0], right, rows[1]], colour, 2)
    return image


@pytest.mark.parametrize(("rows", "colour"), [((32, 32), "black"), ((32, 32), "red"), ((39, 24), "blue")])
def test_a_price_with_a_stroke_through_it_is_doubtful(rows, colour):
    (doubtful,) = doubtful_in(read(with_stroke(rows, colour)))
    assert doubtful.endswith("49.99")


def test_an_underline_or_digits_that_touch_are_no_stroke():
    assert doubtful_in(read(with_stroke((44, 44), "black"))) == []
    assert doubtful_in(read(printed("Total 4444 44 888"))) == []


def with_small_digits(text, digits, size, rise):
    image = printed(text + "      ")
    ImageDraw.Draw(image).text((21 + font(28).getlength(text), 41 - rise), digits, "black", font(size), "ls")
    return image


@pytest.mark.parametrize(
    ("text", "digits", "size", "rise"),
    [("Total $34", "95", 17, 8), ("Total $34", "95", 23, 10), ("Total 480", "2", 18, 11)],
)
def test_raised_digits_follow_a_caret(text, digits, size, rise):
    pieces = read(with_small_digits(text, digits, size, rise))
    assert (lines_of(pieces), doubtful_in(pieces)) == ([f"{text}^{digits}"], [])


def test_small_cents_on_the_line_are_doubtful():
    assert doubtful_in(read(with_small_digits("Total 34", "95", 17, 0))) == ["34^95"]


def test_signs_that_stand_high_are_not_raised_digits():
    line = "VAT 10% on 20°C goods (12) 4,820.00"
    pieces = read(printed(line))
    assert (lines_of(pieces), doubtful_in(pieces)) == ([line], [])


def test_the_two_halves_of_a_price_tag_are_doubtful():
    image = Image.new("RGB", (320, 220), "white")
    ImageDraw.Draw(image).text((20, 150), "27", "black", font(110), "ls")
    ImageDraw.Draw(image).text((172, 100), "49", "black", font(40), "ls")
    assert sorted(doubtful_in(read(image))) == ["27", "49"]


def characters(text, unsure):
    return [recogniser._Character(each, at, 0.5 if at == unsure else 1) for at, each in enumerate(text)]


@pytest.mark.parametrize(
    ("text", "unsure", "is_doubtful"),
    [("002121732098", 11, True), ("Perindustrian", 3, False), ("9.", 1, False)],
)
def test_one_unsure_digit_makes_a_long_number_doubtful(text, unsure, is_doubtful):
    assert recogniser._word(characters(text, unsure), 20).is_doubtful is is_doubtful


@pytest.mark.parametrize(
    ("text", "kept"), [("Jalan Jasa -", "Jalan Jasa"), ("Refund 8.00 -", "Refund 8.00 -")]
)
def test_a_speck_after_a_line_is_dropped_unless_it_may_be_a_minus_sign(text, kept):
    left = recogniser._without_speck(characters(text, len(text) - 1))
    assert "".join(each.text for each in left) == kept


@pytest.mark.parametrize(
    ("language", "lines"),
    [("rus", ["ООО «ВЕКТОР»", "Total 980.50"]), ("ell", ["ΜΕΤΚΑ ΑΕ", "Απόδειξη λιανικής"])],
)
def test_a_companys_form_settles_the_script_of_its_look_alikes(language, lines):
    require_language(language)
    pieces = read(printed(*lines))
    assert (lines_of(pieces), doubtful_in(pieces)) == (lines, [])


def test_other_look_alikes_are_doubtful_only_on_a_page_in_their_script():
    require_language("rus")
    assert doubtful_in(read(printed("Supplier: BEKTOP", "Поставщик услуг связи"))) == ["BEKTOP"]
    pieces = read(printed("Delivery from TOMTOM", "Поставщик услуг связи"))
    assert pieces[0].runs[0].marks[-1].is_doubtful
    assert doubtful_in(read(printed("Delivery from TOMTOM", "TOMATO HOME"))) == []


def test_a_ukrainian_letter_is_not_taken_for_its_russian_neighbour():
    require_language("rus")
    require_language("ukr")
    lines = ["Євген Коваленко", "Семён Подъячев"]
    assert lines_of(read(printed(*lines))) == lines


def test_onnx_runtime_is_told_to_send_no_telemetry_before_it_is_imported():
    program = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
def note(event, arguments):
    if event == "import" and arguments[0].startswith("onnxruntime"):
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(note)
from assay.documents.formats.pictures import preload
preload()
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert set(run.stdout.split()) == {"1"}
