"""Which constraints the grammar enforces, and which it leaves to the validator.

A constraint stays out wherever the decoder could meet it by bending a true value: under `maxLength` it
would clip a name, under `minimum` drop a sign, and under `minItems` invent a row. The validator sees the
true value instead, and a person decides. What the model judges has no printed truth to bend.
"""

from assay.contracts.shapes import List, Number, Object, Origin, Text
from assay.grammar import terminals
from assay.grammar.patterns import plain_regex

# The grammar spells out each integer of a range and each counted item, so longer ones are the validator's.
_MAX_LISTED_INTEGERS = 128
MAX_COUNTED_ITEMS = 64
_MAX_OPTIONAL_IN_A_ROW = 300  # Well under the 500 or so at which llguidance gives up.


def pattern_of(text: Text) -> str | None:
    """The Lark regex for the string's `pattern`, if the grammar enforces it."""
    return text.pattern and plain_regex(text.pattern, fixed_width=text.origin is Origin.DOCUMENT)


def regex_of(text: Text) -> str | None:
    """The Lark regex that the string is held to, for its pattern or its format. None for free text."""
    if pattern := pattern_of(text):
        return pattern
    return (
        terminals.times_spelt(text.spellings) if text.spellings else terminals.FORMATS.get(text.format or "")
    )


def integers_of(number: Number) -> range | None:
    """Every value of a judged integer on a short scale, such as a rating."""
    if number.origin is Origin.DOCUMENT or not number.bounds:
        return None
    least, greatest = number.bounds
    return range(least, greatest + 1) if greatest - least < _MAX_LISTED_INTEGERS else None


def item_counts(items: List) -> tuple[int, int | None]:
    """The fewest and the most items that the decoder may write."""
    is_judged = items.items.is_choice or items.items.declared_origin is Origin.INFERRED
    fewest = items.min_items if is_judged and items.min_items <= MAX_COUNTED_ITEMS else 0
    if items.max_items is None or items.max_items > MAX_COUNTED_ITEMS:
        return fewest, None
    # Under `maxItems: 3`, a document with four rows must not pass for one with three. So the decoder may
    # write one too many, which the validator notices. That still ends a runaway list early.
    most = items.max_items if is_judged else items.max_items + 1
    return min(fewest, items.max_items), most


def keys_always_written(record: Object) -> frozenset[str]:
    """The required keys, and enough of the others that a reply never has too many keys to choose from.

    llguidance follows every key that may come next, and gives up at about 500. So a long run of optional
    fields is broken by one that must be written. That asks nothing of the document: the model may write
    null, and a null in an optional field is left out of the record.
    """
    written = set()
    skipped = 0
    for name, shape in record.fields.items():
        if not shape.variants:
            continue
        if name in record.required or skipped == _MAX_OPTIONAL_IN_A_ROW:
            written.add(name)
            skipped = 0
        else:
            skipped += 1
    return frozenset(written)
