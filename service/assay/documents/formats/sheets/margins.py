"""A page's header or footer in XLSX and XLS, where codes such as `&L` and `&"Arial,Bold"` lie in the text."""

import re

from assay.documents.formats.sheets.cells import PLAIN, UNKNOWN, Run, Style, shown_runs

# ECMA-376, part 1, 18.3.1.39.
_CODE = re.compile(r'(&(?:"[^"]*+"?|K[0-9A-Fa-f]{6}|K\d\d[+-]\d{3}|\d{1,3}|P[+-]\d+|\[\w+\]|.))', re.DOTALL)


def margin_texts(written: str, sheet_name: str) -> list[str]:
    """Its left, centre and right parts. The page's number and the date of printing are left out."""
    parts: dict[str, list[Run]] = {"&L": [], "&C": [], "&R": []}
    runs, style = parts["&C"], PLAIN
    for token in filter(None, _CODE.split(written)):
        if token in parts:
            runs, style = parts[token], PLAIN
        elif token == "&S":
            style = style._replace(is_struck=not style.is_struck)
        elif token == "&X":
            style = style._replace(is_raised=not style.is_raised)
        elif token.startswith("&K"):
            style = style._replace(
                colour={"00+000": "FFFFFF"}.get(token[2:], token[2:])
            )  # The theme's white.
        elif token in ("&&", "&A", "& ") or not token.startswith("&"):
            runs.append(Run({"&&": "&", "&A": sheet_name}.get(token, token), style))
    beneath = Style(fill=UNKNOWN if "&G" in written else None)  # `&G` is a picture.
    return [shown_runs(runs, beneath) for runs in parts.values()]
