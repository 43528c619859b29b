"""What an XLSX sheet says besides its cells: what hides, merges or restyles them, and its page header."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.colours import VARIED
from assay.documents.formats.office.markup import attribute, integer, is_false, is_true
from assay.documents.formats.office.package import PackagePart
from assay.documents.formats.office.sheets.cells import Style
from assay.documents.formats.office.sheets.conditions import comparing
from assay.documents.formats.office.sheets.grid import WHOLE_SHEET, Area, ConditionalFormat, Sheet, area_of
from assay.documents.formats.office.sheets.margins import margin_texts
from assay.documents.formats.office.sheets.xlsx.styles import Stylesheet, decoded

_NARROWEST_COLUMN = 0.1  # In characters: less than a pixel.
_PALE_TABLE = re.compile(r"TableStyle(?:Light|Medium)\d+")


def read_layout(sheet: Sheet, root: Element, part: PackagePart, styles: Stylesheet) -> None:
    sheet.shows_zeros = not is_false(attribute(root, "sheetViews/sheetView", "showZeros"))
    sheet.rules += _rules(root, styles)
    sheet.painted += _painted(root, part)
    for each in root.iterfind("cols/col"):
        if is_true(each.get("hidden")) or float(each.get("width") or 1) < _NARROWEST_COLUMN:
            sheet.hidden_columns.append(range(integer(each.get("min")) - 1, integer(each.get("max"))))
    for each in root.iterfind("mergeCells/mergeCell"):
        sheet.merged += filter(None, [area_of(each.get("ref", ""))])
    for margins in root.iterfind("headerFooter"):
        kinds = {"first": is_true(margins.get("differentFirst")), "odd": True}
        kinds["even"] = is_true(margins.get("differentOddEven"))
        for kind in filter(kinds.get, kinds):
            sheet.headers += margin_texts(decoded(margins.findtext(f"{kind}Header", "")), sheet.name)
            sheet.footers += margin_texts(decoded(margins.findtext(f"{kind}Footer", "")), sheet.name)


def _rules(root: Element, styles: Stylesheet) -> list[ConditionalFormat]:
    ranked = []
    for group in root.iter("conditionalFormatting"):  # Those of an extension too.
        references = (group.get("sqref") or group.findtext("sqref", "")).split()
        if not (areas := tuple(filter(None, map(area_of, references)))):
            continue
        origin = (min(area.top for area in areas), min(area.left for area in areas))
        for each in group.iterfind("cfRule"):
            style, formula = _effect(each, styles)
            rule = ConditionalFormat(areas, style, formula, origin, is_final=is_true(each.get("stopIfTrue")))
            ranked.append((int(each.get("priority", 0)), rule))
    return [rule for _, rule in sorted(ranked, key=lambda pair: pair[0])]


def _effect(rule: Element, styles: Stylesheet) -> tuple[Style, str | None]:
    """What a rule changes, and when."""
    if is_false(attribute(rule, "*[@showValue]", "showValue")):  # A bar or an icon stands in for the number.
        return Style(number_format=";;;@"), "TRUE"
    if rule.get("type") in ("colorScale", "dataBar"):
        return Style(fill=VARIED), "TRUE"
    own = rule.find("dxf")
    style = styles.of_rule(rule.get("dxfId", "")) if own is None else styles.change(own)
    formulas = [each.text or "" for each in rule if each.tag in ("formula", "f")]
    if rule.get("type") == "cellIs":
        return style, comparing(rule.get("operator", "equal"), formulas)
    return style, next(iter(formulas), None)


def _painted(root: Element, part: PackagePart) -> Iterator[Area]:
    if root.find("picture") is not None:  # The sheet's background.
        yield WHOLE_SHEET
    for pivot in part.all_related("pivotTable"):
        yield from filter(None, [area_of(attribute(pivot.root, "location", "ref") or "")])
    for table in part.all_related("table"):
        yield from _painted_by(table.root)


def _painted_by(table: Element) -> Iterator[Area]:
    """Where a table's style may be dark. Excel's own styles are named in a file, but not described."""
    area, style = area_of(table.get("ref", "")), table.find("tableStyleInfo[@name]")
    if area is None or style is None:
        return
    if not _PALE_TABLE.fullmatch(style.get("name", "")):
        yield area
        return
    if table.get("headerRowCount") != "0":
        yield area._replace(bottom=area.top)
    if table.get("totalsRowCount", "0") != "0":
        yield area._replace(top=area.bottom)
    if is_true(style.get("showFirstColumn")):
        yield area._replace(right=area.left)
    if is_true(style.get("showLastColumn")):
        yield area._replace(left=area.right)
