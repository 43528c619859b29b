"""A page's text, element by element."""

import re
from collections.abc import Mapping
from functools import partial

from selectolax.lexbor import LexborNode

from assay.documents.formats.html.fields import chosen_in, entered_in
from assay.documents.formats.html.line import EDGE, Line
from assay.documents.formats.html.looks import Look
from assay.documents.formats.html.tables import rows_of, with_tables
from assay.documents.pieces import TextBlock

_SPACES = re.compile(r"[ \t\n\f]+")
_EDGES = re.compile(r"(?<![ \n\0])[ \n]*\0[ \0]*")


def text_of(body: LexborNode, looks: Mapping[int, Look], guessed_encoding: str | None) -> TextBlock:
    marked = _EDGES.sub("\n", _within(body, looks)).replace(EDGE, "").strip(" \n")
    return with_tables(marked, guessed_encoding)


def _within(element: LexborNode, looks: Mapping[int, Look]) -> str:
    """It keeps a stack of its own, since each tag that a page leaves unclosed nests the rest one deeper."""
    line = Line()
    opened = [(element.iter(include_text=True), looks[element.mem_id])]
    while opened:
        children, look = opened[-1]
        child = next(children, None)
        if look.parts_children:
            line.add_gap()
        if child is None:
            opened.pop()
            if look.is_block and opened:
                line.add_break(EDGE)
        elif child.is_text_node:
            if not (look.parts_children and child.is_empty_text_node):
                line.add_text(child.text() if look.keeps_spaces else _SPACES.sub(" ", child.text()), look)
        elif own := looks.get(child.mem_id):
            if own.is_block:
                line.add_break(EDGE)
            is_written = _write_whole(child, line, looks)
            opened.append((iter(()) if is_written else child.iter(include_text=True), own))
    return line.finish()


def _write_whole(element: LexborNode, line: Line, looks: Mapping[int, Look]) -> bool:
    """Writes an element that shows something other than its children's text, and says whether it is one."""
    look = looks[element.mem_id]
    match element.tag:
        case "br":
            line.add_break("\n")
        case "input":
            line.add_text(f" {entered_in(element)} ", look)
        case "select":
            line.add_text(f" {chosen_in(element)} ", look)
        case "button" if not _holds(element, "button"):
            line.add_break(f" {_within(element, looks)} ")
        case "table" if not _holds(element, "table"):  # One that holds another only arranges the page.
            line.add_break("\n".join(rows_of(element, looks, partial(_within, looks=looks))))
        case _:
            return False
    return True


def _holds(element: LexborNode, tag: str) -> bool:
    return any(child.css_first(tag) for child in element.iter())
