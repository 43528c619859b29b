"""Single values: the parts that they are read from, and one value from several readings."""

from collections.abc import Iterator
from dataclasses import replace

from assay import jsonvalues, pointers
from assay.checks.verdict import Verdict
from assay.contracts.outline import below, grows_with_document
from assay.contracts.shapes import Shape
from assay.evidence import respells
from assay.findings import Code, Finding
from assay.jsonvalues import Json, same
from assay.readers.model.long.merging import Merged, gaps, lasting
from assay.readers.model.long.parts import Part, Verdicts, in_groups, joined
from assay.readers.model.long.passages import Passage, Passages
from assay.task import Task

TOKENS_PER_FIELD = 3_000
_MAX_QUOTE = 120
_UNSPLIT = "This holds a list or a map that can't be read in windows, so it was read from some passages only."


def passage_parts(task: Task, room: int) -> list[Part]:
    """Each field's passages, dealt between two calls so that a rival value is noticed."""
    passages = Passages(task.index.lines, task.outline.values)
    best: dict[str, set[Passage]] = {}
    rivals: dict[str, set[Passage]] = {}
    for path, shape in task.outline.values.items():
        runs = passages.select(path, min(TOKENS_PER_FIELD, room))
        # Two summaries always differ, so there is no use in asking twice.
        step = 2 if shape.is_choice or task.outline.is_printed(path) else 1
        best[path] = set().union(*runs[::step])
        rivals[path] = set().union(*runs) - best[path]
    return [*_packed(best, room), *_packed(rivals, room)]


def _packed(wanted: dict[str, set[Passage]], room: int) -> Iterator[Part]:
    """Fields share a call while their passages fit in it."""
    calls: list[tuple[list[str], set[Passage]]] = []
    for path, passages in wanted.items():
        if not passages:
            continue
        fitting = (call for call in calls if sum(each.tokens for each in call[1] | passages) <= room)
        if (call := next(fitting, None)) is None:
            calls.append(call := ([], set()))
        call[0].append(path)
        call[1].update(passages)
    for paths, shown in calls:
        for group in in_groups(paths):
            yield Part(paths=group, extents=joined((each.start, each.end) for each in shown))


def unanswered(task: Task, verdicts: Verdicts) -> list[str]:
    """The fields that every reading so far calls "not stated"."""
    return [path for path in task.outline.values if not _answers(task, path, verdicts)]


def merge_value(task: Task, path: str, verdicts: Verdicts) -> Merged:
    read = {part: verdict for part, verdict in verdicts.items() if path in part.paths}
    answers = _answers(task, path, read)
    # A value that its own passages don't print is no rival to one that is printed.
    answers = [each for each in answers if not _is_unprinted(each, path)] or answers
    merged = Merged(findings=list(gaps(task, path, read)))
    for verdict in answers[:1] or read.values():
        merged.take(verdict, path, to=path)
        merged.value = _first_stated(merged.value, pointers.get(verdict.record, path))
    for verdict in read.values():
        merged.findings += [each for each in lasting(verdict) if not each.paths]
    shape = task.outline.values[path]
    merged.findings += [
        replace(finding, paths=(path,) if path else ())
        for finding in _doubts(shape, [pointers.get(each.record, path) for each in answers])
    ]
    return merged


def _answers(task: Task, path: str, verdicts: Verdicts) -> list[Verdict]:
    def states(value: Json) -> bool:
        return value is not None and not task.outline.values[path].is_default(value)

    return [
        each
        for part, each in verdicts.items()
        if path in part.paths and states(pointers.get(each.record, path))
    ]


def _is_unprinted(verdict: Verdict, path: str) -> bool:
    return any(each.code is Code.NOT_IN_DOCUMENT and path in each.paths for each in verdict.findings)


def _first_stated(one: Json, other: Json) -> Json:
    return other if one is None else one


def _doubts(shape: Shape, values: list[Json]) -> Iterator[Finding]:
    if rivals := [value for value in values[1:] if not _agree(values[0], value)]:
        message = f"Another part of the document gives {jsonvalues.dumps(rivals[0])[:_MAX_QUOTE]}."
        yield Finding(code=Code.CONFLICT, message=message)
    if values and any(grows_with_document(each) for _, each in below(shape)):
        yield Finding(code=Code.INCOMPLETE, message=_UNSPLIT)


def _agree(one: Json, other: Json) -> bool:
    if isinstance(one, dict | list | bool) or isinstance(other, dict | list | bool):
        return same(one, other)
    return same(one, other) or respells(one, other)
