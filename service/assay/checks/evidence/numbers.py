"""The index of a document's numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, groupby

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
_BARE_COMMA_BEFORE = re.compile(r"(?<=[^\s0-9],)")
_BARE_COMMA_AFTER = re.compile(r",[^\s0-9]")


class Numbers:
    """Numerals are filed under their significant digits, and read in context only when asked for."""

    def __init__(self, text: str, conventions: Conventions, dates: Dates) -> None:
        self._folded = text
        self._decimal_mark = conventions.decimal_mark
        self._dates = dates

    def all(self) -> Iterator[Decimal]:
        for start, numeral in sorted(zip(*self._numerals, strict=True)):
            for sign in self._signs(start, numeral):
                for magnitude in magnitudes(numeral, self._decimal_mark):
                    yield magnitude.copy_negate() if sign < 0 and magnitude else magnitude

    def find(self, number: Decimal, *, padded: bool = True) -> Matches:
        """`padded` says whether a print such as `007` counts."""
        starts, numerals = self._numerals
        digits = "".join(map(str, number.as_tuple().digits)).strip("0")
        filed = self._by_digits.get(digits, ())
        magnitude = number.copy_abs()
        spellings = {
            numeral
            for numeral in {numerals[index] for index in filed}
            if magnitude in magnitudes(numeral, self._decimal_mark) and (padded or not is_padded(numeral))
        }
        found = {starts[index]: numerals[index] for index in filed if numerals[index] in spellings}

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
    def _by_digits(self) -> dict[str, list[int]]:
        filed = defaultdict(list)
        for index, digits in enumerate("\n".join(self._numerals[1]).translate(_SEPARATORS).splitlines()):
            filed[digits.strip("0")].append(index)
        return filed

    @cached_property
    def _numerals(self) -> tuple[list[int], list[str]]:
        """Where each numeral starts, and its text. They overlap where a print can be divided in two ways."""
        parts = _RUN.split(self._text)
        runs = dict(zip(list(accumulate(map(len, parts)))[::2], parts[1::2], strict=False))
        spaced = {match.start(): match[0] for match in _SPACED.finditer(self._text)}
        for start, numeral in spaced.items():
            # `1 234,50` is one number, while `2 150.00` is as likely a quantity and a price.
            if self._decimal_mark != "." and "," in numeral:
                for part in _RUN.finditer(self._text, start, start + len(numeral)):
                    if self._decimal_mark == "," or numeral.count(" ") > 1 or "," not in part[0]:
                        runs.pop(part.start(), None)
        starts, numerals = [*runs, *spaced], [*runs.values(), *spaced.values()]
        for start, run in runs.items():
            if "," in run and self._is_row(start, start + len(run)):
                cells = run.split(",")
                starts += accumulate([len(cell) + 1 for cell in cells[:-1]], initial=start)
                numerals += cells
        return starts, numerals

    def _is_row(self, start: int, end: int) -> bool:
        """Whether the run's commas may divide cells: it is no number, or touches another bare comma."""
        text = self._text
        return bool(
            not NUMERAL.fullmatch(text, start, end)
            or _BARE_COMMA_BEFORE.match(text, start)
            or _BARE_COMMA_AFTER.match(text, end)
        )


def _with_semicolons_in_tables(text: str) -> str:
    """Under a CSV header every unquoted comma divides cells, even that of `3,250`."""
    lines: list[str] = []
    for commas, group in groupby(text.replace("\n\n", " \n").split("\n"), key=_count_unquoted_commas):
        rows = list(group)
        if commas and len(rows) > 1 and _HEADER.fullmatch(rows[0]):
            parts = _QUOTED.split("\n".join(rows))
            parts[::2] = [part.replace(",", ";") for part in parts[::2]]
            rows = ["".join(parts)]
        lines += rows
    return "\n".join(lines)


def _count_unquoted_commas(line: str) -> int:
    return (_QUOTED.sub("", line) if '"' in line else line).count(",")
