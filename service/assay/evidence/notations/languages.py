"""Each language's words for numbers, scales and months.

They are Unicode's (CLDR). `scripts/number_words.py` writes them to `words.json` from unicode-rbnf and Babel,
since to load forty languages from those takes seconds.
"""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple, TypeVar

from assay.evidence.folding import fold

_ACCENTS = re.compile("[\u0300-\u036f]")
_Meaning = TypeVar("_Meaning")


class NumberWord(NamedTuple):
    text: str
    value: int
    multiplies: bool
    """True of `thousand`, which multiplies what precedes it. `twenty` is added to that."""


@dataclass(frozen=True, eq=False)
class Language:
    """Its words are folded, and have a space where they may be printed with a hyphen."""

    code: str
    numbers: Mapping[str, int] = field(default_factory=dict)
    multipliers: Mapping[str, int] = field(default_factory=dict)
    joiners: tuple[str, ...] = ()
    """Such as the `and` of `one hundred and five`."""
    point: tuple[str, ...] = ()
    scales: Mapping[str, int] = field(default_factory=dict)
    """What follows digits, such as `million` or `Mio`, with its power of ten."""
    units: tuple[str, ...] = ()
    """What is often counted in words: lengths of time, and currencies."""
    currencies: tuple[str, ...] = ()
    """The words in the names of its own currency, the dollar and the euro."""
    months: Mapping[str, int] = field(default_factory=dict)

    def word_at(self, text: str, offset: int) -> NumberWord | None:
        """The longest that starts there. It may be a part of a printed word, as in `zweihundert`."""
        for word in self._by_first_letter.get(text[offset : offset + 1], ()):
            if text.startswith(word.text, offset):
                return word
        return None

    @cached_property
    def words(self) -> list[NumberWord]:
        """The longest first."""
        words = [NumberWord(text, value, False) for text, value in self.numbers.items()]
        words += [NumberWord(text, value, True) for text, value in self.multipliers.items()]
        return sorted(words, key=lambda word: -len(word.text))

    @cached_property
    def _by_first_letter(self) -> dict[str, list[NumberWord]]:
        words = defaultdict(list)
        for word in self.words:
            words[word.text[0]].append(word)
        return words


@cache
def languages() -> tuple[Language, ...]:
    """Where two give a word different meanings, as English and German do `billion`, the earlier wins."""
    written = json.loads(fold(files(__package__).joinpath("words.json").read_text(encoding="utf-8")))
    return tuple(
        Language(
            code=code,
            numbers=_with_unaccented(words["numbers"]),
            multipliers=_with_unaccented(words["multipliers"]),
            joiners=tuple(words["joiners"]),
            point=tuple(words["point"]),
            scales=_with_unaccented(words["scales"]),
            units=tuple(_with_unaccented(dict.fromkeys(words["units"] + words["currencies"]))),
            currencies=tuple(_with_unaccented(dict.fromkeys(words["currencies"]))),
            months=_with_unaccented(words["months"]),
        )
        for code, words in written.items()
    )


@cache
def currency_names() -> frozenset[str]:
    """Such as `dollars`, in any language."""
    return frozenset(name for language in languages() for name in language.currencies if len(name) > 3)


def language_code(locale: str | None) -> str | None:
    code = locale.partition("_")[0] if locale else None
    return "no" if code in ("nb", "nn") else code


def _with_unaccented(words: Mapping[str, _Meaning]) -> dict[str, _Meaning]:
    """Capitals and OCR often lose their accents."""
    unaccented = {_ACCENTS.sub("", word): meaning for word, meaning in words.items() if not word.isascii()}
    return unaccented | dict(words)
