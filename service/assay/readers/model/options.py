"""The few strings that a repair is offered, where the document narrows a field down."""

import re
import string
from collections.abc import Iterable

import regex
from rapidfuzz import fuzz

from assay import pointers
from assay.checks.addresses import lines_around
from assay.checks.verdict import Verdict
from assay.contracts.kinds import Kind, kind_at, words_of
from assay.contracts.shapes import Origin, Shape, Text
from assay.documents.document import Span
from assay.grammar import fit
from assay.grammar.printed import MAX_OPTIONS
from assay.task import Task

_LONGEST_COMPARED = 200
_SEARCH_SECONDS = 2
# How alike, out of 100, a print must be. An address may lack whole lines, and a miscopy only letters.
_LIKE_AN_ADDRESS = 60
_LIKE_A_MISCOPY = 80
# A miscopy's original starts among so many words, within so many characters of the likest stretch.
_END_WORDS, _END_CHARACTERS = 16, 40
# Unlike `str.lower`, this never moves an offset.
_FOLD = str.maketrans(string.ascii_uppercase + "\n", string.ascii_lowercase + " ")


def options_for(task: Task, verdict: Verdict, path: str, shape: Shape) -> list[str]:
    """Empty where any printed text will do."""
    texts = [each for each in shape.variants if isinstance(each, Text)]
    if len(texts) != 1 or texts[0].origin is not Origin.DOCUMENT or texts[0].format:
        return []
    if texts[0].pattern and fit.pattern_of(texts[0]):
        return _matches(texts[0].pattern, task)
    value = pointers.get(verdict.record, path)
    old, cited = value if isinstance(value, str) else "", verdict.spans.get(path)
    match kind_at(task.contract.shape, path):
        case Kind.DATE:
            within = [
                each for each in task.index.of_text(old).date_texts() if any(task.index.printed.matches(each))
            ]
            return within or task.index.printed.date_texts()
        case Kind.AMOUNT:
            return _amounts(task, path)
        case Kind.ADDRESS:
            span = cited or _nearest(old, task.document.text, _LIKE_AN_ADDRESS)
            whole = (
                lines_around(task.document.text, verdict.spans, path).whole_address(span) if span else None
            )
            return [whole] if whole else []
        case Kind.TEXT:
            return [] if cited else _miscopied(old, task)


def _matches(pattern: str, task: Task) -> list[str]:
    """The pattern is a plain one, and so anchored. Even such a one can backtrack, as `^(a|a){40}b$` does."""
    found = regex.finditer(
        pattern[1:-1], task.document.text, regex.ASCII, overlapped=True, timeout=_SEARCH_SECONDS
    )
    try:
        texts = dict.fromkeys(match[0] for match in found)
    except TimeoutError:
        return []
    return [text for text in texts if any(task.index.printed.matches(text))]


def _amounts(task: Task, path: str) -> list[str]:
    spans: list[Span] = []
    for number in task.index.printed.numbers()[:MAX_OPTIONS]:
        spans += task.index.printed.find(number)
    # Where some numbers have cents, the others are quantities, rates and codes.
    spans = [span for span in spans if re.search(r"[.,]\d\d\b", span.text)] or spans
    name = set(words_of(path.rpartition("/")[2]))
    labelled = []
    for span in spans:
        labels = task.index.place_of(span).labels_on_its_line
        if any(name.intersection(words_of(label.text)) for label in labels):
            labelled.append(span)
    return _texts(labelled or spans)


def _miscopied(value: str, task: Task) -> list[str]:
    """The run of whole words that is most like the value, if it is very like it."""
    text = task.document.text
    if len(value) > _LONGEST_COMPARED or not (near := _nearest(value, text, _LIKE_A_MISCOPY)):
        return []
    words = list(
        re.compile(r"\S+").finditer(text, max(0, near.start - _END_CHARACTERS), near.end + _END_CHARACTERS)
    )
    runs = []
    for first in words[:_END_WORDS]:
        for last in words[-_END_WORDS:]:
            runs.append(" ".join(text[first.start() : last.end()].split()))
    wanted = value.translate(_FOLD)
    likeness, best = max((fuzz.ratio(wanted, run.translate(_FOLD)), run) for run in runs)
    return [best] if likeness >= _LIKE_A_MISCOPY and task.index.printed.find(best) else []


def _nearest(value: str, text: str, likeness: int) -> Span | None:
    wanted = value[:_LONGEST_COMPARED].translate(_FOLD)
    found = fuzz.partial_ratio_alignment(wanted, text.translate(_FOLD), score_cutoff=likeness)
    return Span(found.dest_start, found.dest_end, text[found.dest_start : found.dest_end]) if found else None


def _texts(spans: Iterable[Span]) -> list[str]:
    return list(dict.fromkeys(" ".join(span.text.split()) for span in spans))
