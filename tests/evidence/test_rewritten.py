"""A right string in another notation has evidence, and its near misses have none."""

import pytest

from assay.documents.document import Document
from assay.evidence import Quote
from assay.evidence.index import Index

SIDE_BY_SIDE = "Bill to\tShip to\n12 High St\t9 Dock Rd\nLeeds LS1 4AB\tHull HU1 2AA\n"
ALIGNED = """\
Von               An
Hafenweg 3        Am Markt 12
20457 Hamburg     Haus B
                  50667 Köln
"""
TWO_PAGES = "Liability is capped, except for\n\nPage 1 of 2\n\fbreaches of section 3.\n\nPage 2 of 2\n"
WITH_HEADERS = (
    "Mietvertrag\nDie Miete ist am\nHolm GmbH · Kiel\t1/2\n\fMietvertrag\ndritten Werktag fällig.\n"
    "Holm GmbH · Kiel\t2/2"
)


def cited(field, text, value, locale=None):
    key, _, label = field.partition(": ")
    spans = Index(Document(text), locale, frozenset()).cite([Quote(f"/{key}", value, label=label)])
    return " ... ".join(span.text for span in spans.get(f"/{key}", ()))


@pytest.mark.parametrize(
    ("field", "text", "value", "printed", "near_misses"),
    [
        ("country", "80333 München, Germany", "DE", "Germany", ["AT", "DK", "Austria"]),
        ("country", "Lieferung nach Österreich", "AT", "Österreich", ["AU", "DE"]),
        ("land", "Leverans till Tyskland", "DEU", "Tyskland", ["SWE"]),
        ("x: ISO 3166-1 alpha-2", "原产地：印度尼西亚", "ID", "印度尼西亚", ["IN"]),
        ("herkunft", "Страна: Германия", "DE", "Германия", ["RU"]),
        ("country", "Port Moresby, Papua New Guinea", "PG", "Papua New Guinea", ["GN"]),
        ("country", "Belfast, Northern Ireland", "GB", "Northern Ireland", ["IE"]),
        ("country", "Santa Fe, New Mexico, U.S.A.", "US", "U.S.A", ["MX"]),
        ("country", "Pay at noon in Lyon, rue de Brest, France", "FR", "France", ["AT", "IN", "DE", "de"]),
        ("country", "PAY AT THE DESK. MADE IN SPAIN. NO. 5", "ES", "SPAIN", ["AT", "IN", "NO"]),
        ("country", "Open at nine\nWien, AT", "AT", "AT", []),
        ("country", "country: de", "DE", "de", []),
        ("country", "San Jose, CA 95112, USA", "US", "USA", ["CA", "Canada"]),
        ("country", "CH-8001 Zürich", "Switzerland", "CH", ["China"]),
        ("country", "Berlin, DE", "Germany", "DE", ["Denmark", "Delaware"]),
        ("country", "Berlin, Deutschland", "Germany", "Deutschland", ["Netherlands"]),
        ("state", "Austin, Texas", "TX", "Texas", ["TN"]),
        ("state", "Charleston, West Virginia", "US-WV", "West Virginia", ["VA"]),
        ("state", "Toronto, Ontario, Canada", "ON", "Ontario", ["CA"]),
        ("state", "Pune, Maharashtra", "MH", "Maharashtra", ["MP"]),
        ("bundesland", "Freistaat Bayern", "BY", "Bayern", ["BW"]),
        ("state", "PORTLAND OR 97201 CASH OR CARD IN STORE", "Oregon", "OR", ["IN", "Indiana"]),
        ("state", "Seattle, WA 98101", "Washington", "WA", ["Western Australia"]),
        ("state", "Perth WA 6000", "Western Australia", "WA", ["Washington"]),
        ("phone", "Seattle, USA. Tel (206) 555-0147", "+12065550147", "(206) 555-0147",
         ["+12065550174", "+442065550147", "+1206555014", "+12075550147"]),
        ("phone", "Austin, TX 78701\n512.555.0147", "+1 512 555 0147", "512.555.0147", ["+525125550147"]),
        ("phone", "10115 Berlin, Tel. 030 / 901820", "+4930901820", "030 / 901820",
         ["+4330901820", "+49030901820"]),
        ("phone", "Tel +44 (0)20 7946 0958", "+442079460958", "+44 (0)20 7946 0958", ["+12079460958"]),
        ("phone", "Tel 0044 20 7946 0958", "020 7946 0958", "0044 20 7946 0958", ["021 7946 0958"]),
        ("phone", "info@holm.fr 01.23.45.67.89", "+33123456789", "01.23.45.67.89", ["+32123456789"]),
        ("phone", "Tel (206) 555-0147", "206-555-0147", "(206) 555-0147", ["206-555-014", "+12065550147"]),
        ("phone", "206-555-0147 206-555-0148", "2065550148", "206-555-0148", ["2065550149"]),
        ("sort_code", "Sort code 20-45-77", "204577", "20-45-77", ["20457", "04577", "204-577"]),
        ("sort_code", "Sort code 20 45 77", "20-45-77", "20 45 77", ["20-45-78"]),
        ("sort_code", "Sort code 204577", "20-45-77", "204577", ["20-54-77"]),
        ("iban", "GB82-WEST-1234-5698-7654-32", "GB82WEST12345698765432", "GB82-WEST-1234-5698-7654-32",
         ["GB82WEST123456987654", "GB83WEST12345698765432", "12345698765432"]),
        ("vat", "UID CHE-123.456.789 MWST", "CHE123456789", "CHE-123.456.789", ["CHE12345678"]),
        ("cnpj", "CNPJ 12.345.678/0001-95", "12345678000195", "12.345.678/0001-95", ["123456780001"]),
        ("last4", "Card XXXXXXXXXXXX1234", "1234", "XXXXXXXXXXXX1234", ["123", "234", "1243"]),
        ("card", "Visa 4111-XXXX-XXXX-1234", "**** 1234", "XXXX-XXXX-1234", ["**** 4111"]),
        ("postcode", "Talawade PUNE-411062", "411062", "411062", ["41106", "11062"]),
        ("city", "Talawade PUNE-411062", "Pune", "PUNE", ["Pun"]),
        ("plz", "D-80333 München", "80333", "80333", ["8033"]),
        ("url", "example.org/in/odile", "https://example.org/in/odile", "example.org/in/odile",
         ["https://example.org/in/odil", "https://example.org/in", "https://example.org"]),
        ("url", "See https://www.example.org.", "https://example.org/", "https://www.example.org",
         ["http://example.org", "https://example.com"]),
        ("name", "Patient: VARGA, ODILE", "Odile Varga", "VARGA, ODILE", ["Odile Vargas", "Odil Varga"]),
        ("x", "de la Cruz, Ana María", "Ana María de la Cruz", "de la Cruz, Ana María", ["María Ana Cruz"]),
        ("x", "Dear Odile Varga,", "Varga, Odile", "Odile Varga", []),
        ("x", "Titulaire VARGA Odile", "Odile Varga", "VARGA Odile", []),
        ("passenger", "VARGA/ODILE", "Odile Varga", "VARGA/ODILE", []),
        ("vendor", "BIRCHWOOD, INC.", "Birchwood Inc.", "BIRCHWOOD, INC.", ["Birchwood Ltd", "Birch Inc."]),
        ("vendor", "Holm S.A. (Madrid)", "Holm SA", "Holm S.A", ["Holm SL"]),
        ("vendor", "Holm Pty Ltd", "Holm (Pty) Ltd.", "Holm Pty Ltd", []),
        ("note", "Air: 78 °F", "78 ºF", "78 °F", ["78 ºC"]),
        ("note", "an inter-\nnational order", "international order", "inter-\nnational order", []),
        ("address", SIDE_BY_SIDE, "12 High St, Leeds LS1 4AB", "12 High St ... Leeds LS1 4AB",
         ["12 High St, Hull HU1 2AA", "9 Dock Rd, Leeds LS1 4AB"]),
        ("an", ALIGNED, "Am Markt 12, Haus B, 50667 Köln", "Am Markt 12 ... Haus B ... 50667 Köln",
         ["Hafenweg 3, 50667 Köln"]),
        ("clause", TWO_PAGES, "Liability is capped, except for breaches of section 3.",
         "Liability is capped, except for ... breaches of section 3.",
         ["Liability is capped, except for breaches of section 2."]),
        ("clause", WITH_HEADERS, "Die Miete ist am dritten Werktag fällig.",
         "Die Miete ist am ... dritten Werktag fällig.", ["Die Miete ist fällig."]),
    ],
)  # fmt: skip
def test_another_notation_has_evidence_and_its_near_misses_have_none(
    field, text, value, printed, near_misses
):
    assert cited(field, text, value) == printed
    assert [each for each in near_misses if cited(field, text, each)] == []


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("country", "One roast turkey", "TR"),
        ("x", "We meet at noon", "AT"),
        ("order", "INV-411062", "411062"),
        ("order", "INV-2024-001", "2024001"),
        ("postcode", "INV-411062", "411062"),
        ("code", "Total 1234.56", "123456"),
        ("total", "Code 123456", "1234.56"),
        ("code", "Pages 100-200", "100200"),
        ("host", "192.168.11.10", "192.168.111.0"),
        ("last4", "Pay ****1234.50", "1234"),
        ("url", "odile@example.org", "https://example.org"),
        ("url", "shop.example.org", "https://example.org"),
        ("name", "Anna Varga, Odile Smith", "Odile Varga"),
        ("name", "Thomas, Martin", "Martin, Thomas"),
        ("vendor", "BIRCHWOOD, INC.", "Inc. Birchwood"),
        ("product", "Green Tea", "Tea Green"),
        ("name", "Anne Marie-Claire", "Anne, Marie"),
        ("note", "Blood group A+", "Blood group A-"),
        ("note", "Take 1.5 tablets", "Take 15 tablets"),
        ("note", "Loss (15.00)", "Loss 15.00"),
        ("item", "Green tea\t3.50\nLarge coffee\t4.00", "Green tea Large coffee"),
        ("clause", "The buyer shall\nnot\n\fpay the fee", "The buyer shall pay the fee"),
    ],
)
def test_a_lookalike_is_no_evidence(field, text, value):
    assert cited(field, text, value) == ""


def test_the_locale_bears_out_a_country_code():
    assert cited("phone", "Tel 020 7946 0958", "+442079460958", "en_GB")
    assert not cited("phone", "Tel 020 7946 0958", "+442079460958", "nl_NL")


def test_a_unit_that_is_also_a_countrys_code_keeps_its_evidence():
    assert cited("unit", "Flour 5 kg net", "KG") == "kg"


def test_of_several_prints_the_one_beside_its_label_is_cited():
    text = "Origin: Deutschland\nDestination country: Germany"
    assert cited("destination_country", text, "DE") == "Germany"


def test_a_list_items_value_is_cited_in_its_own_row():
    text = "Bolts\tGermany\nNuts\tFrance\nWashers\tGermany"
    quotes = [Quote("/rows/0/name", "Washers"), Quote("/rows/0/country", "DE")]
    spans = Index(Document(text), None, frozenset()).cite(quotes)
    assert spans["/rows/0/country"][0].start == text.rindex("Germany")


def test_a_date_and_time_with_no_offset_needs_no_format():
    text = "Start\t2026-03-05 14:24:00"
    assert cited("start", text, "2026-03-05T14:24:00") == "2026-03-05 14:24:00"
    for other in ("2026-03-05T14:25:00", "2026-03-06T14:24:00", "2026-03-05T14:24:00Z"):
        assert not cited("start", text, other)


def test_hebrew_words_keep_their_order_and_take_either_form_of_their_marks():
    assert cited("name", "אלון בע״מ", 'אלון בע"מ')
    assert cited("address", "הגפן 20 א׳ חיפה", "הגפן 20 א חיפה")
    assert not cited("address", "הגפן 20 חיפה", "חיפה 20 הגפן")
