"""The files in `vocabulary/`, one for each language, as one table.

A file has three sections. In each, a value is a list of phrases with commas between.

- `[terms]`: the key is one or more members of `Term`. A word that ends in `*` may have any ending.
  A key in lower case is a plain word, which its synonyms then match. Unlike a `Term`, it rules no label out.
- `[alone]`: the same, for words such as "to" that mean this only when they are the whole label.
- `[signs]`: words that are no label by themselves. Within a value: `street`, a company's `legal_form` and
  `branch`, `pieces`, and `nothing` for "n/a". Around one: `by` before a deadline, a `greeting`, and an
  `addressee`'s salutation or the honorific `after_addressee`. As a title: a buyer's `purchase_order`.

`compounds = true` says that the language joins its words, as German does. No document's language is
guessed, so a word that is common in another language with another meaning belongs in `[alone]`, or nowhere.
"""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

from assay.evidence.folding import UNSPACED, fold
from assay.evidence.naming.terms import Term

Words: TypeAlias = tuple[str, ...]
Meaning: TypeAlias = tuple[str, ...]

ACCENT = "[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u0653-\u0655\u093c\u3099\u309a]"
"""Marks that are written or not at will: in Latin, Greek, Cyrillic, Hebrew, Arabic, Hindi and kana."""
_ACCENTS = re.compile(ACCENT)
_PLAIN_LETTERS = str.maketrans("łđøىة", "ldoيه")
_SPACED_OUT = re.compile(f"(?<=[{UNSPACED}]) +(?=[{UNSPACED}])")  # A till stretches 合計 to 合 計.
_NO_LETTER = (
    r"\s\x00-\x60\x7b-\xbf\xd7\xf7\u05f3\u05f4\u0964\u0965\u060c\u061b"
    r"\u2000-\u2bff\u3000-\u3004\u3008-\u3020\u30fb"
)
# A last digit stays with its word, as in CO2. Where words aren't spaced, a run of letters is taken whole.
WORD = re.compile(rf"[{UNSPACED}]+|[^{_NO_LETTER}{UNSPACED}]+(?:(?<=[a-z]{{2}})[0-9](?![\w.,/-]))?")
ASCII_WORD = re.compile(r"[a-z]++(?:[0-9](?<=[a-z]{2}.)(?![\w.,/-])|)")  # The same, in half the time.
IS_UNSPACED = re.compile(f"[{UNSPACED}]").match


def words_in(folded: str) -> Words:
    """Without their accents, which OCR and typists drop."""
    if folded.isascii():
        return tuple(ASCII_WORD.findall(folded))
    plain = _SPACED_OUT.sub("", _ACCENTS.sub("", folded).translate(_PLAIN_LETTERS))
    return tuple(WORD.findall(plain))


@dataclass
class Lexicon:
    phrases: dict[Words, Meaning] = field(default_factory=dict)
    longest: dict[str, int] = field(default_factory=dict)
    """How many words the longest phrase has, by its first."""
    alone: dict[Words, Meaning] = field(default_factory=dict)
    stems: dict[str, Meaning] = field(default_factory=dict)
    """The beginnings of words that may have any ending."""
    joinable: dict[str, Meaning] = field(default_factory=dict)
    """Words that may be part of a longer one."""
    signs: dict[str, set[Words]] = field(default_factory=dict)

    def add(self, language: dict[str, Any]) -> None:
        """Where two languages share a phrase, the first that was added keeps it."""
        for key, phrases in language["terms"].items():
            meaning = _meaning(key)
            for phrase in fold(phrases).split(","):
                self._add_phrase(phrase, meaning, joins=language.get("compounds", False))
        for key, phrases in language.get("alone", {}).items():
            for phrase in fold(phrases).split(","):
                self.alone.setdefault(words_in(phrase), _meaning(key))
        for key, phrases in language.get("signs", {}).items():
            self.signs.setdefault(key, set()).update(map(words_in, fold(phrases).split(",")))

    def _add_phrase(self, phrase: str, meaning: Meaning, *, joins: bool) -> None:
        words = words_in(phrase)
        self.phrases.setdefault(words, meaning)
        self.longest[words[0]] = max(len(words), self.longest.get(words[0], 1))
        if phrase.endswith("*"):
            self.stems.setdefault(words[0], meaning)
        if IS_UNSPACED(words[0]) or (joins and len(words) == 1):
            self.joinable.setdefault("".join(words), meaning)


@cache
def lexicon() -> Lexicon:
    whole = Lexicon()
    languages = files(__package__).joinpath("vocabulary").iterdir()
    for file in sorted(languages, key=lambda each: (each.name != "en.toml", each.name)):
        whole.add(tomllib.loads(file.read_text(encoding="utf-8")))
    return whole


def _meaning(key: str) -> Meaning:
    return tuple(Term(each) if each.isupper() else each for each in key.split())
