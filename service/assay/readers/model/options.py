"""The few values that a repair is offered, where the document narrows a field down."""

import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

import regex
from rapidfuzz import fuzz

from assay import pointers
from assay.checks.addresses import lines_around
from assay.checks.verdict import Verdict
from assay.contracts.kinds import Kind, kind_at, words_of
from assay.contracts.shapes import Choice, Number, Origin, Shape, Text
from assay.documents.document import Span
from assay.grammar import fit
from assay.grammar.printed import MAX_OPTIONS
from assay.grammar.spellings import composed
from assay.jsonvalues import Json, dumps
from assay.task import Task

_MOST_RIVALS = 16
_LONGEST_COMPARED = 200
_SEARCH_SECONDS = 2
# How alike, out of 100, a print must be. An address may lack whole lines, and a miscopy only letters.
_LIKE_AN_ADDRESS = 60
_LIKE_A_MISCOPY = 80
# A miscopy's original starts among so many words, within so many characters of the likest stretch.
_END_WORDS, _END_CHARACTERS = 16, 40
# Unlike `str.lower`, this never moves an offset.
_FOLD = str.maketrans(string.ascii_uppercase + "\n", string.ascii_lowercase + " ")


def among_rivals(task: Task, shape: Shape, old: Json, rivals: Sequence[Span]) -> Shape:
    """The field's shape, with only the rivals' values and the old one in place of any text or number.

    The old value stays because the check may be the one that is wrong. A model that had to take a rival
    would have it confirmed by the same label, and accepted. One that insists sends the record to review.
    """
    values: list[Json] = []
    others = []
    for variant in shape.variants:
        if isinstance(variant, Text | Number) and variant.origin is Origin.DOCUMENT:
            for rival in rivals[:_MOST_RIVALS]:
                values += readings_of(task, variant, rival)
        else:
            others.append(variant)
    if not values:
        return shape
    if isinstance(old, str | int | Decimal):
        values.append(old)
    if (default := shape.keywords.get("default")) is not None:
        values.append(default)
    return replace(shape, variants=[Choice(origin=Origin.DOCUMENT, values=_spellings(values)), *others])


def readings_of(task: Task, variant: Text | Number, rival: Span) -> list[Json]:
    """What the print would be as a value of this type. The whole document settles its sign and its marks."""
    printed, alone = task.index.printed, task.index.of_text(rival.text)
    if isinstance(variant, Number):
        signed = [each for number in alone.numbers() for each in (number, -number)]
        allowed = [each for each in signed if not variant.integer or each == int(each)]
        return [each for each in allowed if any(printed.matches(each))]
    if variant.format == "date":
        days = [day.isoformat() for day in alone.dates()]
        return [each for each in days if any(printed.matches(each, "date"))]
    return [] if variant.format in ("time", "date-time") else [*_texts([rival])]


def _spellings(values: Iterable[Json]) -> tuple[Json, ...]:
    """A model writes 7400.00 or 7400 as it likes, and must not be steered to another number by that."""
    spellings: dict[str, Json] = {}
    for value in values:
        if isinstance(value, Decimal) and value == int(value):
            spellings[str(int(value))] = int(value)
        spellings[dumps(value)] = composed(value) if isinstance(value, str) else value
    return tuple(spellings.values())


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
