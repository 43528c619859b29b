"""Values that a line gives for all the rows under it, as `Order PO-311` does."""

import re
from collections.abc import Iterator

from assay.checks.places.lists.faults import ItemFault
from assay.checks.places.lists.grid_line import GridLine, has_letters
from assay.checks.places.lists.items import ItemField, ItemValue, ListItem, ValueSort
from assay.checks.places.lists.printed_list import PrintedList
from assay.documents.document import Span
from assay.documents.lines import has_digits

_SECTION_REACH = 60  # In lines above the first item.
_MOST_LABELS = 8
_RUNS = re.compile(r"(\d+)|[^\W\d_]+(?: [^\W\d_]+)*")


def wrong_sections(printed: PrintedList) -> Iterator[tuple[ListItem, ItemFault]]:
    """Each item that has a value from such a line, but not from the nearest one above it."""
    for field in printed.fields:
        items = [item for item in printed.items if field in item.values]
        apart = [item for item in items if _is_on_a_line_apart(printed, item.values[field])]
        if len(apart) == len(items) > 1 and field.sort is not ValueSort.NUMBER:
            yield from _wrong_sections(printed, field, items)


def _is_on_a_line_apart(printed: PrintedList, value: ItemValue) -> bool:
    return value.line not in printed.at_home and len(value.spans) == 1


def _wrong_sections(
    printed: PrintedList, field: ItemField, items: list[ListItem]
) -> Iterator[tuple[ListItem, ItemFault]]:
    grid = printed.grid
    cited = {item.values[field].line: item.values[field] for item in items}
    if max(cited) > items[-1].home:  # Then the lines stand under their rows, and are no headings.
        return
    forms = {}
    for number, value in cited.items():
        label = grid.line(number).text[: max(0, value.span.start - grid.line(number).start)].lstrip()
        if has_letters(label) and not has_digits(label):
            forms[label] = _form_of(value.span.text)

    heading: Span | None = None
    top = max(0, items[0].home - _SECTION_REACH)
    for item in items:
        for number in range(top, item.home):
            if number in cited:
                heading = cited[number].span
            elif number not in printed.lines:
                heading = _as_heading(grid.line(number), forms) or heading
        top, value = item.home + 1, item.values[field]
        if heading is None or heading == value.span:
            continue
        line = grid.line(grid.number_at(heading.start))
        near = grid.prints_near(value.value, field.format, line.number, 1)
        if not any(line.start <= each.start < line.end for each in near):
            yield item, ItemFault(field, "comes from the heading of other rows", line, heading)


def _as_heading(line: GridLine, forms: dict[str, str]) -> Span | None:
    """The value in a line that is worded as the known headings are: one label, and a value of one form."""
    text = line.text.lstrip()
    for label in list(forms)[:_MOST_LABELS]:
        if text.startswith(label) and (cell := line.cell_at(line.end - len(text) + len(label))):
            start = line.end - len(text) + len(label)
            rest = line.text[start - line.start : (cell.end if line.has_columns else line.end) - line.start]
            if rest and _form_of(rest).startswith(forms[label]):
                return Span(start, start + len(rest), rest)
    return None


def _form_of(text: str) -> str:
    """`PO-311` and `QR-4` both give `a-9`."""
    return _RUNS.sub(lambda run: "9" if run[1] else "a", text)
