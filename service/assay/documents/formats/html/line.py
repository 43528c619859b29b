"""Running text, put together from the stretches that a page's elements hold."""

import re
from itertools import groupby
from operator import itemgetter

from assay.documents.formats.cents import are_small_cents
from assay.documents.formats.html.looks import Look
from assay.documents.pieces import struck_out

EDGE = "\0"
"""A block's edge, until neighbouring ones are joined. The parser lets no NUL through."""

_STRETCH = re.compile(r"\S(?:[^\n]*\S)?")
_DECIMALS = re.compile(r"[.,]\d")


class Line:
    """Joins stretches of text, and marks those that are struck out or raised."""

    def __init__(self) -> None:
        self._stretches: list[tuple[str, bool]] = []
        self._last = " "
        self._level = 0
        self._font_size = 0.0
        self._wants_gap = False

    def add_break(self, mark: str) -> None:
        """Something that is no running text, such as a block's edge or a whole table."""
        self._stretches.append((mark, False))
        self._last, self._level = " ", 0

    def add_gap(self) -> None:
        """What follows is in another box."""
        self._wants_gap = True

    def add_margin(self) -> None:
        """What follows stands a little apart. A minus still belongs to it."""
        self._wants_gap |= self._last not in "-−"

    def add_text(self, text: str, look: Look) -> None:
        if not look.shows_text and not text.isspace():
            text = "" if look.is_minute else " "
        if not text:
            return
        has_moved, starts_with_digit = look.level != self._level, text[0].isdigit()
        are_cents = not has_moved and are_small_cents(self._last, text, self._font_size, look.font_size)
        if (look.level > 0 and has_moved and starts_with_digit) or are_cents:
            text = f"^{text}"
        elif self._wants_gap and not (self._last.isspace() or text[0].isspace() or _DECIMALS.match(text)):
            # With a space, 12 and 482.15 could be read as one number.
            self._stretches.append(("\t" if starts_with_digit and self._last.isdigit() else " ", False))
        elif has_moved and starts_with_digit and self._last.isdigit():
            text = f" {text}"  # Digits on two levels are not one number.
        self._stretches.append((text, look.is_struck))
        self._last, self._wants_gap = text[-1], False
        self._font_size = look.font_size
        self._level = 0 if text.isspace() else look.level

    def finish(self) -> str:
        parts = []
        for is_struck, stretches in groupby(self._stretches, itemgetter(1)):
            text = "".join(stretch for stretch, _ in stretches)
            parts.append(_STRETCH.sub(lambda found: struck_out(found[0]), text) if is_struck else text)
        return "".join(parts)
