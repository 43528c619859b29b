from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.evidence import Printed


@pytest.mark.parametrize(
    "written",
    [
        "5 March 2026",
        "March 5th, 2026",
        "Mar. 5, 26",
        "5th of March, 2026",
        "05-Mar-26",
        "05MAR2026",
        "2026-Mar-05",
        "5. März 2026",
        "5 de marzo de 2026",
        "5 марта 2026",
        "2026年3月5日",
        "2026년 3월 5일",
        "05.03.26",
        "3/5/2026",
        "05 - 03 - 2026",
        "2026-03-05",
        "20260305",
    ],
)
def test_a_date_is_found_as_printed(written):
    assert [span.text for span in Printed(f"Date: {written} 10:30", None).find("2026-03-05")] == [written]


@pytest.mark.parametrize(
    "text",
    [
        "INV-2026-03-05",
        "ORD-20260305",
        "120260305",
        "1.5.3.26",
        "5.3.26.1",
        "31 February 2026",
        "5 March 26.50",
        "31/02/2026",
    ],
)
def test_codes_and_amounts_are_not_dates(text):
    assert Printed(text, None).dates() == []


@pytest.mark.parametrize(
    ("text", "locale", "dates"),
    [
        ("03/04/2018", None, ["2018-04-03", "2018-03-04"]),
        ("03/04/2018", "en_IN", ["2018-04-03"]),
        ("03/04/2018", "en_US", ["2018-03-04"]),
        ("25/12/2018", "en_US", ["2018-12-25"]),
        ("26/03/05", "ja_JP", ["2026-03-05"]),
        ("5. maaliskuuta 2026", "fi_FI", ["2026-03-05"]),
        ("15/03/2026-31/03/2026, 15 March 2026", None, ["2026-03-15", "2026-03-31"]),
        ("05-Mar-26,12.50", None, ["2026-03-05"]),
        ("25/12/85", None, ["1985-12-25"]),
    ],
)
def test_a_print_gives_these_dates_under_this_locale(text, locale, dates):
    assert [day.isoformat() for day in Printed(text, locale).dates()] == dates


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.dates(date(2000, 1, 1), date(2039, 12, 31)),
    st.sampled_from(
        ["en_US", "en_IN", "de_DE", "fr_FR", "es_ES", "pt_BR", "ja_JP", "ko_KR", "hi_IN", "hu_HU"]
    ),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_a_date_is_found_as_its_locale_writes_it(day, locale, length):
    assert Printed(format_date(day, length, locale), locale).dates() == [day]


@pytest.mark.parametrize(
    ("text", "value", "found"),
    [
        ("2026-03-05T14:30:00Z", "2026-03-05T14:30:00Z", True),
        ("2026-03-05T14:30:00.250-05:00", "2026-03-05T14:30:00.25-05:00", True),
        ("5 March 2026 at 2:30 p.m.", "2026-03-05T14:30:00+05:30", True),
        ("Time: 14:30\nDate: 05/03/2026", "2026-03-05T14:30:00Z", True),
        ("5 March 2026, 12 AM", "2026-03-05T00:00:00Z", True),
        ("5 March 2026 14:30-15:00", "2026-03-05T14:30:00Z", True),
        ("5 March 2026 14:30 GMT+2", "2026-03-05T14:30:00+02:00", True),
        ("5 March 2026", "2026-03-05T00:00:00Z", False),
        ("5 March 2026 2:30 PM", "2026-03-05T02:30:00Z", False),
        ("5 March 2026 14:30", "2026-03-05T14:30:15Z", False),
        ("5 March 2026 14:30:15", "2026-03-05T14:30:00Z", False),
        ("2026-03-05T14:30:00+05:30", "2026-03-05T14:30:00Z", False),
        ("2026-03-05T14:30:00+05:30", "2026-03-05T05:30:00Z", False),
        ("2026-03-05 14:30:00 -05:00", "2026-03-05T14:30:00Z", False),
        ("5 March 2026 14:30 EST", "2026-03-05T14:30:00Z", False),
        ("2026-03-04 14:30\n2026-03-05 09:00", "2026-03-05T14:30:00Z", False),
    ],
)
def test_a_date_time_needs_its_date_its_time_and_no_other_offset(text, value, found):
    assert bool(Printed(text, None).find(value, "date-time")) is found


@pytest.mark.parametrize("written", ["14:30", "2:30 PM", "2.30pm", "14h30", "14時30分", "14:30:00"])
def test_a_time_is_found_as_printed(written):
    assert [span.text for span in Printed(f"at {written} sharp", None).find("14:30:00Z", "time")] == [written]


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("2:30 p. m.", 14),
        ("오후 2:30", 14),
        ("午後2時30分", 14),
        ("2:30 م", 14),
        ("2:30-4:00 PM", 14),
        ("11:30 to 1 pm", 11),
        ("11:30 – 1:00 AM", 23),
    ],
)
def test_a_time_is_in_the_half_of_the_day_that_is_printed(text, hour):
    assert [each for each in range(24) if Printed(text, None).find(f"{each:02}:30:00Z", "time")] == [hour]


@pytest.mark.parametrize(
    "text", ["Thu Mar  5 14:30:00 UTC 2026", "Thu Mar 5 14:30:00 2026", "[05/Mar/2026:14:30:00 +0000]"]
)
def test_a_moment_is_found_as_logs_write_it(text):
    assert Printed(text, None).dates() == [date(2026, 3, 5)]
    assert Printed(text, None).find("2026-03-05T14:30:00Z", "date-time")


@pytest.mark.parametrize("text", ["«05» марта 2026 г.", "ngày 05 tháng 3 năm 2026"])
def test_a_date_is_found_as_official_papers_write_it(text):
    assert Printed(text, None).dates() == [date(2026, 3, 5)]


def test_the_dates_of_a_range_come_with_their_places():
    printed = Printed("1 May 2026, 2 May 2026, 3 May 2026", None)
    assert list(printed.dates_between(1, 24)) == [((12, 22), (date(2026, 5, 2),))]


def dates_in(text, locale=None):
    return " ".join(day.isoformat() for day in Printed(text, locale).dates())


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Mar 2021 – Present", "2021-03-01"),
        ("marzo de 2021", "2021-03-01"),
        ("03/2021", "2021-03-01"),
        ("2021年3月", "2021-03-01"),
        ("Mar 2021 – Jun 2023", "2021-03-01 2023-06-01 2023-06-30"),
        ("Nov - Feb 2026", "2025-11-01 2026-02-01 2026-02-28"),
        ("Expires 03/2027", "2027-03-01 2027-03-31"),
        ("Expiry: 08/27", "2027-08-01 2027-08-31"),
        ("17 March 2021", "2021-03-17"),
        ("17/03/2021, 2021-03-17, 2021年3月17日, March 17, 2021", "2021-03-17"),
        ("INV-2021-03 and 2021-03-A7", ""),
    ],
)
def test_only_a_month_with_no_day_stands_for_its_first(text, dates):
    assert dates_in(text) == dates


def test_a_month_is_found_in_any_of_its_dates():
    assert Printed("Mar 2021", None).find("2021-03")
    assert Printed("17 March 2021", None).find("2021-03")
    assert not Printed("17 March 2021", None).find("2021-04")


@pytest.mark.parametrize(
    "text",
    [
        "March 1 - 31, 2026",
        "March 1st to 31st, 2026",
        "1-31 March 2026",
        "1.–31. März 2026",
        "du 1er au 31 mars 2026",
        "del 1 al 31 de marzo de 2026",
        "01.-31.03.2026",
        "01.03.–31.03.2026",
        "1 Mar - 31 Mar 2026",
        "March 1 through March 31, 2026",
        "2026年3月1日～31日",
        "2026年3月1日～3月31日",
    ],
)
def test_a_range_gives_its_two_ends(text):
    assert dates_in(f"Period: {text}") == "2026-03-01 2026-03-31"


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Statement for 2026\n03 Mar\tGROCER\t11.83", "2026-03-03"),
        ("Statement for 2026\n28 Dec\tTEA\n03 Jan\tGAS", "2025-12-28 2026-01-03"),
        ("Statement 2025/26\n28 Dec\tTEA\n03 Jan\tGAS", "2025-12-28 2026-01-03"),
        ("Issued 5 Jan 2026\nDec 28\tTEA\nJan 03\tGAS", "2026-01-05 2025-12-28 2026-01-03"),
        ("Issued 20 December 2025, due 10 January", "2025-12-20 2026-01-10"),
        ("Dec 15 - Jan 14, 2026\n12/28\tTEA\n01/03\tGAS", "2025-12-15 2026-01-14 2025-12-28 2026-01-03"),
        ("Closed 01/25/2026. The fee is $40.00.\n01/03\tGAS", "2026-01-25 2026-01-03"),
        ("1 Jan 2025 to 31 Dec 2025\n15 Feb\tTEA", "2025-01-01 2025-12-31 2025-02-15"),
        ("Auszug vom 31.03.2026\n04.03. Miete", "2026-03-31 2026-03-04"),
        ("Born 2 May 1980, seen 1 March 2026, back on 9 March", "1980-05-02 2026-03-01 2026-03-09"),
        ("2026年3月1日 4月15日", "2026-03-01 2026-04-15"),
        ("03 Mar\tGROCER\t11.83", ""),
        ("© 2019 Heron. 03 Mar, $2020", ""),
        ("Table 2003, closed 05 MAY 18", "2018-05-05"),
        ("In 2026 they sold 12 set of cups, 2 set of cups, and 3 may be lost", ""),
    ],
)
def test_a_date_with_no_year_takes_the_documents(text, dates):
    assert dates_in(text) == dates


@pytest.mark.parametrize(
    ("others", "readings"),
    [
        ("25/04/2026", ["2026-04-03"]),
        ("04/25/2026", ["2026-03-04"]),
        ("25/04/2026 and 04/26/2026", ["2026-04-03", "2026-03-04"]),
        ("2026-04-25", ["2026-04-03", "2026-03-04"]),
        ("25.04.2026", ["2026-04-03", "2026-03-04"]),
        ("20/04/77", ["2026-04-03", "2026-03-04"]),
        ("45/04/2026", ["2026-04-03", "2026-03-04"]),
    ],
)
def test_a_documents_own_dates_settle_its_others_where_they_agree(others, readings):
    printed = Printed(f"03/04/2026, {others}", None)
    assert [day for day in ("2026-04-03", "2026-03-04") if printed.find(day)] == readings


def test_the_locale_comes_before_the_documents_own_dates():
    assert dates_in("03/04/2026, 25/04/2026", "en_US") == "2026-03-04 2026-04-25"


@pytest.mark.parametrize("text", ["5. maaliskuuta 2026", "5. března 2026", "5 Μαρτίου 2026", "5 במרץ 2026"])
def test_a_month_is_known_in_many_languages(text):
    assert dates_in(text) == "2026-03-05"


def test_the_rows_order_of_day_and_month_settles_their_year():
    text = "Closed 01/12/2026. The fee is $40.00.\n12/18\tTEA\n01/03\tGAS"
    _, *rows = (readings for _, readings in Printed(text, None).dates_between(0, len(text)))
    assert rows == [(date(2025, 12, 18),), (date(2026, 1, 3),)]
