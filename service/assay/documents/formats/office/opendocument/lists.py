"""The numbers of an OpenDocument file's lists and headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from assay.documents.formats.office.markup import integer, is_true
from assay.documents.formats.office.numerals import label_from, numeral
from assay.documents.formats.office.opendocument.styles import Styles

_LEVEL_MARK = re.compile(r"%(\d\d?)%")
_DEEPEST = 10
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
class _Counter:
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

        def numeral_at(depth: int) -> str | None:
            is_counted = depth in levels and depth in self.counts
            return _numeral(self.counts[depth], levels[depth], own) if is_counted else ""

        return label_from(_template(own, level, levels), _LEVEL_MARK, numeral_at)


class _List(NamedTuple):
    counter: _Counter
    style: str | None
    level: int


class Numbering:
    """Counts the headings and the lists of one part. A label is None if its numerals are unknown."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._headings = _Counter()
        self._lists_by_id: dict[str | None, _Counter] = {}
        self._lists_by_style: dict[str | None, _Counter] = {}

    def heading_label(self, paragraph: Element) -> str | None:
        style = self._styles.properties("paragraph", paragraph.get("style-name"), "")
        is_exempt = is_true(paragraph.get("is-list-header")) or style.get("list-style-name") == ""
        if paragraph.tag != "h" or is_exempt:
            return ""
        start = paragraph.get("start-value", "1") if is_true(paragraph.get("restart-numbering")) else None
        level = max(integer(paragraph.get("outline-level")), 1)
        return self._headings.next_label(self._styles.find("outline-style", None), level, start)

    def items(self, element: Element, outer: _List | None = None) -> Iterator[tuple[Element, str | None]]:
        """Each paragraph of a list, and of the lists within it, with its label."""
        style = element.get("style-name") or (outer.style if outer else None)
        if outer:
            own = _List(outer.counter, style, outer.level + 1)
        else:
            before = self._lists_by_style.get(style) if is_true(element.get("continue-numbering")) else None
            own = _List(
                self._lists_by_id.get(element.get("continue-list", "")) or before or _Counter(), style, 1
            )
            self._lists_by_id[element.get("id")] = self._lists_by_style[style] = own.counter
        for item in element:
            is_labelled = item.tag == "list-item"
            for inner in item:
                if inner.tag == "list":
                    yield from self.items(inner, own)
                elif inner.tag in ("p", "h"):
                    yield inner, self._item_label(item, inner, own) if is_labelled else ""
                is_labelled &= inner.tag not in ("list", "p", "h")

    def _item_label(self, item: Element, paragraph: Element, listed: _List) -> str | None:
        of_paragraph = self._styles.properties("paragraph", paragraph.get("style-name"), "")
        name = item.get("style-override") or listed.style or of_paragraph.get("list-style-name")
        style = self._styles.find("list-style", name)
        outline = self._styles.find("outline-style", None)
        if style is None and outline is not None and name == outline.get("name"):
            return self._headings.next_label(outline, listed.level, item.get("start-value"))
        return listed.counter.next_label(style, listed.level, item.get("start-value"))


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
