"""The words that stand before or above a value, and how well they name its field."""

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from assay.documents.lines import has_digits
from assay.evidence.folding import fold
from assay.evidence.matches import Extent

Phrase: TypeAlias = tuple[str, ...]

PERFECT = 1.0
# What a heading above the value counts for, as against a label beside it.
_ABOVE = 0.8
_ABOVE_ANOTHER_LABEL = 0.3

# Short of a perfect match, a label scores for the share of the field's words that it has, and half as much
# for having no others. For the field "total tax", the label "Tax" scores 0.6 * 1/2 + 0.3 * 1/1 = 0.6.
_HAS_THE_WORDS, _HAS_NO_OTHERS = 0.6, 0.3
_INSIDE_A_WORD = 0.4  # What "total" counts for in "subtotal".
_LESS_PARTICULAR = 0.02  # The share that each later phrase of a field loses, which settles ties.

# In characters. They keep the work for one value small, however long its line is.
_REACH = 80
_LINE_REACH = 300
_MOST_WORDS = 12

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# Lower-case letters of any script with their accents: all but spaces, digits, punctuation and symbols.
_WORD = re.compile(r"[^\s\x00-\x60\x7b-\xbf\u2000-\u2bff\u3000-\u3004]+")
_SUB = re.compile(r"\bsub[ -]")
# What can't be part of a label: another value's digit, though not a rate's as in "VAT 20%", or a border.
_LABEL_END = re.compile(r"[0-9](?![0-9.]* ?%)|[|;\n]")
_CELL_BREAKS = (re.compile(r" *[|\t;] *| {2,}"), re.compile(","), re.compile(" +"))  # The surest first.
_SAME_WORD = {"no": "number", "nr": "number", "num": "number", "qty": "quantity", "amt": "amount"}
_IDLE_WORDS = frozenset(
    ("the", "of", "a", "an", "in", "on", "is", "as", "or", "rm", "rs", "usd", "eur", "inr")
)


class PrintedLabel(NamedTuple):
    """The nearest words before a value. In `Qty 2 Total: 4.00 9.50`, both amounts have the label "Total"."""

    text: str = ""
    """From its first letter to its last. Empty if there are no words near."""
    gap: str = ""
    """All that stands between it and the value."""

    @property
    def is_beside(self) -> bool:
        """Whether it is on the value's own line."""
        return bool(self.text) and "\n" not in self.text + self.gap

    @property
    def is_direct(self) -> bool:
        """Whether no other number comes between it and the value."""
        return not has_digits(self.gap)


def label_before(text: str, offset: int) -> PrintedLabel:
    """The label of the value that starts at this offset, in a text that is folded or not.

    A currency or a word such as "of" says nothing by itself, so that label reaches back to the words before.
    """
    reach = max(0, offset - _REACH)
    start = offset
    for stretch in reversed(_LABEL_END.split(text[reach:offset])):
        start -= len(stretch)
        if _words(stretch.lower()):
            lead = text[start:offset]
            letters = [position for position, character in enumerate(lead) if character.isalpha()]
            first, last = (letters[0], letters[-1]) if letters else (0, len(stretch) - 1)
            return PrintedLabel(lead[first : last + 1], gap=lead[last + 1 :])
        start -= 1  # The character that ended the stretch before.
    return PrintedLabel()


def heading_above(text: str, offset: int) -> str:
    """The cell above the value, or the whole line above where the two lines' cells don't pair up."""
    reach = max(0, offset - _LINE_REACH)
    line_start = max(reach, text.rfind("\n", reach, offset) + 1)
    above = text[max(0, line_start - _LINE_REACH) : line_start].rstrip().rpartition("\n")[2].strip()
    line = text[line_start : offset + _LINE_REACH].partition("\n")[0].strip()
    for cell_break in _CELL_BREAKS:
        headings = cell_break.split(above)
        if len(headings) == len(cell_break.split(line)) > 1:
            column = len(cell_break.findall(text[line_start:offset].lstrip()))
            return headings[column] if column < len(headings) else ""
    return above


@lru_cache(maxsize=1024)
def phrases_for(keys: tuple[str, ...], title: str) -> tuple[Phrase, ...]:
    """The ways a field may be named in print, the most particular first.

    For `/buyer/vatId` they are its title, "buyer vat id" and "vat id".
    """
    with_parent, alone = " ".join(keys[-2:]), " ".join(keys[-1:])
    phrases = []
    for name in (title, _HUMP.sub(" ", with_parent), _HUMP.sub(" ", alone)):
        phrase = _words(fold(name))[:_MOST_WORDS]
        if phrase and phrase not in phrases:
            phrases.append(phrase)
    return tuple(phrases)


def label_score(folded: str, extent: Extent, phrases: tuple[Phrase, ...]) -> float:
    """From 0 to `PERFECT`, which is the whole label and nothing else just before the value."""
    label = label_before(folded, extent[0])
    if label.is_beside and (score := _likeness(_words(label.text + label.gap), phrases)):
        return score
    heading = _words(heading_above(folded, extent[0]))
    return _likeness(heading, phrases) * (_ABOVE_ANOTHER_LABEL if label.is_beside else _ABOVE)


@lru_cache(maxsize=4096)
def _words(text: str) -> Phrase:
    words = _WORD.findall(_SUB.sub("sub", text))
    return tuple(_SAME_WORD.get(word, word) for word in words if word not in _IDLE_WORDS)


@lru_cache(maxsize=4096)
def _likeness(printed: Phrase, phrases: tuple[Phrase, ...]) -> float:
    best = 0.0
    for rank, phrase in enumerate(phrases):
        best = max(best, _phrase_likeness(printed, phrase) * (1 - _LESS_PARTICULAR * rank))
    return best


def _phrase_likeness(printed: Phrase, phrase: Phrase) -> float:
    joined = "".join(printed)  # OCR and Chinese leave spaces out.
    if joined == "".join(phrase):
        return PERFECT
    shared = 0.0
    for word in phrase:
        if word in printed:
            shared += 1
        elif len(word) > 1 and word in joined:
            shared += _INSIDE_A_WORD
    return _HAS_THE_WORDS * shared / len(phrase) + _HAS_NO_OTHERS * min(1, shared / max(1, len(printed)))
