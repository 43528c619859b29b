"""What a list's items are made of, so that one can be recognised in any layout."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from enum import Enum, auto
from functools import cached_property

from assay.checks.places.lists.grid_line import GridLine, has_letters
from assay.checks.places.lists.items import ItemField, ListItem, ValueSort
from assay.checks.places.lists.printed_list import PrintedList
from assay.documents.lines import has_digits

_MOSTLY = 0.9  # Of the items. What holds for so many holds for the list, whatever a few slips say.
_FEWEST_KEYS = 8  # Fewer values are all different, or all of one form, by chance.
_SHORTEST_KEY = 6  # In characters. `A12` may be anything.
_MOST_FORMS = 4
_MOST_LAYOUTS = 32
_ITEMS_SAMPLED = 1_000
_USES_OF_A_CHOICE = 3  # On average. A column of states or makes repeats its values, and one of names doesn't.
_DATE = re.compile(r"\d{1,4}([-/.] ?)\w{1,9}\1\d{2,4}|\d{1,2} \w{3,9}\.? \d{4}|\w{3,9}\.? \d{1,2}, \d{4}")
_NUMBER = re.compile(r"\W*\d[\d.,'’ ]*\W*")
_RUN = re.compile(r"(\d+)|([^\W\d_]+)|.")


class CellKind(Enum):
    WORDS = auto()
    DATE = auto()
    NUMBER = auto()
    CODE = auto()  # Any other text with digits.


def kind_of(text: str) -> CellKind:
    if not has_digits(text):
        return CellKind.WORDS
    if _DATE.fullmatch(text):
        return CellKind.DATE
    return CellKind.NUMBER if _NUMBER.fullmatch(text) else CellKind.CODE


def texts_of(line: GridLine) -> list[str]:
    """Those of its cells, in the spelling in which they are compared."""
    return [plain(line.text_of(cell)) for cell in line.cells]


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


class ListContents:
    def __init__(self, printed: PrintedList) -> None:
        self._printed = printed

    def could_be_an_item(self, texts: Iterable[str]) -> bool:
        """Whether the cells, in any order, are of the kinds that some item's values are."""
        kinds = Counter(map(kind_of, texts))
        return any(layout <= kinds for layout in self._layouts)

    def has_a_choice(self, texts: Iterable[str]) -> bool:
        """Whether one is a value that the items have again and again, such as a state."""
        return not self._choices.isdisjoint(texts)

    def is_about_an_item(self, texts: Iterable[str]) -> bool:
        """Whether they have an item's key, or two of its values of which one is no other item's."""
        known = {text for text in texts if text in self._holders}
        if self.has_a_key(known):
            return True
        only_holders = (self._holders[text][0] for text in known if len(self._holders[text]) == 1)
        return any(len(known & _texts_in(item)) > 1 for item in only_holders)

    def has_a_key(self, texts: Collection[str]) -> bool:
        return any(text in self._columns[field] for field in self.key_fields for text in texts)

    def has(self, text: str) -> bool:
        return plain(text) in self._holders

    @cached_property
    def key_fields(self) -> list[ItemField]:
        """Those that tell one item from another, as a name or a serial number does."""
        fields = []
        for field, uses in self._columns.items():
            is_distinct = len(uses) >= max(_FEWEST_KEYS, _MOSTLY * uses.total())
            # A short number, such as a row's, is some other figure on any page.
            names = [text for text in uses if kind_of(text) is not CellKind.DATE and _may_name(text)]
            if field.sort is ValueSort.TEXT and is_distinct and len(names) >= _MOSTLY * len(uses):
                fields.append(field)
        return fields

    @cached_property
    def key_pattern(self) -> re.Pattern[str] | None:
        """It matches whatever has the form of a key that is a code, as `CL-20417` is."""
        forms = []
        for field in self.key_fields:
            keys = [item.values[field].span.text for item in self._printed.items if field in item.values]
            forms += _usual_forms(keys, keep_letters=True) or _usual_forms(keys, keep_letters=False)
        return re.compile(rf"(?<![\w/-])(?:{'|'.join(forms)})(?![\w/-])") if forms else None

    @cached_property
    def usual_fields(self) -> list[ItemField]:
        """Those that nearly every item prints for itself, and doesn't take from a heading."""
        printed = self._printed
        uses = Counter(each.field for item in printed.samples for each in printed.row_values(item))
        return [field for field, count in uses.items() if count >= _MOSTLY * len(printed.samples)]

    @cached_property
    def _layouts(self) -> list[Counter[CellKind]]:
        """How many cells of each kind an item's values take in its line."""
        layouts = Counter[frozenset[tuple[CellKind, int]]]()
        items = self._printed.items
        for item in items[:: 1 + len(items) // _ITEMS_SAMPLED]:
            line = self._printed.grid.line(item.home)
            kinds = Counter(kind_of(plain(line.text_of(cell))) for cell in line.cells if item.claims(cell))
            if kinds.total() > 1:
                layouts[frozenset(kinds.items())] += 1
        return [Counter(dict(layout)) for layout, _ in layouts.most_common(_MOST_LAYOUTS)]

    @cached_property
    def _choices(self) -> set[str]:
        choices = set[str]()
        for uses in self._columns.values():
            if uses.total() >= _USES_OF_A_CHOICE * len(uses):
                choices.update(text for text in uses if has_letters(text) and len(text) > 1)
        return choices

    @cached_property
    def _columns(self) -> dict[ItemField, Counter[str]]:
        columns = defaultdict[ItemField, Counter[str]](Counter)
        for item in self._printed.items:
            for field, value in item.values.items():
                columns[field][plain(value.span.text)] += 1
        return columns

    @cached_property
    def _holders(self) -> dict[str, list[ListItem]]:
        holders = defaultdict[str, list[ListItem]](list)
        for item in self._printed.items:
            for text in _texts_in(item):
                holders[text].append(item)
        return dict(holders)


def _texts_in(item: ListItem) -> set[str]:
    return {plain(value.span.text) for value in item.values.values()}


def _may_name(text: str) -> bool:
    return has_letters(text) or len(text) >= _SHORTEST_KEY


def _usual_forms(keys: list[str], *, keep_letters: bool) -> list[str]:
    """The few patterns that nearly all the keys have, or none. Bare digits are no distinctive form."""
    codes = [key for key in keys if len(key) >= _SHORTEST_KEY and kind_of(key) is CellKind.CODE]
    forms = Counter(_form_of(key, keep_letters=keep_letters) for key in codes).most_common(_MOST_FORMS)
    return [form for form, _ in forms] if sum(uses for _, uses in forms) >= _MOSTLY * len(keys) else []


def _form_of(key: str, *, keep_letters: bool) -> str:
    """`CL-20417` gives a pattern for `CL-` and five digits, or for any two letters in place of `CL`."""
    parts = []
    for run in _RUN.finditer(key):
        if run[1]:
            parts.append(rf"\d{{{len(run[1])}}}")
        elif run[2] and not keep_letters:
            parts.append(rf"[^\W\d_]{{{len(run[2])}}}")
        else:
            parts.append(re.escape(run[0]))
    return "".join(parts)
