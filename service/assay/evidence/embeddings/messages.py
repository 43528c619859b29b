"""What a whole message means, as one vector.

A model for fifty languages tells `declined_transfer` from `failed_transfer` less well than one for English
alone. So a message gets a vector from each, laid end to end, and zeros for the second if it isn't English.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from assay.evidence.embeddings.files import NO_MODEL
from assay.evidence.embeddings.vectors import models

if TYPE_CHECKING:
    from assay.evidence.embeddings.encoder import Encoder, Matrix

_MOST_TOKENS = 128
"""What the multilingual model was trained on: about 500 characters."""
_MOST_ENGLISH_TOKENS = 64
"""A token costs the English model four times as much."""
READ_WHOLE = 300
"""A message of up to about this many characters fits in those."""
_MOST_CHARACTERS = 1_000
_ENGLISH_WEIGHT = 2
"""In the cosine of two English messages, the English model counts twice as much as the other."""
_WHOLE_IN_ENGLISH = 0.7
"""An English vocabulary has most words of an English text whole. It cuts those of German or Spanish into
pieces, so that only about half of the text's pieces start a word."""


@dataclass(frozen=True)
class MessageEncoder:
    """The models that were at hand at one moment. Vectors from encoders of two names can't be compared."""

    name: str = NO_MODEL
    general: "Encoder | None" = field(default=None, compare=False)
    english: "Encoder | None" = field(default=None, compare=False)

    @property
    def width(self) -> int:
        return sum(each.width for each in (self.general, self.english) if each)

    def encode(self, texts: Sequence[str], *, as_english: bool = False) -> "list[Matrix] | None":
        """A vector of length 1 for each text, or None with no model. It blocks."""
        if self.general is None:
            return None
        import numpy as np

        texts = [text[:_MOST_CHARACTERS] for text in texts]
        vectors = self.general.encode(texts, _MOST_TOKENS)
        if self.english is None:
            return vectors
        in_english = [text for text in texts if as_english or _is_english(self.english.pieces_of(text))]
        seconds = dict(zip(in_english, self.english.encode(in_english, _MOST_ENGLISH_TOKENS), strict=True))
        nothing = np.zeros(self.english.width, np.float32)
        joined = []
        for text, first in zip(texts, vectors, strict=True):
            both = np.concatenate([first, _ENGLISH_WEIGHT**0.5 * seconds.get(text, nothing)])
            joined.append(both / np.linalg.norm(both))
        return joined


def message_encoder(*, with_english: bool = True) -> MessageEncoder:
    """It blocks while the models are loaded, and for a while if they must be downloaded."""
    general, english = models()
    if general is None or (first := general.loaded()) is None:
        return MessageEncoder()
    if not with_english or english is None or (second := english.loaded()) is None:
        return MessageEncoder(general.name, first)
    return MessageEncoder(_joined(general.name, english.name), first, second)


def embedding_in_use() -> str:
    """Names the models that a document would be read with now, or is `none`. It loads and fetches nothing.

    One that is still downloading, or that failed to load, is not in use.
    """
    general, english = models()
    if general is None or not general.is_here:
        return NO_MODEL
    return _joined(general.name, english.name) if english and english.is_here else general.name


def _joined(general: str, english: str) -> str:
    return f"{general} + {english}"


def _is_english(pieces: Sequence[str]) -> bool:
    """In BERT's vocabulary, `##` marks a piece that goes on with a word, and `[UNK]` one that it lacks."""
    of_words = [each for each in pieces if each.lstrip("#").isalpha() or each == "[UNK]"]
    starts = sum(each.isascii() and each.isalpha() for each in of_words)
    return starts >= _WHOLE_IN_ENGLISH * len(of_words)
