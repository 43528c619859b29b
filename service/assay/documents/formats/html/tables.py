"""A page's tables, as rows whose cells line up."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from selectolax.lexbor import LexborNode

from assay.documents.formats.html.line import EDGE
from assay.documents.formats.html.looks import Look
from assay.documents.lines import has_digits
from assay.documents.pieces import (
    SparseRow,
    TextBlock,
    TextWriter,
    holds_for_each_row,
    lined_up,
    require_dense,
)

# Until the text is whole and offsets are known, each row of a table holds one of these. They are lone
# surrogates, which no parsed page holds.
_FIRST_ROW, _HEADING_ROW, _OTHER_ROW = "\ud800", "\ud801", "\ud802"
_ROW_MARK = re.compile(f"[{_FIRST_ROW}{_HEADING_ROW}{_OTHER_ROW}]")
_MAX_SPAN = 1000  # As in the HTML standard.

_TextIn: TypeAlias = Callable[[LexborNode], str]


class _TallCell(NamedTuple):
    """A cell that takes up its columns in the rows below too."""

    start: int
    end: int
    last_row: int
    text: str


def with_tables(marked: str, guessed_encoding: str | None) -> TextBlock:
    writer = TextWriter()
    for line in marked.split("\n"):
        if _FIRST_ROW in line:
            writer.end_table()
        if _ROW_MARK.search(line):
            writer.add_row(_ROW_MARK.sub("", line), is_heading=_HEADING_ROW in line)
        else:
            writer.add_line(line)
    return writer.finish(guessed_encoding)


def rows_of(table: LexborNode, looks: Mapping[int, Look], text_in: _TextIn) -> Iterator[str]:
    for caption in table.css("caption"):
        if caption.mem_id in looks:
            yield f"{EDGE}{text_in(caption)}{EDGE}"
    rows = list(_laid_out(table, looks, text_in))
    mark = _FIRST_ROW
    for (row, is_heading), line in zip(rows, lined_up([row for row, _ in rows]), strict=True):
        if row.width == 1:  # It only arranges the page, so it keeps its own line breaks.
            yield row.cells[0]
        else:
            yield (_HEADING_ROW if is_heading else mark) + line
            mark = _OTHER_ROW


def _laid_out(
    table: LexborNode, looks: Mapping[int, Look], text_in: _TextIn
) -> Iterator[tuple[SparseRow, bool]]:
    """The rows that hold text, with each cell in the column where a browser would start it.

    Each comes with whether it is marked as a heading.
    """
    shown = (row for row in table.css("tr") if row.mem_id in looks)
    tall: list[_TallCell] = []
    cell_count = covered_count = 0
    for number, row in enumerate(shown):
        cells = [cell for cell in row.iter() if cell.mem_id in looks]
        if not cells:
            continue
        # The leftmost is last, to be taken first.
        above = sorted((each for each in tall if each.last_row >= number), reverse=True)
        tall = list(above)
        cell_count, covered_count = cell_count + len(cells), covered_count + len(above)
        require_dense(covered_count, cell_count)
        texts, column = {each.start: each.text for each in above if each.text}, 0
        for cell in cells:
            while above and above[-1].start <= column:
                column = max(column, above.pop().end)
            if (text := text_in(cell)).replace(EDGE, "").strip():
                texts[column] = text
            start, column = column, column + _span(cell, "colspan")
            if (height := _span(cell, "rowspan")) > 1:
                # A name holds for each row that it spans. An amount is theirs together, and is said once.
                is_repeated = holds_for_each_row(text) and start in texts
                tall.append(_TallCell(start, column, number + height - 1, text if is_repeated else ""))
        if column > 1:
            texts = {at: text.replace(EDGE, " ") for at, text in texts.items()}
        if texts:
            yield (
                SparseRow(dict(sorted(texts.items())), width=max(column, max(texts) + 1)),
                _is_heading(row, cells),
            )


def _is_heading(row: LexborNode, cells: list[LexborNode]) -> bool:
    """A row of totals is often set in `<th>` too, so outside `<thead>` a heading has no digits."""
    if row.parent and row.parent.tag == "thead":
        return True
    return all(cell.tag == "th" for cell in cells) and not has_digits(row.text())


def _span(cell: LexborNode, name: str) -> int:
    written = (cell.attributes.get(name) or "").strip()[:5]
    return min(max(int(written), 1), _MAX_SPAN) if written.isdecimal() else 1
