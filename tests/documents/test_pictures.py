"""Pictures among text, which may hold words or none."""

import sys

import pytest
from PIL import Image, ImageDraw

from assay.documents.formats.images import is_decoration, read_image, read_inline
from assay.documents.formats.pictures import read_picture
from assay.documents.pieces import File
from support.files import saved
from support.programs import output_of
from support.scans import lines_of, on_a_page, printed, sideways_heic, signature, squares, unread_of


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setattr("assay.documents.formats.pictures.has_extra", lambda _: False)


def read(image):
    return list(read_picture(image, 0, None, is_small=True))


def drawn(shape, **options):
    image = Image.new("RGB", (300, 200), "white")
    getattr(ImageDraw.Draw(image), shape)((20, 20, 280, 180), **options)
    return image


@pytest.mark.parametrize(
    ("image", "text"),
    [
        (lambda: printed("PAID"), "PAID"),
        (lambda: printed("7"), "7"),
        (lambda: printed("PO-5521").crop((20, 18, 140, 44)), "PO-5521"),
        (lambda: printed("Total 742.10").reduce(2), "Total 742.10"),
        (lambda: printed("Total 742.10", ink="white", paper="navy"), "Total 742.10"),
        (lambda: printed("Total 742.10", ink="#ccc"), "Total 742.10"),
        (lambda: printed("Order PO-5521").rotate(180), "Order PO-5521"),
        (lambda: printed("Order PO-5521").rotate(90, expand=True), "Order PO-5521"),
    ],
    ids=["a word", "a digit", "no margin", "tiny", "light on dark", "pale", "upside down", "sideways"],
)
def test_a_few_words_are_read(image, text):
    pieces = read(image())
    assert (lines_of(pieces), unread_of(pieces)) == ([text], [])


def test_a_word_is_marked_where_the_picture_shows_it():
    image = printed("Total 742.10")
    (page,) = read(image)
    assert (page.width, page.height) == image.size
    assert page.runs[0].marks[1].bounds == pytest.approx((95, 16, 194, 46), abs=8)


@pytest.mark.parametrize(
    "image",
    [lambda: squares(29, 29, (145, 145)), signature, lambda: printed("☎"), lambda: printed("✔")],
    ids=["a QR code", "a signature", "an icon", "a tick"],
)
def test_ink_that_is_no_print_gives_nothing(image):
    assert read(image()) == []


@pytest.mark.parametrize(
    "image",
    [
        Image.new("RGB", (300, 200), "teal"),
        Image.linear_gradient("L"),
        drawn("rectangle", outline="black"),
        drawn("ellipse", fill="red"),
        squares(90, 1, (270, 60)),
    ],
    ids=["blank", "a gradient", "a frame", "a disc", "a barcode"],
)
def test_a_plainly_wordless_picture_needs_no_extra(no_extra, image):
    assert read(image) == []


def test_print_in_a_script_that_assay_does_not_know_is_reported():
    pieces = read(printed("ᓄᓇᕗᑦ ᒐᕙᒪᒃᑯᑦ ᐊᑭᓕᒐᒃᓴᖅ"))
    assert {unread.is_small for unread in unread_of(pieces)} == {True}


@pytest.mark.parametrize(("scale", "is_small"), [(1, True), (6, False)])
def test_words_among_text_name_the_extra_that_they_need(no_extra, scale, is_small):
    image = printed("Total 742.10")
    (unread,) = read_inline(File(saved(image.resize((image.width * scale, image.height * scale)))))
    assert ("`ocr` extra" in unread.reason, unread.is_small) == (True, is_small)


def test_a_picture_among_text_is_a_page_only_if_it_has_words():
    assert lines_of(read_inline(File(saved(printed("PO-5521"))))) == ["PO-5521"]
    assert list(read_inline(File(saved(signature())))) == []


@pytest.mark.parametrize(
    ("size", "expected"), [((1, 1), True), ((16, 16), True), ((600, 4), True), ((60, 12), False)]
)
def test_only_a_picture_with_no_room_for_a_word_is_decoration(size, expected):
    assert is_decoration(File(saved(Image.new("L", size)))) is expected


@pytest.mark.parametrize(
    "content", [sideways_heic, lambda: saved(on_a_page(printed("Paid 47.25")), "AVIF")], ids=["HEIC", "AVIF"]
)
def test_a_phones_photo_is_read_upright(content):
    _, page = read_image(File(content()))
    assert (lines_of([page]), page.turn) == (["Paid 47.25"], 0)


@pytest.mark.skipif(sys.platform != "linux", reason="It counts threads in /proc.")
def test_preloading_starts_no_thread_that_a_fork_would_lose():
    script = (
        "import os, sys; from assay.documents.formats.pictures import preload; preload(); "
        "print('onnxruntime' in sys.modules, len(os.listdir('/proc/self/task')))"
    )
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": ":".join(sys.path)}
    assert output_of([sys.executable, "-c", script], env=one_thread).split() == ["True", "1"]
