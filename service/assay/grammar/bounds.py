"""How large and how deep a grammar may be.

llguidance and XGrammar are native code. A grammar that overflows their stack kills the process, which is
Assay when it checks a grammar and the engine when it compiles one. So the text of every grammar is
measured here first, in Python and without recursion.
"""

import re
from collections.abc import Mapping, Sequence

from assay.contracts.problems import Problem, UnusableContract
from assay.settings import Backend

MAX_DEPTH = 500
"""llguidance recurses from each rule into those that it names, and takes 3 KB of stack for each. So this
needs 1.5 MB. On Linux a thread has 8 MB by default, and 2 MB where the stack is set to `unlimited`."""

MAX_SYMBOLS = 60_000
"""llguidance numbers its symbols in 16 bits, and finds that out only when the engine compiles the grammar."""

MAX_CHARACTERS = {Backend.LLGUIDANCE: 2_000_000, Backend.XGRAMMAR: 500_000, Backend.JSON_SCHEMA: 2_000_000}
"""Compiling takes time by the character, and far more of it under XGrammar."""

MAX_LITERAL_BYTES = 10_000
"""At each token of a forced text llguidance tokenises all the rest of it, which takes quadratic time."""

MAX_PARSER_ITEMS = 2_000
"""How many partly matched rules llguidance follows at one place in a reply."""

# llguidance spells out `x{0,64}` with helper symbols.
_SYMBOLS_PER_COUNT = 24
# In a rule's body: a quoted string, a name, a count or a `?`.
_SYMBOL = re.compile(r'"(?:[^"\\]|\\.)*+"|\w+|\{[\d,]+\}|\?')


class GrammarTooLarge(UnusableContract):
    """The grammar is over one of the limits in this module."""

    def __init__(self, pointer: str, excess: str, fix: str = "Split it into smaller contracts.") -> None:
        super().__init__(Problem(pointer, f"{excess}. {fix}"))


def require_length(characters: int, backend: Backend) -> None:
    if characters > (limit := MAX_CHARACTERS[backend]):
        excess = f"The schema's grammar is over the limit of {limit:,} characters under {backend}"
        raise GrammarTooLarge("", excess, "Shorten its enums, or split it into smaller contracts.")


def require_literal(text: str, pointer: str) -> None:
    """`text` is a key, or a value of an enum, as JSON."""
    if len(text.encode()) > MAX_LITERAL_BYTES:
        excess = f"A key or a fixed value here is over the limit of {MAX_LITERAL_BYTES:,} bytes"
        raise GrammarTooLarge(pointer, excess, "The model would have to write it out, so shorten it.")


def require_shallow(rules: Mapping[str, str]) -> None:
    """Check the number of symbols and the depth. `rules` has the body of each rule by its name.

    A group in brackets would be a level too, but the lowering writes none in a rule. Terminals are left out:
    only a repair's names another.
    """
    symbols = 0
    named: dict[str, list[str]] = {}  # For each rule, the rules that its body names.
    for name, body in rules.items():
        symbols += 1  # The rule's own.
        named[name] = []
        for symbol in _SYMBOL.findall(body):
            symbols += _SYMBOLS_PER_COUNT if symbol.startswith("{") else 1
            if symbol in rules:
                named[name].append(symbol)
    if symbols > MAX_SYMBOLS:
        excess = f"The schema's grammar has {symbols:,} symbols and the limit is {MAX_SYMBOLS:,}"
        raise GrammarTooLarge("", f"{excess}. A required field takes 3, and an optional one about 12")
    if (depth := _longest_chain(named)) > MAX_DEPTH:
        excess = f"The schema's grammar is {depth:,} rules deep and the limit is {MAX_DEPTH}"
        raise GrammarTooLarge("", excess, "Nest fewer objects and lists, counting those behind a `$ref`.")


def _longest_chain(named: Mapping[str, Sequence[str]]) -> int:
    """The longest way down from `start`, visiting rules in the order that a compiler would.

    A rule that is met again while it is still open is a recursive schema's, and adds nothing.
    """
    depths = {"start": 0}
    path = [("start", iter(named["start"]))]
    while path:
        name, unvisited = path[-1]
        child = next((each for each in unvisited if each not in depths), None)
        if child is None:
            depths[name] = 1 + max((depths[each] for each in named[name]), default=0)
            path.pop()
        else:
            depths[child] = 0
            path.append((child, iter(named[child])))
    return depths["start"]
