"""A number as its format shows it, in a workbook's cell or in a chart.

Libraries that apply Excel's formats imitate one locale, and so give `3/5/26` and `1,234`. Evidence needs the
same precision in a form that can be read without a locale.
"""

from datetime import date
from decimal import Decimal

from assay.documents.formats.office.figures.dates import is_date, shown_date
from assay.documents.formats.office.figures.numbers import shown_number, shows_digits
from assay.documents.formats.office.figures.sections import LITERAL, first_section, literals, section_for


def shown_figure(number: Decimal, number_format: str, epoch: date) -> str:
    """`epoch` is the day from which the workbook counts dates."""
    code = section_for(number, number_format).code
    if is_date(code):
        return shown_date(number, code, epoch)
    if not number and literals(code).strip(" $€£¥₹").endswith(("-", "–", "—")):  # An accountant's zero.
        code = first_section(number_format).code
    if shows_digits(code):
        return shown_number(number, code)
    # The same words for every number, as under `"Yes";;"No"`, or nothing at all.
    return LITERAL.sub(lambda literal: "".join(literal.groups("")), code)
