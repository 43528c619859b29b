"""The text boxes, shapes and pictures that lie over an XLSX sheet."""

from collections.abc import Iterator
from typing import Any

from assay.documents.formats.sheets.anchors import NOWHERE, Anchor
from assay.documents.formats.sheets.cells import BLACK, UNKNOWN, WHITE, Run, Style, shown_runs
from assay.documents.formats.sheets.grid import Area, Finder, Hidden, Label
from assay.documents.formats.sheets.xlsx_book import Book, Worksheet
from assay.documents.formats.sheets.xlsx_parts import is_on, name_of

_OBJECTS = ("{*}sp", "{*}pic", "{*}cxnSp", "{*}graphicFrame", "{*}grpSp", "{*}AlternateContent")


def anchor_of(element: Any) -> Anchor:
    """From an element that has a `from`, and perhaps a `to`. One without either is taken to be at A1."""
    start, end = element.find("{*}from"), element.find("{*}to")
    if start is None:
        return NOWHERE

    def corners(suffix: str) -> Area:
        ends = (start, start if end is None else end)
        return Area(
            *(int(at.findtext(f"{{*}}{name}{suffix}") or 0) for at in ends for name in ("row", "col"))
        )

    return Anchor(corners(""), corners("Off"))


class Drawings:
    def __init__(self, book: Book, worksheet: Worksheet) -> None:
        self._book, self._parts = book, book.parts
        self._worksheet, self._sheet = worksheet, worksheet.sheet
        self._finder = Finder(self._sheet)
        self._hidden = (Hidden(self._sheet.hidden_rows), Hidden(self._sheet.hidden_columns))
        self._controls = {each.get("shapeId") for each in worksheet.root.iter("{*}control")}
        self._diagrams: set[str] = set()
        self.captions: dict[str, str] = {}
        """The text of each shape that only stands in for a control, by its id."""

    def read(self) -> None:
        """Add what is shown to the sheet."""
        part, root = self._worksheet.part, self._worksheet.root
        for drawing in filter(None, (self._parts.target(part, each) for each in root.iterfind("{*}drawing"))):
            self._read_drawing(drawing)
        for background in root.iterfind("{*}picture"):
            self._add_picture(self._parts.target(part, background))
        self._read_cell_pictures()

    def _read_drawing(self, part: str) -> None:
        is_bare = not self._has_wide_fills()
        for element in _chosen(self._parts.root(part)):
            anchor = anchor_of(element)
            is_sized = name_of(element) == "twoCellAnchor" and element.get("editAs", "twoCell") == "twoCell"
            size = element.find("{*}ext")
            is_flat = size is not None and "0" in (size.get("cx"), size.get("cy"))
            if is_flat or (is_sized and anchor.is_within(*self._hidden)):
                continue
            for each in self._shown_objects(element):
                self._read_object(each, anchor, part, is_bare=is_bare and name_of(element) == "twoCellAnchor")
                is_bare = is_bare and name_of(each) == "sp" and self._fill(each) in (None, WHITE)

    def _shown_objects(self, parent: Any) -> Iterator[Any]:
        for each in _chosen(parent, *_OBJECTS):
            properties = each.find("*/{*}cNvPr")
            if properties is not None and properties.get("id") in self._controls:
                self.captions[properties.get("id")] = self._text(each, UNKNOWN)
            elif is_on(properties, "hidden"):
                continue
            elif name_of(each) == "grpSp":
                yield from self._shown_objects(each)
            else:
                yield each

    def _read_object(self, element: Any, anchor: Anchor, part: str, *, is_bare: bool) -> None:
        """`is_bare` is whether nothing but cells can lie under it."""
        fill = self._fill(element)
        if fill and _is_opaque_box(element):
            self._sheet.covered.append(anchor.covered)
        if element.find("{*}txBody") is not None:
            background = fill or (WHITE if is_bare and self._is_on_white(anchor.area) else UNKNOWN)
            self._sheet.shapes.append(Label(*anchor.area[:2], self._text(element, background)))
        for picture in element.iter("{*}blip"):
            self._add_picture(self._parts.target(part, picture, "embed"))
        for links in element.iter("{*}relIds"):  # SmartArt.
            if (diagram := self._parts.target(part, links, "dm")) and diagram not in self._diagrams:
                self._diagrams.add(diagram)
                text = self._text(self._parts.root(diagram), UNKNOWN)
                self._sheet.shapes.append(Label(*anchor.area[:2], text))

    def _fill(self, shape: Any) -> str | None:
        """`None` if what is under it shows through."""
        for each in shape.iterfind("{*}spPr/*"):
            if name_of(each) == "solidFill" and len(each):
                return self._book.styles.drawn_colour(each[0])
            if name_of(each).endswith("Fill"):
                return None if name_of(each) == "noFill" else UNKNOWN
        themed = shape.find("{*}style/{*}fillRef")
        return None if themed is None or themed.get("idx") == "0" else UNKNOWN

    def _has_wide_fills(self) -> bool:
        """Whether whole rows, columns or merged ranges are coloured, which their other cells don't say."""
        columns = self._worksheet.root.iterfind("{*}cols/{*}col")
        merged = filter(None, (self._sheet.cell(area.top, area.left) for area in self._sheet.merged))
        styles = (
            *self._worksheet.row_styles,
            *(self._book.styles.of_cell(column.get("style", "0")) for column in columns),
            *(cell.style for cell in merged),
        )
        return any(style.fill not in (None, WHITE) for style in styles)

    def _is_on_white(self, area: Area) -> bool:
        fills = (self._sheet.rows[row][column].style.fill for row, column in self._finder.cells_in(area))
        return not self._sheet.painted and all(fill in (None, WHITE) for fill in fills)

    def _text(self, shape: Any, background: str) -> str:
        has_theme = shape.find("{*}style/{*}fontRef/*") is not None
        beneath = Style(colour=UNKNOWN if has_theme else BLACK, fill=background)
        lines = []
        for paragraph in shape.iter("{*}p"):
            runs = map(self._run, paragraph.iter("{*}r", "{*}fld", "{*}br"))
            lines.append(shown_runs(runs, beneath))
        return "\n".join(filter(None, lines))

    def _run(self, run: Any) -> Run:
        text = "\n" if name_of(run) == "br" else run.findtext("{*}t", "")
        font = run.find("{*}rPr")
        if font is None or text == "\n":
            return Run(text)
        is_outlined = font.find("{*}ln/{*}solidFill") is not None
        if not is_outlined and font.find("{*}noFill") is not None:
            return Run(" ")
        colour = font.find("{*}solidFill/*")
        style = Style(
            colour=UNKNOWN if is_outlined or colour is None else self._book.styles.drawn_colour(colour),
            is_struck=font.get("strike", "noStrike") != "noStrike",
            is_raised=float(font.get("baseline", "0").rstrip("%")) > 0,
        )
        return Run(text, style)

    def _add_picture(self, part: str | None) -> None:
        if part is None:
            self._sheet.leave_unread("a picture that is kept outside the file", is_small=True)
        else:
            self._sheet.enclosed.append(self._parts.attachment(part))

    def _read_cell_pictures(self) -> None:
        """A picture that is placed in a cell. The cell itself holds `#VALUE!`, for programs that can't."""
        for row, column, index in self._worksheet.rich_cells:
            self._sheet.rows.get(row, {}).pop(column, None)
            if row in self._hidden[0] or column in self._hidden[1]:
                continue
            if picture := self._book.cell_pictures.get(index):
                self._add_picture(picture)
            else:
                self._sheet.leave_unread("a cell of linked data")


def _chosen(parent: Any, *tags: str) -> Iterator[Any]:
    """Its children. Where a drawing holds one thing in two forms, only the first form."""
    for child in parent.iterchildren(*tags):
        if name_of(child) != "AlternateContent":
            yield child
        elif len(child):
            yield from _chosen(child[0], *tags)


def _is_opaque_box(shape: Any) -> bool:
    """Whether a filled shape hides all that is within its anchor."""
    turn = shape.find("{*}spPr/{*}xfrm[@rot]")
    return (
        name_of(shape) == "sp"
        and name_of(shape.getparent()) == "twoCellAnchor"
        and shape.find("{*}spPr/{*}prstGeom[@prst='rect']") is not None
        and all(shape.find(f"{{*}}spPr/{{*}}{fill}") is None for fill in ("blipFill", "gradFill"))
        and shape.find("{*}spPr/{*}solidFill/*/{*}alpha") is None
        and (turn is None or turn.get("rot") == "0")
    )
