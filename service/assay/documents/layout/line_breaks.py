"""Whether one cell goes on in the cell under it, and with a space between them or none."""

import re

from assay.documents.layout.cells import Cell
from assay.documents.layout.ruling import Ruling
from assay.documents.lines import has_digits
from assay.documents.pieces import Rectangle

TIGHT_GAP = 0.5  # A wrapped line is put back in its cell only if it is this close under it.
_TIGHT_GAP_BEFORE_A_CAPITAL = 0.33  # Such a line may be a title, at the pitch of the rows.
_CELL_PADDING = 2  # Text wraps about this far short of the next column,
_WALL_PADDING = 0.6  # or of a rule.
_FIGURE = re.compile(r"\W*\d[\d,. ]*[.,]\d\d\W*|\d{1,4}([./-])\d{1,2}\1\d{1,4}")  # An amount or a date.
_STATEMENT = re.compile(r"[^\W\d_a-z].*[:\s]\W*\d[\d,. ]*[.,]\d\d\W*")  # As in "Total due: 141.00".
_WHOLE_AMOUNT = re.compile(r"\W*\d{1,3}(?:(?:,\d{3})+\.|(?:\.\d{3})+,)\d\d\W*")
_CODE_SIGN = re.compile(r"[\d@]|://")
_LINKING_WORDS = "a|and|at|by|for|from|in|of|on|or|the|to|with|und|für|mit|von|et|de|du|pour|y|para|con|van"
_GOES_ON = re.compile(rf"(?:[,&/-]| (?:{_LINKING_WORDS}))$")


def is_close(upper: Cell, lower: Cell, ruling: Ruling) -> bool:
    """Whether they are spaced and printed as two lines of one cell are."""
    above, below = upper.last_run.bounds, lower.bounds
    widest = TIGHT_GAP if goes_on(upper, lower) else _TIGHT_GAP_BEFORE_A_CAPITAL
    is_tight = -TIGHT_GAP * below.height < below.top - above.bottom < widest * below.height
    is_same_font = upper.last_run.end_fonts[-1] == lower.first_run.end_fonts[0]  # A title is often bold.
    return is_tight and is_same_font and not ruling.divides(above._replace(left=upper.bounds.left), below)


def goes_on(upper: Cell, lower: Cell) -> bool:
    """Whether their wording says so."""
    return bool(_GOES_ON.search(upper.last_run.text)) or not lower.text[0].isupper()


def space_if_wrapped(upper: Cell, lower: Cell, next_column: float, ruling: Ruling) -> str | None:
    """What goes between the two, if the lower cell's first word had no room at the end of the upper."""
    above, below = upper.last_run.bounds, lower.bounds
    if _is_broken_amount(upper.last_run.text, lower.text):
        return ""
    if abs(upper.bounds.left - below.left) >= below.height or below.right >= next_column:
        return None
    if _STATEMENT.fullmatch(lower.text[:200]) and not _GOES_ON.search(upper.last_run.text):
        return None
    wall = ruling.wall(above, above.right - 1, next_column)
    end = wall.centre - _WALL_PADDING * below.height if wall else next_column - _CELL_PADDING * below.height
    # Room is counted in characters of the lower cell's average width.
    room = (end - above.right) / max(below.width / len(lower.text), 0.1)
    first_word, last_word = lower.first_run.text.split()[0], upper.last_run.text.split()[-1]
    if room >= len(first_word) + 1 or _FIGURE.fullmatch(lower.text) or _FIGURE.fullmatch(upper.last_run.text):
        return None
    if _CODE_SIGN.search(last_word) and _is_broken_code(
        last_word, upper, lower, is_full=room < 1.5, wall=wall
    ):
        return ""
    # A section's title may stand just under the last row's code, which never had any words to wrap.
    is_code = (
        len(upper.parts) == 1
        and upper.text == last_word
        and last_word[-1].isalnum()
        and has_digits(last_word)
    )
    return (
        " " if upper.has_letters and lower.has_letters and (has_digits(lower.text) or not is_code) else None
    )


def _is_broken_amount(start: str, rest: str) -> bool:
    """As `1,284,5` and `00.75` are. Neither `1.234,56` nor a plain `12` is the start of another amount."""
    is_unfinished = not _WHOLE_AMOUNT.fullmatch(start) and bool(re.search(r"\d[.,]", start))
    return is_unfinished and bool(_WHOLE_AMOUNT.fullmatch(start + rest))


def _is_broken_code(code: str, upper: Cell, lower: Cell, *, is_full: bool, wall: Rectangle | None) -> bool:
    """Whether a code or an address was cut after a hyphen, or wherever it reached the end of its cell."""
    rest = lower.first_run.text.split()[0]
    if len(code) > 1 and code[-1] in "-/_" and rest[0].isalnum():
        return True
    fills_line = upper.last_run.text == code and (len(upper.parts) == 1 or upper.parts[-1].starts_line)
    # Another code, with a prefix of its own, may stand under this one. So may a word.
    is_a_tail = (
        len(rest) <= len(code) and not re.match(r"[A-Z]{2,}[-/]|[A-Z][a-z]", rest) and rest == lower.text
    )
    if wall is None:  # Where the cell ends is then a guess.
        is_a_tail = is_a_tail and len(rest) < len(code) and has_digits(rest) and not code.isdigit()
    return (
        fills_line
        and is_full
        and is_a_tail
        and len(code) >= 8
        and not (len(rest) == len(code) and code.isdigit())
    )
