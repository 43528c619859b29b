"""Scans and photos, and pictures among text."""

import io
import math
from collections.abc import Iterator

from PIL import Image, ImageOps

from assay.documents.document import UnreadableDocument
from assay.documents.formats.pictures import MAX_PIXELS, read_picture, read_scan
from assay.documents.pieces import File, PageCount, Piece, PrintedPage, require_extra

# Pillow knows dozens more, and would hand PostScript to Ghostscript.
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP", "AVIF")

# In pixels. A picture with less room than this holds no more than a logo, a stamp or a signature does.
_SMALL_AREA = 250_000
_SMALL_SIDE = 200
# Nothing smaller holds a word that can be read.
_WORD_HEIGHT = 8
_WORD_WIDTH = 20


def read_image(file: File) -> Iterator[Piece]:
    if not file.is_for_pictures:
        require_extra("ocr", "an image")
    count = count_pages(file)
    yield PageCount(count)
    for index in range(count):
        image = draw_image(file, index)
        yield from _with_a_page(read_scan(image, index, file.ocr_languages), image, index)


def read_inline(file: File) -> Iterator[Piece]:
    """A picture among the text of an office file, a web page or a mail. It is a page only if it has words.

    For a model that sees pictures, so is any that is larger than a logo: it may be a photo of handwriting.
    """
    width, height = size_of(file)
    is_small = width * height < _SMALL_AREA or min(width, height) < _SMALL_SIDE
    for index in range(count := count_pages(file)):
        image = draw_image(file, index)
        pieces = read_picture(image, index, file.ocr_languages, is_small=is_small)
        if file.is_for_pictures and not is_small:
            pieces = _with_a_page(pieces, image, index)
        for piece in pieces:
            if isinstance(piece, PrintedPage):
                yield PageCount(count - index)
            yield piece


def _with_a_page(pieces: Iterator[Piece], image: Image.Image, index: int) -> Iterator[Piece]:
    """What was read of an image, and a page with no words if that gave none."""
    read = list(pieces)
    yield from read
    if not any(isinstance(piece, PrintedPage) for piece in read):
        yield PrintedPage(index=index, width=image.width, height=image.height, runs=[], is_scanned=True)


def is_decoration(file: File) -> bool:
    """Whether a picture among text has no room for a word, as a bullet, a rule or a spacer hasn't."""
    shorter, longer = sorted(size_of(file))
    return shorter < _WORD_HEIGHT or longer < _WORD_WIDTH


def size_of(file: File) -> tuple[int, int]:
    """Its width and height in pixels, for which it isn't decoded."""
    return _open(file).size


def draw_image(file: File, index: int, longest_side: int | None = None) -> Image.Image:
    """The image as a viewer shows it: upright, and on white. A larger one is shrunk to `longest_side`."""
    opened = _open(file)
    if opened.format == "TIFF":  # Any other opens at the frame that a viewer shows.
        opened.seek(index)
    if (shrink := _shrinkage(opened, longest_side)) < 1:
        opened.draft(None, (round(opened.width * shrink) or 1, round(opened.height * shrink) or 1))
    image = ImageOps.exif_transpose(opened)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256)
    image = image.convert("RGBA")
    if (shrink := _shrinkage(image, longest_side)) < 1:
        image.thumbnail(
            (max(1, image.width * shrink), max(1, image.height * shrink)), Image.Resampling.LANCZOS
        )
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def _shrinkage(image: Image.Image, longest_side: int | None) -> float:
    if longest_side:
        return longest_side / max(image.size)
    return math.sqrt(MAX_PIXELS / (image.width * image.height))


def count_pages(file: File) -> int:
    """The frames of any format but TIFF are an animation, or a camera's previews."""
    image = _open(file)
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _open(file: File) -> Image.Image:
    formats: tuple[str, ...] = _FORMATS
    # AVIF is in the same container, and names itself among the brands at its start.
    if file.content[4:8] == b"ftyp" and b"avi" not in file.content[8 : int.from_bytes(file.content[:4])]:
        require_extra("ocr", "a HEIC photo")
        from pi_heif import register_heif_opener

        register_heif_opener()
        formats = ("HEIF",)
    try:
        return Image.open(io.BytesIO(file.content), formats=formats)
    except Image.DecompressionBombError as error:
        raise UnreadableDocument("The image has too many pixels. Scan it at 300 dpi.") from error
