"""Text that Unicode can spell in two ways, such as `é` and `e` followed by an accent.

Some tokenizers, Qwen's among them, turn all text into one of the spellings, NFC. Such a model reads the
NFC spelling in its prompt, whatever the schema or the document has, and that is what it tries to write.
"""

import re
import unicodedata
from collections.abc import Iterable

from assay.contracts.shapes import Shape
from assay.jsonvalues import Json

NO_FORCING = '%llguidance {"no_forcing": true}'
"""Where a grammar leaves no choice, llguidance runs the tokenizer on the text and allows only those tokens.
If the tokenizer respells the text, llguidance then rejects them. This lets the model pick the tokens."""

# Normalising sorts each pile of accents, in quadratic time. Unicode's stream-safe text (UAX 15) has at most
# 30 in a row, so text with a pile of this many is left as it is. Accents are neither letters nor spaces.
_PILE = re.compile(r"[^\w\s\x00-\u02ff]{200}")


def composed(text: str) -> str:
    """The text in NFC."""
    return text if _PILE.search(text) else unicodedata.normalize("NFC", text)


def is_composed(text: str) -> bool:
    return not _PILE.search(text) and unicodedata.is_normalized("NFC", text)


def other_spellings(values: Iterable[Json]) -> dict[str, str]:
    """The strings among `values` that aren't NFC, by their NFC spelling.

    A string is left out if its NFC spelling is among `values` too, since that is then a value of its own.
    """
    texts = dict.fromkeys(value for value in values if isinstance(value, str))
    found: dict[str, str] = {}
    for text in texts:
        if not text.isascii() and (spelling := composed(text)) not in texts:
            found.setdefault(spelling, text)
    return found


def as_in_schema(shape: Shape, value: Json) -> Json:
    """The value, with each member of an enum spelt as the schema spells it."""
    if isinstance(value, str):
        # A string that the shape takes as it stands, such as free text beside the enum, is left alone.
        return value if shape.variants_for(value) else other_spellings(shape.choices).get(value, value)
    if isinstance(value, dict):
        return {key: as_in_schema(child, member) for key, member, child in shape.members(value)}
    if isinstance(value, list):
        return [as_in_schema(child, member) for _, member, child in shape.members(value)]
    return value
