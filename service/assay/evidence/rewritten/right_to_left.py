"""Hebrew or Arabic words in a PDF, whose text has them in another order than a person reads them.

A PDF stores where each run of letters is drawn, and a line is put together from left to right. In these
scripts a run ends at every comma, bracket and number, so the pieces of a phrase come out shuffled.
"""

from collections.abc import Iterator

import regex

from assay.evidence.folding import fold
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans

_RIGHT_TO_LEFT = regex.compile(r"[\p{Hebrew}\p{Arabic}]")
_PIECE = regex.compile(r"[\p{L}\p{M}]+|[0-9]+(?:[.,:/-][0-9]+)*")
_CELL = regex.compile(r"[^\t\n]+")
_MOST_PIECES = 40


def find(value: str, _quote: Quote, source: SourceText) -> Iterator[Spans]:
    """Stretches of one cell that have just the value's words and numbers, in any order."""
    if not source.document.pages or not _RIGHT_TO_LEFT.search(value):
        return
    wanted = sorted(_PIECE.findall(fold(value)))
    if not 1 < len(wanted) <= _MOST_PIECES:
        return
    cells_with = source.part(_cells_by_piece)
    folded = source.printed.folded
    for cell in min((cells_with.get(piece, []) for piece in wanted), key=len):
        pieces = list(_PIECE.finditer(folded.text, *cell))
        for first in range(len(pieces) - len(wanted) + 1):
            stretch = pieces[first : first + len(wanted)]
            if sorted(piece[0] for piece in stretch) == wanted:
                yield (folded.span((stretch[0].start(), stretch[-1].end())),)


def _cells_by_piece(source: SourceText) -> dict[str, list[tuple[int, int]]]:
    cells: dict[str, list[tuple[int, int]]] = {}
    for cell in _CELL.finditer(source.printed.folded.text):
        extent = cell.span()
        for piece in set(_PIECE.findall(cell[0])) if _RIGHT_TO_LEFT.search(cell[0]) else ():
            cells.setdefault(piece, []).append(extent)
    return cells
