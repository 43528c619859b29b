from datetime import UTC, datetime

import pytest
from compressed_rtf import compress

from assay.documents.document import UnreadableDocument
from assay.documents.formats.mail.outlook import Tag
from assay.documents.pieces import File
from assay.documents.reading import draw_page, read_document
from support.files import at, ink_in, mail, pdf, span_of
from support.outlook import EightBit, Enclosed, compound, msg, winmail

WRAPPED = (
    rb"{\rtf1\ansi\ansicpg1252\fromhtml1 \deff0{\fonttbl{\f0\fswiss Arial;}{\f1\fcharset128 Gothic;}}"
    rb"{\*\htmltag241 <style>.old \{display:none\}</style>}{\*\htmltag64 <p class=old>}\htmlrtf {\htmlrtf0 99"
    rb"\htmlrtf\par}\htmlrtf0{\*\htmltag72 </p><table><tr><td>}Caf\'e9{\*\htmltag84 &amp;}\htmlrtf &"
    rb"\htmlrtf0 {\*\htmltag <td>}\u8364?5 \htmlrtf{\f1\htmlrtf0 \'89\'7e\htmlrtf}\htmlrtf0"
    rb"{\*\mhtmltag1 <img>}}"
)


@pytest.fixture(params=[msg, winmail])
def packed(request):
    return request.param


def test_a_message_reads_as_its_headers_its_body_and_its_attachments(packed):
    properties = {
        Tag.SUBJECT: "Your bill",
        Tag.SENDER_NAME: "Zoë",
        Tag.SENDER_ADDRESS: "/O=ACME/CN=ZOE",
        Tag.SENDER_SMTP_ADDRESS: "zoe@example.com",
        Tag.SENT_AT: datetime(2026, 3, 5, 9, 30, tzinfo=UTC),
        Tag.PLAIN_BODY: "Voilà.\r\nBye",
    }
    recipients = [
        {Tag.RECIPIENT_TYPE: 1, Tag.NAME: "Ann", Tag.ADDRESS: "ann@example.org"},
        {Tag.RECIPIENT_TYPE: 2, Tag.NAME: "Bob", Tag.ADDRESS: "/O=ACME/CN=BOB"},
    ]
    attachments = [
        {Tag.CONTENT: Enclosed({Tag.SUBJECT: "Order", Tag.PLAIN_BODY: "Two lamps"})},
        {Tag.FILE_NAME: "bill.pdf", Tag.CONTENT: pdf(at(300, 500, "42.50"))},
    ]
    file = File(packed(properties, recipients, attachments))
    document = read_document(file)
    assert document.text == (
        "From: Zoë <zoe@example.com>\nTo: Ann <ann@example.org>\nCc: Bob\n"
        "Date: Thu, 05 Mar 2026 09:30:00 +0000\nSubject: Your bill\n\nVoilà.\nBye\n\n"
        "Subject: Order\n\nTwo lamps\n\nAttachment: bill.pdf\n\f42.50"
    )
    assert (document.unread, document.guessed_encoding) == ((), None)
    assert ink_in(draw_page(file, document.pages[0].source).jpeg, span_of(document, "42.50").boxes[0]) > 0.1


@pytest.mark.parametrize(
    ("properties", "text"),
    [
        ({Tag.HTML_BODY: "<p>Иван<p hidden>99".encode("koi8-r"), Tag.INTERNET_CODE_PAGE: 20866}, "Иван"),
        ({Tag.HTML_BODY: "<meta charset=koi8-r>Иван <s>99</s>"}, "Иван ~~99~~"),
        ({Tag.RTF_BODY: compress(WRAPPED)}, "Café&\t€5 円"),
        ({Tag.RTF_BODY: compress(rb"{\rtf1\ansi Total {\v 99}5}")}, "Total 5"),
        ({Tag.RTF_BODY: compress(rb"{\rtf1\ansi\fromtext Rich}")}, "Plain"),
        ({Tag.PLAIN_BODY: EightBit("Łódź".encode("cp1250")), Tag.CODE_PAGE: 1250}, "Łódź"),
    ],
    ids=["HTML", "HTML in Unicode", "HTML in RTF", "RTF", "text in RTF", "8-bit text"],
)
def test_the_richest_form_of_the_body_is_read(packed, properties, text):
    document = read_document(packed({Tag.PLAIN_BODY: "Plain"} | properties))
    assert (document.text, document.guessed_encoding) == (text, None)


def test_the_date_is_the_senders_own(packed):
    date = "Date: Fri, 6 Mar 2026 08:00:00 +1100"
    sent = {Tag.SENT_AT: datetime(2026, 3, 5, 21, tzinfo=UTC), Tag.INTERNET_HEADERS: f"X-A: b\r\n{date}\r\n"}
    assert read_document(packed(sent)).text == date


def test_a_message_attached_to_a_mail_is_read(packed):
    inner = packed({}, attachments=[{Tag.FILE_NAME: "order.txt", Tag.CONTENT: b"Order 77"}])
    document = read_document(mail(inner=inner).as_bytes())
    assert (document.text.endswith("Attachment: order.txt\n\nOrder 77"), document.unread) == (True, ())


@pytest.mark.parametrize(
    ("properties", "attachment", "cause"),
    [
        ({}, {Tag.FILE_NAME: "bill.pdf", Tag.ATTACH_METHOD: 7}, "“bill.pdf” is only a link"),
        ({Tag.MESSAGE_CLASS: "IPM.Note.SMIME"}, {Tag.CONTENT: b"\x30\x82"}, "encrypted or sealed"),
        ({}, {Tag.CONTENT: compound({"EncryptedPackage": b"x"})}, "Remove its password"),
        ({}, {Tag.CONTENT: compound({"WordDocument": b"x"})}, "old Word document"),
    ],
    ids=["link", "sealed", "encrypted", "DOC"],
)
def test_what_is_missing_from_a_message_is_named(packed, properties, attachment, cause):
    (reason,) = read_document(packed({Tag.SUBJECT: "Bill"} | properties, attachments=[attachment])).unread
    assert cause in reason


@pytest.mark.parametrize("end", [b"", bytes(40)])
def test_a_winmail_that_is_cut_short_says_so(end):
    whole = winmail({Tag.SUBJECT: "Bill"}, attachments=[{Tag.CONTENT: b"Total 5. " * 20}])
    assert read_document(whole + b"\r\n").unread == ()
    assert "cut short" in read_document(whole[:-100] + end).unread[0]


def test_a_message_that_is_cut_short_is_refused():
    with pytest.raises(UnreadableDocument, match="cut short"):
        read_document(msg({Tag.PLAIN_BODY: "Total 5. " * 1000})[:-700])


@pytest.mark.parametrize(
    ("stream", "cause"), [("WordDocument", "Save it as DOCX"), ("PowerPoint Document", "Save it as PPTX")]
)
@pytest.mark.parametrize("enclosed", [{}, {"Workbook": b"x"}])
def test_an_old_document_is_refused_by_name_whatever_it_encloses(stream, cause, enclosed):
    with pytest.raises(UnreadableDocument, match=cause):
        read_document(compound({stream: b"x", "ObjectPool": enclosed}))


def test_without_the_extra_the_error_names_it(packed, monkeypatch):
    monkeypatch.setattr("assay.documents.pieces.has_extra", lambda _: False)
    with pytest.raises(UnreadableDocument, match="`office` extra"):
        read_document(packed({Tag.SUBJECT: "Bill"}))


@pytest.mark.parametrize(("hiding", "is_read"), [("", True), ("hidden", False)])
def test_a_picture_that_the_body_hides_is_not_read(hiding, is_read):
    attachment = {Tag.CONTENT_ID: "a", Tag.CONTENT: b"<svg><text>99</text></svg>"}
    content = msg({Tag.HTML_BODY: f"<p>Hello<img src=cid:a {hiding}>".encode()}, attachments=[attachment])
    assert ("99" in read_document(content).text) == is_read
