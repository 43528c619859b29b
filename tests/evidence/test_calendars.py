import pytest

from assay.evidence import Printed
from support.places import DAY, TEXT, faults_in


def dates_in(text, locale=None):
    return " ".join(map(str, Printed(text, locale).dates()))


@pytest.mark.parametrize(
    "text",
    [
        "14 สิงหาคม 2569",
        "วันที่ ๑๔ สิงหาคม พ.ศ. ๒๕๖๙",
        "วันที่ 14 เดือน สิงหาคม พ.ศ. 2569",
        "วันที่14สิงหาคม2569",
        "14 ส.ค.2569",
        "14 ส.ค. 69",
        "14-ส.ค.-69 10:30",
        "14 สค 69",
        "14 สิงหาคม ค.ศ. 2026",
        "วันที่ 14/08/2569",
        "วันที่ 2569-08-14",
        "วันที่ 14/08/69",
        "วันที่ 14/08/26",
        "วันที่ 14/08/2026",
        "๑๔/๐๘/๒๕๖๙",
        "14 August B.E. 2569",
        "14 August BE 2569",
        "August 14, 2569 BE",
        "令和8年8月14日",
        "令和 ８ 年 ０８ 月 １４ 日",
        "令和八年八月十四日",
        "㋿8年8月14日",
        "令和8年(2026年)8月14日",
        "2026年(令和8年)8月14日",
        "二〇二六年八月十四日",
        "令和8.8.14",
        "R8.8.14",
        "発行日 R 8.8.14",
        "Date: R08/08/14",
        "民國115年8月14日",
        "中華民國一百一十五年八月十四日",
        "民國一一五年八月十四日",
        "日期 115/08/14",
    ],
)
def test_another_calendars_date_is_read_as_the_iso_date_alone(text):
    assert dates_in(text) == "2026-08-14"


@pytest.mark.parametrize(
    ("text", "locale", "dates"),
    [
        ("14/08/2569", "th_TH", "2026-08-14"),
        ("14/08/69", "th", "2026-08-14"),
        ("14/08/69", None, "1969-08-14 2069-08-14"),
        (
            "Born 14/08/69, as the passport that was issued to the applicant สม shows",
            None,
            "1969-08-14 2069-08-14",
        ),
        ("29 ก.พ. 2567", None, "2024-02-29"),
        ("14 ส.ค. พ.ศ. 28", None, "1985-08-14"),
        ("1 ส.ค. - 31 ส.ค. 2569", None, "2026-08-01 2026-08-31"),
        ("สิงหาคม 2569", None, "2026-08-01"),
        ("令和元年5月1日", None, "2019-05-01"),
        ("平成22 年06 月 29 日", None, "2010-06-29"),
        ("昭和六十四年一月七日", None, "1989-01-07"),
        ("生年月日 S60.1.2", None, "1985-01-02"),
        ("令和8年8月1日~31日", None, "2026-08-01 2026-08-31"),
        ("令和8年8月分", None, "2026-08-01"),
        ("令和8年2月30日", None, ""),
        ("Upgrade to R8.8.14", None, ""),
        ("115.08.14", "zh_TW", "2026-08-14"),
        ("See 115.08.14", None, ""),
    ],
)
def test_the_document_or_the_locale_says_which_calendar_it_is(text, locale, dates):
    assert dates_in(text, locale) == dates


@pytest.mark.parametrize(
    ("text", "unconverted"),
    [
        ("วันที่ 14 สิงหาคม 2569", "2569-08-14"),
        ("วันที่ 14/08/69", "2069-08-14"),
        ("発行日 令和8.8.14", "2014-08-08"),
    ],
)
def test_the_unconverted_year_is_refused(text, unconverted):
    assert not faults_in(text, {"date": "2026-08-14"}, date=TEXT | DAY)
    assert faults_in(text, {"date": unconverted}, date=TEXT | DAY) == {("not_in_document", "/date")}


@pytest.mark.parametrize("printed", ["14/08/69", "14 ส.ค. 2569", "令和8年8月14日"])
def test_a_text_field_may_keep_the_date_as_it_is_printed(printed):
    assert not faults_in(f"ใบแจ้งหนี้\nDate: {printed}", {"date": printed})
