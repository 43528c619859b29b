"""Items that stand outside the list's tables: cards, labelled blocks, or rows of some other form.

Each is told by a key of the same form as the rows have, or else by labels that name the list's fields.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from assay.checks.places.lists.totals import LineRole, role_in
from assay.evidence.naming import terms_of
from assay.readers.table.fields import CLEAR, Field, ItemList, fit_of
from assay.readers.table.keys import key_column, keys_in
from assay.readers.table.rules import Surroundings
from assay.readers.table.search.cells import Line, Lines
from assay.readers.table.search.labels import labelled_in

_TALLEST_CARD = 16  # In lines.
_TALLEST_TOP = 3
_SHORTEST_SENTENCE = 5  # In words.
_MOST_SENTENCES = 6
_FULL_LINE = 40  # In characters.
_NUMBER = re.compile(r"\d[\d.,/:-]*")
_NAMED_SHARE = 0.6  # Of the printed fields. A block that labels fewer is a letterhead or a summary.


def cards_beside(
    tables: Sequence[Surroundings], items: ItemList, others: Collection[int]
) -> list[list[Line]]:
    """Each as its lines. `others` are the numbers of the lines that the record's other lists have."""
    lines = tables[0].lines
    taken = set(others).union(*(table.own_lines for table in tables))
    free = [line for line in lines.all if line.number not in taken]
    starts = list(_by_keys(tables, free, lines, taken))
    if not starts:
        linked = set[int]().union(*(table.linked_lines for table in tables))
        starts = list(_by_labels([line for line in free if line.number not in linked], items))
    starts = [_top_of(start, previous, lines, taken) for previous, start in pairwise([-1, *starts])]
    cards = []
    for start, following in pairwise([*starts, len(lines.all)]):
        card = [lines.all[start]]
        for line in lines.all[start + 1 : min(following, start + _TALLEST_CARD)]:
            if line.number in taken or (len(card) > 1 and _is_a_total(line)):
                break
            card.append(line)
        cards.append([line for line in card if line.number <= start + 1 or not _is_numbered(line, lines)])
    return cards


def sentences_beside(
    tables: Sequence[Surroundings], items: ItemList, taken: Collection[int]
) -> list[list[Line]]:
    """The first few under the first row that have numbers enough for an item, as a postscript may."""
    lines = tables[0].lines
    first = min(table.layout.rows[0].home.number for table in tables)
    needed = sum(field.is_needed and field.is_number for field in items.fields)
    own = set(taken).union(*(table.own_lines | table.linked_lines for table in tables))
    paragraphs: list[list[Line]] = []
    for line in lines.all[first:] if needed else ():
        if line.number in own or len(line.cells) != 1 or lines.is_furniture(line):
            continue
        if paragraphs and _goes_on(paragraphs[-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    by_text = {" ".join(line.text for line in paragraph): paragraph for paragraph in paragraphs}
    texts = [
        text
        for text in by_text
        if len(text.split()) >= _SHORTEST_SENTENCE and len(_NUMBER.findall(text)) >= needed
    ]
    return [by_text[text] for text in texts[:_MOST_SENTENCES]]


def _goes_on(paragraph: list[Line], line: Line) -> bool:
    """A line that is full, and ends no sentence, goes on in the next."""
    above = paragraph[-1]
    is_next = line.number == above.number + 1 and len(paragraph) < _TALLEST_CARD and line.text[0].isalnum()
    return is_next and len(above.text) >= _FULL_LINE and not above.text.endswith((".", "!", "?"))


def _top_of(start: int, previous: int, lines: Lines, taken: set[int]) -> int:
    """A card may open with a name, above its key. It does if a blank line or the table is just above that."""
    text = lines.grid.document.text
    for top in range(start, max(start - _TALLEST_TOP, previous + 1, 0), -1):
        above, line = lines.all[top - 1], lines.all[top]
        if above.number in taken or above.page != line.page or text.count("\n", above.end, line.start) > 1:
            return top
    return start


def _by_keys(
    tables: Sequence[Surroundings], free: list[Line], lines: Lines, taken: set[int]
) -> Iterator[int]:
    known: set[str] = set()
    for table in tables:
        if (column := key_column(table.regular_rows)) is not None:
            known.update(row.cells[column].text for row in table.layout.rows if column in row.cells)
    for line, keys in keys_in(free, set(known)) if known else ():
        if not known.issuperset(keys):
            known.update(keys)
            above = lines.all[line.number - 1]
            has_a_heading = (
                line.number and above.number not in taken and not above.has_figures and above.cells[1:]
            )
            yield above.number if has_a_heading and not any(map(str.isdigit, above.text)) else line.number


def _by_labels(free: list[Line], items: ItemList) -> Iterator[int]:
    """A card ends where a field is labelled again."""
    printed = [field for field in items.fields if field.is_printed]
    start, named = -_TALLEST_CARD, set[Field]()
    for labelled in labelled_in(free):
        field = max(printed, key=lambda each: fit_of(labelled.label, each))
        if fit_of(labelled.label, field) < CLEAR:
            continue
        number = labelled.lines[0].number
        if field in named or number - start >= _TALLEST_CARD:
            start, named = number, set()
        named.add(field)
        if len(named) - 1 < min(len(printed), max(3, _NAMED_SHARE * len(printed))) <= len(named):
            yield start


def _is_a_total(line: Line) -> bool:
    return "total" in line.text.casefold() and role_in(terms_of(line.cells[0].text)) is LineRole.TOTAL


def _is_numbered(line: Line, lines: Lines) -> bool:
    return lines.is_furniture(line) and role_in(terms_of(line.text)) is LineRole.PAGE
