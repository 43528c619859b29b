"""What full and partial dates are both made of."""

import re
from datetime import date
from typing import NamedTuple

from assay.evidence.folding import RAISED, fold

# A footnote's mark may follow a part of a date, and is no part itself.
GAP = rf"(?:{RAISED}[0-9]{{1,2}}+){{0,2}}+[\s,./-]{{0,4}}(?<!{RAISED})"
ORDINAL = r"(?:\^?(?:st|nd|rd|th|er|o|°))?"
DAY = rf"([0-9]{{1,2}}){ORDINAL}"
DAY_BEFORE = re.compile(rf'(?<![0-9a-z{RAISED}])(?<![0-9][.:]){DAY}"?{GAP}(?:(?:de|of|day of)\s|d\')?\Z')
# A year ends here: it is not the start of an amount, a time of day or a longer code.
END = r"(?![0-9]|[.:][0-9]|(?!t[0-9])[a-z]+[0-9])"
# What comes before digits that continue an identifier, as in INV-2024-01-05.
CODE_BEFORE = re.compile(r"(?<=[0-9a-z][-/_])(?<!date-)(?<!dated-)(?<!dt-)|(?<=[a-z])(?<!date)|(?<=[0-9]\.)")
_UNTIL = "to|through|thru|until|till|and|&|bis|bis zum|und|au|et|al|a|à|até|y|e|tot|t/m|s/d|do|по|до|til"
RANGE_LINK = fold(rf"(?: {{0,2}}[-~〜至] {{0,2}}| (?:{_UNTIL}) (?:the )?|から|부터 ?)")
REACH = 24


class PrintedDate(NamedTuple):
    start: int
    end: int
    readings: tuple[date, ...]
    # False for a print such as `2 set 50`, which is more likely a quantity and a price.
    certain: bool = True
    has_day: bool = True
    has_year: bool = True


class MonthName(NamedTuple):
    start: int
    end: int
    number: int


def read_date(year: str, month: str | int, day: str | int) -> tuple[date, ...]:
    """Nothing if there is no such date, and two where its century is in doubt."""
    if len(str(day)) > 2:
        return ()
    try:
        return tuple([date(full, int(month), int(day)) for full in _full_years(year)])
    except ValueError:
        return ()


def _full_years(digits: str) -> tuple[int, ...]:
    year = int(digits)
    if len(digits) != 2:
        return (year,) if year >= 1000 else ()
    # 55 may be a year of birth or of maturity; 26 and 85 leave little doubt.
    return (2000 + year,) if year < 40 else (1900 + year, 2000 + year) if year < 70 else (1900 + year,)
