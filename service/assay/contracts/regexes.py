"""A schema's regular expressions, and what they cost to compile.

Length says little: `^\\p{L}{200}-1$` compiles to 10 MB, since a count copies what it repeats.
"""

import re

import jsonschema_rs

from assay.jsonvalues import Json

# A pattern that needs more steps than this fails the value, rather than holding up the service.
BACKTRACK_LIMIT = 100_000
OPTIONS = jsonschema_rs.FancyRegexOptions(backtrack_limit=BACKTRACK_LIMIT)

# The limits, in bytes, under which a pattern is compiled in turn to find its size.
_SIZES = (10_000, 100_000, 1_000_000)
_LARGEST = 10_000_000  # The library's own limit, in bytes.
_PIECE = re.compile(
    r"\\[pPu]\{[^{}]{0,64}\}"  # An escape with braces, such as `\p{L}`. They are no count.
    r"|\\."  # Any other escape.
    r"|\[(?:[^\\\]]|\\.)*+\]?"  # A class, such as `[a-z]`.
    r"|\{(?P<least>\d{1,10})(?:,(?P<most>\d{0,10}))?\}"  # A count: `{3}`, `{3,}` or `{3,5}`.
    r"|.",
    re.DOTALL,
)
# A look-around, an atomic group, a back-reference or a word boundary.
_BACKTRACKS = re.compile(r"\(\?<?[=!>]|\\[1-9kbB]")
_BEYOND_ANY_LIMIT = 10**12


def written_out(pattern: str) -> int:
    """About how long the pattern would be with each count written out: 6 for `(ab){3}` or `(a{1,2}){3}`."""
    groups = [0]  # The length so far of each group that is open.
    last = 0  # The length of what a count would repeat.
    for piece in _PIECE.finditer(pattern):
        if piece["least"]:
            copies = max(1, int(piece["most"] or piece["least"]))
            groups[-1] += last * (copies - 1)
            last = min(last * copies, _BEYOND_ANY_LIMIT)
        elif piece[0] == "(":
            groups.append(0)
        elif piece[0] == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif piece[0] not in "?*+|":
            last = 1
            groups[-1] += 1
    return sum(groups)


def backtracking_parts(pattern: str) -> int:
    """How many look-arounds and back-references it has. Without any, matching takes linear time."""
    return len(_BACKTRACKS.findall(pattern))


def backtracking_keywords(written: Json) -> set[str]:
    """Which of `pattern` and `patternProperties` have, anywhere in `written`, a pattern that backtracks."""
    found, pending = set(), [written]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            pattern, by_pattern = value.get("pattern"), value.get("patternProperties")
            if isinstance(pattern, str) and backtracking_parts(pattern):
                found.add("pattern")
            if isinstance(by_pattern, dict) and any(map(backtracking_parts, by_pattern)):
                found.add("patternProperties")
    return found


def compiled_bytes(pattern: str, *, at_most: int) -> int:
    """The memory that the validator needs for the pattern, rounded up to a power of ten.

    The library doesn't tell, but it gives up early under a limit on size, so ever larger limits are tried.
    Once the answer is known to be over `at_most`, nothing more is compiled.
    """
    # The text between look-arounds is compiled piece by piece, and the limit is for each piece.
    pieces = 1 + backtracking_parts(pattern)
    # The library rewrites the whole pattern for each `\d` or `\w` in it.
    rewriting = pattern.count("\\") * len(pattern)
    for size in _SIZES:
        cost = pieces * size + rewriting
        if cost > at_most or _compiles_within(pattern, size):
            return cost
    return pieces * _LARGEST + rewriting


def _compiles_within(pattern: str, size: int) -> bool:
    options = jsonschema_rs.FancyRegexOptions(backtrack_limit=BACKTRACK_LIMIT, size_limit=size)
    try:
        jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=options)
    except jsonschema_rs.ValidationError:
        return False
    return True
