"""Where a document names a country or a region."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from assay.documents.document import Span
from assay.evidence.folding import fold
from assay.evidence.rewritten.gazetteer import Gazetteer, tiers, usual_names
from assay.evidence.rewritten.source import SourceText

_SHORTEST_NAME = 4  # Letters of the Latin alphabet. A shorter name is a word in some other language.


def prints_naming(codes: Iterable[str], source: SourceText) -> list[Span]:
    """The prints of any of these places' names, in any language."""
    codes = list(codes)
    for gazetteer in tiers(source.locale) if codes else ():
        if found := [span for code in codes for span in prints_in(gazetteer, code, source)]:
            return found
    return []


def prints_in(gazetteer: Gazetteer, code: str, source: SourceText) -> Iterator[Span]:
    usual = usual_names(source.locale)
    for name in gazetteer.names_of(code):
        is_short = name.isascii() and len(name) < _SHORTEST_NAME
        # Where a rare language's name for one place is the usual name of another, it means the other.
        if gazetteer is not usual and (is_short or _countries(usual, name) - {code}):
            continue
        for span in source.prints_of([name]):
            is_a_name = span.text.isupper() if is_short else not span.text.islower()  # Not "turkey".
            if is_a_name and not _is_in_a_longer_name(
                span, _longer_names(gazetteer, usual, name, code), source
            ):
                yield span


def _countries(gazetteer: Gazetteer, name: str) -> set[str]:
    return {code for code in gazetteer.codes_of(name) if "-" not in code}


@lru_cache(maxsize=1024)
def _longer_names(gazetteer: Gazetteer, usual: Gazetteer, name: str, code: str) -> tuple[str, ...]:
    longer = {*gazetteer.longer_names(name, code), *usual.longer_names(name, code)} - {name}
    # "Ciudad de México" is in Mexico, whereas New Mexico is not.
    return tuple(each for each in longer if not any(c.startswith(f"{code}-") for c in usual.codes_of(each)))


def _is_in_a_longer_name(span: Span, longer_names: tuple[str, ...], source: SourceText) -> bool:
    if not longer_names:
        return False
    before, name, after = fold(source.before(span)), fold(span.text), fold(source.after(span))
    for longer in longer_names:
        head, found, tail = longer.partition(name)
        if found and before.endswith(head) and after.startswith(tail):
            return True
    return False
