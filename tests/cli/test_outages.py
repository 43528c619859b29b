"""`--server` outlasts an outage, and stops at a refusal."""

import pytest

from assay.cli import extractors
from assay.errors import AssayError
from assay_client import Problem, QueueFull, StatusError, Unreachable


def answer(kind, status):
    error = kind("Not now.")
    error.problem, error.retry_after = Problem(status=status, detail="Not now."), 0
    return error


def failing(*errors):
    waiting = list(errors)

    async def call():
        if waiting:
            raise waiting.pop(0)
        return "done"

    return call


async def test_a_call_is_made_again_more_often_than_the_client_would():
    outage = [Unreachable(), *[answer(QueueFull, 429), answer(StatusError, 500)] * 5]
    assert await extractors._patiently(failing(*outage)) == "done"


async def test_a_refusal_or_a_long_outage_stops_the_command(monkeypatch):
    with pytest.raises(AssayError, match="answered 403"):
        await extractors._patiently(failing(answer(StatusError, 403)))
    monkeypatch.setattr(extractors, "PATIENCE_SECONDS", 0)
    with pytest.raises(AssayError, match="answered 500"):
        await extractors._patiently(failing(answer(StatusError, 500)))
