"""Single values: the parts that they are read from, and which part's answer to believe."""

from collections.abc import Iterator

from assay import jsonvalues
from assay.checks.verdict import Verdict
from assay.contracts.outline import below, grows_with_document
from assay.contracts.shapes import Shape
from assay.draft import Proposal
from assay.evidence import respells
from assay.findings import Code, Finding, OtherValue
from assay.jsonvalues import Json, same
from assay.readers.base import Reading
from assay.readers.model.drafting import by_model
from assay.readers.model.long.carrying import findings_within, gaps, lasting, repairs_within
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
        for paths, shown in calls:
            if sum(each.tokens for each in shown | passages) <= room:
                paths.append(path)
                shown.update(passages)
                break
        else:
            calls.append(([path], set(passages)))
    for paths, shown in calls:
        for group in in_groups(paths):
            yield Part(paths=group, extents=joined((each.start, each.end) for each in shown))


def unanswered(task: Task, verdicts: Verdicts) -> list[str]:
    """The fields that every reading so far calls "not stated"."""
    return [path for path in task.outline.values if not _answers(task, path, verdicts)]


def read_value(task: Task, path: str, verdicts: Verdicts) -> Reading:
    """The first answer stands, since parts come in order of promise. Another that differs is a `conflict`."""
    asked = {part: verdict for part, verdict in verdicts.items() if path in part.paths}
    answers = _answers(task, path, asked)
    if task.pictured_pages:
        answers = _with_pictures_weighed(answers, path, task.outline.values[path])
    else:  # A value that its own passages don't print is no rival to one that is printed.
        answers = [each for each in answers if not _is_unprinted(each, path)] or answers
    value, repairs, findings = None, list[Proposal](), list(gaps(task, path, asked))
    for verdict in answers[:1] or asked.values():  # With no answer, "not stated" rests on every part.
        if value is None:
            value = verdict.draft.value_at(path)  # It may be the field's default.
        repairs += repairs_within(verdict, path, to=path)
        findings += findings_within(verdict, path, to=path)
    for verdict in asked.values():
        findings += [each for each in lasting(verdict) if not each.paths]
    findings += _doubts(path, task.outline.values[path], [each.draft.value_at(path) for each in answers])
    return Reading(proposals=[by_model(path, value), *repairs], findings=tuple(findings))


def _answers(task: Task, path: str, verdicts: Verdicts) -> list[Verdict]:
    """The verdicts of the parts that gave the field a value other than its default."""
    shape, answers = task.outline.values[path], []
    for part, verdict in verdicts.items():
        value = verdict.draft.value_at(path) if path in part.paths else None
        if value is not None and not shape.is_default(value):
            answers.append(verdict)
    return answers


def _with_pictures_weighed(answers: list[Verdict], path: str, shape: Shape) -> list[Verdict]:
    """The likeliest first. What only a picture shows is kept, since it may correct another page's print."""
    printed = [each for each in answers if not _is_unprinted(each, path)]
    pictured = []
    for answer in answers:
        value = answer.draft.value_at(path)
        if not any(_agree(value, each.draft.value_at(path)) for each in printed):
            pictured.append(answer)
    if shape.is_choice:  # A part that doesn't have the box at all is apt to guess, or to call it unticked.
        return sorted([*printed, *pictured], key=lambda each: each.draft.value_at(path) is False)
    return [*pictured, *printed]


def _is_unprinted(verdict: Verdict, path: str) -> bool:
    return any(each.code is Code.NOT_IN_DOCUMENT and path in each.paths for each in verdict.findings)


def _doubts(path: str, shape: Shape, values: list[Json]) -> Iterator[Finding]:
    paths = (path,) if path else ()
    if rivals := [value for value in values[1:] if not _agree(values[0], value)]:
        message = f"Another part of the document gives {jsonvalues.dumps(rivals[0])[:_MAX_QUOTE]}."
        others = tuple(OtherValue(path, value) for value in rivals)
        yield Finding(code=Code.CONFLICT, message=message, paths=paths, other_values=others)
    if values and any(grows_with_document(each) for _, each in below(shape)):
        yield Finding(code=Code.INCOMPLETE, message=_UNSPLIT, paths=paths)


def _agree(one: Json, other: Json) -> bool:
    if isinstance(one, dict | list | bool) or isinstance(other, dict | list | bool):
        return same(one, other)
    return same(one, other) or respells(one, other)
