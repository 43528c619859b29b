"""The comparison of speculation with plain decoding: it shows differences, and never a false all-clear."""

import psutil

from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.engines.base import Completion, Finish, Token
from assay.findings import Code, Finding
from assay.pipeline.outcome import Outcome
from assay.settings import Settings
from assay.task import Task
from benchmarks.speculation import CONTROL, PLAIN, SPECULATING, Round, compare, report

CONTRACT = build_contract({"type": "object", "properties": {"total": {"type": "integer"}}})
TASKS = [Task(contract=CONTRACT, document=Document(f"Total {total}")) for total in (5, 7)]


def reply(*tokens):
    return Completion(
        text="".join(text for text, _ in tokens),
        finish=Finish.STOP,
        prompt_tokens=9,
        output_tokens=len(tokens),
        tokens=tuple(Token(*each) for each in tokens),
    )


def test_it_counts_what_differs_and_compares_logprobs_only_while_the_text_is_the_same(capsys):
    same, five = reply(("a", -0.1)), Outcome(record={"total": 5})
    held = Outcome(record={"total": 5}, findings=(Finding(code=Code.NOT_IN_DOCUMENT, message="No."),))
    plain = {"replies": [same, reply(("a", -0.5), ("b", -1), ("c", -1))], "outcomes": [five] * 3}
    changed = {
        "replies": [same, reply(("a", -0.75), ("x", -4), ("c", -9))],
        "outcomes": [held, held, Outcome(record={"total": 6})],
    }

    report(
        [
            Round(decoding=PLAIN, in_flight=1, seconds=2, **plain),
            Round(decoding=CONTROL, in_flight=1, seconds=2, **plain),
            Round(decoding=SPECULATING, in_flight=1, seconds=1, drafted=8, accepted=2, **changed),
        ]
    )

    lines = capsys.readouterr().out.splitlines()
    assert "| Speculating, 1 in flight | 4 | 1.0 | 4.0 | 2.00 | 25.0% (2 of 8) |" in lines
    assert "| Plain again, 1 in flight | Plain, 1 in flight | 2 of 2 | 0 of 3 | 0 of 3 | 0.0000 |" in lines
    assert "| Speculating, 1 in flight | Plain, 1 in flight | 1 of 2 | 1 of 3 | 2 of 3 | 0.2500 |" in lines


async def test_a_server_that_drafts_nothing_is_not_taken_for_one_that_agrees(vllm_starts, tmp_path):
    problem = await compare(Settings(), TASKS, "{}", tmp_path / "log")

    assert "drafted no token" in problem
    assert ["--speculative-config" in start for start in vllm_starts()] == [False, True]
    assert not any(psutil.pid_exists(int(start[0])) for start in vllm_starts())


async def test_a_build_that_cannot_speculate_is_said_to_be_so(vllm_starts, tmp_path, capsys):
    problem = await compare(Settings(model="cannot-speculate"), TASKS, "{}", tmp_path / "log")

    assert problem.startswith("This vLLM can't speculate")
    assert "NotImplementedError: not in this build" in problem
    printed = capsys.readouterr().out
    assert f"| {CONTROL}, 1 in flight |" in printed
    assert f"| {SPECULATING}" not in printed
