"""A chart in a Word or PowerPoint file, as its titles and a table of the values that it draws."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from xml.etree.ElementTree import Element

from assay.documents.formats.office_parts import attribute, child, integer, is_true
from assay.documents.formats.office_text import Block, Cell, Grid, Row, plain
from assay.documents.pieces import Unread, require_dense

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\[\]]*\]')
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_DAYS = range(61, 2_900_000)  # From March 1900, since Excel counts a leap day before it.


def chart_blocks(chart: Element) -> Iterator[Block]:
    """A row for each category, and a column for each series."""
    for text in chart.iterfind(".//title/tx"):
        for paragraph in text.findall("rich/p") or [text]:
            yield plain("".join(each.text or "" for each in paragraph.iter() if each.tag in ("t", "v")))
    is_1904 = is_true(attribute(chart, "date1904"))
    epoch = date(1904, 1, 1) if is_1904 else date(1899, 12, 30)
    names = [""]
    rows: dict[tuple[int, str], dict[int, str]] = {}
    for series in chart.iterfind("chart/plotArea/*/ser"):
        categories = _values(child(series, "cat"), epoch) or _values(child(series, "xVal"), epoch)
        values = _values(child(series, "val"), epoch) or _values(child(series, "yVal"), epoch)
        for index, value in values.items():
            rows.setdefault((index, categories.get(index, "")), {})[len(names)] = value
        names.append(series.findtext("tx//v", ""))
    if not rows:
        yield Unread("A chart's values could not be read. Save the file as a PDF.")
        return
    require_dense(len(rows) * len(names), sum(map(len, rows.values())))
    table = [_row(names, is_heading=True)]
    for (_, category), values in sorted(rows.items()):
        table.append(_row([category, *(values.get(column, "") for column in range(1, len(names)))]))
    yield Grid(table)


def _row(texts: list[str], *, is_heading: bool = False) -> Row:
    return Row([Cell([plain(text)]) for text in texts], is_heading)


def _values(source: Element, epoch: date) -> dict[int, str]:
    """The copy that the chart keeps of its workbook's cells, by place. A category may have several levels."""
    number_format = source.findtext(".//formatCode")
    levels: dict[int, list[str]] = {}
    for point in source.iter("pt"):
        value = point.findtext("v", "")
        if number_format is not None and _NUMBER.fullmatch(value):
            value = _shown(float(value), point.get("formatCode", number_format), epoch)
        levels.setdefault(integer(point.get("idx")), []).append(value)
    return {index: " ".join(reversed(values)) for index, values in levels.items()}


def _shown(number: float, number_format: str, epoch: date) -> str:
    codes = _LITERAL.sub("", number_format[:255]).lower()
    if ("y" in codes or "d" in codes) and _DAYS.start <= number < _DAYS.stop:
        return str(epoch + timedelta(days=int(number)))
    return f"{number * 100:.15g}%" if "%" in codes else f"{number:.15g}"
