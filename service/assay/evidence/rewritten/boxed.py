"""An identifier with a box for each character: `0403` for `|0|4|0|3|`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from assay.evidence.boxes import Boxed, boxed_in
from assay.evidence.folding import fold
from assay.evidence.quotes import Quote
from assay.evidence.rewritten.source import SourceText, Spans

_IDENTIFIER = re.compile(r"(?=.*[0-9])[0-9a-z ./-]{4,50}")
_BETWEEN_GROUPS = re.compile(r"[ /-]")


def find(value: str, quote: Quote, source: SourceText) -> Iterator[Spans]:
    wanted = fold(value)
    if _IDENTIFIER.fullmatch(wanted):
        for boxed in source.part(_by_characters).get(_BETWEEN_GROUPS.sub("", wanted), ()):
            yield (source.printed.folded.span((boxed.start, boxed.end)),)


def _by_characters(source: SourceText) -> dict[str, list[Boxed]]:
    filed = defaultdict(list)
    for boxed in boxed_in(source.printed.folded.text):
        filed[_BETWEEN_GROUPS.sub("", boxed.joined)].append(boxed)
    return filed
