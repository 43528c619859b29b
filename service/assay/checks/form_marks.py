"""What a paper form leaves in its text: labels, blanks, boxes and scales. No contract is known here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assay.documents.document import Span

TICKED = r"(?:[☒☑✓✔]|\[[xX]\]|\([xX]\))"
UNTICKED = r"(?:[☐□○◯]|\[ ?\]|\( \))"
BOX = f"(?:{TICKED}|{UNTICKED})"
BLANK = r"(?:_{2,}|\.{4,}|(?:\. ){3,}\.|…{2,})"
CELL_BREAK = r"(?:[\t|]| {2})"

_OPENING_BOX = re.compile(rf"[\s:?]*({BOX})")
_CLOSING_BOX = re.compile(rf"({BOX})\s*$")
_WORDS = r"[^\W\d_](?:(?!  |\.{4}|\. \.)[^\t|:：_(\[…☒☑✓✔☐□○◯]){0,60}+"
# Some words, perhaps a hint such as "(stamp here)", and then a colon, a blank or the end of their cell.
_CAPTION = re.compile(
    rf"(?<![^\W_])(?P<words>{_WORDS})(?:(?!{BOX})\([^()]{{0,60}}\))?"
    rf"(?:(?P<sign> *[:：]|(?=\s*{BLANK}))|(?={CELL_BREAK}|\s*$))"
)
_WHOLE_NUMBER = re.compile(r"(?<![\w.,])[0-9]{1,2}(?![0-9]|[.,:/-][0-9]{2}|[.,][0-9])")
_LONGEST_CAPTION_OF_A_STEP = 25  # In characters, as "Very poor" is in "1 Very poor  2 Poor  3 Fair".
_SHORTEST_SCALE = 3
_LONGEST_LINE = 600
_MOST_LINES_AROUND = 8


@dataclass(frozen=True, slots=True)
class Caption:
    """Words that may be a label, and their entry: what follows on their line, up to the next label."""

    words: str
    start: int
    entry_start: int
    entry: str
    is_set_off: bool
    """Whether a colon or a blank shows that it is a label. Any other may be a heading, or a value."""
    may_start_later: bool
    """Whether its first words may be another label's value, as in "Driver: John Smith Signed by:"."""

    @property
    def end(self) -> int:
        return self.entry_start + len(self.entry)


def captions_in(line: str, offset: int) -> Iterator[Caption]:
    """`offset` is where the line starts in its document."""
    found = list(_CAPTION.finditer(line[:_LONGEST_LINE]))
    for index, each in enumerate(found):
        end = next((later.start() for later in found[index + 1 :] if later["sign"] is not None), len(line))
        is_set_off = each["sign"] is not None
        is_plain = not any(map(str.isdigit, each["words"]))
        opens_its_cell = re.search(rf"(?:^|{CELL_BREAK})\s*$", line[: each.start()])
        if is_set_off or (opens_its_cell and is_plain):
            yield Caption(
                words=each["words"],
                start=offset + each.start(),
                entry_start=offset + each.end(),
                entry=line[each.end() : end],
                is_set_off=is_set_off,
                may_start_later=not (opens_its_cell and is_plain),
            )


def scales_in(text: str) -> Iterator[list[re.Match[str]]]:
    """Each run of numbers that count up or down, as in `1 2 3` and `1 Poor  2 Fair  3 Good`."""
    run: list[re.Match[str]] = []
    for number in _WHOLE_NUMBER.finditer(text):
        if run and not _is_next_step(run[-1], number):
            yield from [run] if len(run) >= _SHORTEST_SCALE else []
            run = []
        elif run[1:] and int(run[-2][0]) == int(number[0]):  # It turns back.
            yield from [run] if len(run) >= _SHORTEST_SCALE else []
            run = run[-1:]
        run.append(number)
    if len(run) >= _SHORTEST_SCALE:
        yield run


def _is_next_step(last: re.Match[str], number: re.Match[str]) -> bool:
    between = number.string[last.end() : number.start()]
    opens_a_label = ":" in between or any(map(str.isalpha, between.partition("\n")[2]))
    is_near = len(between) <= _LONGEST_CAPTION_OF_A_STEP and not any(map(str.isdigit, between))
    return abs(int(number[0]) - int(last[0])) == 1 and is_near and not opens_a_label


class FormText:
    """What stands around a print."""

    def __init__(self, text: str) -> None:
        self.text = text

    def before(self, offset: int) -> str:
        """On its line."""
        return self.text[max(offset - _LONGEST_LINE, 0) : offset].rpartition("\n")[2]

    def after(self, offset: int) -> str:
        return self.text[offset : offset + _LONGEST_LINE].partition("\n")[0]

    def line_of(self, span: Span) -> tuple[int, int]:
        """Where it starts and ends."""
        return span.start - len(self.before(span.start)), span.end + len(self.after(span.end))

    def lines_above(self, offset: int) -> list[str]:
        """The nearest few, and the nearest first."""
        lines = self.text[max(offset - _LONGEST_LINE, 0) : offset].split("\n")
        return lines[-2::-1][:_MOST_LINES_AROUND]

    def lines_below(self, offset: int) -> list[str]:
        return self.text[offset : offset + _LONGEST_LINE].split("\n")[1 : _MOST_LINES_AROUND + 1]

    def box_of(self, span: Span) -> bool | None:
        """Whether its box is ticked, or None if it has none.

        Boxes stand before their words, unless the line ends with one: in "Cash ☒ Card ☐", cash is ticked.
        """
        before, after = self.before(span.start), self.after(span.end)
        box = _OPENING_BOX.match(after) if _CLOSING_BOX.search(after) else _CLOSING_BOX.search(before)
        return bool(re.fullmatch(TICKED, box[1])) if box else None

    def is_one_of_several_ticks(self, span: Span, *, is_in_a_row: bool) -> bool:
        """Among one question's boxes. Those run on from line to line, until a colon opens the next one."""
        before, after = self.before(span.start), self.after(span.end)
        if not is_in_a_row:
            for line in self.lines_above(span.start):
                if not re.search(BOX, line):
                    break
                before = f"{line}\n{before}"
            for line in self.lines_below(span.end):
                if not re.search(BOX, line):
                    break
                after = f"{after}\n{line}"
        question = before.rpartition(":")[2] + after.partition(":")[0]
        return len(re.findall(TICKED, question)) > 1
