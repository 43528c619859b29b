import gzip
import random

import pytest
import webencodings

from assay.documents.document import UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reading import read_document
from assay.text import Decoded, codec_of, decode, decode_as_likely
from support.files import zipped

LEGACY = {
    "windows-1252": "Café Müller GmbH\nRechnung Nr. 4711\nGesamtbetrag: 1.234,56 €",
    "shift_jis": "請求書\n株式会社山田商事 御中\n合計金額 12,000円\nお支払期限 2026年3月31日",
    "gbk": "增值税发票\n购买方：北京华星科技有限公司\n价税合计 1,200.00元",
    "windows-1251": "Счёт № 15 от 3 марта 2026\nПоставщик: ООО «Ромашка»\nИтого: 12 500,00 руб.",
}
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_unicode_reads_the_same_however_it_was_saved(encoding, line_end):
    content = f"Café £5{line_end}end".encode(encoding)
    document = read_document(content)
    assert (document.text, document.guessed_encoding) == ("Café £5\nend", None)
    assert decode(content) == document.text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_text_needs_no_byte_order_mark(encoding):
    assert read_document("Total due: 5 pounds".encode(encoding)).text == "Total due: 5 pounds"


@pytest.mark.parametrize(("encoding", "text"), LEGACY.items())
def test_a_legacy_encoding_is_read_but_counts_as_a_guess_unless_it_is_declared(encoding, text):
    guessed, declared = (read_document(File(text.encode(encoding), each)) for each in (None, encoding))
    assert guessed.text == declared.text == text
    assert (bool(guessed.guessed_encoding), declared.guessed_encoding) == (True, None)


def test_a_contract_or_a_case_is_never_read_by_a_guess():
    assert decode("Total £5".encode("cp1252")) is None


def test_unicode_wins_over_a_stale_label():
    assert read_document(File("Müller".encode(), "iso-8859-1")).text == "Müller"


def test_bytes_that_a_declared_encoding_does_not_have_are_in_doubt():
    document = read_document(File(b"Total \xa35", "utf-8"))
    assert (document.text, document.guessed_encoding) == ("Total \ufffd5", "utf-8")


@pytest.mark.parametrize(
    "text", ["OTTO GmbH, München", "BMW invoice", "a+AB- ~{x~}", "From: Al\nSubject: Hi\n\nx=41", "a <b> c"]
)
def test_text_that_only_looks_like_another_format_is_text(text):
    assert read_document(text.encode()).text == text


def test_a_log_loses_its_colour_codes_and_survives_a_character_that_was_cut():
    log = (
        b"\x1b[0K\x1b[31;1mFAILED\x1b(B\x1b[m \xe2\x9c\x97 \x1b]8;;http://ci\x1b\\job\x1b]8;;\x07 \xe2\x9c\n"
        * 3
    )
    assert read_document(log).text == "FAILED ✗ job \ufffd\n" * 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (random.Random(0).randbytes(5000), "neither text nor"),
        (gzip.compress(b"log"), "compressed"),
        (zipped({"a.txt": "x"}), "ZIP archive"),
        (zipped({"word/document.xml": "x"})[:-30], "damaged"),
        (COMPOUND_FILE, "old Office file"),
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        read_document(content)


def test_japanese_in_seven_bits_is_not_taken_for_ascii():
    assert read_document("合計 1500円".encode("iso-2022-jp")).text == "合計 1500円"


def test_a_long_run_of_letters_after_a_plus_is_plain_text():
    text = "+" + "AGE" * 170_000
    assert read_document(text.encode()).text == text


@pytest.mark.parametrize("text", ["Café £5", "BMW München", "OTTO Köln", "\x1b[31m✗\x1b[0m 5"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("charset", ["windows-1252", "shift_jis", "euc-jp", "iso-2022-jp", "utf-16le"])
def test_unicode_is_read_right_whatever_is_declared_or_set(text, encoding, charset):
    content = text.encode(encoding)
    for file in (File(content, charset), File(content, usual_charset=charset)):
        assert read_document(file) == read_document(text.encode())
        assert read_document(file).guessed_encoding is None


@pytest.mark.parametrize("text", ["Total £5", "BMW München", "\x1b[31méchec\x1b[0m"])
def test_a_declared_charset_is_followed_whatever_the_text_looks_like(text):
    assert decode_as_likely(text.encode("cp1252"), "windows-1252") == Decoded(text, guess=None)


def test_every_charset_that_may_be_declared_can_be_read():
    for label in filter(codec_of, webencodings.LABELS):
        assert decode_as_likely("Total 5".encode(codec_of(label)), label) == Decoded("Total 5", guess=None)


def test_a_replacement_character_that_the_file_itself_holds_is_no_sign_of_a_wrong_encoding():
    assert decode("Caf\ufffd".encode()) == "Caf\ufffd"


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Total \u202e51.284\u202c due", "Total \u202e482.15\u202c due"),
        ("\u202e21\n34", "\u202e12\n34"),
        ("\u202eשלום\u202c", "\u202eשלום\u202c"),
    ],
)
def test_text_that_is_made_to_run_backwards_reads_as_it_shows(written, text):
    assert read_document(written.encode()).text == text


@pytest.mark.parametrize(
    ("markup", "is_in_doubt"),
    [
        ('<Workbook xmlns="a"><Row ss:Hidden="1">99</Row></Workbook>', True),
        ('<w:wordDocument xmlns:w="a"><w:vanish/>99</w:wordDocument>', True),
        ('<office:document a="b"><table:table-row table:visibility="collapse"/></office:document>', True),
        ('<Workbook xmlns="a"><Row ss:Hidden="0">99</Row></Workbook>', False),
        ('<Invoice Hidden="1">99</Invoice>', False),
    ],
)
def test_an_office_file_in_bare_xml_is_incomplete_if_it_hides_something(markup, is_in_doubt):
    assert bool(read_document(f'<?xml version="1.0"?>\n{markup}'.encode()).unread) == is_in_doubt
