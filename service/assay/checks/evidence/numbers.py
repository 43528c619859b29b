"""The index of a document's numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, groupby, islice

from assay.checks.evidence.conventions import Conventions
from assay.checks.evidence.dates import Dates
from assay.checks.evidence.matches import Extent, Matches
from assay.checks.evidence.numerals import NUMERAL, is_padded, magnitudes, signs, stands_alone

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
        for start, numeral in sorted(
            (at, numeral) for numeral, starts in self._starts.items() for at in starts
        ):
            for sign in self._signs(start, numeral):
                for magnitude in magnitudes(numeral, self._conventions.decimal_mark):
                    yield magnitude.copy_negate() if sign < 0 and magnitude else magnitude

    def find(self, number: Decimal, *, padded: bool = True) -> Matches:
        """`padded` says whether a print such as `007` counts."""
        found: dict[int, str] = {}
        for numeral in self._by_digits.get("".join(map(str, number.as_tuple().digits)).strip("0"), ()):
            readings = magnitudes(numeral, self._conventions.decimal_mark)
            if number.copy_abs() in readings and (padded or not is_padded(numeral)):
                found |= dict.fromkeys(self._starts[numeral], numeral)

        def confirm(start: int) -> Extent | None:
            extents = self._signs(start, found[start])
            return extents.get(-1 if number < 0 else 1) if number else next(iter(extents.values()), None)

        return Matches(sorted(found), confirm)

    def has_inner_comma_at(self, offset: int) -> bool:
        """Whether the comma there groups a number's digits or marks its decimals."""
        for run in _RUN.finditer(self._text, max(0, offset - 32), offset + 32):
            if run.start() < offset < run.end():
                return not self._is_row(*run.span()) and stands_alone(self._text, *run.span())
        return False

    def _signs(self, start: int, numeral: str) -> dict[int, Extent]:
        end = start + len(numeral)
        if not stands_alone(self._text, start, end) or (end - start <= 4 and self._dates.is_worded_at(start)):
            return {}
        return signs(self._text, start, end)

    @cached_property
    def _text(self) -> str:
        return _with_semicolons_in_tables(self._folded)

    @cached_property
    def _by_digits(self) -> dict[str, list[str]]:
        numerals = defaultdict(list)
        all_digits = "\n".join(self._starts).translate(_SEPARATORS).split("\n")
        for numeral, digits in zip(self._starts, all_digits, strict=False):
            numerals[digits.strip("0")].append(numeral)
        return numerals

    @cached_property
    def _starts(self) -> dict[str, list[int]]:
        """Where each numeral is printed. They overlap where a print can be divided in two ways."""
        starts = defaultdict(list)
        swallowed: set[int] = set()
        for spaced in _SPACED.finditer(self._text):
            as_one, as_several = _spaced_readings(spaced[0], self._conventions)
            if as_one:
                starts[spaced[0]].append(spaced.start())
            if not as_several:
                swallowed.update(range(*spaced.span()))
        parts = _RUN.split(self._text)
        for start, run in zip(islice(accumulate(map(len, parts)), 0, None, 2), parts[1::2], strict=False):
            if start not in swallowed:
                starts[run].append(start)
            if "," in run and self._is_row(start, start + len(run)):
                for cell in run.split(","):
                    starts[cell].append(start)
                    start += len(cell) + 1
        return starts

    def _is_row(self, start: int, end: int) -> bool:
        """Whether the run's commas may divide cells: it is no number, or touches another bare comma."""
        text = self._text
        return bool(
            not NUMERAL.fullmatch(text, start, end)
            or _BARE_COMMA_BEFORE.match(text, start)
            or _BARE_COMMA_AFTER.match(text, end)
        )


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
