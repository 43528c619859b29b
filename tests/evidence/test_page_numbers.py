import pytest

from assay.evidence.folding import fold
from assay.evidence.page_numbers import PageNumber, page_numbers_in


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Page 2 of 3", (2, 3, True)),
        ("Invoice 4471 - Page 2/3", (2, 3, True)),
        ("Invoice no: PS-2210\tPage 2 of 3", (2, 3, True)),
        ("Rechnung 2210 Seite 2 von 3", (2, 3, True)),
        ("Seite 2\tvon 3", (2, 3, True)),
        ("Sida 2 (3)", (2, 3, True)),
        ("Стр. 2 из 3", (2, 3, True)),
        ("עמוד 2 מתוך 3", (2, 3, True)),
        ("第2页 共3页", (2, 3, True)),
        ("共3页 第2页", (2, 3, True)),
        ("2/3ページ", (2, 3, True)),
        ("Page No.: 2", (2, None, True)),
        ("Heron Freight\tp. 2", (2, None, True)),
        ("heron.example\t2/3", (2, 3, False)),
        ("- 2 -", (2, None, False)),
    ],
)
def test_a_page_number_is_read_in_any_language(line, expected):
    assert list(page_numbers_in(fold(line))) == [PageNumber(*expected)]


@pytest.mark.parametrize(
    "line",
    ["Pages: 4", "Continued on page 2", "2/3/2026", "Page 4 of 3", "2 x 3", "2.50", "2 crates", "10:41"],
)
def test_other_figures_are_none(line):
    assert list(page_numbers_in(fold(line))) == []
