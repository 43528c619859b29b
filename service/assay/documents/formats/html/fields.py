"""What the fields of a form show."""

import re

from selectolax.lexbor import LexborNode

_SHOW_NO_VALUE = ("hidden", "password", "range", "file", "image", "color")
_PROMPT = re.compile(
    r"\W*(?:please\b|(?:select|choose|pick)(?:\W*$| (?:an?|one|your|the) ))|[-–—].*[-–—]$", re.I
)


def entered_in(field: LexborNode) -> str:
    kind = (field.attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in field.attributes else "☐"
    return "" if kind in _SHOW_NO_VALUE else field.attributes.get("value") or ""


def chosen_in(field: LexborNode) -> str:
    options, chosen = field.css("option"), field.css("option[selected]")
    if "multiple" not in field.attributes:
        chosen = chosen[-1:] or options[:1]
    if chosen and chosen[0].mem_id == options[0].mem_id and _is_prompt(options[0]):
        del chosen[0]
    return " ".join(option.attributes.get("label") or option.text() for option in chosen)


def _is_prompt(first: LexborNode) -> bool:
    """Whether a list's first option only asks for a choice, as "Select a country" or "-- Country --" does."""
    attributes = first.attributes
    if "value" in attributes and not attributes["value"]:
        return True
    if "hidden" in attributes or "disabled" in attributes:
        # A form that can't be edited may show its real choice so, with its value.
        return "selected" not in attributes or attributes.get("value") in (None, "0", "-1")
    return bool(_PROMPT.match(first.text().strip()))
