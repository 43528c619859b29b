"""Whether a file that starts with a tag is HTML, or plain text that speaks of one or quotes some.

Read as HTML, a ticket or a log would lose its line ends, and whatever it has in angle brackets.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

_SAMPLE_BYTES = 32 * 1024
_PREAMBLE = re.compile(r"[\s\xef\xbb\xbf\xff\xfe]*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+", re.DOTALL)
_PAGE = re.compile(r"<!doctype html[\s>]|<html(?:\s[^>]*)?>\s*<|<!--")
_OPENING = re.compile(
    r"<(html|head|body|meta|link|title|style|table|div|p|h[1-6]|span|center|section|main|article|header|form"
    r"|[ou]l|font|br|hr|b|strong|a|img|pre|blockquote)(\s[^>]*|/)?(?:>|\Z)"
)
_CODE = re.compile(r"<!--.*?(?:-->|\Z)|(?<=<)(style|script)\b[^<>]*>(?:(?!<\1).)*?(?=</\1|\Z)", re.DOTALL)
_TAG = re.compile(r"<(/?)([a-z][^\s/<>]*+)([^<>]*+)>")
_ENTITY_OR_BREAK = re.compile(r"&(?:[a-z]{2,8}|#\w{2,6});|<br\s*/?>")
_VOID = frozenset(
    ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr")
)
_ELEMENTS = _VOID | frozenset(
    re.split(
        " ",
        "a abbr address article aside b big blockquote body button caption center cite code colgroup dd del "
        "details dialog div dl dt em fieldset figcaption figure font footer form g h1 h2 h3 h4 h5 h6 head "
        "header html i iframe ins label legend li main mark nav nobr noscript ol optgroup option p path "
        "picture pre q rp rt ruby s script section select small span strike strong style sub summary sup svg "
        "table tbody td textarea tfoot th thead time title tr tt u ul",
    )
)
_HOLD_NO_TEXT = ("table", "ul", "ol", "head")


def is_html(content: bytes) -> bool:
    # Without its NULs, UTF-16 reads as ASCII does.
    sample = content[:_SAMPLE_BYTES].replace(b"\0", b"").decode("latin-1").lower()
    if len(content) > _SAMPLE_BYTES:  # The start of a tag that is cut in two would look like prose.
        sample = sample[: sample.rfind(">") + 1] or sample
    sample = _PREAMBLE.sub("", sample, count=1)
    if _PAGE.match(sample):
        return True
    if not (opening := _OPENING.match(sample)):
        return False
    if _is_spoken_of(opening, sample):
        return False
    sample = _CODE.sub(lambda code: f"{code[1]}>" if code[1] else "", sample)
    return not (_is_other_markup(sample) or _has_prose_outside(sample))


def _is_spoken_of(opening: re.Match[str], sample: str) -> bool:
    """As in "<table> has no border", or a log with "<main>" before each line."""
    name, rest = opening[1], sample[opening.end() :]
    lines = [line.strip() for line in sample.splitlines()[1:] if line.strip()]
    is_mostly_bare = bool(lines) and 2 * sum(line.startswith("<") for line in lines) <= len(lines)
    if not rest.strip():
        return False
    if rest.lstrip().startswith("<"):  # As in "<table><tr><td> shows no border".
        has_markup_below = any(tag[1] in _ELEMENTS for line in lines for tag in _TAG.findall(line))
        is_markup = has_markup_below or "</" in sample or _ENTITY_OR_BREAK.search(sample)
        return name == "table" and is_mostly_bare and not is_markup
    if name in _HOLD_NO_TEXT:
        return True
    tags = _TAG.findall(sample)
    opened, closed = (sum(tag[:2] == (slash, name) for tag in tags) for slash in ("", "/"))
    if closed >= opened or _ENTITY_OR_BREAK.search(sample):
        return False
    if rest[0] in " \t:,'":
        return is_mostly_bare or not any(slash or more for slash, _, more in tags)
    return is_mostly_bare and sum(other in _ELEMENTS for _, other, _ in tags) == 1


def _is_other_markup(sample: str) -> bool:
    """XML with a `<table>` of its own, whose tags name its values. Word's `<o:p>` counts for neither."""
    names = {name for _, name, _ in _TAG.findall(sample) if name.replace("_", "").isalnum()}
    return len(names - _ELEMENTS) > len(names & _ELEMENTS)


def _has_prose_outside(sample: str) -> bool:
    """Whether, outside all elements, there are lines that only their line ends hold apart, as in Markdown."""
    stretches = list(_outside(sample))
    if any(_ENTITY_OR_BREAK.search(stretch) for stretch in stretches):
        return False
    for stretch in stretches:
        lines = [line.strip() for line in stretch.split("\n")]
        # The first is what is left of a line with a tag on it.
        if any(line and (at > 0 or above) for at, (above, line) in enumerate(pairwise(lines))):
            return True
    # One line counts if it is all that follows a quoted snippet.
    said = [stretch for stretch in stretches if stretch.strip()]
    return len(said) == 1 and "\n" in said[0].rstrip() and sample.endswith(said[0])


def _outside(sample: str) -> Iterator[str]:
    """The stretches that lie in no element, with any `<br>` among them."""
    opened: list[str] = []
    counts: Counter[str] = Counter()
    start = 0
    for tag in _TAG.finditer(sample):
        is_closing, name, _ = tag.groups()
        if name not in _ELEMENTS or name == "br":
            continue
        if not opened:
            yield sample[start : tag.start()]
        start = tag.end()
        if not is_closing and name not in _VOID:
            opened.append(name)
            counts[name] += 1
        elif is_closing and counts[name]:
            while (last := opened.pop()) != name:
                counts[last] -= 1
            counts[name] -= 1
    if not opened:
        yield sample[start:]
