"""Which values are worth a second reading. It costs a call, so it is made only where it could matter."""

from dataclasses import replace

from assay import pointers
from assay.findings import Code
from assay.pipeline.outcome import Outcome
from assay.task import Task


def doubted_paths(task: Task, outcome: Outcome) -> list[str]:
    """The values to read again, if confidence alone holds the record and their coming back would free it."""
    gate = task.gate
    # Reviews have taught a calibrated scorer what the first reading is worth, and a bound is tested on that.
    if gate.is_calibrated or gate.max_error is not None:
        return []
    if [finding.code for finding in outcome.findings] != [Code.LOW_CONFIDENCE]:
        return []
    paths = [path for path in outcome.findings[0].paths if _can_be_asked(task, outcome, path)]
    at_best = with_second_reading(task, outcome, dict.fromkeys(paths, True))
    return paths if (at_best.confidence or 0) >= gate.min_confidence else []


def with_second_reading(task: Task, outcome: Outcome, agreements: dict[str, bool]) -> Outcome:
    signals = dict(outcome.signals)
    for path, agrees in agreements.items():
        signals[path] = replace(signals[path], second_reading=agrees)
    return replace(outcome, signals=signals).through(task.gate)


def _can_be_asked(task: Task, outcome: Outcome, path: str) -> bool:
    """A list's cell can't be named without showing its row. A repaired value has been asked for twice.

    To ask for an empty list by itself is a leading question: a small model then fills it.
    """
    if pointers.get(outcome.record, path) == []:
        return False
    signals = outcome.signals[path]
    was_weighed = signals.logprob is not None and not (signals.is_repaired or signals.is_prose)
    return was_weighed and path in task.outline.values
