import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.evidence import Printed


def prints(text, value):
    return [span.text for span in Printed(text, None).find(value)]


@pytest.mark.parametrize(
    ("text", "value", "printed"),
    [
        ("No: TI-184/19 - 20 Date", "TI-184/19-20", "TI-184/19 - 20"),
        ("No: TI-184/19-20", "TI-184/19 - 20", "TI-184/19-20"),
        ("a TAXINVOICE b", "Tax Invoice", "TAXINVOICE"),
        ("Heron\r\n   Freight", "heron freight", "Heron\r\n   Freight"),
        ("ﬁne Straße 5", "STRASSE 5", "Straße 5"),
        ("é Cafe\u0301 x", "Café", "Cafe\u0301"),
        ("Vie\u0302\u0323t", "Việt", "Vie\u0302\u0323t"),
        ("😀 ＡＢ－１２", "AB-12", "ＡＢ－１２"),
        ("the ofﬁce", "office", "ofﬁce"),
        ("O’Brien – “Bo”", 'O\'Brien - "Bo"', "O’Brien – “Bo”"),
        ("a ship\u00adping\u200b list", "shipping", "ship\u00adping"),
        ("السيد مُحَـــمَّد", "محمد", "مُحَـــمَّد"),
        ("Acme™ tools", "Acme", "Acme"),
        ("It is ZX-9.", "ZX-9", "ZX-9"),
        ("No.:A12", "A12", "A12"),
        ("No.A12", "A12", "A12"),
        ("Ref#A12", "A12", "A12"),
        ("Acme's van", "Acme", "Acme"),
        ("K-001,3,Tea", "K-001", "K-001"),
        ("请付款给北京科技公司谢谢", "北京科技公司", "北京科技公司"),
        ("注文番号はA12です", "A12", "A12"),
        ("บริษัทสยามจำกัด", "สยาม", "สยาม"),
        ("삼성전자는 오늘", "삼성전자", "삼성전자"),
        ("नाम: राम कुमार", "राम", "राम"),
        ("12 High St\nLeeds", "12 High St, Leeds", "12 High St\nLeeds"),
        ("27,JALAN 13,\n81100 JOHOR", "27, Jalan 13, 81100 Johor", "27,JALAN 13,\n81100 JOHOR"),
        ("IBAN GB82 WEST 1234 5698 7654 32.", "GB82WEST12345698765432", "GB82 WEST 1234 5698 7654 32"),
        ("4111 1111 1111 1111 12/26", "4111111111111111", "4111 1111 1111 1111"),
        ("Tel +44 20 7946 0958", "+442079460958", "+44 20 7946 0958"),
        ("Due: 1,310.4", "1310.40", "1,310.4"),
        ("RM9.00", "9.00", "9.00"),
        ("12 2026-03-05 10:30", "2026-03-05 10:30", "2026-03-05 10:30"),
        ("Agent 007", "007", "007"),
        (
            'Item: 27" monitor\t(see D:\\stock)',
            '27" monitor\t(see D:\\stock)',
            '27" monitor\t(see D:\\stock)',
        ),
    ],
)
def test_a_string_is_found_in_another_spelling(text, value, printed):
    assert prints(text, value) == [printed]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("RUN-71", "RUN-7"),
        ("QRSTUVW", "QRST"),
        ("1234567", "1234"),
        ("1234.50", "1234"),
        ("1234.50", "1234."),
        ("1,234.50", "234.50"),
        ("INV-2024-001", "INV-2024"),
        ("INV-2024-001", "INV-2024-"),
        ("INV-2024-001", "001"),
        ("INV-2024-001", "2024-001"),
        ("INV/2024/001", "INV/2024"),
        ("billing-export", "billing"),
        ("jo.smith@example.com", "smith@example.com"),
        ("jo@example.co.uk", "jo@example.co"),
        ("jo+bills@example.com", "bills@example.com"),
        ("https://example.com/pay/now", "https://example.com/pay"),
        ("https://example.com/pay?id=3", "https://example.com/pay"),
        ("MALURI S/B", "MALURI S/"),
        ("AT&T", "AT"),
        ("v1.2.3", "v1.2"),
        ("Café", "Cafe"),
        ("रामायण", "राम"),
        ("राम", "रा"),
        ("삼성", "삼서"),
        ("12 High St Leeds", "12 High St, Leeds"),
        ("AB-12", "AB12"),
        ("1 10.00", "110.00"),
        ("110.00", "1 10.00"),
        ("12 34", "1234"),
        ("12\n34", "12,34"),
        ("12345    67890", "1234567890"),
        ("4111 1111 1111 1111", "411111111111"),
        ("GB82 WEST 1234 5698 7654 32", "GB82 WEST 1234 5698 7654"),
        ("10²", "102"),
        ("7 agents", "007"),
        ("Agent 007", "7"),
        ("Balance -15.00", "15.00"),
        ("a b", ""),
        ("a , b", " \u200b,"),
        ("", "a"),
    ],
)
def test_a_clipped_joined_or_altered_string_is_not_found(text, value):
    assert prints(text, value) == []


def test_codes_that_share_a_prefix_are_told_apart_in_a_long_list():
    printed = Printed("\n".join(f"PRODUCT-{n}" for n in range(300)), None)
    assert all([span.text for span in printed.find(f"product-{n}")] == [f"PRODUCT-{n}"] for n in range(300))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(), st.text())
def test_offsets_point_into_the_original_whatever_surrounds_the_value(before, after):
    start = len(before) + 3
    spans = Printed(f"{before} | Zebra Crossing | {after}", None).find("zebra crossing")
    assert (start, start + 14) in [(span.start, span.end) for span in spans]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab1 -,é語", max_size=60), st.text("ab1 -é語", min_size=1, max_size=5))
def test_a_long_text_prints_what_a_short_one_does(text, value):
    assert prints(text + "\n" + "zz " * 5_000, value) == prints(text + "\nzz", value)
