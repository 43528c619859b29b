"""A page's header or footer in XLSX and XLS, where codes such as `&L` and `&"Arial,Bold"` lie in the text."""

import re

from assay.documents.formats.office.colours import VARIED, WHITE, colour_of
from assay.documents.formats.office.sheets.cells import PLAIN, Span, Style, shown_spans

# ECMA-376, part 1, 18.3.1.39.
_CODE = re.compile(r'(&(?:"[^"]*+"?|K[0-9A-Fa-f]{6}|K\d\d[+-]\d{3}|\d{1,3}|P[+-]\d+|\[\w+\]|.))', re.DOTALL)


def margin_texts(written: str, sheet_name: str) -> list[str]:
    """Its left, centre and right parts. The page's number and the date of printing are left out."""
    parts: dict[str, list[Span]] = {"&L": [], "&C": [], "&R": []}
    spans, style = parts["&C"], PLAIN
    for token in filter(None, _CODE.split(written)):
        if token in parts:
            spans, style = parts[token], PLAIN
        elif token == "&S":
            style = style._replace(is_struck=not style.is_struck)
        elif token == "&X":
            style = style._replace(is_raised=not style.is_raised)
        elif token.startswith("&K"):
            is_paper = token == "&K00+000"  # The theme's white.
            style = style._replace(colour=WHITE if is_paper else colour_of(token[2:]) or VARIED)
        elif token in ("&&", "&A", "& ") or not token.startswith("&"):
            spans.append(Span({"&&": "&", "&A": sheet_name}.get(token, token), style))
    beneath = Style(fill=VARIED if "&G" in written else None)  # `&G` is a picture.
    return [shown_spans(spans, beneath) for spans in parts.values()]
