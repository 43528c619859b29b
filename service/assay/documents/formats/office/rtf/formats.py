"""What RTF's control words do to the look of the characters and paragraphs that follow them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from assay.documents.formats.office.colours import BLACK, VARIED, Colour, Paint
from assay.documents.formats.office.rtf.syntax import Group, Word
from assay.documents.formats.office.runs import SMALLEST_SIZE, Look

_USUAL_RISE = 6  # In half points, as sizes are.


class Format(NamedTuple):
    """It goes back to what it was at the end of each group."""

    look: Look = Look()
    is_deleted: bool = False
    shading: Paint | None = None
    """That of the characters."""
    fill: Paint | None = None
    """That of the paragraph."""
    depth: int = 0
    """How many tables deep the paragraph is."""
    is_listed: bool = False


class Tables:
    """A document's colours and fonts, which control words name by number."""

    def __init__(self, root: Group) -> None:
        self._colours = dict(enumerate(_colours(root.first("colortbl"))))
        self._fonts = {font.words().get("f"): font.text() for font in root.first("fonttbl").groups("f")}

    def colour(self, word: Word) -> Colour | None:
        """Number 0 is no colour at all, even where the table begins with black."""
        return self._colours.get(word.number) if word.number else None

    def font(self, word: Word) -> str:
        return self._fonts.get(word.number, "").strip("; ")


def formatted(now: Format, word: Word, tables: Tables) -> Format:
    match word.name:
        case "plain":
            return now._replace(look=Look(), is_deleted=False, shading=None)
        case "pard":
            return now._replace(fill=None, depth=0, is_listed=False)
        case "deleted" | "mvf":
            return now._replace(is_deleted=word.number != 0)
        case "chcbpat" | "cb":
            return now._replace(shading=tables.colour(word))
        case "cbpat":
            return now._replace(fill=now.fill if now.fill is VARIED else tables.colour(word))
        case "shading" if word.number:
            return now._replace(fill=VARIED)
        case "intbl":
            return now._replace(depth=max(now.depth, 1))
        case "itap":
            return now._replace(depth=word.number or 0)
        case "ls":
            return now._replace(is_listed=bool(word.number))
    look = _styled(now.look, word, tables)
    return now if look is now.look else now._replace(look=look)


def _styled(look: Look, word: Word, tables: Tables) -> Look:
    is_on = word.number != 0
    match word.name:
        case "v":
            return replace(look, is_hidden=is_on)
        case "strike" | "striked":
            return replace(look, is_struck=is_on)
        case "caps":
            return replace(look, is_capitals=is_on)
        case "super" | "sub" | "nosupersub":
            return replace(look, is_superscript=word.name == "super" and is_on)
        case "up" | "dn":
            distance = (_USUAL_RISE if word.number is None else word.number) / 2
            return replace(look, rise=distance if word.name == "up" else -distance)
        case "fs":
            size = (word.number or 0) / 2
            return replace(look, size=size, is_blank=0 < size < SMALLEST_SIZE)
        case "f":
            return replace(look, font=tables.font(word))
        case "cf":
            return replace(look, colour=tables.colour(word))
        case "highlight":
            return replace(look, highlight=tables.colour(word))
    return look


def _colours(table: Group) -> Iterator[Colour | None]:
    """Each ends in a semicolon. An empty one is the colour that the program picks."""
    levels: dict[str, int] = {}
    for item in table.items:
        if isinstance(item, Word) and item.name in Colour._fields:
            levels[item.name] = item.number or 0
        elif isinstance(item, str):
            for _ in range(item.count(";")):
                yield BLACK._replace(**levels) if levels else None
                levels = {}
