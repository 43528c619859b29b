"""A chart, as its titles, its labels and a table of the values that it draws."""

import re
from collections.abc import Collection, Iterator
from datetime import date
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Cell, Grid, Row, plain
from assay.documents.formats.office.figures import shown_figure
from assay.documents.formats.office.figures.dates import MAC_EPOCH, USUAL_EPOCH
from assay.documents.formats.office.figures.numbers import number_of
from assay.documents.formats.office.markup import attribute, child, integer, is_true, sheet_name_in
from assay.documents.pieces import Unread, require_dense

_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d+)?(?:[eE][-+]?\d\d?)?")


def chart_blocks(chart: Element, shown_sheets: Collection[str]) -> Iterator[Block]:
    """The values are left out if they are the cells of `shown_sheets`, which are read already."""
    for text in (*chart.iterfind(".//title/tx"), *chart.iterfind(".//dLbl/tx")):
        for paragraph in text.findall("rich/p") or [text]:
            # A field, such as `[VALUE]`, is no run. A title that comes from a cell has no runs at all.
            words = paragraph.findall("r/t") or paragraph.findall(".//v")
            yield plain("".join(each.text or "" for each in words))
    sources = {_sheet_of(reference.text or "") for reference in chart.iter("f")}
    # A range that is given by its name has no sheet.
    if shown_sheets and sources and all(name in shown_sheets for name in sources - {"", "[0]"}):
        yield from (plain(name.text or "") for name in chart.iterfind(".//ser/tx/v"))  # Those typed in.
    else:
        yield _table(chart)


def _sheet_of(reference: str) -> str:
    """From `'Q1 sales'!$B$2:$B$9`, or from several such in brackets."""
    name, mark, _ = reference.removeprefix("(").partition("!")
    return sheet_name_in(name) if mark else ""


def _table(chart: Element) -> Grid | Unread:
    """A row for each category, and a column for each series."""
    epoch = MAC_EPOCH if is_true(attribute(chart, "date1904")) else USUAL_EPOCH
    names = [""]
    rows: dict[tuple[int, str], dict[int, str]] = {}
    for series in chart.iterfind("chart/plotArea/*/ser"):
        categories = _values(child(series, "cat"), epoch) or _values(child(series, "xVal"), epoch)
        values = _values(child(series, "val"), epoch) or _values(child(series, "yVal"), epoch)
        for index, value in values.items():
            rows.setdefault((index, categories.get(index, "")), {})[len(names)] = value
        names.append(series.findtext("tx//v", ""))
    if not rows:
        return Unread("A chart's values could not be read. Save the file as a PDF.")
    require_dense(len(rows) * len(names), sum(map(len, rows.values())))
    table = [_row(names, is_heading=True)]
    for (_, category), values in sorted(rows.items()):
        table.append(_row([category, *(values.get(column, "") for column in range(1, len(names)))]))
    return Grid(table)


def _row(texts: list[str], *, is_heading: bool = False) -> Row:
    return Row([Cell([plain(text)]) for text in texts], is_heading)


def _values(source: Element, epoch: date) -> dict[int, str]:
    """The copy that the chart keeps of its workbook's cells, by place. A category may have several levels."""
    number_format = source.findtext(".//formatCode")
    levels: dict[int, list[str]] = {}
    for point in source.iter("pt"):
        value = point.findtext("v", "")
        if number_format is not None and _NUMBER.fullmatch(value):
            value = shown_figure(number_of(value), point.get("formatCode", number_format), epoch)
        levels.setdefault(integer(point.get("idx")), []).append(value)
    return {index: " ".join(reversed(values)) for index, values in levels.items()}
