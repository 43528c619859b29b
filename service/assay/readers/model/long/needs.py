"""When a document, or a part of one, must be read in smaller parts."""

from collections.abc import Collection

from assay.contracts.definition import OnFail
from assay.documents.table_search import long_tables
from assay.documents.tokens import estimate_tokens
from assay.engines.base import EngineInfo
from assay.findings import Code, Finding
from assay.readers.model import budget
from assay.readers.model.assignment import Assignment
from assay.readers.model.attempts import AttemptLoop
from assay.readers.model.prompt import DESCRIBED_FIELDS, first_prompt
from assay.task import Task

SMALLEST_ROOM = 256
"""In tokens. No part is made smaller."""

_CUT_SHORT = {Code.TRUNCATED, Code.INCOMPLETE}
_LINE_END_TOKENS = 1
_LONGEST_ROWS_SHOWN = 3_000  # In characters.
_SURE_SHARE = 0.85  # Of the context, since tokens are estimated.


def room_for(assignment: Assignment, info: EngineInfo) -> int:
    """The tokens that the instructions leave for a part and its reply."""
    outline = assignment.task.outline
    prompt = first_prompt(assignment.part((*outline.values, *outline.lists), ()))
    return int(info.context_tokens * _SURE_SHARE) - sum(estimate_tokens(each.content) for each in prompt)


def has_long_table(task: Task, info: EngineInfo) -> bool:
    """Whether a table is plainly too long for one reply, which repeats each row and adds its keys."""
    keys = min(map(budget.tokens_per_item, task.outline.lists.values()), default=None)
    if keys is None or len(task.document.text) < info.context_tokens // 4:
        return False
    room = min(budget.LONGEST_REPLY, info.context_tokens - task.index.tokens)
    if room <= 0:
        return False
    reply = 0
    for table in long_tables(task.index.tables):
        for start, end in table.rows():
            reply += estimate_tokens(task.document.text[start:end]) + _LINE_END_TOKENS + keys
            if reply > room:
                return True
    return False


def is_mostly_settled(assignment: Assignment) -> bool:
    """Whether the rows of settled lists are a long text by themselves."""
    extents = (extent for each in assignment.settled_lists.values() for extent in each.extents)
    return sum(end - start for start, end in extents) > _LONGEST_ROWS_SHOWN


def is_wide(task: Task) -> bool:
    """Whether the record has more fields than a prompt describes, and so must be asked for in groups."""
    return len(task.outline.values) > DESCRIBED_FIELDS


def needs_parts(attempts: AttemptLoop) -> bool:
    """Whether they ended for want of room, or with a list cut short, and shorter parts could mend that."""
    assignment = attempts.assignment
    if attempts.was_too_long:
        may_help = room_for(assignment, attempts.model.info) >= SMALLEST_ROOM
    else:
        lists = [path for path in assignment.task.outline.lists if assignment.asks_for(path)]
        is_short = any(_falls_short(finding, lists) for finding in attempts.verdict.findings)
        may_help = is_short and bool(lists)
    task = assignment.task
    return may_help and (task.index.tokens >= SMALLEST_ROOM or len(task.pictured_pages) > 1)


def _falls_short(finding: Finding, lists: Collection[str]) -> bool:
    """Whether the reply was cut off, or skips rows of a list that is too long to be written again whole."""
    if finding.code is Code.OVERLOOKED:
        return finding.on_fail is OnFail.REVIEW and any(path in lists for path in finding.paths)
    return finding.code in _CUT_SHORT
