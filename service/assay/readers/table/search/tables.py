"""What the search gives: layouts, each with its headings and all the rows that are printed under them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from assay.readers.table.search.cells import Cell, Line

_NO_YEAR = re.compile(r"(?<!\d)(?!20\d\d(?!\d))\d+")


@dataclass(slots=True, eq=False)
class Row:
    home: Line
    """The line that has most of its cells."""
    cells: dict[int, Cell]
    """By column."""
    lines: list[Line]
    """All that belong to it, in order."""
    wrapped: dict[int, list[Cell]] = field(default_factory=dict)
    """For a cell whose text had no room on one line, its pieces in order."""
    stacked: dict[int, list[Cell]] = field(default_factory=dict)
    """The same with all else that stands in the row's column, such as a remark under a product's name."""
    is_odd: bool = False
    """Whether it stands among the rows and has figures, but isn't laid out as they are."""
    title: Line | None = None
    """The last line above it that could name its section."""
    heading: tuple[Line, ...] = ()

    @property
    def section(self) -> str:
        """Its title with no numbers but years, so that the pages and units of one section are one."""
        return _NO_YEAR.sub("", self.title.text) if self.title else ""

    def further_lines(self, column: int) -> tuple[bool, bool]:
        """Whether its cell wraps, and whether more stands under that."""
        wrapped, stacked = (
            len(each[column]) if column in each else 1 for each in (self.wrapped, self.stacked)
        )
        return wrapped > 1, stacked > wrapped

    @property
    def other_lines(self) -> Iterator[Line]:
        return (line for line in self.lines if line is not self.home)


@dataclass(kw_only=True, eq=False)
class TableLayout:
    """The tables of a document that have the same headings, as one."""

    headings: tuple[str, ...]
    """One for each column. It is empty where none is printed."""
    rows: list[Row]
    totals: list[Line] = field(default_factory=list)
    """The lines among and under its rows that sum them up."""
    is_receipt: bool = False
    """If so, nothing is aligned, and the headings only say what each part of a line seems to be."""
