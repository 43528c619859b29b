import pytest

from assay.documents.formats import suffix_of
from support.files import at, mail, pdf, picture, saved, zipped
from support.outlook import compound, msg, winmail

IMAGES = {"PNG": ".png", "JPEG": ".jpg", "TIFF": ".tif", "GIF": ".gif", "WEBP": ".webp", "BMP": ".bmp"}
FILES = {suffix: saved(picture(size=(8, 8)), kind) for kind, suffix in IMAGES.items()} | {
    ".pdf": pdf(at(40, 40, "Total")),
    ".eml": mail().as_bytes(),
    ".docx": zipped({"word/document.xml": ""}),
    ".xlsx": zipped({"xl/workbook.xml": ""}),
    ".zip": zipped({"notes.txt": ""}),
    ".html.txt": b"<html><script>",
    ".txt": b"MM Traders",
    ".rtf": b"{\\rtf1",
    ".xlsb": zipped({"xl/workbook.bin": ""}),
    ".pptx": zipped({"ppt/chart.xlsx": zipped({"xl/workbook.xml": ""}), "ppt/presentation.xml": ""}),
    ".odt": zipped({"mimetype": "application/vnd.oasis.opendocument.text"}),
    ".ods": zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}),
    ".odp": zipped({"mimetype": "application/vnd.oasis.opendocument.presentation"}),
    ".xls": compound({"Workbook": b"x"}),
    ".msg": msg({}, attachments=[{0x3701: compound({"Workbook": b"x"})}]),
    ".dat": winmail({}),
    ".heic": b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
    ".avif": b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif",
    "": compound({"WordDocument": b"x", "ObjectPool": {"Workbook": b"x"}}),
}


@pytest.mark.parametrize("suffix", FILES)
def test_a_file_is_named_for_what_it_holds(suffix):
    assert suffix_of(FILES[suffix]) == suffix
