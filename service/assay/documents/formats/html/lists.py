"""The numbers of a list's items."""

from collections.abc import Mapping
from string import ascii_lowercase

from selectolax.lexbor import LexborNode

from assay.documents.formats.html.looks import Look

# Lists of clauses are short. A later item has no label here, which is better than a wrong one.
_ROMAN = tuple(
    "x" * tens + units
    for tens in range(4)
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
)[1:]
_SERIES = {"alpha": ascii_lowercase, "latin": ascii_lowercase, "roman": _ROMAN}


def labels_in(element: LexborNode, looks: Mapping[int, Look]) -> dict[int, str]:
    """Those of an `<ol>`'s items, such as `3.`, by their `mem_id`."""
    items = [each for each in element.iter() if each.mem_id in looks and looks[each.mem_id].is_list_item]
    step = -1 if "reversed" in element.attributes else 1
    number = _stated(element, "start", len(items) if step < 0 else 1)
    labels = {}
    for item in items:
        number = _stated(item, "value", number)
        if numeral := _numeral(number, looks[item.mem_id].numbering):
            labels[item.mem_id] = f"{numeral}."
        number += step
    return labels


def _stated(element: LexborNode, name: str, default: int) -> int:
    written = (element.attributes.get(name) or "").strip()[:9]
    return int(written) if written.isdecimal() else default


def _numeral(number: int, numbering: str) -> str:
    if numbering == "decimal":
        return str(number)
    case, _, kind = numbering.partition("-")
    series = _SERIES.get(kind, "")
    numeral = series[number - 1] if 0 < number <= len(series) else ""
    return numeral.upper() if case == "upper" else numeral
