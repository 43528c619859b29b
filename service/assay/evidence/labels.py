"""How well the words beside a value name its field."""

import re
from functools import lru_cache
from typing import TypeAlias

from assay.evidence.folding import fold
from assay.evidence.matches import Extent

Phrase: TypeAlias = tuple[str, ...]

PERFECT = 1.0
_ABOVE = 0.8
_ABOVE_ANOTHER_LABEL = 0.3
_REACH = 80
_LINE_REACH = 300
_MOST_WORDS = 12

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\s\x00-\x60\x7b-\xbf\u2000-\u2bff\u3000-\u3004]+")
_SUB = re.compile(r"\bsub[ -]")
_LABEL_END = re.compile(r"[0-9](?![0-9.]* ?%)|[|;]")
_CELL_BREAKS = (re.compile(r" *[|\t;] *| {2,}"), re.compile(","), re.compile(" +"))
_SAME_WORD = {"no": "number", "nr": "number", "num": "number", "qty": "quantity", "amt": "amount"}
_IDLE_WORDS = frozenset(
    ("the", "of", "a", "an", "in", "on", "is", "as", "or", "rm", "rs", "usd", "eur", "inr")
)


@lru_cache(maxsize=1024)
def phrases_for(keys: tuple[str, ...], label: str) -> tuple[Phrase, ...]:
    """The ways a field may be named in print, the most particular first."""
    names = (" ".join(keys[-2:]), " ".join(keys[-1:]))
    phrases = [
        _words(fold(name))[:_MOST_WORDS] for name in (label, *(_HUMP.sub(" ", name) for name in names))
    ]
    return tuple(dict.fromkeys(phrase for phrase in phrases if phrase))


def label_score(text: str, extent: Extent, phrases: tuple[Phrase, ...]) -> float:
    """From 0 to `PERFECT`, which is the whole label and nothing else just before the value."""
    line_start = _line_start(text, extent[0])
    before = _LABEL_END.split(text[max(line_start, extent[0] - _REACH) : extent[0]])
    beside = next(filter(None, map(_words, reversed(before))), ())
    if score := _likeness(beside, phrases):
        return score
    heading = _words(_heading(text, line_start, extent[0]))
    return _likeness(heading, phrases) * (_ABOVE_ANOTHER_LABEL if beside else _ABOVE)


def _heading(text: str, line_start: int, start: int) -> str:
    """The cell above the value, or the whole line above where the two lines' cells don't pair up."""
    above = text[max(0, line_start - _LINE_REACH) : line_start].rstrip().rpartition("\n")[2].strip()
    line = text[line_start : start + _LINE_REACH].partition("\n")[0].strip()
    for cell_break in _CELL_BREAKS:
        headings = cell_break.split(above)
        if len(headings) == len(cell_break.split(line)) > 1:
            column = len(cell_break.findall(text[line_start:start].lstrip()))
            return "".join(headings[column : column + 1])
    return above


def _line_start(text: str, offset: int) -> int:
    reach = max(0, offset - _LINE_REACH)
    return max(reach, text.rfind("\n", reach, offset) + 1)


@lru_cache(maxsize=4096)
def _words(text: str) -> Phrase:
    words = _WORD.findall(_SUB.sub("sub", text))
    return tuple(_SAME_WORD.get(word, word) for word in words if word not in _IDLE_WORDS)


@lru_cache(maxsize=4096)
def _likeness(printed: Phrase, phrases: tuple[Phrase, ...]) -> float:
    joined, best = "".join(printed), 0.0
    for rank, phrase in enumerate(phrases):
        shared = sum(
            1 if word in printed else 0.4 if len(word) > 1 and word in joined else 0 for word in phrase
        )
        if joined == "".join(phrase):
            likeness = PERFECT
        else:
            likeness = 0.6 * shared / len(phrase) + 0.3 * min(1, shared / max(1, len(printed)))
        best = max(best, likeness * (1 - 0.02 * rank))
    return best
