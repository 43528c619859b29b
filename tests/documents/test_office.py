import io
import subprocess
import sys

import pytest
from openpyxl import Workbook

from assay.documents.document import UnreadableDocument
from assay.documents.formats.office.numerals import numeral
from assay.documents.reading import read_document
from assay.extras import EXTRAS
from support.files import zipped
from support.office import RELATIONSHIPS, as_strict, links, opendocument, paragraph, word_members, xml
from support.workbooks import lines_of, members_of, replaced, xlsx

MANIFEST = (
    '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
    '<m:file-entry m:full-path="content.xml"><m:encryption-data/></m:file-entry></m:manifest>'
)


def test_strict_open_xml_is_read():
    members = word_members(
        paragraph("Total 5"), '<w:headerReference r:id="header"/>', header=paragraph("Acme")
    )
    assert read_document(zipped(as_strict(members))).text == "Acme\n\nTotal 5"


def test_a_document_need_not_declare_a_namespace_that_it_does_not_use():
    members = word_members(paragraph("Total 5"))
    members["word/document.xml"] = members["word/document.xml"].replace(f'xmlns:r="{RELATIONSHIPS}"', "")
    assert read_document(zipped(members)).text == "Total 5"


def test_links_are_followed_though_their_prefix_is_not_declared():
    members = word_members(
        paragraph("Total 5"), '<w:headerReference r:id="header"/>', header=paragraph("Acme")
    )
    members["word/document.xml"] = members["word/document.xml"].replace(f'xmlns:r="{RELATIONSHIPS}"', "")
    assert read_document(zipped(members)).text == "Acme\n\nTotal 5"


def test_a_sheet_is_read_though_the_prefix_of_its_links_is_not_declared():
    link = '</sheetData><hyperlinks><hyperlink ref="A1" r:id="a"/></hyperlinks>'
    assert lines_of(replaced(xlsx(["Total", 5]), "</sheetData>", link)) == ["Total\t5"]


@pytest.mark.parametrize("main", ["word/document.xml", "content.xml"])
def test_a_document_that_lacks_its_main_part_is_called_damaged(main):
    members = members_of(opendocument("text", "")) if main == "content.xml" else word_members("")
    del members[main]
    with pytest.raises(UnreadableDocument, match="main part is missing"):
        read_document(zipped(members))


def test_the_main_part_is_found_by_its_link():
    body = xml("w:document", f"<w:body>{paragraph('Total 5')}</w:body>")
    members = {"word/Document2.xml": body, **links("", officeDocument="/word/document2.xml")}
    assert read_document(zipped(members)).text == "Total 5"


def test_a_workbook_goes_to_the_reader_of_workbooks():
    book = Workbook()
    book.active.append(["Total", 5])
    book.save(file := io.BytesIO())
    assert read_document(file.getvalue()).text.endswith("Total\t5")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"content.xml": "<site/>"}), "ZIP archive"),
        (opendocument("text", "", **{"META-INF/manifest.xml": MANIFEST}), "encrypted. Remove its password"),
        (opendocument("formula", ""), "Save it as a PDF"),
        (zipped({"word/document.xml": "<w:document"}), "damaged"),
        (zipped(word_members("<w:customXml>" * 5000 + "</w:customXml>" * 5000)), "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        read_document(content)


@pytest.mark.parametrize(
    "entities",
    [
        '<!ENTITY e9 SYSTEM "other.xml">',
        '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)),
    ],
    ids=["external", "endless"],
)
def test_entities_neither_fetch_a_file_nor_fill_the_memory(entities):
    members = word_members(paragraph("&e9;"))
    members["word/document.xml"] = f"<!DOCTYPE d [{entities}]>{members['word/document.xml']}"
    with pytest.raises(UnreadableDocument, match="damaged"):
        read_document(zipped(members))


@pytest.mark.parametrize(
    ("number", "style", "written"),
    [
        (7, "decimalZero", "07"),
        (7, "001, 002, 003, ...", "007"),
        (1994, "upperRoman", "MCMXCIV"),
        (28, "lowerLetter", "bb"),
        (112, "ordinal", "112th"),
        (22, "ordinal", "22nd"),
        (21, "cardinalText", "Twenty-one"),
        (30, "ordinalText", "Thirtieth"),
        (12, "ordinalText", "Twelfth"),
        (21, "japaneseCounting", "二十一"),
        (3, "russianLower", "в"),
        (10**9, "upperLetter", "1000000000"),
        (3, "bahtText", None),
    ],
)
def test_a_number_is_written_in_its_lists_style(number, style, written):
    assert numeral(number, style) == written


def test_the_package_opens_without_its_extra_and_names_it():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(sys.argv[1:]))\n"
        "from assay.documents.reading import read_document\n"
        "read_document(sys.stdin.buffer.read())"
    )
    command = [sys.executable, "-c", program, *EXTRAS["office"]]
    result = subprocess.run(
        command, input=zipped(word_members(paragraph("a"))), capture_output=True, check=False
    )
    assert b"can't be read without the `office` extra" in result.stderr
