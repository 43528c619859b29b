"""The numbers of an OpenDocument file's lists and headings."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from assay.documents.formats.office_numerals import numeral
from assay.documents.formats.office_parts import integer, is_true

_LEVEL_MARK = re.compile(r"%(\d\d?)%")
_DEEPEST = 10
_LONGEST_LABEL = 255
# A style is named by its first numeral, which the next two may follow, as in `01, 02, 03, ...`.
_STYLES = {
    "": "none",
    "1": "decimal",
    "01": "decimalZero",
    "１": "decimalFullWidth",
    "1st": "ordinal",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "One": "cardinalText",
    "First": "ordinalText",
    "а": "russianLower",
    "А": "russianUpper",
    "一": "chineseCounting",
    "①": "decimalEnclosedCircle",
    "가": "ganada",
    "ア": "aiueoFullWidth",
}


@dataclass
class Counter:
    """The count at each level of one list, or of a document's headings. The top level is 1."""

    counts: dict[int, int] = field(default_factory=dict)

    def next_label(self, style: Element | None, level: int, start: str | None = None) -> str | None:
        """Counts an item. None if its numerals are of an unknown style."""
        levels = {} if style is None else {integer(each.get("level")): each for each in style[:_DEEPEST]}
        level = min(level, _DEEPEST)
        self.counts = {depth: count for depth, count in self.counts.items() if depth <= level}
        if start is not None:
            self.counts[level] = integer(start)
        elif level in self.counts:
            self.counts[level] += 1
        for depth in range(1, level + 1):
            self.counts.setdefault(depth, integer(levels.get(depth, Element("")).get("start-value"), 1))
        if (own := levels.get(level)) is None:
            return ""
        if own.tag in ("list-level-style-bullet", "list-level-style-image"):
            return "•"
        parts = _LEVEL_MARK.split(_template(own, level, levels)[:_LONGEST_LABEL])
        for position in range(1, len(parts), 2):
            depth = int(parts[position])
            is_counted = depth in levels and depth in self.counts
            written = _numeral(self.counts[depth], levels[depth], own) if is_counted else ""
            if written is None:
                return None
            parts[position] = written
        return "".join(parts)


def _template(own: Element, level: int, levels: dict[int, Element]) -> str:
    """Such as `(%1%.%2%)`. LibreOffice writes one, and other programs only what it is made from."""
    if (stated := own.get("num-list-format")) is not None:
        return stated
    first = max(level - integer(own.get("display-levels"), 1) + 1, 1)
    shown = [
        depth for depth in range(first, level + 1) if depth in levels and levels[depth].get("num-format")
    ]
    return own.get("num-prefix", "") + ".".join(f"%{depth}%" for depth in shown) + own.get("num-suffix", "")


def _numeral(count: int, level: Element, own: Element) -> str | None:
    written = level.get("num-format", "")
    style = _STYLES.get(written.partition(",")[0], written)
    if is_true(own.get("is-legal")) and style not in ("none", "decimalZero"):
        style = "decimal"
    if style in ("lowerLetter", "upperLetter") and count > 26 and not is_true(level.get("num-letter-sync")):
        laps, place = divmod(count - 1, 26)  # As columns are named: z, aa, ab.
        return f"{numeral(laps, style)}{numeral(place + 1, style)}" if laps <= 26 else None
    return numeral(count, style)
