"""Small files of each format, made on the spot."""

import io
from email.message import EmailMessage
from zipfile import ZipFile

from PIL import Image, ImageDraw, ImageFont

from assay.documents.document import Span

WIDTH, HEIGHT = 600, 800


def at(left, top, text, size=10, matrix="1 0 0 1"):
    """A PDF's instructions to print text, with its baseline `top` points from the top of the page."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /F {size} Tf {matrix} {left} {HEIGHT - top} Tm ({escaped}) Tj ET\n"


def table(rows, lefts=(40, 120, 300, 400, 500), top=40, pitch=14):
    cells = (
        (left, number, text)
        for number, row in enumerate(rows)
        for left, text in zip(lefts, row, strict=False)
    )
    return "".join(at(left, top + number * pitch, text) for left, number, text in cells if text)


def pdf(*pages, page_keys="", catalog_keys="", trailer_keys="", others=()):
    """Each page is instructions, an image that fills it, or a pair of them. `others` are objects 4 on."""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog_keys} >>".encode(),
        b"",
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        *(other.encode() for other in others),
    ]

    def add(keys, stream=None):
        body = b"" if stream is None else b"\nstream\n" + stream + b"\nendstream"
        length = "" if stream is None else f"/Length {len(stream)}"
        objects.append(f"<< {keys} {length} >>".encode() + body)
        return f"{len(objects)} 0 R"

    def add_page(*parts):
        content = pictures = ""
        for part in parts:
            if isinstance(part, str):
                content += part
                continue
            keys = f"/Subtype /Image /Width {part.width} /Height {part.height} /BitsPerComponent 8"
            pictures = "/I " + add(f"{keys} /ColorSpace /DeviceRGB /Filter /DCTDecode", saved(part, "JPEG"))
            content += f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm /I Do Q\n"
        return add(
            f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] {page_keys} "
            f"/Resources << /Font << /F 3 0 R >> /XObject << {pictures} >> >> "
            f"/Contents {add('', content.encode('cp1252'))}"
        )

    kids = [add_page(*page) if isinstance(page, tuple) else add_page(page) for page in pages]
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>".encode()
    file, offsets = bytearray(b"%PDF-1.4\n"), ""
    for number, body in enumerate(objects, start=1):
        offsets += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R {trailer_keys} >>\nstartxref\n{len(file)}\n%%EOF\n"
    return bytes(file) + f"xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}".encode()


def picture(*words, size=(600, 800)):
    """Black on white. Each of `words` is a left, a top and a text."""
    image = Image.new("RGB", size, "white")
    for left, top, text in words:
        ImageDraw.Draw(image).text((left, top), text, fill="black", font=ImageFont.load_default(28))
    return image


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def zipped(members):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def mail(body="See attached.", **attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.com>", "Your bill"
    message.set_content(body)
    for name, content in attachments.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def span_of(document, text):
    start = document.text.index(text)
    return document.locate(Span(start, start + len(text), text))


def ink_in(drawn, box):
    """The share of a box that is dark in a page's image."""
    image = Image.open(io.BytesIO(drawn)).convert("L")
    width, height = image.size
    levels = image.crop(
        (box.left * width, box.top * height, box.right * width, box.bottom * height)
    ).histogram()
    return sum(levels[:128]) / sum(levels)
