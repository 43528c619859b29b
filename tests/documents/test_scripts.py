"""Print in a script that RapidOCR lacks is read by Tesseract, or reported. It is never taken for Latin."""

import pytest
from pydantic import ValidationError

from assay.documents.document import UnreadableDocument
from assay.documents.formats.ocr import tesseract
from assay.documents.formats.pictures import read_picture, read_scan
from assay.documents.pieces import File
from assay.documents.reading import read_document
from assay.settings import Settings
from support.files import saved
from support.scans import lines_of, on_a_page, printed, require_language, unread_of

SAMPLES = [
    ("rus", "Cyrillic", "Поставщик: ООО Северная Роса"),
    ("ell", "Greek", "Ημερομηνία 12/03/2026"),
    ("vie", "Vietnamese", "Nguyễn Thị Hường"),
    ("ara", "Arabic", "المجموع 4820 ريال"),
    ("heb", "Hebrew", "סך הכל 4820.00"),
    ("kor", "Hangul", "서울특별시 강남구 테헤란로 25"),
    ("hin", "Devanagari", "दिनांक 12/03/2026"),
    ("tha", "Thai", "รวมทั้งสิ้น 4,820.00 บาท"),
]
LATIN = ["Sprzedawca: Zakład Łąka i Żuraw", "Não há devolução após 30 dias", "THANK YOU", "Total 4,820.00"]


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    tesseract.installed_languages.cache_clear()
    yield
    tesseract.installed_languages.cache_clear()


def read(image, languages=None):
    return list(read_picture(image, 0, languages, is_small=False))


@pytest.mark.parametrize(
    ("language", "script", "line"), [*SAMPLES, ("rus", "Cyrillic", "Счёт на оплату № 118")]
)
def test_each_script_is_read_in_its_own_order(language, script, line):
    require_language(language)
    pieces = read(printed(line, language=language))
    assert (lines_of(pieces), unread_of(pieces)) == ([line], [])
    assert [mark.text for mark in pieces[0].runs[0].marks] == line.split()


@pytest.mark.parametrize(
    ("language", "script", "line"), [*SAMPLES, ("kat", "Georgian", "ანგარიშფაქტურა 4820")]
)
def test_without_tesseract_the_script_and_its_package_are_named(no_tesseract, language, script, line):
    pieces = read(printed(line, language=language))
    (unread,) = unread_of(pieces)
    assert script in unread.reason
    assert f"apt install tesseract-ocr tesseract-ocr-{language}" in unread.reason
    assert not any(map(str.isalpha, "".join(lines_of(pieces))))


def test_one_foreign_name_leaves_a_latin_page_incomplete(no_tesseract):
    document = read_document(saved(on_a_page(printed(*LATIN, "Delivered to the office of Смирнов"))))
    (reason,) = document.unread
    assert reason.startswith("Page 1 has print that looks Cyrillic")
    assert document.text.endswith("Delivered to the office of")


def test_latin_with_accents_needs_no_tesseract(no_tesseract):
    pieces = list(read_scan(on_a_page(printed(*LATIN)), 0, None))
    assert (lines_of(pieces), unread_of(pieces)) == (LATIN, [])


def test_a_page_may_hold_several_scripts():
    require_language("rus")
    require_language("heb")
    lines = [LATIN[0], "Принтер LaserJet 1020", "נא לשלם תוך שלושים יום"]
    pieces = list(read_scan(on_a_page(printed(*lines)), 0, None))
    assert (lines_of(pieces), unread_of(pieces)) == (lines, [])


@pytest.mark.parametrize("line", ["Supplier: شركة النور", "طابعة Canon Pixma جديدة"])
def test_words_that_run_the_other_way_keep_their_order(line):
    require_language("ara")
    assert lines_of(read(printed(line))) == [line]


def test_the_first_word_of_a_right_to_left_line_is_marked_on_the_right():
    require_language("heb")
    (page,) = read(printed("נא לשלם תוך שלושים יום"))
    lefts = [mark.bounds.left for mark in page.runs[0].marks]
    assert lefts == sorted(lefts, reverse=True)


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_foreign_page_is_read_any_way_up(turn):
    require_language("rus")
    lines = ["Оплатите в течение тридцати дней", "Итого: 4820,00"]
    (page,) = read_scan(on_a_page(printed(*lines)).rotate(-turn, expand=True), 0, None)
    assert (lines_of([page]), page.turn) == (lines, turn)


def test_an_amount_keeps_its_currency():
    require_language("rus")
    require_language("ell")
    lines = ["Итого: 4820,00 руб.", "Σύνολο πληρωμής 4.820,00 €"]
    assert [lines_of(read(printed(line)))[0] for line in lines] == lines


def test_a_number_that_tesseract_cannot_be_sure_of_is_doubtful():
    require_language("ara")
    (page,) = read(printed("المجموع الكلي للفاتورة ٤٨٢٠٫٥٠"))
    first, *_, amount = page.runs[0].marks
    assert (first.is_doubtful, amount.is_doubtful) == (False, True)


def test_only_the_languages_that_the_operator_names_are_used():
    require_language("rus")
    require_language("heb")
    image = printed("Северная Роса")
    assert lines_of(read(image, "heb+rus")) == ["Северная Роса"]
    (unread,) = read(image, "heb")
    assert "Add `rus` to ASSAY_OCR_LANGUAGES" in unread.reason


def test_a_named_language_that_is_not_installed_is_refused_with_its_package(no_tesseract):
    with pytest.raises(UnreadableDocument, match=r"names uzb_cyrl.* tesseract-ocr-uzb-cyrl`"):
        read_document(File(saved(printed("Total")), ocr_languages="uzb_cyrl"))


def test_the_setting_takes_tesseracts_codes_with_commas_or_plus_signs():
    assert Settings(ocr_languages="rus+chi_sim, script/Thai").ocr_languages == "rus,chi_sim,script/Thai"
    with pytest.raises(ValidationError, match="'ru' is not one of Tesseract's codes"):
        Settings(ocr_languages="ru,eng")
