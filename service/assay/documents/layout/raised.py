"""Raised digits, which are cents or a footnote's mark. They are written with a caret, as in `34^95`."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from assay.documents.layout.cells import joined
from assay.documents.pieces import Rectangle, TextRun

_RAISABLE = re.compile(r"\d{1,3}(?:, ?\d{1,3})*\)?")
_CENTS = re.compile(r"\d\d")
_NEAREST, _FURTHEST = -0.2, 0.3  # From the text that they go with, in its heights.
_LEAST_RISE = 0.15
_SMALLER = 0.75
_BAND = 16  # In points.


def with_raised_digits(runs: list[TextRun]) -> list[TextRun]:
    """Raised digits join the run that they follow. Before a word, they are kept apart from it."""
    exact = [index for index, run in enumerate(runs) if not run.is_loose]
    candidates = [index for index in exact if _RAISABLE.fullmatch(runs[index].text)]
    if not candidates:
        return runs
    ends, starts = _Edges(runs, exact, "right"), _Edges(runs, exact, "left")
    placed: dict[int, TextRun] = dict(enumerate(runs))
    for index in candidates:
        digits = runs[index]
        hosts = (each for each in ends.near(digits.bounds.left, digits.bounds) if each in placed)
        if (host := next((each for each in hosts if _follows(digits, runs[each])), None)) is not None:
            placed[host] = joined([placed[host], placed.pop(index)], f"{placed[host].text}^{digits.text}")
            continue
        for each in starts.near(digits.bounds.right, digits.bounds):
            if _precedes(digits, runs[each]):
                level = digits.bounds._replace(top=runs[each].bounds.top, bottom=runs[each].bounds.bottom)
                placed[index] = placed[index]._replace(
                    text=f"^{placed[index].text}", bounds=level, is_loose=True
                )
                break
    return list(placed.values())


class _Edges:
    """The runs in each band across the page, in order of their left or right edges."""

    def __init__(self, runs: list[TextRun], indexes: list[int], side: str) -> None:
        self._bands: defaultdict[float, list[tuple[float, int]]] = defaultdict(list)
        for index in indexes:
            bounds = runs[index].bounds
            self._bands[bounds.middle // _BAND].append((getattr(bounds, side), index))
        for band in self._bands.values():
            band.sort()

    def near(self, edge: float, digits: Rectangle) -> Iterator[int]:
        """Those that are level with the digits or a little lower, and have their edge near this one."""
        reach = min(digits.height, 2 * _BAND)
        for number in range(int(digits.top // _BAND), int((digits.middle + 1.5 * reach) // _BAND) + 1)[-8:]:
            band = self._bands.get(number, [])
            for _, index in band[bisect(band, (edge - reach, 0)) : bisect(band, (edge + reach, 0))]:
                yield index


def _follows(digits: TextRun, host: TextRun) -> bool:
    if (
        not _NEAREST * host.bounds.height
        < digits.bounds.left - host.bounds.right
        < _FURTHEST * host.bounds.height
    ):
        return False
    if _is_raised(digits, host):
        return True
    # A price tag may have its small cents on the line, with no point.
    is_small = digits.bounds.height < _SMALLER * host.bounds.height
    is_beside = host.bounds.top < digits.bounds.middle < host.bounds.bottom
    return is_small and is_beside and host.text[-1].isdigit() and bool(_CENTS.fullmatch(digits.text))


def _precedes(digits: TextRun, host: TextRun) -> bool:
    gap = host.bounds.left - digits.bounds.right
    is_close = _NEAREST * host.bounds.height < gap < _FURTHEST * host.bounds.height
    return is_close and _is_raised(digits, host)


def _is_raised(digits: TextRun, host: TextRun) -> bool:
    """Digits of the host's own size may be half a line higher because they are in the next cell."""
    height = max(host.bounds.height, 1)
    rise, size = (host.bounds.bottom - digits.bounds.bottom) / height, digits.bounds.height / height
    if size > 0.9:
        return size < 1.05 and _LEAST_RISE < rise < 0.42 and len(digits.text) <= 2
    return _LEAST_RISE < rise < 0.7
