import asyncio
import re
from contextlib import nullcontext
from decimal import Decimal
from pathlib import Path

import pytest

from assay.engines.base import EngineUnavailable
from assay.jsonvalues import dumps
from assay.settings import Settings
from support.scripted import ScriptedEngine
from support.service import working
from support.versions import FIRST, SECOND, WORSE, read, review, store

OTHER = "http://other.invalid"


@pytest.fixture
def engines(assay, monkeypatch):
    """Three versions with six reviewed records, and the engines that the commands open, by URL."""
    found = {None: ScriptedEngine(read), OTHER: ScriptedEngine(lambda request: read(request) | {"total": 1})}
    found["opened"] = []

    def open_engine(settings):
        found["opened"].append(settings)
        return nullcontext(found[settings.engine_url])

    async def prepare():
        async with working(Settings(), found[None]) as service:
            await store(service, FIRST, SECOND, WORSE)
            await review(service, range(6))

    monkeypatch.setattr("assay.cli.waiting.open_engine", open_engine)
    asyncio.run(prepare())
    return found


def test_diff_takes_files_and_fails_only_on_those_it_is_told_to_protect(assay):
    for name, written in {"one": FIRST, "two": SECOND}.items():
        Path(f"{name}.json").write_text(dumps(written))
    ran = assay("contracts", "diff", "one.json", "two.json", "--fail-on", "stored")
    assert ran.status == 0
    assert "strict (stored: migrated)" in ran.out
    assert "\nIt breaks strict consumers." in ran.out
    ran = assay("contracts", "diff", "ticket-triage@1", "ticket-triage@2", "--fail-on", "tolerant", "--json")
    assert (ran.status, ran.lines[0]["breaks"]) == (3, ["strict", "tolerant"])


def test_a_canary_is_set_as_a_share_or_a_percentage(assay):
    def canary(written):
        return assay("contracts", "policy", "gst-invoice", "--canary", written)

    assert canary("2:10%").lines == canary("2:0.1").lines
    assert assay("contracts", "compare", "gst-invoice", "--json").lines[0]["canary"] == {
        "version": 2,
        "share": Decimal("0.1"),
    }
    assert [canary(each).status for each in ("2", "2:10", "2:nan")] == [2, 2, 2]
    assert canary("off").lines[0]["canary"] is None


def test_compare_sets_the_versions_side_by_side(assay, engines):
    assay("contracts", "policy", "bill", "--canary", "2:10%")
    table = assay("contracts", "compare", "bill").out
    assert re.search(r"Version 1 \(live\) +Version 2 \(canary\)", table)
    assert re.search(r"Went to review +100% \(\d+% to 100%\) +n/a", table)


def test_promoting_forcing_and_rolling_back_are_all_in_the_history(assay, engines):
    refused = assay("contracts", "promote", "bill@3")
    assert (refused.status, "Refused. bill@3 does worse" in refused.out) == (3, True)
    assert assay("contracts", "promote", "bill@3", "--force").status == 2
    assert assay("contracts", "promote", "bill@2").status == 0
    assert assay("contracts", "promote", "bill@3", "--force", "--reason", "Asked for.").status == 0
    assert assay("contracts", "roll-back", "bill@1").status == 0
    assert [(each["status"], each["version"]) for each in assay("contracts", "history", "bill").lines] == [
        ("rolled_back", 1),
        ("forced", 3),
        ("promoted", 2),
        ("refused", 3),
    ]


def test_a_promotion_that_the_command_gives_up_is_not_left_for_a_server(assay, engines):
    engines[None].outage = EngineUnavailable("No answer.")
    assert assay("contracts", "promote", "bill@2").status == 1
    assert assay("contracts", "promote", "bill@2", "--detach").status == 0
    assert assay("contracts", "promote", "bill@2").status == 1
    assert [each["status"] for each in assay("contracts", "history", "bill").lines] == [
        "replaying",
        "cancelled",
    ]


def test_replay_compares_two_models_and_keeps_the_key_from_the_other(assay, engines, monkeypatch):
    monkeypatch.setenv("ASSAY_ENGINE_API_KEY", "for the configured engine")
    ran = assay("contracts", "replay", "bill", "--engine-url", OTHER, "--json")
    assert (ran.status, ran.lines[0]["judgement"]["fields"]["/total"]["worse"]) == (3, 6)
    assert [bool(each.engine_api_key) for each in engines["opened"]] == [True, False]
    assert assay("contracts", "replay", "bill@2").status == 0
    assert assay("contracts", "replay", "bill").status == 2
    assert assay("contracts", "history", "bill").lines == []
