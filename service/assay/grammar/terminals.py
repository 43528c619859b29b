"""The Lark spelling of single JSON tokens.

llguidance's lexer never backs up, so every grammar splits JSON at the same places: a key with its
colon, a scalar, a bracket, a comma. Two terminals that begin alike then also end alike.
"""

import json
import re
from collections.abc import Iterable

from assay import jsonvalues
from assay.jsonvalues import Json

MAX_DIGITS = 40
"""A run of digits ends here. No real number is this long, so the pipeline takes one for a loop."""

# Any character that JSON leaves as it is, or an escape. `\u` is only for control characters.
_CHARACTER = r'([^"\\\x00-\x1f]|\\(["\\bfnrt]|u00[01][0-9a-f]))'
_INTEGER = rf"-?(0|[1-9][0-9]{{0,{MAX_DIGITS - 1}}})"
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-][0-9]{2}:[0-9]{2})"

STRING = f'/"{_CHARACTER}*"/'
NON_EMPTY_STRING = f'/"{_CHARACTER}+"/'
KEY = f'/"{_CHARACTER}*": /'
INTEGER = f"/{_INTEGER}/"
NUMBER = rf"/{_INTEGER}(\.[0-9]{{1,{MAX_DIGITS}}})?([eE][+-]?[0-9]{{1,3}})?/"
COMMA = '", "'
QUOTE = r'"\""'
NULL = '"null"'
# Only the digits' places. Held to the calendar, the decoder would bend a misprinted date into a real one.
FORMATS = {"date": f'/"{_DATE}"/', "time": f'/"{_TIME}"/', "date-time": f'/"{_DATE}T{_TIME}"/'}


def times_spelt(spellings: Iterable[str]) -> str:
    """The terminal for times in any of these spellings, such as `hh:mm`."""
    regexes = []
    for spelling in spellings:
        escaped = spelling.replace(".", r"\.").replace("+", "[+-]")
        regexes.append(re.sub("[YMDhms]+", lambda digits: f"[0-9]{{{len(digits[0])}}}", escaped))
    return f'/"({"|".join(regexes)})"/'


def quoted(text: str) -> str:
    """A Lark string that matches exactly `text`."""
    return for_vllm(json.dumps(text, ensure_ascii=False))


def for_vllm(encoded: str) -> str:
    """The same JSON without `::=`, which makes vLLM take a grammar for EBNF, or a DEL, which Lark refuses."""
    return encoded.replace("::=", r"::\u003d").replace("\x7f", r"\u007f")


def key(name: str) -> str:
    return quoted(f"{jsonvalues.dumps(name)}: ")


def literal(value: Json) -> str:
    """The terminals that spell one value."""
    if isinstance(value, dict):
        members = f" {COMMA} ".join(f"{key(name)} {literal(member)}" for name, member in value.items())
        return f'"{{" {members} "}}"'
    if isinstance(value, list):
        return '"[" ' + f" {COMMA} ".join(map(literal, value)) + ' "]"'
    return quoted(jsonvalues.dumps(value))
