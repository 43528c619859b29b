"""OpenDocument's paragraphs, and the spans and fields in them. Texts, slides and sheets share them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from assay.documents.formats.office.blocks import Block, Box, Paragraph, anchoring
from assay.documents.formats.office.markup import child, is_true
from assay.documents.formats.office.numerals import UNKNOWN_NUMBERS
from assay.documents.formats.office.opendocument.forms import choice_in, entered_in, label_of
from assay.documents.formats.office.opendocument.lists import Numbering
from assay.documents.formats.office.opendocument.shapes import SHAPES, Shapes
from assay.documents.formats.office.opendocument.styles import Properties, Styles, look_of, merged
from assay.documents.formats.office.opendocument.tables import Tables
from assay.documents.formats.office.package import Package
from assay.documents.formats.office.runs import StyledText, has_text, labelled

_UNSHOWN = frozenset(
    (
        *("tracked-changes", "annotation", "forms", "placeholder", "ruby-text", "number", "script"),
        *("desc", "event-listeners", "enhanced-geometry", "notes", "binary-data"),
    )
)
_SPACES = re.compile(r"[ \t\r\n]+")


@dataclass
class _OpenParagraph:
    """A paragraph while it is read."""

    runs: list[StyledText] = field(default_factory=list)
    anchored: list[Block] = field(default_factory=list)
    is_hidden: bool = False


class TextReader:
    """Reads the elements of one part, in the order that they have there."""

    def __init__(self, package: Package, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._deletions = {each.get("id") for each in part.iterfind(".//changed-region[deletion]")}
        self._open_deletions: set[str | None] = set()
        self._numbering = Numbering(styles)
        self._tables = Tables(styles, self.blocks)
        self.shapes = Shapes(package, part, styles, self.blocks)
        self.notes: list[Block] = []
        self._note_count = 0

    def blocks(self, holder: Iterable[Element], inherited: Properties) -> Iterator[Block]:
        """`inherited` are the text properties that its paragraphs start from."""
        for element in holder:
            yield from self._block(element, inherited)

    def _block(self, element: Element, inherited: Properties) -> Iterator[Block]:
        match element.tag:
            case "p" | "h":
                yield from self._paragraph(element, inherited, self._numbering.heading_label(element))
            case "list":
                for paragraph, label in self._numbering.items(element):
                    yield from self._paragraph(paragraph, inherited, label)
            case "numbered-paragraph":
                for paragraph in (*element.iterfind("p"), *element.iterfind("h")):
                    yield from self._paragraph(paragraph, inherited, element.findtext("number"))
            case "table":
                yield self._tables.box_of(element, inherited)
            case "section":
                blocks = list(self.blocks(element, inherited))  # Hidden clauses are counted too.
                display = element.get("display")
                if display != "none" and not (display == "condition" and _is_hidden(element)):
                    yield Box(blocks, self._styles.fill("section", element.get("style-name")))
            case "change-start" | "change-end":
                self._mark_change(element)
            case tag if tag in SHAPES:
                yield from anchoring(None, list(self.shapes.anchored(element)))
            case tag if tag not in _UNSHOWN and not tag.endswith("-source"):
                yield from self.blocks(element, inherited)

    def _paragraph(self, paragraph: Element, inherited: Properties, label: str | None) -> Iterator[Block]:
        style = paragraph.get("style-name")
        stated = merged([inherited, self._styles.properties("paragraph", style, "text")])
        draft = _OpenParagraph()
        self._add_within(paragraph, stated, draft)
        look = replace(look_of(stated), font="")
        if draft.is_hidden or (look.is_hidden and not has_text(draft.runs)):
            return
        shown = Paragraph(
            labelled(StyledText(label or "", look), draft.runs), self._styles.fill("paragraph", style)
        )
        yield from anchoring(shown if has_text(draft.runs) else None, draft.anchored)
        if label is None:
            yield UNKNOWN_NUMBERS

    def _add_within(self, holder: Element, stated: Properties, draft: _OpenParagraph) -> None:
        self._add_text(_SPACES.sub(" ", holder.text or ""), stated, draft)
        for element in holder:
            self._add(element, stated, draft)
            self._add_text(_SPACES.sub(" ", element.tail or ""), stated, draft)

    def _add_text(self, text: str, stated: Properties, draft: _OpenParagraph) -> None:
        if text and not self._open_deletions:
            draft.runs.append(StyledText(text, look_of(stated)))

    def _add(self, element: Element, stated: Properties, draft: _OpenParagraph) -> None:
        is_shown = stated.get("display") != "none" and not self._open_deletions
        match element.tag:
            case "span":
                own = self._styles.properties("text", element.get("style-name"), "text")
                self._add_within(element, merged([stated, own]), draft)
            case "s" | "tab" | "line-break":
                self._add_text({"s": " ", "tab": "\t", "line-break": "\n"}[element.tag], stated, draft)
            case "change-start" | "change-end":
                self._mark_change(element)
            case "hidden-paragraph":
                draft.is_hidden |= _is_hidden(element)
            case "hidden-text" if _is_hidden(element):
                pass
            case "content-control" if is_true(element.get("showing-place-holder")):
                pass
            case "content-control" if label := label_of(element):
                self._add_text(label, stated, draft)
            case "fieldmark" | "fieldmark-start":
                self._add_text(choice_in(element), stated, draft)
            case "note":
                if is_shown:
                    self._add_text(self._note(element), stated, draft)
            case "control":
                self._add_text(f" {entered_in(self.shapes.control(element))} ", stated, draft)
            case tag if tag in SHAPES:
                if is_shown:
                    draft.anchored += self.shapes.anchored(element)
            case tag if tag not in _UNSHOWN and element.get("display") != "none":
                self._add_within(element, stated, draft)

    def _mark_change(self, mark: Element) -> None:
        """Deleted text is usually moved to the list of changes, but may be left between two marks."""
        if mark.tag == "change-end":
            self._open_deletions.discard(mark.get("change-id"))
        elif mark.get("change-id") in self._deletions:
            self._open_deletions.add(mark.get("change-id"))

    def _note(self, note: Element) -> str:
        """Gives what stands for it in the text. The brackets keep that from joining a number."""
        self._note_count += 1
        mark = f"[{note.findtext('note-citation') or self._note_count}]"
        blocks = list(self.blocks(child(note, "note-body"), {}))
        if blocks and isinstance(first := blocks[0], Paragraph):
            blocks[0] = first._replace(runs=[StyledText(f"{mark} "), *first.runs])
        self.notes += blocks
        return mark


def _is_hidden(element: Element) -> bool:
    """Whether its condition held when it was saved, or always does."""
    condition = element.get("condition", "").rpartition(":")[2].strip().lower()
    return is_true(element.get("is-hidden")) or is_true(condition)
