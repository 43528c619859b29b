"""Which of a schema's `pattern`s go into a grammar.

Only a plain one does: anchored at both ends, and made of ASCII characters that JSON never escapes. It then
means the same to the validator and to both backends, which differ on everything else.
"""

import re

from assay.contracts.regexes import written_out

_MAX_LENGTH = 200
_MAX_COUNT = 64
# XGrammar follows every way to share out the text among a pattern's parts. Under `(a{0,64}){1,20}` there
# are so many that one mask takes seconds.
_MAX_OPEN_COUNTS = 24
_MAX_WRITTEN_OUT = 256

# A plain pattern is a row of pieces: an atom or a `)`, either with a count after it, a `(`, or a `|`.
# So `(ab|\d){2}` is `(`, `a`, `b`, `|`, `\d` and `){2}`. A pattern with anything else in it is not plain.
_ESCAPE = r"\\[dw.\-+*?()\[\]{}|^$/]"
_CLASS = rf"\[(?:[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]|[\w ,.:;@#%=!+*/()]|{_ESCAPE})+-?\]"
_ATOM = rf"[\w ,:;@#%=!'<>/-]|{_ESCAPE}|{_CLASS}"
_QUANTIFIER = r"[?*+]|\{\d{1,2}(?:,\d{0,2})?\}"
_PIECE = re.compile(
    rf"(?:(?P<atom>{_ATOM})|(?P<close>\)))(?P<count>{_QUANTIFIER})?|(?P<open>\((?:\?:)?)|\|", re.ASCII
)


def plain_regex(pattern: str, *, fixed_width: bool) -> str | None:
    """The Lark regex of JSON strings that match `pattern`, or None if only the validator should judge it.

    A pattern that is not of `fixed_width` lets the decoder stop early, and so clip a value to fit.
    """
    if len(pattern) > _MAX_LENGTH or not (pattern.startswith("^") and pattern.endswith("$")):
        return None
    body = pattern[1:-1]
    pieces = list(_PIECE.finditer(body))
    is_all_pieces = "".join(piece[0] for piece in pieces) == body
    if not body or not is_all_pieces or not _is_one_branch(pieces):
        return None
    for piece in pieces:
        count = piece["count"] or ""
        if _largest_number(count) > _MAX_COUNT or (fixed_width and _is_open(count)):
            return None
    if _has_too_many_ways(body, pieces):
        return None
    return '/"' + "".join(map(_spelled, pieces)) + '"/'


def _is_open(count: str) -> bool:
    """Whether the count allows more than one length, as `?`, `+` and `{1,3}` do and `{3}` doesn't."""
    return bool(count) and not count.strip("{}").isdigit()


def _largest_number(count: str) -> int:
    """5 for `{1,5}`. It is at least 1, which is what `+`, `?` and no count at all give."""
    return max([1, *map(int, re.findall(r"\d+", count))])


def _is_one_branch(pieces: list[re.Match[str]]) -> bool:
    """Whether every `|` is inside a group. `^a|b$` looks anchored, but matches `ax` and `xb` too."""
    depth = 0
    for piece in pieces:
        if piece["open"]:
            depth += 1
        elif piece["close"]:
            depth -= 1
        elif piece[0] == "|" and depth == 0:
            return False
    return True


def _has_too_many_ways(body: str, pieces: list[re.Match[str]]) -> bool:
    open_counts = _open_counts(pieces)
    if open_counts > _MAX_OPEN_COUNTS:
        return True
    can_vary = open_counts > 0 or "|" in body
    repeats_a_group = "){" in body
    return can_vary and repeats_a_group and written_out(body) > _MAX_WRITTEN_OUT


def _open_counts(pieces: list[re.Match[str]]) -> int:
    """How many counts aren't fixed, with those on groups written out. So `(a?b+){1,5}` has 2 × 5 + 1."""
    inside = [0]  # For each group that is open.
    for piece in pieces:
        count = piece["count"] or ""
        if piece["open"]:
            inside.append(0)
        elif piece["close"]:
            in_group = inside.pop()
            inside[-1] += in_group * _largest_number(count)
        if _is_open(count):
            inside[-1] += 1
    return inside[0]


def _spelled(piece: re.Match[str]) -> str:
    if piece["open"]:
        return "("
    # To llguidance, `\d` and `\w` are the digits and letters of every script.
    in_class = piece[0].startswith("[")
    text = piece[0].replace(r"\/", "/").replace("/", r"\/")
    for shorthand, characters in ((r"\d", "0-9"), (r"\w", "A-Za-z0-9_")):
        text = text.replace(shorthand, characters if in_class else f"[{characters}]")
    return text
