"""Real OCR, on pictures kept small because it is slow."""

import pytest
from PIL import Image

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reading import draw_page, read_document
from support.files import at, ink_in, pdf, picture, saved, span_of

RECEIPT = picture(
    (30, 40, "Steel garden rake"),
    (450, 40, "42.50"),
    (30, 100, "Amount to be paid"),
    (450, 100, "47.25"),
    size=(600, 400),
)
TEXT = "Steel garden rake\t42.50\nAmount to be paid\t47.25"


def held_sideways():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(RECEIPT.rotate(90, expand=True), "JPEG", exif=exif)


def on_nothing():
    image = Image.new("RGBA", RECEIPT.size)
    image.putalpha(RECEIPT.convert("L").point(lambda level: 255 - level))
    return saved(image)


@pytest.mark.parametrize(
    "content",
    [
        held_sideways(),
        on_nothing(),
        saved(RECEIPT.rotate(4, fillcolor="white", resample=Image.Resampling.BICUBIC)),
        saved(RECEIPT.rotate(90, expand=True)),
        saved(RECEIPT.rotate(180)),
    ],
    ids=["a phone's photo", "transparent", "skewed", "sideways", "upside down"],
)
def test_a_picture_reads_the_same_however_it_lies_and_its_boxes_fit_its_image(content):
    document = read_document(content)
    assert (document.text, document.unread) == (TEXT, ())
    assert (
        ink_in(draw_page(File(content), document.pages[0].source).jpeg, span_of(document, "47.25").boxes[0])
        > 0.05
    )


def test_every_page_of_a_tiff_is_read():
    fax = saved(
        RECEIPT, "TIFF", save_all=True, append_images=[picture((30, 40, "Second page"), size=(400, 400))]
    )
    assert read_document(fax).text == f"{TEXT}\n\fSecond page"


def test_only_the_scanned_page_of_a_pdf_goes_to_ocr_and_its_stamp_is_read_once():
    scans = []
    scan = (picture((30, 300, "Paid 47.25")), at(30, 780, "Scanned on Monday"))
    document = read_document(pdf(at(40, 40, "Cover"), scan), on_scan=lambda: scans.append(1))
    assert (document.text, len(scans)) == ("Cover\n\fPaid 47.25\n\nScanned on Monday", 1)
    (box,) = span_of(document, "47.25").boxes
    assert (box.page, box.top) == (2, pytest.approx(300 / 800, abs=0.02))


def test_a_damaged_image_is_refused_with_its_cause():
    with pytest.raises(UnreadableDocument, match="image is damaged"):
        read_document(saved(RECEIPT)[:-2000])


def test_an_image_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setattr("assay.documents.pieces.has_extra", lambda _: False)
    with pytest.raises(UnreadableDocument, match=r"pip install '\.\[ocr\]'"):
        read_document(saved(RECEIPT))
