"""Whether a stretch of text that has a value's characters really prints that value."""

import re

from assay.evidence.folding import UNSPACED
from assay.evidence.numbers import Numbers

_GAP = re.compile(r"([\s,]+)")
_DECIMALS = re.compile(r"[0-9][.,][0-9]")
_NUMBER_LIKE = re.compile(r"[-+0-9.,'\s]+")
_JOINERS = "-/_.:,'@&"
_LINKS = "-/_@&"  # Joiners that cannot end a value in the middle of a word.
_PIECE = re.compile(rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f])*")
_GROUP = re.compile(r" [0-9]{2,5}(?![^\s,;)]|,[0-9])| [0-9]{2,5}\.(?![0-9])")
_GROUPED = re.compile(r"\+?[0-9a-z]{1,5}(?: [0-9a-z]{1,5})+")
_BOXES, _FURTHER_BOX = re.compile(r"[0-9](?: [0-9]){3,}"), re.compile(r" [0-9](?![^\s,;)])")
_MORE_OF_A_URL = re.compile(r"[/?#=%+~:][0-9a-z]")
_TAGGED = re.compile(r"(?<=[0-9a-z]\+)")  # As in jo+bills@example.com.
_REACH = 24
# Fewer digits than this are more likely two numbers than one account, card or phone number.
_LONG_NUMBER_DIGITS = 9
_LONGEST_NUMBER = 48  # Characters, which is room for any spaced IBAN.


def spacing_agrees(value: str, printed: str) -> bool:
    """For two texts that differ only in whitespace and commas."""
    if value == printed:
        return True
    key, wanted, found = _GAP.sub("", value), _gaps(value), _gaps(printed)
    for offset in wanted.keys() | found.keys():
        ours, theirs = wanted.get(offset, ""), found.get(offset, "")
        if ours.count(",") != theirs.count(",") and not (ours.count(",") == 1 and "\n" in theirs):
            return False
        if bool(ours.strip(",")) == bool(theirs.strip(",")):
            continue
        if "," not in ours and key[offset - 1 : offset + 1].isdigit():
            if not _is_long_number(value) or theirs not in ("", " ", "\n", "\n\n"):
                return False
        elif _NUMBER_LIKE.fullmatch(value) and "-" not in key[offset - 1 : offset + 1]:
            return False
    return True


def is_clipped(text: str, start: int, end: int, numbers: Numbers) -> bool:
    """Whether the text goes on as part of the same identifier, address or number."""
    printed = text[start:end]
    if printed[-1] in _LINKS and text[end : end + 1].isalnum():
        return True
    if ("://" in printed and _MORE_OF_A_URL.match(text, end)) or (
        "@" in printed and _TAGGED.match(text, start)
    ):
        return True
    start += len(printed) - len(printed.lstrip(_JOINERS))
    end -= len(printed) - len(printed.rstrip(_JOINERS))
    if start >= end:
        return False
    before, after = text[max(0, start - _REACH) : start][::-1], text[end : end + _REACH]
    if (_GROUP.match(after) or _GROUP.match(before)) and _is_grouped_number(printed):
        return True
    if _BOXES.fullmatch(printed) and (_FURTHER_BOX.match(after) or _FURTHER_BOX.match(before)):
        return True
    if (before[:1] == "," and numbers.has_inner_comma_at(start - 1)) or (
        after[:1] == "," and numbers.has_inner_comma_at(end)
    ):
        return True
    printed = text[start:end]
    return _runs_on(printed, after, leftwards=False) or _runs_on(printed[::-1], before, leftwards=True)


def _runs_on(printed: str, beyond: str, *, leftwards: bool) -> bool:
    """Both texts read away from the value's middle, so on its left they are reversed."""
    if not beyond or beyond[0] not in _JOINERS:
        return False
    joiner, ours, theirs = beyond[0], _piece(printed[: -_REACH - 1 : -1]), _piece(beyond[1:])
    if not (ours and theirs):
        return False
    between_digits = ours[0].isdigit() and theirs[0].isdigit()
    ends_phrase = " " in printed and ours.isalpha()
    match joiner:
        case ",":
            return False
        case ":":
            return between_digits
        case "'":
            return between_digits or theirs not in (("l", "d") if leftwards else ("s",))
        case ".":
            follows_abbreviation = leftwards and theirs.isalpha() and len(theirs) <= 3 and "@" not in printed
            return between_digits or not (follows_abbreviation or ends_phrase)
        case "/":
            return not (ends_phrase or (ours.isalpha() and theirs.isalpha()))
        case "-":
            return not (ends_phrase and theirs.isdigit())
    return True


def _piece(text: str) -> str:
    return "".join(_PIECE.findall(text)[:1])


def _gaps(text: str) -> dict[int, str]:
    """Each gap, by the number of other characters before it."""
    parts, gaps, offset = _GAP.split(text), {}, 0
    for piece, gap in zip(parts[::2], parts[1::2], strict=False):
        offset += len(piece)
        gaps[offset] = gap
    return gaps


def _is_grouped_number(text: str) -> bool:
    return _is_long_number(text) and bool(_GROUPED.fullmatch(text))


def _is_long_number(text: str) -> bool:
    if len(text) > _LONGEST_NUMBER:
        return False
    digits = sum(map(str.isdigit, text))
    enough = _LONG_NUMBER_DIGITS - (2 if text.startswith(("+", "0", "(")) else 0)
    return digits >= max(enough, sum(map(str.isalpha, text))) and not _DECIMALS.search(text)
