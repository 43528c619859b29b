"""Small files of each format, made on the spot."""

import io
from email.message import EmailMessage
from typing import NamedTuple
from zipfile import ZipFile

from PIL import Image, ImageDraw, ImageFont

from assay.documents.document import Span

WIDTH, HEIGHT = 600, 800
ENCODING = "/Encoding /WinAnsiEncoding"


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


def box(left, top, right, bottom, paint="1 g", then="f"):
    """A white rectangle, unless `paint` says otherwise."""
    return f"q {paint} {left} {HEIGHT - bottom} {right - left} {bottom - top} re {then} Q\n"


def rule(left, top, right, bottom, paint="0 G"):
    return f"q {paint} 0.6 w {left} {HEIGHT - top} m {right} {HEIGHT - bottom} l S Q\n"


class Pasted(NamedTuple):
    image: Image.Image
    left: float = 0
    top: float = 0
    right: float = WIDTH
    bottom: float = HEIGHT


def pdf(*pages, page_keys="", catalog_keys="", trailer_keys="", font_keys="", resources="", others=()):
    """A page is instructions, a `Pasted` image, one that fills it, or a list of those.

    `others` are objects 4 on.
    """
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog_keys} >>".encode(),
        b"",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica {ENCODING} {font_keys} >>".encode(),
        *(other.encode() for other in others),
    ]

    def add(keys, stream=None):
        body = b"" if stream is None else b"\nstream\n" + stream + b"\nendstream"
        length = "" if stream is None else f"/Length {len(stream)}"
        objects.append(f"<< {keys} {length} >>".encode() + body)
        return f"{len(objects)} 0 R"

    def add_page(*parts):
        content = pictures = ""
        for number, part in enumerate(parts):
            if isinstance(part, str):
                content += part
                continue
            image, left, top, right, bottom = part if isinstance(part, Pasted) else Pasted(part)
            keys = f"/Subtype /Image /Width {image.width} /Height {image.height} /BitsPerComponent 8"
            added = add(f"{keys} /ColorSpace /DeviceRGB /Filter /DCTDecode", saved(image, "JPEG"))
            pictures += f"/I{number} {added} "
            content += f"q {right - left} 0 0 {bottom - top} {left} {HEIGHT - bottom} cm /I{number} Do Q\n"
        return add(
            f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] {page_keys} "
            f"/Resources << /Font << /F 3 0 R >> /XObject << {pictures} >> {resources} >> "
            f"/Contents {add('', content.encode('cp1252'))}"
        )

    kids = [add_page(*page) if type(page) in (list, tuple) else add_page(page) for page in pages]
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>".encode()
    file, offsets = bytearray(b"%PDF-1.4\n"), ""
    for number, body in enumerate(objects, start=1):
        offsets += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R {trailer_keys} >>\nstartxref\n{len(file)}\n%%EOF\n"
    return bytes(file) + f"xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}".encode()


def pdf_meaning(meanings, *pages):
    """Its font says that each character in `meanings` is another, or several others."""
    pairs = " ".join(
        f"<{ord(drawn):02x}> <{meant.encode('utf-16-be').hex()}>" for drawn, meant in meanings.items()
    )
    codes = "1 begincodespacerange <00> <ff> endcodespacerange"
    table = f"begincmap {codes} {len(meanings)} beginbfchar {pairs} endbfchar endcmap"
    return pdf(
        *pages,
        font_keys="/ToUnicode 4 0 R",
        others=[f"<< /Length {len(table)} >>\nstream\n{table}\nendstream"],
    )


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


def ink_in(drawn, area):
    """The share of an area that is dark in a page's image."""
    image = Image.open(io.BytesIO(drawn)).convert("L")
    width, height = image.size
    levels = image.crop(
        (area.left * width, area.top * height, area.right * width, area.bottom * height)
    ).histogram()
    return sum(levels[:128]) / sum(levels)
