"""The style of an OpenDocument cell, and of the text in it."""

from collections.abc import Iterable
from functools import cache
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Paragraph
from assay.documents.formats.office.colours import VARIED
from assay.documents.formats.office.markup import child
from assay.documents.formats.office.opendocument.styles import Styles, look_of
from assay.documents.formats.office.opendocument.text import TextReader
from assay.documents.formats.office.package import Package
from assay.documents.formats.office.runs import Look
from assay.documents.formats.office.sheets.cells import Span, Style
from assay.documents.formats.office.sheets.ods.number_styles import number_format_of


class CellStyles:
    def __init__(self, package: Package, styles: Styles) -> None:
        self.all = styles
        self._reader = TextReader(package, Element(""), styles)
        self.of = cache(self._style)

    def change(self, name: str) -> Style:
        """What a conditional format changes. Every style descends from `Default`, which changes nothing."""
        own, default = self.of(name), self.of("Default")
        return Style._make(None if mine == usual else mine for mine, usual in zip(own, default, strict=True))

    def conditions(self, name: str) -> list[Element]:
        """The conditional formats that a cell's style holds."""
        return child(self.all.find("table-cell", name), ".").findall("map")

    def text(self, cell: Element, name: str) -> str | tuple[Span, ...]:
        paragraphs = [each for each in cell if each.tag in ("p", "h")]
        if not any(len(each) or each.attrib for each in paragraphs):
            return "\n".join(each.text or "" for each in paragraphs)
        return (
            spans_in(self._reader.blocks(paragraphs, self.all.properties("table-cell", name, "text"))) or ""
        )

    def _style(self, name: str) -> Style:
        style = _style_of(look_of(self.all.properties("table-cell", name, "text")))
        of_numbers = self.all.properties("table-cell", name, "").get("data-style-name")
        return style._replace(
            number_format=number_format_of(of_numbers, self.all), fill=self.all.fill("table-cell", name)
        )


def spans_in(blocks: Iterable[Block]) -> tuple[Span, ...]:
    spans = []
    for block in blocks:
        if isinstance(block, Paragraph):
            spans += [
                Span("\n"),
                *(Span(text, _style_of(look)) for text, look in block.runs if not look.is_hidden),
            ]
    return tuple(spans[1:])


def _style_of(look: Look) -> Style:
    return Style(
        colour=look.colour
        or VARIED,  # Text of no set colour is drawn in black or white, whichever can be seen.
        is_struck=look.is_struck,
        is_raised=look.is_superscript,
        is_blank=look.is_blank,
    )
