"""One place in a record, as the page shows it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from assay.contracts.shapes import Shape, either
from assay.jsonvalues import Json
from assay.web.forms.controls import Control, text_in
from assay.web.forms.values import choices_of, takes_date, takes_number, takes_text
from assay.web.wording import words

ACRONYMS = frozenset({"ID", "URL"})
"""Those that a label spells in capitals, whether or not the contract does."""


@dataclass(kw_only=True, eq=False, repr=False)
class Field:
    """Every value has one, even where the schema refuses it."""

    address: str
    """Its name in the page and in edits, which never changes."""
    pointer: str | None
    """Where it is in the edited record. None once it is removed."""
    origin: str | None
    """Where it was in the record that the edits start from. None if it is new."""
    label: str
    shape: Shape
    control: Control
    start: Json
    """Its value before the edits."""
    value: Json = None
    parent: "Field | None" = None
    row: "Field | None" = None
    """The row of a grid that it is, or is in."""
    is_required: bool = False
    is_entry: bool = False
    """An item of a list, or a key that the schema doesn't name."""
    children: list["Field"] = field(default_factory=list)
    blank_row: "Field | None" = None
    """For a grid, a new row. Its address ends in `*`, and its cells stand for the columns."""

    @property
    def is_group(self) -> bool:
        return self.control in (Control.OBJECT, Control.GRID, Control.LIST)

    @property
    def text(self) -> str:
        """What its control holds before the edits. The page's script puts those in."""
        return text_in(self.control, self.start)

    @property
    def options(self) -> dict[str, Json]:
        """By their text. A value that is not allowed is among them, or showing the form would change it."""
        return {text_in(self.control, each): each for each in (None, *choices_of(self.shape), self.start)}

    @property
    def kind(self) -> str:
        if takes_date(self.shape):
            return "date"
        return "number" if takes_number(self.shape) and not takes_text(self.shape) else "text"

    @property
    def has_room(self) -> bool:
        """Whether this is a list that may have one more item."""
        size = len(self.value) if isinstance(self.value, list) else 0
        roomy = [each for each in self.shape.lists if each.max_items is None or size < each.max_items]
        return self.control is Control.LIST and bool(
            either([each.member(str(size)) for each in roomy]).variants
        )

    @property
    def is_map(self) -> bool:
        return isinstance(self.start, dict) and any(each.is_map for each in self.shape.objects)

    @property
    def may_go(self) -> bool:
        """Whether it has a button that removes it. A value is emptied instead, and a list loses its items."""
        is_optional = self.shape.nullable or not self.is_required
        return self.is_entry or (self.control is Control.OBJECT and is_optional and self.start is not None)

    @cached_property
    def cells(self) -> list["Field"]:
        return [each for each in self.walk() if not each.is_group]

    @property
    def columns(self) -> list["Field"]:
        return self.blank_row.cells if self.blank_row else []

    @property
    def grid(self) -> "Field | None":
        """The grid that it is in."""
        return self.row and self.row.parent

    @cached_property
    def column(self) -> "Field | None":
        """For a cell, the cell of the blank row that stands for its column."""
        if self.is_group or not (self.row and self.grid):
            return None
        return self.grid.columns[self.row.cells.index(self)]

    @property
    def row_number(self) -> int | None:
        """Counted from 1, among the rows that are left."""
        return int(self.row.pointer.rpartition("/")[2]) + 1 if self.row and self.row.pointer else None

    def walk(self, *, into_grids: bool = True) -> Iterator["Field"]:
        yield self
        if into_grids or self.control is not Control.GRID:
            for child in self.children:
                yield from child.walk(into_grids=into_grids)


def label_for(key: str, shape: Shape, acronyms: Collection[str] = ACRONYMS) -> str:
    # Generated schemas title a field with its own name, and an object or an enum with its class's.
    title = shape.keywords.get("title")
    is_own = isinstance(title, str) and title.strip() and not (shape.objects or shape.is_choice)
    return str(title) if is_own and str(title).lower() != words(key).lower() else words(key, acronyms)
