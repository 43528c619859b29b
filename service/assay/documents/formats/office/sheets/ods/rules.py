"""An OpenDocument sheet's conditional formats, and the addresses of cells, as Excel writes them."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from assay.documents.formats.office.colours import VARIED
from assay.documents.formats.office.sheets.cells import Style
from assay.documents.formats.office.sheets.conditions import comparing
from assay.documents.formats.office.sheets.grid import Area, ConditionalFormat, area_of
from assay.documents.formats.office.sheets.ods.styles import CellStyles

_ADDRESSES = re.compile(r"(?:'[^']*'|\S)+")
_OWN_CELL = re.compile(r"\[\.(\$?[A-Z]+\$?\d+)\]")
_OWN_VALUE = re.compile(r"^(?:of:)?(?:cell-content(?:\(\)|-is-))?")
_CONDITION = re.compile(r"([a-z-]+)(?:\((.*)\))?")
_CELL = re.compile(r"\.(\$?[A-Z]+\$?\d+)(?=:|$)")


def reference_of(address: str) -> str:
    """`$Lists.$A$1:$Lists.$A$9` as Excel writes it: `Lists!$A$1:$A$9`."""
    first, *others = _CELL.split(address)
    return f"{first.removeprefix('$')}!{':'.join(others[::2])}"


def area_at(address: str) -> Area | None:
    return area_of(reference_of(address).rpartition("!")[2])


def rules_of(table: Element, styled: Mapping[str, list[Area]], styles: CellStyles) -> list[ConditionalFormat]:
    """`styled` has the cells of each style that holds conditional formats."""
    rules: list[ConditionalFormat] = []
    for group in table.iterfind("conditional-formats/*"):
        addresses = _ADDRESSES.findall(group.get("target-range-address", ""))
        if areas := tuple(filter(None, map(area_at, addresses))):
            rules += (_rule(each, areas, styles) for each in group)
    if not rules:  # LibreOffice writes them both ways, and other programs only in styles.
        for name, cells in styled.items():
            rules += (_rule(each, tuple(cells), styles) for each in styles.conditions(name))
    return rules


def _rule(rule: Element, areas: tuple[Area, ...], styles: CellStyles) -> ConditionalFormat:
    origin = area_at(rule.get("base-cell-address", "")) or areas[0]
    if rule.tag in ("color-scale", "data-bar"):
        return ConditionalFormat(areas, Style(fill=VARIED), "TRUE", origin[:2])
    style = styles.change(rule.get("apply-style-name", ""))
    formula = _formula(rule.get("value") or rule.get("condition", ""))
    return ConditionalFormat(areas, style, formula, origin[:2], is_final=True)


def _formula(condition: str) -> str | None:
    """A condition such as `>5` or `formula-is([.$D2]="void")`, as Excel writes it."""
    condition = _OWN_CELL.sub(r"\1", _OWN_VALUE.sub("", condition)).replace(";", ",")
    named = _CONDITION.fullmatch(condition)
    if named is None:
        return f"@{condition.replace('!=', '<>')}"
    match named[1]:
        case "formula-is" | "is-true-formula":
            return named[2]
        case "between" | "not-between":
            return comparing(named[1].replace("-b", "B"), (named[2] or "").split(","))
        case "contains-text":
            return f"NOT(ISERROR(SEARCH({named[2]},@)))"
        case "is-error":
            return "ISERROR(@)"
    return None
