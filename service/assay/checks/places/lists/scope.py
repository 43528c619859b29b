"""Which of a table's rows a list asks for, as far as its name and description say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from assay.contracts.kinds import words_of
from assay.contracts.shapes import Shape
from assay.evidence.folding import fold
from assay.evidence.naming import FieldName, Term, Terms, terms_of

# A description with one of these picks rows by a test that no check can repeat.
_PICKS = re.compile(
    r"\b(only|just|solely|where|whose|top|largest|smallest|highest|lowest|latest|earliest|distinct|unique"
    r"|(?:first|last) (?:\d+|two|three|four|five|ten)|(?:over|under|above|below) \W?\d"
    r"|(?:more|less|greater) than|at (?:least|most)|(?:that|which|who) (?:are|is|were|was|have|has|had)"
    r"|[a-z]+-?\d{3,}|nur|seulement|uniquement|solo|solamente|somente|apenas|soltanto|alleen|hanya|endast|tylko|только)\b"
)
_LEAVES_OUT = re.compile(
    r"\b(?:without|exclud\w+|except|omit\w*|ignor\w+|skip\w*|leave out|not|no|never"
    r"|ohne|ausser|keine?|sans|sauf|hors|sin|excepto|senza|sem|exceto|zonder|tanpa|utan|bez|без)\b([^.;]*)"
)
_EVERY_SECTION = re.compile(r"\b(?:every|all|each|any)(?: \w+){0,2} (?:section|table|part|page)s?\b")
# No count, numbering or total takes these lines in, so a list that leaves them out still has every row.
_NO_ROWS = {Term.TOTAL, Term.NET, Term.PAGE, Term.CARRIED, Term.START, Term.BALANCE, Term.ITEM, "row", "head"}
_MOST_KINDS = 32


@dataclass(frozen=True, kw_only=True)
class RowScope:
    picks_rows: bool
    """Whether the list is to hold some rows only, as with "Only the refunds"."""
    leaves_rows_out: bool
    """Whether some kind of line is no item, as with "without the toppings"."""
    wanted: Terms
    """What the list is said to hold."""
    kinds: Terms
    """What its items may be besides."""
    unwanted: Terms
    spans_sections: bool = False
    """Whether it asks for the rows of every section, whatever their titles."""

    @property
    def wants_every_row(self) -> bool:
        return not self.picks_rows and self.unwanted <= _NO_ROWS

    def rules_out(self, text: str) -> bool:
        """Whether it has a word that the description uses only for what is left out."""
        only_unwanted = self.unwanted - self.wanted - {Term.ITEM}
        return bool(only_unwanted) and not only_unwanted.isdisjoint(terms_of(text))


@lru_cache(maxsize=1024)
def scope_of(shape: Shape, name: FieldName) -> RowScope:
    item = shape.child("*")
    description = fold(f"{shape.description}. {item.description if item else ''}")
    left_out = " ".join(_LEAVES_OUT.findall(description))
    kept = _LEAVES_OUT.sub("", description)
    return RowScope(
        picks_rows=bool(_PICKS.search(kept)),
        leaves_rows_out=bool(left_out),
        wanted=name.terms.union(*map(terms_of, re.split(r"[.,;:]", kept))),
        kinds=frozenset[str]().union(*map(terms_of, _kinds_of(item))),
        unwanted=terms_of(left_out),
        spans_sections=bool(_EVERY_SECTION.search(kept)),
    )


def _kinds_of(item: Shape | None) -> Iterator[str]:
    """What a flag such as `is_total`, or an enum, says that an item may be."""
    for key, field in item.fields().items() if item else ():
        if any(isinstance(each, bool) for each in field.choices):
            yield " ".join(words_of(key))
        yield from (each for each in field.choices[:_MOST_KINDS] if isinstance(each, str))
