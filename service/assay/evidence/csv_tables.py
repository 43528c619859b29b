"""The commas that divide a CSV table's cells, told from those within its numbers."""

import re
from collections.abc import Iterator
from itertools import takewhile

_QUOTED = re.compile(r'("[^"\n]*")')
_NAME = r" ?[^\s0-9,][^,]*+"
_HEADER = re.compile(rf"[^,]*[^\s0-9,][0-9]? ?(?:,{_NAME})++,*+ ?")
_BARE_COMMA = re.compile(r"[^\s0-9],\S|,[^\s0-9]")
_COMMA_IN_A_NUMBER = re.compile(r"[0-9],[0-9]")
_MOST_TITLE_ROWS = 4
_FEWEST_SPACED_COMMAS = 3


def with_semicolons_in_tables(text: str) -> str:
    """Under a CSV header every unquoted comma divides cells, even that of `3,250`. Offsets are kept."""
    if "," not in text:
        return text
    lines: list[str] = []
    for commas, rows in _runs(text.replace("\n\n", " \n").split("\n")):
        if commas and _is_table([row for row in rows if row.strip()], commas):
            parts = _QUOTED.split("\n".join(rows))
            parts[::2] = [part.replace(",", ";") for part in parts[::2]]
            lines.append("".join(parts))
        else:
            lines += rows
    return "\n".join(lines)


def _runs(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Of lines with as many unquoted commas each. A blank line ends none."""
    commas, run = 0, list[str]()
    for line in lines:
        count = (_QUOTED.sub("", line) if '"' in line else line).count(",")
        if count != commas and line.strip():
            yield commas, run
            commas, run = count, []
        run.append(line)
    yield commas, run


def _is_table(rows: list[str], commas: int) -> bool:
    # A spreadsheet pads its title rows with empty cells.
    titles = len(list(takewhile(lambda row: ",," in row, rows[:-1][:_MOST_TITLE_ROWS])))
    header, *others = rows[titles:]
    body = "\n".join(row.strip() for row in others)
    if not (body and _HEADER.fullmatch(header)):
        return False
    if ", " in header:  # So has a sentence, above `Total 1,234.50`.
        return commas >= _FEWEST_SPACED_COMMAS and not _COMMA_IN_A_NUMBER.search(body)
    # An address above `Total 1,234.50` also has a header's commas, so the rows must look the part too.
    return " " not in body or (commas > 1 and bool(_BARE_COMMA.search(body)))
