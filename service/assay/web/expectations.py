"""What a schema takes in one place, in words for someone who has never seen a schema."""

import re
from collections.abc import Mapping
from typing import Any

from assay.contracts.shapes import Number, Shape, Text
from assay.web.forms.values import choices_of, text_of

_MOST_CHOICES = 12
_FORMATS = {
    "date": "a date, such as 2026-03-31",
    "date-time": "a date and a time, such as 2026-03-31T14:30:00Z",
    "time": "a time, such as 14:30:00Z",
    "duration": "a duration, such as P3DT4H",
    "email": "an email address",
    "uri": "a full address, such as https://example.com/a",
    "uuid": "a UUID",
}
_LIMITS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "over {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "under {}",
    "multipleOf": "a multiple of {}",
    "minLength": "{} or more characters",
    "maxLength": "{} characters at most",
    "minItems": "{} or more entries",
    "maxItems": "{} entries at most",
    "minProperties": "{} or more entries",
    "maxProperties": "{} entries at most",
}
# One step of a simple pattern: a digit, a class or a literal, and then how often it comes.
_STEP = re.compile(
    r"(?:(?P<digit>\\d)|\[(?P<first>\w)[^\]\\]*\]|\\(?P<escaped>\W)|(?P<literal>[^\\\[\](){}|.*+?^$]))"
    r"(?:\{(?P<times>\d{1,2})(?:,\d*)?\}|[*+?])?"
)


def expectation(shape: Shape) -> str:
    """Such as `a whole number (at least 1, at most 10)`."""
    limits = []
    for keyword, words in _LIMITS.items():
        limit = shape.keywords.get(keyword)
        if limit is not None and not isinstance(limit, bool):  # In draft 4, `exclusiveMinimum` is a switch.
            limits.append(words.format(text_of(limit)))
    if shape.keywords.get("uniqueItems") is True:
        limits.append("none twice")
    kinds = " or ".join(dict.fromkeys(_kinds(shape)))
    return f"{kinds} ({', '.join(limits)})" if limits else kinds


def _kinds(shape: Shape) -> list[str]:
    kinds = []
    for variant in shape.variants:
        if isinstance(variant, Text):
            kinds.append(_text(variant, shape.keywords))
        elif isinstance(variant, Number):
            kinds.append("a whole number" if variant.integer else "a number")
    if shape.lists or shape.objects:
        kinds.append("a list")
    if choices := [text_of(each) for each in choices_of(shape)]:
        more = f" and {len(choices) - _MOST_CHOICES:,} more" if len(choices) > _MOST_CHOICES else ""
        kinds.append(f"one of {', '.join(choices[:_MOST_CHOICES])}{more}")
    return kinds or ["left blank"]


def _text(text: Text, keywords: Mapping[str, Any]) -> str:
    if not text.pattern:
        return _FORMATS.get(text.format, f"text in the format {text.format}") if text.format else "text"
    given = keywords.get("examples")
    example = text_of(given[0]) if isinstance(given, list) and given else _example_of(text.pattern)
    return f"text like {example}" if example else f"text that matches the pattern {text.pattern}"


def _example_of(pattern: str) -> str | None:
    """`T-000000` for `^T-[0-9]{6}$`. None for a pattern with groups or alternatives."""
    pattern = pattern.removeprefix("^").removesuffix("$")
    if _STEP.sub("", pattern):
        return None
    example = ""
    for step in _STEP.finditer(pattern):
        character = "0" if step["digit"] else step["first"] or step["escaped"] or step["literal"]
        example += character * int(step["times"] or 1)
    return example
