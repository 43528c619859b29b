"""A list's fields, its items and their printed values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from assay import pointers
from assay.checks.places.lists.grid_line import GridCell, GridLine, has_letters
from assay.contracts.shapes import Number, Origin, Shape, Text
from assay.documents.document import Span
from assay.evidence.folding import fold
from assay.evidence.naming import FieldName, Term, name_of
from assay.evidence.printed import Value
from assay.evidence.quotes import format_of

TALLEST_ITEM = 12
"""In lines. A value farther than this from its item's line was fetched from another table."""

_DEEPEST_FIELD = 3  # Objects within an item. A schema may refer to itself without end.


class ValueSort(Enum):
    NUMBER = auto()
    DATE = auto()
    TEXT = auto()


@dataclass(frozen=True, eq=False)
class ItemField:
    """One field of a list's items. A list of bare values has one, whose key is empty."""

    key: str
    """A pointer from the item."""
    name: FieldName
    shape: Shape
    sort: ValueSort
    format: str | None

    @cached_property
    def is_summable(self) -> bool:
        """Whether its column may have a total. A count's total is too small to tell anything by."""
        return self.sort is ValueSort.NUMBER and self.name.terms.isdisjoint({Term.NUMBER, Term.QUANTITY})

    @cached_property
    def is_wording(self) -> bool:
        """Whether it says in words what the item is."""
        terms = self.name.terms
        return (
            self.sort is ValueSort.TEXT and bool(terms) and terms <= {Term.ITEM, Term.NAME, Term.DESCRIPTION}
        )

    @cached_property
    def is_amount(self) -> bool:
        return self.is_summable and not self.name.terms.isdisjoint({Term.AMOUNT, Term.TOTAL})

    @property
    def quoted(self) -> str:
        """For a message."""
        return f"`{self.key[1:]}`" if self.key else "The item"


@dataclass(slots=True, eq=False)
class ItemValue:
    field: ItemField
    value: Value
    spans: tuple[Span, ...]
    """One for each line, if it wraps in its cell."""
    line: int

    @property
    def span(self) -> Span:
        return self.spans[0]

    @property
    def magnitude(self) -> Decimal | None:
        return None if isinstance(self.value, str) else Decimal(self.value).copy_abs()

    @property
    def is_implied(self) -> bool:
        """Whether a row that prints nothing here means this: a quantity of one, or an amount of none."""
        return self.value == (1 if Term.QUANTITY in self.field.name.terms else 0)

    def overlaps(self, extent: Span | GridCell) -> bool:
        for each in self.spans:  # noqa: SIM110 (It is called for every pair of cells, and `any` is slower.)
            if each.start < extent.end and extent.start < each.end:
                return True
        return False


@dataclass(slots=True, eq=False)
class ListItem:
    path: str
    values: dict[ItemField, ItemValue] = field(default_factory=dict)
    """Those that are printed."""
    blanks: list[ItemField] = field(default_factory=list)
    """The fields that are null, left out or at their default."""
    unplaced: str = ""
    """Its texts that have no print, such as a choice from an enum, folded and joined."""
    is_misread: bool = False
    """Whether a value that should be printed isn't."""
    home: int = 0
    """The line that has most of its values."""
    position: int = 0
    """Among the items, in the order of the page."""

    def beside(self, value: ItemValue) -> list[ItemValue]:
        """Its other values."""
        return [each for each in self.values.values() if each is not value]

    def overlapping(self) -> set[ItemValue]:
        """Its values whose print is another's too, in whole or in part."""
        found, furthest = set[ItemValue](), None
        for value in sorted(self.values.values(), key=lambda each: each.span.start):
            if furthest and value.span.start < furthest.span.end:
                found |= {furthest, value}
            if furthest is None or value.span.end > furthest.span.end:
                furthest = value
        return found

    def accounts_for(self, span: Span) -> bool:
        """Whether the print is one of its values, with evidence or without."""
        is_unplaced = self.unplaced and has_letters(span.text) and fold(span.text).strip() in self.unplaced
        return bool(is_unplaced) or self.claims(span)

    def holder_of(self, extent: Span | GridCell) -> ItemValue | None:
        """The first of its values that is printed there."""
        for each in self.values.values():
            if each.overlaps(extent):
                return each
        return None

    def claims(self, extent: Span | GridCell) -> bool:
        return self.holder_of(extent) is not None


def prints_of_sort(line: GridLine, cell: GridCell, sort: ValueSort) -> list[Span]:
    """What the cell has that could be a value of this sort."""
    if sort is ValueSort.NUMBER:
        return [each.span for each in line.numbers_in(cell) if not is_in_date(line, each.span)]
    if sort is ValueSort.DATE:
        return [each for each in line.dates if cell.start <= each.start < cell.end]
    return [line.span_of(cell)] if any(map(str.isalnum, line.text_of(cell))) else []


def is_in_date(line: GridLine, span: Span) -> bool:
    return any(each.start <= span.start < each.end for each in line.dates)


def is_zero(span: Span) -> bool:
    return not any(character.isdecimal() and int(character) for character in span.text)


def fields_of(shape: Shape | None, root: Shape, item: str, key: str) -> Iterator[ItemField]:
    """Those whose values are printed. A list within an item is a list of its own."""
    if shape is None:
        return
    printed = [each for each in shape.variants if isinstance(each, Text | Number)]
    if any(each.origin is Origin.DOCUMENT for each in printed):
        sort = ValueSort.TEXT
        if any(isinstance(each, Number) for each in printed):
            sort = ValueSort.NUMBER
        elif format_of(shape) in ("date", "date-time"):
            sort = ValueSort.DATE
        yield ItemField(key, name_of(root, item + key), shape, sort, format_of(shape))
    elif key.count("/") < _DEEPEST_FIELD:
        for name, child in shape.fields().items():
            yield from fields_of(child, root, item, pointers.join(key, name))
