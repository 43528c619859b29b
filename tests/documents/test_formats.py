import pytest

from assay.documents.formats import suffix_of
from support.files import at, mail, pdf, picture, saved, zipped

IMAGES = {"PNG": ".png", "JPEG": ".jpg", "TIFF": ".tif", "GIF": ".gif", "WEBP": ".webp", "BMP": ".bmp"}
FILES = {suffix: saved(picture(size=(8, 8)), kind) for kind, suffix in IMAGES.items()} | {
    ".pdf": pdf(at(40, 40, "Total")),
    ".eml": mail().as_bytes(),
    ".docx": zipped({"word/document.xml": ""}),
    ".xlsx": zipped({"xl/workbook.xml": ""}),
    ".zip": zipped({"notes.txt": ""}),
    ".html.txt": b"<html><script>",
    ".txt": b"MM Traders",
    "": b"{\\rtf1",
}


@pytest.mark.parametrize("suffix", FILES)
def test_a_file_is_named_for_what_it_holds(suffix):
    assert suffix_of(FILES[suffix]) == suffix
