from base64 import encodebytes
from email.message import EmailMessage

import pytest

from assay.documents import reader
from assay.documents.bundles.mail import unpack
from assay.documents.document import UnreadableDocument
from assay.documents.enclosures import Enclosure
from assay.documents.formats.mail.outlook import Tag
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.documents.reading import Limits, read_document
from assay.settings import Settings
from support.files import at, mail, pdf, picture, saved, zipped
from support.outlook import Enclosed, msg, winmail

BILL, ORDER = pdf(at(40, 40, "Total 42.50")), pdf(at(40, 40, "Two lamps"))
HEADERS = "From: Zoë <zoe@example.com>\nSubject: Your bill\n\n"


def unpacked(message, **limits):
    return unpack(File(bytes(message)), Limits(**limits))


def listed(message):
    """Each cover note's text, and each other enclosure's name."""
    return [
        read_document(each.file).text.strip() if each.is_cover_note else each.file.name
        for each in unpacked(message)
    ]


async def test_a_mail_is_its_cover_note_and_then_its_attachments():
    message = mail("Voilà.", bill=BILL, broken=b"\x1f\x8b")
    message.add_attachment(
        "Итог 5".encode("koi8-r"), "text", "csv", filename="é.csv", params={"charset": "koi8-r"}
    )
    note, *attachments = await FileReader(Settings()).unpack(File(bytes(message)))
    assert (note.is_cover_note, note.file.content.decode()) == (True, f"{HEADERS}Voilà.\n")
    assert attachments == [
        Enclosure(File(BILL, name="bill")),
        Enclosure(File(b"\x1f\x8b", name="broken")),
        Enclosure(File("Итог 5".encode("koi8-r"), "koi8-r", name="é.csv")),
    ]


@pytest.mark.parametrize("content", [BILL, b"From: Ann\n\nHi", zipped({"a": "b"}), b"\x1f\x8b", b""])
async def test_no_process_is_started_for_what_is_no_mail(content, monkeypatch):
    monkeypatch.delattr(reader, "run_forked")
    assert await FileReader(Settings()).unpack(File(content)) == [Enclosure(File(content))]


async def test_a_mail_without_attachments_is_its_own_enclosure():
    file = File(bytes(mail()), name="note.eml")
    assert await FileReader(Settings()).unpack(file) == [Enclosure(file)]


def test_a_saved_page_stays_whole():
    page = EmailMessage()
    page.set_content("<p>Total 5<img src=https://example.com/a.png>", subtype="html")
    page.add_related(
        saved(picture()), "image", "png", headers=["Content-Location: https://example.com/a.png"]
    )
    assert unpacked(page) == []
    page["To"] = "ann@example.org"
    assert len(unpacked(page)) == 2


@pytest.mark.parametrize("way", ["as a message", "as a file", "in base64"])
def test_a_forwarded_mail_is_opened_in_turn(way):
    inner, outer = mail("Inner", order=ORDER), mail("Outer", bill=BILL)
    if way == "as a message":
        outer.add_attachment(inner)
    else:
        outer.add_attachment(bytes(inner), "application", "x-mail", filename="inner.eml")
    content = bytes(outer)
    if way == "in base64":
        assert encodebytes(bytes(inner))[:60] in content
        content = content.replace(b"application/x-mail", b"message/rfc822")
    assert listed(content) == [f"{HEADERS}Outer", "bill", f"{HEADERS}Inner", "order"]


def test_a_forwarded_mail_without_attachments_is_a_document():
    outer = mail("Outer")
    outer.add_attachment(mail("Total 5"), filename="receipt.eml")
    _, receipt = unpacked(outer)
    assert (receipt.is_cover_note, read_document(receipt.file).text) == (False, f"{HEADERS}Total 5\n")


@pytest.mark.parametrize(
    ("size", "is_placed", "is_document"),
    [
        ((64, 64), False, False),
        ((400, 400), True, False),
        ((1200, 260), True, False),
        ((240, 320), False, True),
        ((375, 500), True, True),
    ],
)
@pytest.mark.parametrize("kind", ["eml", "msg"])
def test_a_photo_is_a_document_and_a_logo_is_not(kind, size, is_placed, is_document):
    body, image = "<p>Hi" + "<img src='cid:a@b'>" * is_placed, saved(picture(size=size), "JPEG")
    if kind == "eml":
        message = EmailMessage()
        message.set_content(body, subtype="html")
        message.add_related(image, "image", "jpeg", cid="<a@b>", filename="photo", disposition="inline")
    else:
        attachment = {Tag.FILE_NAME: "photo", Tag.CONTENT: image, Tag.CONTENT_ID: "a@b"}
        message = msg({Tag.HTML_BODY: body}, attachments=[attachment])
    assert listed(message) == (["Hi", "photo"] if is_document else [])


def test_files_that_are_sent_inline_are_documents():
    message = mail("Hi")
    message.add_attachment(BILL, "application", "pdf", filename="bill", disposition="inline", cid="<a@b>")
    message.add_attachment("Total 5", filename="list.txt", disposition="inline")
    message.add_attachment(b"\xff\xd8\xff cut", "image", "jpeg", filename="damaged", disposition="inline")
    assert listed(message) == [f"{HEADERS}Hi", "bill", "list.txt", "damaged"]


@pytest.mark.parametrize("packed", [msg, winmail])
def test_outlook_gives_its_attachments_and_says_which_are_only_links(packed):
    attachments = [
        {Tag.FILE_NAME: "bill", Tag.CONTENT: BILL},
        {Tag.NAME: "Order", Tag.CONTENT: Enclosed({Tag.SUBJECT: "Order", Tag.PLAIN_BODY: "Two lamps"})},
        {Tag.FILE_NAME: "shared.xlsx"},
    ]
    note, bill, order, link = unpacked(packed({Tag.SUBJECT: "Post", Tag.PLAIN_BODY: "Hi"}, (), attachments))
    assert (note.file.content, bill.file.content) == (b"Subject: Post\n\nHi", BILL)
    assert (order.is_cover_note, order.file.content) == (False, b"Subject: Order\n\nTwo lamps")
    assert (link.file, "only a link" in link.fault) == (File(b"", name="shared.xlsx"), True)


def test_winmail_is_part_of_the_mail_that_carries_it():
    body = {Tag.PLAIN_BODY: "Rich"}
    assert unpacked(mail("Hi", winmail=winmail(body))) == []
    packed = winmail(body, attachments=[{Tag.FILE_NAME: "bill", Tag.CONTENT: BILL}])
    assert listed(mail("Hi", winmail=packed)) == [f"{HEADERS}Hi\n\n\nRich", "bill"]


def sealed():
    message = mail(bill=BILL)
    message.add_attachment(b"0\x80", "application", "pkcs7-mime", filename="smime.p7m")
    return bytes(message)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (bytes(mail(bill=BILL, order=ORDER))[:-200], "cut short"),
        (winmail({}, attachments=[{Tag.CONTENT: BILL}, {Tag.CONTENT: ORDER}])[:-200], "cut short"),
        (sealed(), "encrypted"),
        (bytes(mail(bill=BILL)) + b"\nFrom ann Mon Jan 1\n" + bytes(mail()), "mailbox"),
    ],
    ids=["eml", "winmail", "sealed", "mailbox"],
)
def test_a_mail_that_would_lose_something_stays_whole_and_reads_as_incomplete(content, reason):
    assert unpacked(content) == []
    assert reason in " ".join(read_document(content).unread)
    assert unpacked(mail(forwarded=content))[1:] == [Enclosure(File(content, name="forwarded"))]


def test_a_cover_note_in_a_guessed_encoding_stays_a_guess():
    content = bytes(mail("BODY", bill=BILL)).replace(b'; charset="utf-8"', b"")
    content = content.replace(b"BODY", "Счёт на оплату за поставку товаров по договору".encode("cp1251"))
    note = read_document(unpacked(content)[0].file)
    assert ("Счёт на оплату" in note.text, bool(note.guessed_encoding)) == (True, True)


def test_too_many_attachments_are_refused_even_in_a_forwarded_mail():
    inner = mail(**dict.fromkeys("abc", BILL))
    assert len(unpacked(inner, pages=4)) == 4
    with pytest.raises(UnreadableDocument, match=r"over 3 parts.*ASSAY_MAX_PAGES"):
        unpacked(mail(forwarded=bytes(inner)), pages=3)


def test_a_mail_that_lies_too_deep_is_left_unopened():
    contents = [bytes(mail(bill=BILL))]
    for _ in range(10):
        contents.append(bytes(mail(forwarded=contents[-1])))
    *notes, deepest = unpacked(contents[-1])
    assert (len(notes), deepest.file.content) == (9, contents[1])
