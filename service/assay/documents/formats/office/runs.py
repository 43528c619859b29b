"""A run of formatted text, and what a person sees of it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from assay.documents.formats.cents import are_small_cents
from assay.documents.formats.office.colours import Paint, is_alike
from assay.documents.pieces import struck_out

SMALLEST_SIZE = 2
"""In points. Smaller text is a speck, and a lower row is a line."""

# In points. Converters from PDF move runs up or down by a point to keep them in place.
_LEAST_RISE = 2
_BEFORE_NUMBER = re.compile(r"\A\s*+(?=[-−+]?\d)")
_PHRASE = re.compile(r"\S(?:[^\n\t]*\S)?")
# What these fonts draw in place of a character. Word also writes the same characters from U+F000 on.
_SYMBOLS = {
    "wingdings": dict(zip("opqr¨xýþûü§l\x9f", "☐☐☐☐☐☒☒☒✗✓•••", strict=True)),
    "wingdings 2": dict(zip("£*QRSTOP", "☐☐☒☒☒☒✗✓", strict=True)),
    "symbol": dict(zip("·´£³¸m\xa0WD", "•×≤≥÷µ€ΩΔ", strict=True)),
}
HYPHENS = str.maketrans({"\N{SOFT HYPHEN}": "", "\N{NON-BREAKING HYPHEN}": "-"})
_FROM_PRIVATE_USE = {0xF000 + code: code for code in range(0x20, 0x100)}


@dataclass(frozen=True, kw_only=True)
class Look:
    colour: Paint | None = None
    """None where the program picks one that shows."""
    highlight: Paint | None = None
    is_hidden: bool = False
    """It takes up no room, so its neighbours join."""
    is_blank: bool = False
    """It takes up room, but is transparent or too small to read."""
    is_struck: bool = False
    is_capitals: bool = False
    is_superscript: bool = False
    rise: float = 0
    """In points above the line."""
    size: float = 0
    """In points, or 0 if it isn't stated."""
    font: str = ""

    def is_lost_on(self, ground: Paint) -> bool:
        return is_alike(self.colour, self.highlight or ground)


class StyledText(NamedTuple):
    text: str
    look: Look = Look()

    def on(self, fill: Paint | None) -> "StyledText":
        """For a run that is to join a paragraph with some other fill."""
        return StyledText(self.text, replace(self.look, highlight=self.look.highlight or fill))


def has_text(runs: Iterable[StyledText]) -> bool:
    return any(run.text.strip() and not run.look.is_hidden for run in runs)


def labelled(label: StyledText | None, runs: Sequence[StyledText]) -> list[StyledText]:
    """A list's item. The tab keeps clause 7.2 from joining a number that follows it."""
    return [label, StyledText("\t"), *runs] if label and has_text([label]) else list(runs)


def tick_box(caption: str = "", *, is_ticked: bool) -> str:
    return f"{'☒' if is_ticked else '☐'} {caption}".strip()


def shown_text(runs: Iterable[StyledText], ground: Paint) -> str:
    """`ground` is what lies behind them. Struck text is written `~~100~~`, and raised digits `34^95`."""
    shown = [_as_seen(run, ground) for run in runs if run.text and not run.look.is_hidden]
    for at, (before, run) in enumerate(pairwise(shown), start=1):
        if are_small_cents(before.text, run.text, before.look.size, run.look.size):
            shown[at] = StyledText(run.text, replace(run.look, is_superscript=True))
    baseline = max(0, min((run.look.rise for run in shown if run.text.strip()), default=0))

    def marks(run: StyledText) -> tuple[bool, bool]:
        return run.look.is_struck, run.look.is_superscript or run.look.rise - baseline >= _LEAST_RISE

    parts = []
    # Programs split text into runs at will, even within a number.
    for (is_struck, is_raised), alike in groupby(shown, marks):
        text = "".join(run.text for run in alike)
        if is_raised:
            text = _BEFORE_NUMBER.sub(r"\g<0>^", text)
        parts.append(_PHRASE.sub(lambda phrase: struck_out(phrase[0]), text) if is_struck else text)
    return "".join(parts).strip(" ")


def _as_seen(run: StyledText, ground: Paint) -> StyledText:
    text, look = run
    if look.is_blank or look.is_lost_on(ground):
        return StyledText(_PHRASE.sub(" ", text))
    if symbols := _SYMBOLS.get(look.font.lower()):
        text = "".join(symbols.get(each, each) for each in text.translate(_FROM_PRIVATE_USE))
    elif look.is_capitals:
        text = "ß".join(part.upper() for part in text.split("ß"))  # It is not shown as SS.
    return StyledText(text.translate(HYPHENS), look)
