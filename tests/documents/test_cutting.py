import io

import pytest
from PIL import Image

from assay.documents.bundles.cutting import PageRange, cut, join
from assay.documents.document import PageSource, UnreadableDocument
from assay.documents.enclosures import can_cut, pages_of_document
from assay.documents.paging import page_extents
from assay.documents.pieces import File
from assay.documents.reader import FileReader
from assay.documents.reading import read_document
from assay.settings import Settings
from assay.store import documents
from support.files import at, ink_in, mail, pdf, picture, saved, span_of, table

SCANS = [picture((60, 80, text), size=(740, 800)) for text in ("Total 11.25", "", "Total 33.75")]
RUSSIAN = "Счёт на оплату за поставку товаров и оказание услуг по договору\r\n" * 3
ROWS = [["Item", "Count", "Price"], ["Lamp", "2", "10.00"], ["Desk", "1", "99.00"]]


def tiff(images, **options):
    return File(saved(images[0], "TIFF", save_all=True, append_images=images[1:], **options))


def frames(file):
    opened = Image.open(io.BytesIO(file.content))
    return [opened.seek(index) or opened.tobytes() for index in range(opened.n_frames)]


def texts(files):
    return [read_document(file).text for file in files]


async def test_a_process_cuts_and_joins_as_is_done_in_place():
    reader, file = FileReader(Settings()), File(pdf(*(at(40, 40, word) for word in "abc")))
    first, rest = await reader.cut(file, [(1, 1), (2, 3)])
    assert [first, rest] == cut(file, [(1, 1), (2, 3)])
    assert texts([await reader.join([(first, 1, 1), (rest, 1, 1)])]) == ["a\n\fb"]
    with pytest.raises(UnreadableDocument, match="cut from one file"):
        await reader.join([(first, 1, 1), (File(b"text"), 1, 1)])
    with pytest.raises(UnreadableDocument, match="Only a PDF, a TIFF or plain text"):
        await reader.cut(File(saved(SCANS[0])), [(1, 1)])


def test_only_formats_with_pages_of_their_own_can_be_cut():
    assert all(map(can_cut, [File(pdf("")), tiff(SCANS), File(b"a\fb")]))
    animation = saved(SCANS[0], "GIF", save_all=True, append_images=SCANS[1:])
    assert not any(can_cut(File(each)) for each in (animation, b"<html><p>a", bytes(mail()), b"\x1f\x8b"))


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("1", {"compression": "group4"}),
        ("RGB", {"compression": "jpeg"}),
        ("P", {"compression": "tiff_lzw"}),
        ("L", {"big_tiff": True}),
    ],
)
def test_a_tiff_loses_nothing_and_does_not_grow(mode, options):
    file = tiff([scan.convert(mode) for scan in SCANS], description="batch of Ann and Bob", **options)
    first, rest = cut(file, [(1, 1), (2, 3)])
    assert frames(first) + frames(rest) == frames(file)
    assert len(first.content) + len(rest.content) <= len(file.content) + 16
    assert b"Ann" not in rest.content
    assert join([PageRange(first, 1, 1), PageRange(rest, 1, 1)]) == cut(file, [(1, 2)])[0]


@pytest.mark.parametrize(
    ("encoding", "charset"),
    [("utf-8", None), ("utf-8-sig", None), ("utf-16", None), ("utf-32", None), ("koi8-r", "koi8-r")],
)
def test_text_is_cut_at_the_pages_of_its_document(encoding, charset):
    file = File(f"\x1b[1m{RUSSIAN}\f\fдва\fтри\r\n\f".encode(encoding), charset)
    whole = read_document(file)
    pages = [whole.text[start:end] for start, end in page_extents(whole)]
    assert len(pages) == 4
    parts = cut(file, [(1, 2), (3, 3), (4, 4)])
    assert texts(parts) == [f"{pages[0]}\f", "два", "три\n"]
    assert [read_document(part).guessed_encoding for part in parts] == [None] * 3
    assert texts([join([PageRange(parts[0], 2, 2), PageRange(parts[1], 1, 1)])]) == ["\fдва"]


def test_a_guessed_encoding_stays_the_same_guess():
    file = File(f"{RUSSIAN}\fИтог 5\fTotal 6".encode("cp1251"))
    parts = cut(file, [(1, 1), (2, 2), (3, 3)])
    assert parts[1].content == "Итог 5".encode("cp1251")
    parts.append(join([PageRange(parts[1], 1, 1), PageRange(parts[2], 1, 1)]))
    assert [(each.text, each.guessed_encoding) for each in map(read_document, parts[1:])] == [
        ("Итог 5", "cp1251"),
        ("Total 6", None),
        ("Итог 5\fTotal 6", "cp1251"),
    ]


async def test_text_is_cut_in_the_usual_encoding():
    file = File("один\fдва".encode("koi8-r"))
    parts = await FileReader(Settings(legacy_encoding="koi8-r")).cut(file, [(2, 2)])
    assert texts(parts) == ["два"]


@pytest.mark.parametrize(
    "page", ["<html><p hidden>5</p>", "Message-ID: <1>\nX-Total: 5\n\nHi", "%PDF-1.4 is due"]
)
def test_a_page_of_text_stays_text_however_it_starts(page):
    assert texts(cut(File(f"first\f{page}".encode()), [(2, 2)])) == [page]


def test_pages_of_a_document_are_what_reading_their_file_gives():
    file = File(pdf(at(40, 40, "Letter"), at(40, 20, "Bill") + table(ROWS), "", at(40, 40, "End")))
    whole, ranges = read_document(file), [(1, 1), (2, 3), (2, 4)]
    taken = [pages_of_document(whole, *each) for each in ranges]
    assert taken == [read_document(part) for part in cut(file, ranges)]
    assert taken[1].tables


def test_pages_of_a_scan_need_no_second_reading():
    file = tiff([SCANS[0], SCANS[1], SCANS[2].rotate(90, expand=True)], compression="tiff_lzw")
    taken = pages_of_document(read_document(file), 3, 3)
    assert taken == read_document(cut(file, [(3, 3)])[0])
    assert (taken.text, taken.pages[0].source) == ("Total 33.75", PageSource(index=0, turn=270))


def test_scans_are_laid_out_anew_where_a_table_runs_across_the_cut():
    cells = [(60 + 250 * column, 80 + 50 * row, ROWS[row][column]) for row in range(3) for column in range(3)]
    file = File(pdf(picture(*cells, size=(750, 1000)), picture(*cells[3:], size=(750, 1000))))
    whole, ranges = read_document(file), [(1, 1), (2, 2)]
    taken = [pages_of_document(whole, *each) for each in ranges]
    assert taken == [read_document(part) for part in cut(file, ranges)]
    assert [each.tables[0].row_count for each in (whole, *taken)] == [5, 3, 2]


def test_only_a_page_that_was_not_all_read_must_be_read_anew(no_ocr):
    file = File(pdf(at(40, 40, "a"), SCANS[0], at(40, 40, "c")))
    whole = read_document(file)
    assert pages_of_document(whole, 1, 2) is None
    assert read_document(cut(file, [(1, 2)])[0]).unread == whole.unread != ()
    assert pages_of_document(whole, 3, 3) == read_document(cut(file, [(3, 3)])[0])


def test_pages_that_a_table_runs_across_must_be_read_anew():
    whole = read_document(pdf(table(ROWS), table(ROWS[1:]), at(40, 40, "End")))
    assert pages_of_document(whole, 1, 1) is None
    assert pages_of_document(whole, 2, 3) is None
    assert pages_of_document(whole, 1, 2).tables[0].row_count == 5


def test_a_page_that_is_set_in_an_earlier_pages_columns_must_be_read_anew():
    whole = read_document(pdf(table(ROWS), "", at(120, 40, "Note") + at(300, 40, "5")))
    assert whole.text.endswith("\f\tNote\t5")
    assert pages_of_document(whole, 2, 3) is None


def test_pages_are_not_taken_from_a_document_that_lacks_something_or_was_stored():
    content = pdf(at(40, 40, "a"), at(40, 40, "b"))
    whole = read_document(content)
    assert pages_of_document(whole, 2, 2).text == "b"
    assert pages_of_document(documents.decode(documents.encode(whole), whole.text), 2, 2) is None
    assert pages_of_document(read_document(content.replace(b"/Count 2", b"/Count 3")), 1, 1) is None
    assert pages_of_document(read_document(bytes(mail(bill=content))), 2, 2) is None


@pytest.mark.parametrize("kind", ["pdf", "tiff"])
async def test_a_thumbnail_is_small_and_shows_its_page(kind):
    file = File(pdf("", at(40, 90, "33.75", size=40))) if kind == "pdf" else tiff(SCANS[1:])
    document = read_document(file)
    drawn = await FileReader(Settings()).thumbnail(file, document.pages[1].source)
    image = Image.open(io.BytesIO(drawn))
    assert (image.format, max(image.size)) == ("JPEG", 360)
    assert ink_in(drawn, span_of(document, "33.75").boxes[0]) > 0.05
