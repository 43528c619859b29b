import pytest

from assay.documents.pieces import File
from assay.documents.reading import draw_page, read_document
from support.files import at, ink_in, mail, pdf, picture, saved, span_of

HEADERS = "From: Zoë <zoe@example.com>\nSubject: Your bill"


def test_a_mail_reads_as_its_headers_its_body_and_its_attachments():
    message = mail("Voilà.", bill=pdf(at(40, 40, "Total 42.50")), notes=b"Pay by May")
    document = read_document(message.as_bytes())
    assert (
        document.text
        == f"{HEADERS}\n\nVoilà.\n\n\nAttachment: bill\n\fTotal 42.50\n\fAttachment: notes\n\nPay by May"
    )
    assert document.unread == ()


@pytest.mark.parametrize(
    ("charset", "transfer"), [("iso-2022-jp", "7bit"), ("shift_jis", "base64"), ("utf-8", "8bit")]
)
def test_a_body_is_read_by_its_declared_charset(charset, transfer):
    message = mail()
    message.set_content("500円", charset=charset, cte=transfer)
    document = read_document(message.as_bytes().replace(b"\n", b"\r\n"))
    assert (document.text, document.guessed_encoding) == (f"{HEADERS}\n\n500円\n", None)


def test_of_two_forms_of_a_body_only_the_richer_is_read():
    message = mail("View this in a browser.")
    message.add_alternative("<table><tr><td>Total<td>5</table>", subtype="html")
    assert read_document(message.as_bytes()).text == f"{HEADERS}\n\nTotal\t5"


def test_pages_are_numbered_through_all_attachments_and_each_can_be_drawn():
    message = mail(terms=pdf(at(40, 40, "Terms")))
    message.add_attachment(mail(bill=pdf("", at(300, 500, "42.50"))))
    file = File(message.as_bytes())
    document = read_document(file)
    span = span_of(document, "42.50")
    assert span.page == 3
    assert ink_in(draw_page(file, document.pages[2].source).jpeg, span.boxes[0]) > 0.1


def test_an_attachment_that_cannot_be_read_is_named_and_the_rest_is_read():
    document = read_document(mail(bill=b"%PDF-1.4 torn", notes=b"Pay by May").as_bytes())
    assert "Pay by May" in document.text
    assert document.unread == (
        "Attachment “bill”: The PDF is damaged or cut short. Save or download it again.",
    )


@pytest.mark.parametrize(("size", "unread"), [((200, 80), (0, 1)), ((900, 900), (1, 0))])
def test_without_ocr_a_logo_is_a_small_unread_part_and_a_pasted_scan_a_large_one(size, unread, monkeypatch):
    monkeypatch.setattr("assay.documents.formats.pictures.has_extra", lambda _: False)
    message = mail()
    message.add_related(saved(picture((20, 20, "Total 42.50"), size=size)), "image", "png", cid="<a>")
    document = read_document(message.as_bytes())
    assert (len(document.unread), len(document.small_unread)) == unread


def nested(depth):
    return mail(inner=nested(depth - 1)).as_bytes() if depth else b"Total 5"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (mail(notes=b"Pay by May. " * 50).as_bytes()[:-200], "cut short"),
        (
            b"From: a@example.com\nMIME-Version: 1.0\nContent-Type: application/pkcs7-mime\n\nAAAA",
            "encrypted",
        ),
        (mail(notes=b"x").as_bytes(unixfrom=True) * 2, "mailbox"),
        (nested(10), "too deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_missing_from_a_mail_is_named(content, cause):
    assert cause in " ".join(read_document(content).unread)


@pytest.mark.parametrize("field", ["Received: 5 March 2026", "Received: from Acme", "Message-ID: 77"])
def test_a_form_with_a_field_named_as_a_mail_header_keeps_all_its_fields(field):
    form = f"{field}\nOrder: 123\n\nIt was late; very late."
    assert read_document(form.encode()).text == form


@pytest.mark.parametrize(
    "header", ["Received: from a.example\n by b.example; 5 Mar 2026", "Message-ID:\n <1@a.example>"]
)
def test_a_mail_is_known_by_a_header_that_a_server_wrote(header):
    assert read_document(f"{header}\nSubject: Hi\n\nTotal 5".encode()).text == "Subject: Hi\n\nTotal 5"


def test_a_malformed_address_is_shown_as_it_stands():
    headers = 'From: "\nTo: a@[\nCc: <>, .\nDate: soon'
    assert read_document(f"MIME-Version: 1.0\n{headers}\n\nTotal 5".encode()).text == f"{headers}\n\nTotal 5"


@pytest.mark.parametrize("filler", [";", '"', "["])
def test_an_endless_content_type_is_read_in_one_pass(filler):
    part = f"Content-Type: text/plain; a={filler * 500_000}\n\nTotal 5"
    content = f"Content-Type: multipart/mixed; boundary=b\n\n--b\n{part}\n--b--"
    assert read_document(content.encode()).text == "Total 5"


def test_a_long_list_of_recipients_is_decoded_whole():
    recipients = ",\n ".join(f"=?utf-8?q?Zo=C3=AB?= <z{number}@example.org>" for number in range(500))
    text = read_document(f"MIME-Version: 1.0\nTo: {recipients}\n\nHi".encode()).text
    assert text == "To: " + ", ".join(f"Zoë <z{number}@example.org>" for number in range(500)) + "\n\nHi"


@pytest.mark.parametrize(
    ("parameters", "body", "text"),
    [
        ("format=flowed", "Birch and \nSons\nLeeds", "Birch and Sons\nLeeds"),
        ("format=Flowed; DelSp=Yes", "INV-20 \n26 is  \ndue", "INV-2026 is due"),
        (
            "format=flowed",
            "> Birch and \n> Sons \n>> Mills \n>>Ltd\nYes",
            "> Birch and Sons \n>> Mills Ltd\nYes",
        ),
        ("format=flowed", " From \n >5 on\n   May", "From >5 on\n  May"),
        ("format=flowed", "Bye \n-- \nZoe", "Bye \n-- \nZoe"),
        ("format=fixed", "Birch and \nSons", "Birch and \nSons"),
    ],
)
def test_flowed_lines_are_joined(parameters, body, text):
    content = f"MIME-Version: 1.0\nContent-Type: text/plain; {parameters}\n\n{body}".replace("\n", "\r\n")
    assert read_document(content.encode()).text == text


def test_a_saved_page_is_styled_by_the_sheets_saved_with_it():
    message = mail()
    message.set_content("<link rel=stylesheet href=cid:css@saved><p class=old>99<p>5", subtype="html")
    message.add_related(".old { display: none }", subtype="css", headers=["Content-Location: cid:css@saved"])
    assert read_document(message.as_bytes()).text == f"{HEADERS}\n\n5"


@pytest.mark.parametrize(
    ("pictures", "is_read"),
    [
        ("<img src=cid:a>", True),
        ("<img src=cid:a hidden>", False),
        ("<img src=cid:a hidden><img src=cid:a>", True),
    ],
)
def test_a_picture_that_the_body_hides_is_not_read(pictures, is_read):
    message = mail()
    message.set_content(f"<p>Hello{pictures}", subtype="html")
    message.add_related(b"<svg><text>99</text></svg>", "image", "svg+xml", cid="<a>")
    assert ("99" in read_document(message.as_bytes()).text) == is_read
