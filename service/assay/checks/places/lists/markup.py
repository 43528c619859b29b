"""JSON or XML that has several values to a line, as rows whose columns are its keys."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from assay.documents.lines import Extent, is_drawn
from assay.evidence.matches import offsets

_LONGEST_KEY = 80

_LINE_WITH_A_BRACKET = re.compile(r"(?m)^\f*+((?:[^\r\n<{\[\t|]*+|[ \t]*+)[<{\[][^\r\n]*+)")
_KEY_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_.-]")
# A line is markup if it is nothing else, or if it has one row after another.
_JSON_LINE = re.compile(r'\A\s*+(?:\{\s*+"|\[\s*+[\[{]).*[\]}],?\s*+\Z|\}\s*+,\s*+\{\s*+"')
_JSON_START = re.compile(r'\{\s*+"|\[\s*+[\[{]')
_JSON_TOKEN = re.compile(
    r"""(?P<open>[\[{]) | (?P<close>[\]}]) | null\b
      | "(?P<text>(?:[^"\\]|\\.?)*+)"?(?P<key>\s*+:)?
      | (?P<bare>[^\s\[\]{},:"]++)""",
    re.VERBOSE,
)
_XML_LINE = re.compile(r"\A\s*+<[\w?].*>\s*+\Z|</[\w:.-]++>\s*+</([\w:.-]++)>\s*+<\1[ >]")
_XML_TOKEN = re.compile(
    r"""<!\[CDATA\[(?P<data>[^\]]{0,2000}+)\]\]> | <[?!][^<>]*+> | (?P<close></[^<>]*+>)
      | <(?P<tag>[\w:.-]++)(?P<attributes>[^<>]*+)>
      | (?P<text>[^<\s](?:\s*+[^<\s]++)*+)""",
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""\s([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")


class _Opening(NamedTuple):
    start: int
    key: str
    """Empty for a member of an array."""


class _Closing(NamedTuple):
    end: int


_Event = _Opening | _Closing | Extent  # An extent is a value's.


@dataclass(slots=True)
class _Node:
    """What a path of keys leads to, anywhere in the document."""

    key: str = ""
    parent: int = 0
    children: dict[str, int] = field(default_factory=dict)
    is_repeated: bool = False
    is_container: bool = False


class MarkedValue(NamedTuple):
    start: int
    end: int
    column: int
    """The same for all the values that one path of keys leads to."""
    label: str
    """Its keys within its row. Empty where only its position tells it from the others."""


class Markup:
    def __init__(self, text: str) -> None:
        self._text = text
        self._nodes = [_Node()]
        self._starts, self._ends, self._paths = offsets(), offsets(), offsets()  # Of each value.
        self._bounds = offsets()  # The start and the end of each line that is markup.
        for line in _LINE_WITH_A_BRACKET.finditer(text):
            if self._read(*line.span(1)):
                self._bounds.extend(line.span(1))

    def holds(self, offset: int) -> bool:
        return bisect_right(self._bounds, offset) % 2 == 1

    def rows_of(self, start: int, end: int) -> Iterator[Extent]:
        """The line, cut around each element of a kind that is repeated."""
        for cut in (*self._cuts(start, end), end):
            if not is_drawn(self._text[start:cut]):
                yield start, cut
            start = cut

    def values_between(self, start: int, end: int) -> Iterator[MarkedValue]:
        first, last = bisect_left(self._starts, start), bisect_left(self._starts, end)
        paths, seen = self._paths[first:last], dict[int, int]()
        for at, path in enumerate(paths, first):
            seen[path] = seen.get(path, -1) + 1
            column = path + seen[path] * len(self._nodes)
            label = self._label(path) if paths.count(path) == 1 else ""
            yield MarkedValue(self._starts[at], self._ends[at], column, label)

    def _read(self, start: int, end: int) -> bool:
        """Takes in the line's values, and says whether it has several."""
        stack, closed, known = [0], 0, len(self._starts)
        for event in self._events(start, end):
            if isinstance(event, _Opening):
                self._nodes[stack[-1]].is_container = True
                stack.append(self._child(stack[-1], event.key))
                self._nodes[stack[-1]].is_repeated |= stack[-1] == closed
            elif isinstance(event, _Closing):
                closed = stack.pop() if len(stack) > 1 else 0
                continue
            else:
                self._starts.append(event[0])
                self._ends.append(event[1])
                self._paths.append(stack[-1])
            closed = 0
        return len(self._starts) > known + 1

    def _cuts(self, start: int, end: int) -> Iterator[int]:
        """Within a row, repeated values are its cells. Elsewhere each is a row."""
        stack = [(0, False, False)]  # Each open node, whether it is a row, and whether it is in one.
        for event in self._events(start, end):
            if isinstance(event, _Opening):
                path = self._child(stack[-1][0], event.key)
                node, is_in_a_row = self._nodes[path], any(stack[-1][1:])
                is_a_row = node.is_repeated and (node.is_container or not is_in_a_row)
                stack.append((path, is_a_row, is_in_a_row))
                if is_a_row:
                    yield event.start
            elif isinstance(event, _Closing) and len(stack) > 1 and stack.pop()[1]:
                yield event.end

    def _child(self, parent: int, key: str) -> int:
        path = self._nodes[parent].children.setdefault(key, len(self._nodes))
        if path == len(self._nodes):
            self._nodes.append(_Node(key, parent))
        return path

    def _label(self, path: int) -> str:
        node = self._nodes[path]
        parent = self._nodes[node.parent]
        keys = [node.key] if parent.is_repeated or not parent.parent else [parent.key, node.key]
        return _KEY_BREAK.sub(" ", " ".join(key[-_LONGEST_KEY:].rpartition(":")[2] for key in keys)).strip()

    def _events(self, start: int, end: int) -> Iterator[_Event]:
        line = self._text[start:end]
        if _JSON_LINE.search(line) and (opening := _JSON_START.search(line)):
            return _json_events(self._text, start + opening.start(), end)
        if _XML_LINE.search(line):
            return _xml_events(self._text, start + line.index("<"), start + line.rindex(">") + 1)
        return iter(())


def _json_events(text: str, start: int, end: int) -> Iterator[_Event]:
    key = ""
    for token in _JSON_TOKEN.finditer(text, start, end):
        if token["key"]:
            key = token["text"]
            continue
        if not token["close"]:
            yield _Opening(token.start(), key)
        if token["text"] or token["bare"]:
            yield token.span("text" if token["text"] else "bare")
        if not token["open"]:
            yield _Closing(token.end())
        key = ""


def _xml_events(text: str, start: int, end: int) -> Iterator[_Event]:
    for token in _XML_TOKEN.finditer(text, start, end):
        if token["tag"]:
            yield _Opening(token.start(), token["tag"])
            for attribute in _ATTRIBUTE.finditer(text, *token.span("attributes")):
                if attribute[2] or attribute[3]:
                    value = attribute.span(2 if attribute[2] else 3)
                    yield from (_Opening(attribute.start(), attribute[1]), value, _Closing(attribute.end()))
        if token["text"] or token["data"]:
            yield token.span("text" if token["text"] else "data")
        if token["close"] or (token["tag"] and token[0].endswith("/>")):
            yield _Closing(token.end())
