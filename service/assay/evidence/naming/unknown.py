"""Labels and fields whose words the vocabulary lacks, compared by meaning. It needs an embedding model."""

import re
import unicodedata
from collections.abc import Sequence

from assay import pointers
from assay.contracts.shapes import Shape
from assay.evidence.embeddings import vectors_of
from assay.evidence.naming.lexicon import ACCENT, WORD, Words, words_in

_WORD_GAP = re.compile(r"[\s_.-]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CLAUSE_END = re.compile(r"[,;:(.]| - ")
_ACCENTED_WORD = re.compile(rf"(?:{WORD.pattern}|{ACCENT})+")
_MOST_WORDS = 8
"""A longer description is a sentence, which lies far from any label."""


def wordings_of(pointer: str, shape: Shape) -> list[str]:
    """A field's names in plain words: by its key after its parent's, by its title and by its description."""
    by_key = " ".join(_WORD_GAP.split(" ".join(pointers.split(pointer)[-2:])))
    described = _CLAUSE_END.split(shape.description, maxsplit=1)[0]
    wordings = [by_key]
    for text in (str(shape.keywords.get("title", "")), described):
        if 0 < len(text.split()) <= _MOST_WORDS:
            wordings.append(text)
    return list(dict.fromkeys(each.lower().strip() for each in wordings))


def spelt_out(label: Words, folded: str) -> str:
    """A label with the accents that it has in this text, where it is last printed. The model needs them."""
    spelt = list(label)
    printed = [] if folded.isascii() else _ACCENTED_WORD.findall(folded)
    for start in reversed(range(len(printed))):
        words = printed[start : start + len(label)]
        if words_in(" ".join(words)) == label:
            spelt = words
            break
    return unicodedata.normalize("NFC", " ".join(spelt))


def nearness(fields: Sequence[Sequence[str]], labels: Sequence[str]) -> list[dict[str, float]] | None:
    """For each field, each label's cosine with the nearest of its wordings. None with no model."""
    texts = list(dict.fromkeys([*labels, *(wording for wordings in fields for wording in wordings)]))
    if (found := vectors_of(texts)) is None:
        return None
    vectors, table = dict(zip(texts, found, strict=True)), []
    for wordings in fields:
        table.append(
            {label: max(float(vectors[label] @ vectors[each]) for each in wordings) for label in labels}
        )
    return table
