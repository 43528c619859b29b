"""Conditional formats, where they hide a cell, reveal it or strike it out.

A file doesn't say which of its rules hold. Those that compare cells and constants are worked out here.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from openpyxl.utils.cell import column_index_from_string

from assay.documents.formats.office.figures.sections import COMPARISONS
from assay.documents.formats.office.sheets.cells import PLAIN, Cell, Missing, Style, shown, spans_of
from assay.documents.formats.office.sheets.grid import ConditionalFormat, Finder, Place, Sheet
from assay.documents.pieces import Unread

_LONGEST_FORMULA = 500
_REFERENCE = re.compile(r"(\$?)([A-Z]{1,3})(\$?)(\d{1,7})")
_OPERAND = r'(@|\$?[A-Z]{1,3}\$?\d{1,7}|-?\d+(?:\.\d+)?|"[^"]*"|TRUE|FALSE)(?:\(\))?'
_COMPARISON = re.compile(rf"{_OPERAND}(?: *({'|'.join(COMPARISONS)}) *{_OPERAND})?")
_SEARCH = re.compile(rf"NOT\(ISERROR\(SEARCH\({_OPERAND},{_OPERAND}\)\)\)")
_TEST = re.compile(rf"IS(ERROR|NA|BLANK)\({_OPERAND}\)|LEN\(TRIM\({_OPERAND}\)\)([=>])0")
_JOINED = re.compile(r"(AND|OR)\(([^()]*)\)")
_ERROR = re.compile(r"#n/a|#[a-z/0]+[!?]")
_COMPARING = {
    "between": "AND(@>={0},@<={1})",
    "notBetween": "OR(@<{0},@>{1})",
    "equal": "@={0}",
    "notEqual": "@<>{0}",
    "greaterThan": "@>{0}",
    "lessThan": "@<{0}",
    "greaterThanOrEqual": "@>={0}",
    "lessThanOrEqual": "@<={0}",
}
OPERATORS = tuple(_COMPARING)
"""In the order in which XLS numbers them."""

_Operand = Decimal | str | bool | None


def comparing(operator: str, operands: list[str]) -> str:
    """The formula of a rule that compares the cell's own value."""
    return _COMPARING[operator].format(*operands, "", "")


def apply_rules(sheet: Sheet, finder: Finder) -> set[Place]:
    """Restyle the cells. Gives those that may be hidden or struck out by a rule that can't be worked out."""
    if not _rules_matter(sheet):
        return set()
    covering: dict[Place, list[ConditionalFormat]] = defaultdict(list)
    for rule in dict.fromkeys(sheet.rules):
        for area in rule.areas:
            for place in finder.cells_in(area):
                covering[place].append(rule)
    doubtful = set()
    for (row, column), rules in covering.items():
        cell = sheet.rows[row][column]
        certain, *possible = (_restyled(cell, style) for style in _outcomes(sheet, rules, row, column))
        if not shown(certain, sheet.epoch):
            # Text that has no colour to show in until some rule holds is meant to be seen under that rule.
            certain = next((each for each in possible if shown(each, sheet.epoch)), certain)
        elif any(_is_withdrawn(each, sheet) for each in possible) and not _is_withdrawn(certain, sheet):
            doubtful.add((row, column))
        sheet.rows[row][column] = certain
    return doubtful


def unsettled(sheet: Sheet) -> Unread:
    return Unread(
        f"A conditional format in sheet “{sheet.name}” may hide or strike out cells, and its rule can't be "
        "worked out. Print the sheet to a PDF."
    )


def _rules_matter(sheet: Sheet) -> bool:
    """Most only colour cells that can be read either way, and then none need be worked out."""
    changes = {rule.style for rule in sheet.rules}
    if not changes or any(change.is_struck or change.number_format for change in changes):
        return bool(changes)
    styles = {cell.style for cells in sheet.rows.values() for cell in cells.values()}
    looks = {Style(colour=style.colour, fill=style.fill) for style in styles}
    return len(looks) * len(changes) > 100_000 or any(
        change.over(look).is_invisible != look.is_invisible for change in changes for look in looks
    )


def _outcomes(sheet: Sheet, rules: list[ConditionalFormat], row: int, column: int) -> Iterator[Style]:
    """What the rules that are known to hold change. Then the same, with each that may hold."""
    certain, possible = PLAIN, []
    for rule in rules:
        holds = _Formula(sheet, rule, row, column).holds(rule.formula or "")
        if holds is None:
            possible.append(certain.over(rule.style))
        elif holds:
            certain = certain.over(rule.style)
            if rule.is_final:
                break
    yield certain
    yield from (style.over(certain) for style in dict.fromkeys(possible))


def _restyled(cell: Cell, change: Style) -> Cell:
    value = cell.value
    if isinstance(value, tuple):
        value = tuple(span._replace(style=change.over(span.style)) for span in value)
    return Cell(value, change.over(cell.style))


def _is_withdrawn(cell: Cell, sheet: Sheet) -> bool:
    return bool(cell.style.is_struck) or not shown(cell, sheet.epoch)


class _Formula:
    """A rule's formula as it applies to one cell."""

    def __init__(self, sheet: Sheet, rule: ConditionalFormat, row: int, column: int) -> None:
        self._sheet = sheet
        self._place = (row, column)
        self._down, self._across = row - rule.origin[0], column - rule.origin[1]

    def holds(self, formula: str) -> bool | None:
        """`None` if the formula is of a kind that isn't worked out."""
        found = _recognised(formula)
        if found is None:
            return None
        if found.re is _JOINED:
            results = [self.holds(part) for part in found[2].split(",")]
            return None if None in results else (all if found[1] == "AND" else any)(results)
        if found.re is _SEARCH:
            return str(self._value(found[1]) or "") in str(self._value(found[2]) or "")
        if found.re is _TEST:
            value = self._value(found[2] or found[3])
            if found[1] in ("ERROR", "NA"):
                return value == "#n/a" if found[1] == "NA" else bool(_ERROR.fullmatch(str(value)))
            return (value is None or not str(value).strip()) != (found[4] == ">")
        left = self._value(found[1])
        if not found[2]:
            return bool(left) and not isinstance(left, str)
        right = self._value(found[3])
        return COMPARISONS[found[2]](_ranked(left, right), _ranked(right, left))

    def _value(self, operand: str) -> _Operand:
        """Text is in lower case, since Excel compares it so."""
        if operand.startswith('"'):
            return operand[1:-1].lower()
        if operand in ("TRUE", "FALSE"):
            return operand == "TRUE"
        if operand == "@":
            cell = self._sheet.cell(*self._place)
        elif reference := _REFERENCE.fullmatch(operand):
            column = column_index_from_string(reference[2]) - 1 + (0 if reference[1] else self._across)
            cell = self._sheet.cell(int(reference[4]) - 1 + (0 if reference[3] else self._down), column)
        else:
            return Decimal(operand)
        if cell is None or cell.value == "" or isinstance(cell.value, Missing):
            return None
        if isinstance(cell.value, Decimal | bool):
            return cell.value
        return "".join(span.text for span in spans_of(cell.value)).lower()


@lru_cache(maxsize=1024)
def _recognised(formula: str) -> re.Match[str] | None:
    if len(formula) > _LONGEST_FORMULA:
        return None
    matches = (pattern.fullmatch(formula.strip(" =")) for pattern in (_COMPARISON, _SEARCH, _TEST, _JOINED))
    return next(filter(None, matches), None)


def _ranked(value: _Operand, other: _Operand) -> tuple[int, _Operand]:
    """Excel puts numbers before text, and text before TRUE. An empty cell is the zero of the other's kind."""
    if value is None:
        value = Decimal() if other is None else type(other)()
    return (Decimal, str, bool).index(type(value)), value
