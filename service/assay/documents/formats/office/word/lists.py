"""The numbers of a Word document's clauses and lists. The file holds only the rules for counting them."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from assay.documents.formats.office.markup import attribute, child, integer, is_on
from assay.documents.formats.office.numerals import LEVELS, label_from, numeral
from assay.documents.formats.office.word.styles import Properties, Styles, properties_in

_LEVEL_MARK = re.compile(r"%([1-9])")


class ClauseNumber(NamedTuple):
    text: str | None
    """None if its numerals are of an unknown style."""
    properties: Properties


class _List(NamedTuple):
    definition: str
    """Lists with the same definition share one count, so that one goes on where another stopped."""
    levels: dict[int, Element]
    new_starts: dict[int, int]
    """By level. The first item of this list at such a level starts the count again."""

    def start(self, level: int) -> int:
        return self.new_starts.get(level, integer(attribute(self.levels.get(level), "start")))


class Numbering:
    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {
            each.get("abstractNumId", ""): each for each in numbering.iterfind("abstractNum")
        }
        self._instances = {each.get("numId", ""): each for each in numbering.iterfind("num")}
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, paragraph: Element, style: str) -> ClauseNumber | None:
        """Counts the paragraph, if it is in a list."""
        direct = properties_in(paragraph, "pPr/numPr")
        stated = {**self._styles.properties(style, "pPr/numPr"), **direct}
        name = attribute(stated.get("numId"), ".") or "0"
        if name == "0" or name not in self._instances:
            return None
        if name not in self._lists:
            self._lists[name] = self._list(name)
        listed = self._lists[name]
        level = None if "ilvl" in direct else self._level_of_style(listed, style)
        if level is None:
            level = integer(attribute(stated.get("ilvl"), "."))
        if level not in listed.levels:
            return None
        counts = self._count(name, listed, level)
        return ClauseNumber(_text(listed, level, counts), properties_in(listed.levels[level], "rPr"))

    def _list(self, name: str) -> _List:
        instance = self._instances[name]
        definition = attribute(instance, "abstractNumId") or ""
        if list_style := attribute(self._definitions.get(definition), "numStyleLink"):
            linked = attribute(self._styles.properties(list_style, "pPr/numPr").get("numId"), ".")
            definition = attribute(self._instances.get(linked or ""), "abstractNumId") or definition
        levels = {}
        for level in child(self._definitions.get(definition), ".").iterfind("lvl"):
            levels[integer(level.get("ilvl"))] = level
        new_starts = {}
        for override in instance.iterfind("lvlOverride"):
            depth = integer(override.get("ilvl"))
            if (replacement := override.find("lvl")) is not None:
                levels[depth] = replacement
            if (start := attribute(override, "startOverride")) is not None:
                new_starts[depth] = integer(start)
        return _List(definition, {at: levels[at] for at in range(LEVELS) if at in levels}, new_starts)

    def _level_of_style(self, listed: _List, style: str) -> int | None:
        levels = {attribute(level, "pStyle"): depth for depth, level in listed.levels.items()}
        for name in self._styles.lineage(style):
            if name in levels:
                return levels[name]
        return None

    def _count(self, name: str, listed: _List, level: int) -> dict[int, int]:
        counts = self._counts.setdefault(listed.definition, {})
        if level in listed.new_starts and (name, level) not in self._begun:
            self._begun.add((name, level))
            counts.pop(level, None)
        counts[level] = counts[level] + 1 if level in counts else listed.start(level)
        for depth in range(level):  # A level that is skipped counts as used: after a lone 1.1 comes 2.
            counts.setdefault(depth, listed.start(depth))
        for depth in range(level + 1, LEVELS):
            # `lvlRestart` is the deepest level that restarts this one, counted from 1. With 0, none does.
            if level < integer(attribute(listed.levels.get(depth), "lvlRestart"), depth):
                counts.pop(depth, None)
        return counts


def _text(listed: _List, level: int, counts: dict[int, int]) -> str | None:
    """A level's text, such as `%1.%2`, with each mark replaced by the count of that level."""
    own = listed.levels[level]
    template = attribute(own, "lvlText") or ""
    if attribute(own, "numFmt") == "bullet":
        return "•" if template.strip() else ""

    def numeral_at(marked: int) -> str | None:
        depth = marked - 1
        stated = child(listed.levels.get(depth), "numFmt")
        style = stated.get("format") or stated.get("val", "decimal")
        if is_on(own.find("isLgl")) and style not in ("decimalZero", "none"):
            style = "decimal"  # As in "Section 2.01" under "Article II".
        return "" if depth > level or style == "bullet" else numeral(counts[depth], style)

    return label_from(template, _LEVEL_MARK, numeral_at)
