"""A page's text as lines and cells, and how much of it counts as its head, its foot or a short cell."""

import re
from functools import cached_property

from assay.evidence.folding import fold

HEAD_LINES, FOOT_LINES = 6, 4
TITLE_LINES = 20
"""A title may stand under a letterhead and an address."""
HEAD_CHARACTERS = 1_500
SHORT_CELL = 80
RUN_ON = 500
"""A longer cell is a whole page that OCR gave without its line breaks."""
PROSE_WORDS = 8

_START, _END = 6_000, 2_000
"""How many characters are looked at, at each end. Only plain text has longer pages than both together."""
_CELL_BREAK = re.compile(r"\t| {2,}| \| ")
_MOMENT = re.compile(r"\b[0-9]{1,2}:[0-9]{2}|[0-9][./-][0-9]{1,2}[./-][0-9]{2}|^fax\b")
_OF_A_FAX = re.compile(
    r"fax|\bfrom\b|\brcvd\b|\+[0-9]|[0-9]{3}[ -]?[0-9]{3}[ -]?[0-9]{4}|\bp\. ?[0-9]|\b00[0-9]\b"
)
_COUNTER = re.compile(
    r"\b(?:p|pg|s|page|seite)\W{0,2}[0-9]{1,3}\b|(?:\b0[0-9]{2}|\s[0-9]{1,3} ?(?:/|of) ?[0-9]{1,3})\Z"
)


class PageLines:
    """Without blank lines, and without a fax machine's header."""

    def __init__(self, text: str) -> None:
        if len(text) > _START + _END:
            text = f"{text[:_START]}\n{text[-_END:]}"
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        self.printed_lines = [
            line
            for index, line in enumerate(lines)
            if 1 < index < len(lines) - 1 or not _is_a_fax_header(line)
        ]
        self.text = "\n".join(self.printed_lines)

    @cached_property
    def lines(self) -> list[str]:
        """Folded."""
        return fold(self.text).split("\n")

    @cached_property
    def cells(self) -> list[list[str]]:
        """Of each line."""
        return [[cell.strip() for cell in _CELL_BREAK.split(line) if cell.strip()] for line in self.lines]


def is_prose(line: str) -> bool:
    return "\t" not in line and sum(word.strip(",.;").isalpha() for word in line.split()) >= PROSE_WORDS


def _is_a_fax_header(line: str) -> bool:
    """A fax machine prints the time, the sender and its own count of pages, through all that it sends."""
    return len(line) < 200 and all(each.search(fold(line)) for each in (_MOMENT, _OF_A_FAX, _COUNTER))
