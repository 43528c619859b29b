from decimal import Decimal

import pytest

from assay import draft
from assay.checks import run
from assay.contracts.contract import build_contract
from assay.documents.document import Document, Page, PageSource, Word, pack
from assay.documents.reading import read_document
from assay.evidence import Printed
from assay.task import Task
from support.files import at, pdf, table
from support.records import NUMBER, STRING, closed, found

ADDRESSES = [["Acme Ltd", "", "Zed GmbH"], ["12 High St", "", "Ring 4"], ["Leeds", "", "Bonn"]]


def check(document, **record):
    kinds = {str: STRING, list: {"type": "array", "items": STRING}}
    schema = closed(**{name: kinds.get(type(value), NUMBER) for name, value in record.items()})
    return run.check(
        Task(contract=build_contract(schema), document=document),
        draft.Draft.of(record, draft.Source.MODEL),
    )


def test_evidence_has_its_page_and_box():
    verdict = check(read_document(pdf(at(40, 40, "Bill"), at(40, 40, "Total 42.50"))), total=Decimal("42.5"))
    (span,) = verdict.fields["/total"].evidence
    assert (span.text, span.page, len(span.boxes)) == ("42.50", 2, 1)


def test_a_value_that_runs_down_a_column_has_a_span_for_each_line():
    document = read_document(pdf(table(ADDRESSES)))
    verdict = check(document, place="12 High St, Leeds", buyer="Zed GmbH, Leeds")
    spans = verdict.fields["/place"].evidence
    assert [(document.text[each.start : each.end], len(each.boxes)) for each in spans] == [
        ("12 High St", 1),
        ("Leeds", 1),
    ]
    assert found(verdict) == [("not_in_document", "/buyer")]


def test_a_word_that_is_broken_in_its_cell_is_found_with_or_without_its_hyphen():
    document = Document("Loans to under-\tBonn\ntakings abroad\tLeeds")
    for name in ("Loans to undertakings abroad", "Loans to under-takings abroad"):
        assert found(check(document, name=name)) == []
    assert found(check(document, name="Loans to undertaking")) == [("not_in_document", "/name")]


def test_a_value_runs_down_a_column_in_an_excerpt_too():
    document = read_document(pdf(table(ADDRESSES)))
    excerpt = document.excerpt([(document.text.index("12 High"), len(document.text))])
    assert found(check(excerpt, place="12 High St Leeds", name="Acme Ltd 12 High St")) == [
        ("not_in_document", "/name")
    ]


@pytest.mark.parametrize(("count", "findings"), [(2, []), (3, [("repetition", "/buyers")])])
def test_equal_wrapped_values_take_their_prints_in_turn(count, findings):
    document = read_document(pdf(table(ADDRESSES), table(ADDRESSES)))
    assert found(check(document, buyers=["Ring 4 Bonn"] * count)) == findings


def test_a_record_is_not_accepted_while_part_of_its_file_is_unread():
    verdict = check(Document("Total 5", unread=("Page 2 is a scan.",)), total=5)
    assert [(each.code, each.message) for each in verdict.findings] == [("incomplete", "Page 2 is a scan.")]


def test_only_a_value_that_ocr_was_unsure_of_is_in_doubt():
    words = pack([Word(0, 1, 0, 0, 0, 9, 9, False), Word(2, 3, 0, 10, 0, 19, 9, True)])
    document = Document("4 5", (Page(number=1, start=0, end=3, source=PageSource(), words=words),))
    assert found(check(document, net=4, total=5)) == [("doubtful_text", "/total")]


@pytest.mark.parametrize(
    ("text", "record", "findings"),
    [
        ("Café Müller, total to be paid by May £5", {"total": 5}, []),
        (
            "Café Müller, total to be paid by May £5",
            {"name": "Café Müller", "total": 5},
            [("doubtful_text", "/name")],
        ),
        ("The total that is due is £5", {"currency": "GBP"}, [("doubtful_text", "/currency")]),
        ("Èòîãî 5", {"total": 5}, [("doubtful_text",)]),
    ],
)
def test_a_guessed_encoding_matters_where_the_record_rests_on_it(text, record, findings):
    assert found(check(Document(text, guessed_encoding="cp1252"), **record)) == findings


@pytest.mark.parametrize(
    ("code", "text", "locale", "prints"),
    [
        ("EUR", "Total 5,00 €", None, ["€"]),
        ("EUR", "Price (€)", None, ["€"]),
        ("EUR", "€5 in EUR", None, ["EUR"]),
        ("INR", "Rs. 500 or ₹500, 2 hrs 5", None, ["Rs", "₹"]),
        ("MYR", "RM9.00", None, ["RM"]),
        ("JPY", "合計1,200円", None, ["円"]),
        ("USD", "$4.11", None, ["$"]),
        ("USD", "A$4.11, R$ 5, echo $HOME", None, []),
        ("USD", "$4.11, all amounts in CAD", None, []),
        ("USD", "$4.11", "en_CA", []),
        ("USD", "US$4.11", "en_CA", ["US$"]),
        ("CAD", "$4.11", "en_CA", ["$"]),
        ("GBP", "$4.11", None, []),
        ("ZAR", "Room R12, R 40.00", None, ["R"]),
    ],
)
def test_a_currency_is_printed_by_a_symbol_that_could_be_no_other_named_one(code, text, locale, prints):
    assert [span.text for span in Printed(text, locale).find(code)] == prints
