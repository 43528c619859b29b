"""What an office file encloses: a picture, less what is cropped away, or another file."""

import io
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath

from PIL import Image

from assay.documents.formats.office.blocks import Block
from assay.documents.formats.office.package import PackagePart
from assay.documents.pieces import Attachment, File, Rectangle, Unread

_UNCROPPED = Rectangle(0, 0, 0, 0)

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF")
# Less than this share of a side is a margin that was trimmed, and not worth decoding the picture for.
_LEAST_CROP = 0.02
_NOT_IN_FILE = Unread(
    "A picture is linked to, and is not in the file. Embed it, or save the file as a PDF.", is_small=True
)


def picture(part: PackagePart | None, crop: Rectangle = _UNCROPPED) -> Attachment | Unread:
    """`crop` has the share of the picture that is cut off at each side."""
    if part is None:
        return _NOT_IN_FILE
    return Attachment(PurePosixPath(part.name).name, File(cropped(part.content, crop)), is_inline=True)


def embedded(part: PackagePart | None, preview: Iterable[Block] = ()) -> list[Block]:
    """Another file that is shown within this one, with the picture that stands for it."""
    if part is None:
        return [Unread("An object is linked to, and is not in the file. Save the file as a PDF."), *preview]
    is_read_in_full = part.content.startswith(b"PK")  # Then its picture would add nothing.
    return [
        Attachment(PurePosixPath(part.name).name, File(part.content)),
        *(() if is_read_in_full else preview),
    ]


def is_opaque(content: bytes) -> bool:
    image = _opened(content)
    return image is not None and not image.has_transparency_data


def size_in_points(part: PackagePart | None) -> tuple[float, float] | None:
    if (image := _opened(part.content) if part else None) is None:
        return None
    across, down = image.info.get("dpi") or (0, 0)
    return image.width * 72 / float(across or 96), image.height * 72 / float(down or 96)


@lru_cache(maxsize=8)  # A slide's master is read again for each slide.
def cropped(content: bytes, crop: Rectangle) -> bytes:
    left, top, right, bottom = (min(max(share, 0), 1) for share in crop)
    if max(crop) < _LEAST_CROP or (image := _opened(content)) is None:
        return content
    start, top = int(left * image.width), int(top * image.height)
    end, bottom = round((1 - right) * image.width), round((1 - bottom) * image.height)
    try:
        shown = image.crop((start, top, max(end, start + 1), max(bottom, top + 1))).convert("RGBA")
    except OSError:
        return content  # The reader of images says what is wrong with it.
    shown.save(saved := io.BytesIO(), "PNG", compress_level=1)
    return saved.getvalue()


def _opened(content: bytes) -> Image.Image | None:
    """None for a drawing, such as EMF, and for a damaged picture."""
    try:
        return Image.open(io.BytesIO(content), formats=_FORMATS)
    except (OSError, Image.DecompressionBombError):
        return None
