"""The index of a document's numbers."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import groupby

from assay.evidence.conventions import Conventions
from assay.evidence.dates import Dates
from assay.evidence.matches import DRAWERS, Extent, Matches, Offsets, offsets
from assay.evidence.numerals import NUMERAL, is_padded, magnitudes, signs, stands_alone

# A point starts a numeral in `.50`, but not in `Rs.50` or `Total....50`.
_RUN = re.compile(r"((?:[0-9]|\.(?<![\w.)].)(?=[0-9]))[0-9]*(?:[.,'][0-9]+)*)")
_SPACED = re.compile(
    r"[1-9](?<![0-9].)(?<![0-9][.,:/-].)[0-9]{0,2}(?: [0-9]{3}){1,5}+(?:[.,][0-9]+)?+(?![.,]?[0-9])"
)
_SEPARATORS = str.maketrans("", "", ".,' ")
_QUOTED = re.compile(r'("[^"\n]*")')
_HEADER = re.compile(r"[^,]*[^\s0-9,][0-9]?(?:,[^\s0-9,][^,]*)+")
_BARE_COMMA = re.compile(r"[^\s0-9],\S|,[^\s0-9]")
_BARE_COMMA_BEFORE = re.compile(r"(?<=[^\s0-9],)")
_BARE_COMMA_AFTER = re.compile(r",[^\s0-9]")


class Numbers:
    """Numerals are filed under their significant digits, and read in context only when asked for."""

    def __init__(self, text: str, conventions: Conventions, dates: Dates) -> None:
        self._folded = text
        self._conventions = conventions
        self._dates = dates

    def all(self) -> Iterator[Decimal]:
        """Every reading of every numeral, in the document's order."""
        for start, numeral in sorted(self._numerals()):
            yield from self._readings(start, numeral)

    def any(self) -> bool:
        return any(True for start, numeral in self._numerals() for _ in self._readings(start, numeral))

    def find(self, number: Decimal, *, padded: bool = True) -> Matches:
        """`padded` says whether a print such as `007` counts."""
        digits = "".join(map(str, number.as_tuple().digits)).strip("0")

        @lru_cache(maxsize=64)  # A number that is printed a million times is spelled in a few ways.
        def is_spelling(numeral: str) -> bool:
            return (
                _significant_digits(numeral) == digits
                and number.copy_abs() in magnitudes(numeral, self._conventions.decimal_mark)
                and (padded or not is_padded(numeral))
            )

        starts, ends = offsets(), offsets()
        filed = iter(self._drawers.get(hash(digits) % DRAWERS, ()))
        for start, end in zip(filed, filed, strict=True):
            if not is_spelling(self._text[start:end]):
                continue
            if starts and starts[-1] == start:  # In a row, `5,00` is 5 both whole and by its first cell.
                ends[-1] = end
            else:
                starts.append(start)
                ends.append(end)

        def confirm(start: int) -> Extent | None:
            extents = self._signs(start, ends[bisect_left(starts, start)])
            return extents.get(-1 if number < 0 else 1) if number else next(iter(extents.values()), None)

        return Matches(starts, confirm)

    def has_inner_comma_at(self, offset: int) -> bool:
        """Whether the comma there groups a number's digits or marks its decimals."""
        for run in _RUN.finditer(self._text, max(0, offset - 32), offset + 32):
            if run.start() < offset < run.end():
                return not self._is_row(*run.span()) and stands_alone(self._text, *run.span())
        return False

    def _readings(self, start: int, numeral: str) -> Iterator[Decimal]:
        for sign in self._signs(start, start + len(numeral)):
            for magnitude in magnitudes(numeral, self._conventions.decimal_mark):
                yield magnitude.copy_negate() if sign < 0 and magnitude else magnitude

    def _signs(self, start: int, end: int) -> dict[int, Extent]:
        if not stands_alone(self._text, start, end) or (end - start <= 4 and self._dates.is_worded_at(start)):
            return {}
        return signs(self._text, start, end)

    @cached_property
    def _text(self) -> str:
        return _with_semicolons_in_tables(self._folded)

    @cached_property
    def _drawers(self) -> dict[int, Offsets]:
        """The start and the end of each numeral, in order, under a hash of its significant digits."""
        drawers = defaultdict[int, Offsets](offsets)
        for start, numeral in self._numerals():
            drawer = drawers[hash(_significant_digits(numeral)) % DRAWERS]
            drawer.append(start)
            drawer.append(start + len(numeral))
        return drawers

    def _numerals(self) -> Iterator[tuple[int, str]]:
        """Each numeral with its start, in order. They overlap where a print can be divided in two ways."""
        spaced_ones = _SPACED.finditer(self._text)
        spaced = next(spaced_ones, None)
        swallowed_until = 0  # A spaced numeral that can only be one number has no runs of its own.
        for start, run, is_cell in self._runs():
            while spaced and spaced.start() <= start:
                as_one, as_several = _spaced_readings(spaced[0], self._conventions)
                if as_one:
                    yield spaced.start(), spaced[0]
                if not as_several:
                    swallowed_until = spaced.end()
                spaced = next(spaced_ones, None)
            if is_cell or start >= swallowed_until:
                yield start, run

    def _runs(self) -> Iterator[tuple[int, str, bool]]:
        """Each run of digits and marks. Where its commas may divide cells, those follow, marked as cells."""
        for match in _RUN.finditer(self._text):
            start, run = match.start(), match[0]
            yield start, run, False
            if "," in run and self._is_row(start, match.end()):
                for cell in run.split(","):
                    yield start, cell, True
                    start += len(cell) + 1

    def _is_row(self, start: int, end: int) -> bool:
        """Whether the run's commas may divide cells: it is no number, or touches another bare comma."""
        text = self._text
        return bool(
            not NUMERAL.fullmatch(text, start, end)
            or _BARE_COMMA_BEFORE.match(text, start)
            or _BARE_COMMA_AFTER.match(text, end)
        )


def _significant_digits(numeral: str) -> str:
    """The same for `1,250.00` and `1250`, whatever the locale."""
    return (numeral if numeral.isdigit() else numeral.translate(_SEPARATORS)).strip("0")


def _spaced_readings(numeral: str, conventions: Conventions) -> tuple[bool, bool]:
    """Whether a print such as `2 150.00` may be one number, and whether it may be a quantity and a price."""
    if " 0" in numeral:
        return True, False
    if "," in numeral:
        return True, conventions.group_mark == "."
    return conventions.group_mark != "," or numeral.count(" ") > 1, True


def _with_semicolons_in_tables(text: str) -> str:
    """Under a CSV header every unquoted comma divides cells, even that of `3,250`."""
    lines: list[str] = []
    for commas, group in groupby(text.replace("\n\n", " \n").split("\n"), key=_count_unquoted_commas):
        rows = list(group)
        if commas and _is_table(rows, commas):
            parts = _QUOTED.split("\n".join(rows))
            parts[::2] = [part.replace(",", ";") for part in parts[::2]]
            rows = ["".join(parts)]
        lines += rows
    return "\n".join(lines)


def _is_table(rows: list[str], commas: int) -> bool:
    # An address above `Total 1,234.50` also has a header's commas, so the rows must look the part too.
    body = "\n".join(row.strip() for row in rows[1:])
    has_cells = " " not in body or (commas > 1 and _BARE_COMMA.search(body))
    return bool(body and has_cells and _HEADER.fullmatch(rows[0]))


def _count_unquoted_commas(line: str) -> int:
    return (_QUOTED.sub("", line) if '"' in line else line).count(",")
