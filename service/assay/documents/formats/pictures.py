"""The words in a scan, or in a picture among text. Without the `ocr` extra, it says what wasn't read."""

from collections.abc import Iterator

from PIL.Image import Image

from assay.documents.formats.ocr.ink import may_hold_words
from assay.documents.pieces import Piece, Unread
from assay.extras import has_extra, how_to_install

MAX_PIXELS = 4_000_000
"""An A4 page at 200 dpi. More slows OCR, and doesn't help it."""


def read_scan(image: Image, index: int, languages: str | None) -> Iterator[Piece]:
    """A whole page, which may lie any way up. Bounds are in pixels."""
    if has_extra("ocr"):
        from assay.documents.formats.ocr.page import recognise_scan

        yield from recognise_scan(image.convert("RGB"), index, languages)
    else:
        yield Unread(f"Page {index + 1} is a scan, and needs the `ocr` extra. {how_to_install('ocr')}")


def read_picture(image: Image, index: int, languages: str | None, *, is_small: bool) -> Iterator[Piece]:
    """Something on a page that may hold no words at all, such as a logo or a photo. Bounds are in pixels.

    It gives a page only if it finds words.
    """
    if not may_hold_words(image):
        return
    if has_extra("ocr"):
        from assay.documents.formats.ocr.page import recognise_picture

        yield from recognise_picture(image.convert("RGB"), index, languages, is_small)
    else:
        reason = f"Page {index + 1} holds a picture, and needs the `ocr` extra. {how_to_install('ocr')}"
        yield Unread(reason, is_small)


def preload() -> None:
    """Load OCR's models, if the extra is there. It starts no thread, so the process can fork afterwards."""
    if has_extra("ocr"):
        from assay.documents.formats.ocr import classifier, page, recogniser  # noqa: F401

        recogniser.load_models()
        classifier.load_weights()
