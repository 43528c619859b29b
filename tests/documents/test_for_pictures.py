"""Reading a file whose pages a model will see."""

from email.message import EmailMessage

import pytest
from PIL import Image

from assay.documents import pieces
from assay.documents.document import UnreadableDocument
from assay.documents.formats import pictures
from assay.documents.pieces import File
from assay.documents.reading import draw_page, read_document
from support.files import mail, pdf, picture, saved
from support.forms import STAMP

PHOTO = saved(Image.new("RGB", (900, 600), "white"))


@pytest.mark.parametrize("content", [PHOTO, pdf(STAMP)], ids=["photo", "pdf"])
def test_a_page_with_no_text_is_enough_only_for_pictures(content):
    assert len(read_document(File(content, is_for_pictures=True)).pages) == 1
    with pytest.raises(UnreadableDocument, match="No text"):
        read_document(content)


def test_a_file_with_neither_text_nor_pages_is_still_empty():
    with pytest.raises(UnreadableDocument, match="empty"):
        read_document(File(b" ", is_for_pictures=True))


def test_without_ocr_a_photo_is_a_page_that_says_its_text_is_unread(monkeypatch):
    for module in (pieces, pictures):
        monkeypatch.setattr(module, "has_extra", lambda _: False)

    document = read_document(File(mail(**{"note.png": PHOTO}).as_bytes(), is_for_pictures=True))

    assert len(document.pages) == 1
    assert "`ocr` extra" in document.unread[0]


def test_a_photo_among_a_mails_text_is_a_page_and_a_logo_is_not():
    message = EmailMessage()
    message.set_content('<p>My note:</p><img src="cid:note"><img src="cid:logo">', subtype="html")
    message.add_related(PHOTO, "image", "png", cid="<note>")
    message.add_related(saved(Image.new("RGB", (90, 60), "blue")), "image", "png", cid="<logo>")
    file = File(message.as_bytes(), is_for_pictures=True)

    [page] = read_document(file).pages

    assert draw_page(file, page.source)[1:] == (900, 600)


def test_a_sideways_scan_is_drawn_upright_and_no_larger_than_asked():
    lines = [(60, 80 + 60 * number, "Delivered to Heron Freight") for number in range(3)]
    file = File(saved(picture(*lines).rotate(90, expand=True)), is_for_pictures=True)

    assert draw_page(file, read_document(file).pages[0].source, 400)[1:] == (300, 400)
