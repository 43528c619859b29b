"""A page's text, element by element."""

import re
from collections.abc import Mapping
from functools import partial

from selectolax.lexbor import LexborNode

from assay.documents.formats.html.fields import chosen_in, entered_in
from assay.documents.formats.html.line import EDGE, Line
from assay.documents.formats.html.lists import labels_in
from assay.documents.formats.html.looks import Generated, Look, shown_children
from assay.documents.formats.html.tables import rows_of, with_tables
from assay.documents.formats.overrides import END_OF_OVERRIDE, OVERRIDE
from assay.documents.pieces import TextBlock

_SPACES = re.compile(r"[ \t\n\f]+")
_EDGES = re.compile(r"(?<![ \n\0])[ \n]*\0[ \0]*")


def text_of(body: LexborNode, looks: Mapping[int, Look], guessed_encoding: str | None) -> TextBlock:
    marked = _EDGES.sub("\n", _within(body, looks)).replace(EDGE, "").strip(" \n")
    return with_tables(marked, guessed_encoding)


def _within(element: LexborNode, looks: Mapping[int, Look]) -> str:
    """It keeps a stack of its own, since each tag that a page leaves unclosed nests the rest one deeper."""
    line = Line()
    opened = [(shown_children(element), looks[element.mem_id])]
    _open(line, looks[element.mem_id])
    labels: dict[int, str] = {}
    while opened:
        children, look = opened[-1]
        child = next(children, None)
        if look.parts_children:
            line.add_gap()
        if child is None:
            opened.pop()
            _close(line, look)
            if look.is_block and opened:
                line.add_break(EDGE)
        elif child.is_text_node:
            if not (look.parts_children and child.is_empty_text_node):
                line.add_text(child.text() if look.keeps_spaces else _SPACES.sub(" ", child.text()), look)
        elif own := looks.get(child.mem_id):
            if own.is_block:
                line.add_break(EDGE)
            if child.tag == "ol":
                labels.update(labels_in(child, looks))
            elif label := labels.pop(child.mem_id, ""):
                line.add_text(f"{label} ", own._replace(is_struck=False))
            if not _write_whole(child, line, looks):
                _open(line, own)
                opened.append((shown_children(child), own))
            elif own.is_block:
                line.add_break(EDGE)
    return line.finish()


def _open(line: Line, look: Look) -> None:
    if look.is_column:
        line.add_gap()
    elif look.margins[0]:
        line.add_margin()
    if look.is_reversed:
        line.add_break(OVERRIDE)
    if look.before:
        _add_generated(line, look.before)


def _close(line: Line, look: Look) -> None:
    if look.after:
        _add_generated(line, look.after)
    if look.is_reversed:
        line.add_break(END_OF_OVERRIDE)
    if look.is_column:
        line.add_gap()
    elif look.margins[1]:
        line.add_margin()


def _add_generated(line: Line, generated: Generated) -> None:
    text, look = generated
    _open(line, look)
    line.add_text(f" {text} " if look.is_block else _SPACES.sub(" ", text), look)
    _close(line, look)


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
