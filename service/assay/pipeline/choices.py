"""What is known of a value that was chosen from a list, which no print can bear out."""

from assay.contracts.kinds import words_of
from assay.contracts.shapes import Shape
from assay.evidence.embeddings import similarities
from assay.jsonvalues import Json
from assay.task import Task

_LONGEST_MESSAGE = 600
"""In characters. The embedding model reads only the start of a text, which says little of a longer one."""
_FEWEST_COMPARED = 8
"""Fewer choices are often grades or states, such as `low` and `high`, which no message is about."""
_MOST_COMPARED = 300
"""Each choice's name takes a few milliseconds, the first time that a process sees it."""


def nearness_of(task: Task, shape: Shape, value: Json) -> float:
    """How much nearer in meaning the document is to this choice's name than to any other's.

    It is a difference of cosines: "I want to close my account" is 0.3 nearer to `terminate_account` than to
    the next of a bank's intents. It is 0 where the two can't be compared.
    """
    names = list(dict.fromkeys(each for each in shape.choices if isinstance(each, str)))
    text = task.document.text
    if (
        value not in names
        or not _FEWEST_COMPARED <= len(names) <= _MOST_COMPARED
        or len(text) > _LONGEST_MESSAGE
    ):
        return 0
    cosines = similarities(text, [" ".join(words_of(name)) or name for name in names])
    if cosines is None:
        return 0
    own = cosines.pop(names.index(str(value)))
    return own - max(cosines)
