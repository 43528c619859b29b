"""Scans and photos."""

import io
import math
from collections.abc import Iterator

from PIL import Image, ImageOps

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File, PageCount, Piece, require_extra

# Pillow knows dozens more, and would hand PostScript to Ghostscript.
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
_MAX_PIXELS = 4_000_000  # An A4 page at 200 dpi. More slows OCR, and doesn't help it.
_DECORATION_PIXELS = 250_000
_DECORATION_SIDE = 200


def read_image(file: File) -> Iterator[Piece]:
    require_extra("ocr", "an image")
    from assay.documents.formats.ocr import recognise

    image = _open(file)
    # The frames of any other format are an animation, or a camera's previews.
    count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    yield PageCount(count)
    for index in range(count):
        yield from recognise(draw_image(file, index), index)


def draw_image(file: File, index: int) -> Image.Image:
    """The image as a viewer shows it: upright, and on white."""
    opened = _open(file)
    opened.seek(index)
    if (shrink := math.sqrt(_MAX_PIXELS / (opened.width * opened.height))) < 1:
        opened.draft(None, (round(opened.width * shrink), round(opened.height * shrink)))
    image = ImageOps.exif_transpose(opened)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256)
    image = image.convert("RGBA")
    if (shrink := math.sqrt(_MAX_PIXELS / (image.width * image.height))) < 1:
        image.thumbnail((image.width * shrink, image.height * shrink), Image.Resampling.LANCZOS)
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def is_decoration(file: File) -> bool:
    """Whether a picture among text is small enough to be a logo, a signature or a rule."""
    width, height = _open(file).size
    return width * height < _DECORATION_PIXELS or min(width, height) < _DECORATION_SIDE


def _open(file: File) -> Image.Image:
    try:
        return Image.open(io.BytesIO(file.content), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise UnreadableDocument("The image has too many pixels. Scan it at 300 dpi.") from error
