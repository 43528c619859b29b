import asyncio
import json
from contextlib import nullcontext
from html.parser import HTMLParser
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from assay.cli.evaluate import evaluate
from assay.engines.base import EngineUnavailable, Finish
from assay.evaluation.cases import BadCases
from support.scripted import ScriptedEngine, reply, written_with

SCHEMA = {
    "type": "object",
    "properties": {"shop": {"type": "string"}, "total": {"type": "number"}},
    "required": ["shop", "total"],
    "additionalProperties": False,
}
CASES = [
    {
        "id": "a",
        "group": "north",
        "text": "Alder Stores\nTotal 5.00",
        "expected": {"shop": "ALDER STORES", "total": 5},
    },
    {
        "id": "b",
        "group": "south",
        "text": "Birch Stores\n\n7.00\n\n10.00",
        "expected": {"shop": "Birch Stores", "total": 7},
    },
    {
        "id": "c",
        "group": "south",
        "text": "Cedar Stores\nTotal 9.00",
        "expected": {"shop": "Cedar Stores", "total": 9},
    },
]
# The first is right, the second takes a wrong number that is printed, and the third invents one.
REPLIES = {"Alder Stores": 5, "Birch Stores": 10, "Cedar Stores": 99}
TILL_MODEL = """
from pydantic import BaseModel, field_validator

class Till(BaseModel):
    shop: str
    total: float

    @field_validator("total")
    @classmethod
    def is_small(cls, total):
        if total > 8:
            raise ValueError("No till takes that much")
        return total
"""


def answer(request):
    prompt = "".join(message.content for message in request.messages)
    return next({"shop": shop, "total": total} for shop, total in REPLIES.items() if shop in prompt)


@pytest.fixture
def engine(monkeypatch, tmp_path):
    scripted = ScriptedEngine(answer)
    monkeypatch.setattr("assay.cli.evaluate.open_engine", lambda settings: nullcontext(scripted))
    monkeypatch.setenv("ASSAY_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return scripted


def run(*options, cases=CASES, contract="contract.json"):
    Path("contract.json").write_text(json.dumps({"schema": SCHEMA, "max_repairs": 0}))
    Path("cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    app = typer.Typer()
    app.command()(evaluate)
    return CliRunner().invoke(app, [contract, "cases.jsonl", *options])


def report(*options, cases=CASES):
    result = run("--json", *options, cases=cases)
    assert result.exit_code == 0, result.exception
    return json.loads(result.stdout)


def test_a_guess_is_held_as_in_the_service_unless_another_floor_is_tried(engine):
    engine.script = [written_with({"shop": "Alder Stores", "total": 5}, shop=0.001)]
    for options, status in [((), "needs_review"), (("--min-confidence", "0"), "accepted")]:
        [result] = report(*options, cases=CASES[:1])["cases"]
        assert result["status"] == status


def test_a_field_that_no_reply_got_to_is_not_an_abstention(engine):
    engine.script = [reply('{"shop": "Alder Stores", "total": 1', Finish.REPETITION)]
    case = CASES[0] | {"expected": {"shop": "Alder Stores", "total": None}}
    [result] = report(cases=[case])["cases"]
    assert [score["mark"] for score in result["scores"]] == ["right", "no_record"]


def test_the_tables_give_each_figure_with_its_interval_and_denominator(engine):
    result = run()
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert "Wrong among accepted 50.0% 9.5% to 90.5% 1 / 2" in lines
    assert "Passed evidence 66.7% 20.8% to 93.9% 2 / 3" in lines
    assert "3/3" in result.stderr


def test_the_json_has_every_case_with_its_record_and_evidence(engine):
    found = report()
    right, wrong, invented = found["cases"]
    assert (right["right"], right["data"]) == (True, {"shop": "Alder Stores", "total": 5})
    assert (wrong["right"], wrong["fields"]["/total"]["evidence"][0]["text"]) == (False, "10.00")
    assert (invented["status"], invented["candidate"]["total"]) == ("needs_review", 99)
    assert [finding["code"] for finding in invented["findings"]] == ["not_in_document"]
    assert {name: each["field_accuracy"]["value"] for name, each in found["groups"].items()} == {
        "north": 1,
        "south": 0.5,
    }


def test_match_offset_and_limit_choose_what_is_compared(engine):
    assert report("--match", "exact")["summary"]["record_accuracy"]["count"] == 0
    assert [case["id"] for case in report("--offset", "1", "--limit", "1")["cases"]] == ["b"]
    assert "skips every case" in str(run("--offset", "3").exception)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--min-field-accuracy 0.6 --max-review-rate 0.4", 0),
        ("--min-field-accuracy 0.7", 3),
        ("--min-record-accuracy 0.4", 3),
        ("--max-wrong-accepted 0", 3),
        ("--max-review-rate 0.3", 3),
        ("--max-wrong-accepted 1 --offset 2", 3),
        ("--min-field-accuracy 60", 2),
        ("--cache here --no-cache", 2),
        ("--html gone/report.html", 2),
        ("--html cases.jsonl", 2),
    ],
)
def test_the_exit_status_tells_a_missed_gate_from_a_wrong_option(engine, options, status):
    assert run(*options.split()).exit_code == status


def test_a_missed_gate_leaves_the_json_whole(engine):
    result = run("--json", "--max-wrong-accepted", "0")
    assert json.loads(result.stdout)["passed"] is False
    assert "Missed --max-wrong-accepted 0: measured 0.5." in result.stderr


def test_a_re_run_makes_no_model_call_and_gives_the_same_report(engine):
    assert report() == report()
    assert len(engine.requests) == 3
    assert [path.name for path in Path("data").iterdir()] == ["replies"]


def test_the_cache_can_be_moved_or_turned_off(engine):
    report("--cache", "elsewhere")
    report("--no-cache")
    assert (len(engine.requests), len(list(Path("elsewhere").iterdir()))) == (6, 3)
    assert not Path("data/replies").exists()


def test_an_outage_stops_the_run_and_a_re_run_resumes_it(engine):
    engine.concurrency, engine.script = 1, (answer, EngineUnavailable("No answer."))
    stopped = run().exception
    assert isinstance(stopped, EngineUnavailable)
    assert "after 1 of 3 cases" in str(stopped)
    assert "resumes" in str(stopped)
    engine.script, engine.requests = (answer,), []
    assert report()["summary"]["cases"] == 3
    assert len(engine.requests) == 2


def test_as_many_cases_are_in_flight_as_suits_the_engine(engine):
    together, in_flight, most = asyncio.Barrier(2), set(), set()

    async def in_pairs(request):
        in_flight.add(id(request))
        most.add(len(in_flight))
        await together.wait()
        in_flight.remove(id(request))
        return answer(request)

    engine.concurrency, engine.script = 2, (in_pairs,)
    found = report("--no-cache", cases=[{**CASES[0], "id": number} for number in range(10)])
    assert [case["id"] for case in found["cases"]] == list("0123456789")
    assert max(most) == 2


def test_a_bad_last_line_is_refused_before_any_model_call(engine):
    refusal = run("--limit", "1", cases=[*CASES, CASES[0]]).exception
    assert isinstance(refusal, BadCases)
    assert ("line 4" in str(refusal), engine.requests) == (True, [])


def test_a_file_in_the_legacy_encoding_is_read_as_the_service_reads_it(engine, monkeypatch):
    monkeypatch.setenv("ASSAY_LEGACY_ENCODING", "windows-1251")
    text = "Ёлка\nTotal 5.00"  # Too short for its encoding to be guessed.
    Path("till.txt").write_bytes(text.encode("windows-1251"))
    engine.script = [{"shop": "Ёлка", "total": 5}]
    cases = [{"id": "a", "file": "till.txt", "expected": {"shop": "Ёлка", "total": 6}}]
    [case] = report("--html", "report.html", cases=cases)["cases"]
    assert (case["status"], case["data"]) == ("accepted", {"shop": "Ёлка", "total": 5})
    assert text in Page("report.html").text


def test_a_pydantic_models_validator_judges_each_case(engine):
    Path("tills.py").write_text(TILL_MODEL)
    result = run("--json", cases=CASES[:2], contract="tills.py:Till")
    small, large = json.loads(result.stdout)["cases"]
    assert (small["status"], large["status"]) == ("accepted", "needs_review")
    assert "No till takes that much" in large["findings"][0]["message"]


def test_an_unreadable_file_is_a_failed_extraction(engine):
    Path("scan.png").write_bytes(b"\x89PNG")
    [case] = report(
        "--html", "report.html", cases=[{"id": "a", "file": "scan.png", "expected": {"total": 5}}]
    )["cases"]
    assert (case["status"], case["right"]) == ("failed", False)
    assert "unreadable_document" in Path("report.html").read_text(encoding="utf-8")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.highlights, self._kind = set(), "", [], None
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self._kind = dict(attrs)["class"] if tag == "mark" and "title" in dict(attrs) else None

    def handle_data(self, data):
        self.text += data
        if self._kind:
            self.highlights.append((self._kind, data))
        self._kind = None


def test_the_page_highlights_what_was_read_and_what_was_expected(engine):
    report("--html", "report.html")
    page = Page("report.html")
    assert page.highlights == [("expected", "7.00"), ("read", "10.00"), ("expected", "9.00")]
    assert CASES[1]["text"] in page.text
    assert "Alder" not in page.text


def test_users_text_stays_text_in_the_page_and_the_terminal(engine):
    odd = "</pre><script>1</script>[/bold]\x1b[2J"
    case = {"id": odd, "group": odd, "text": CASES[1]["text"] + " " + odd, "expected": {"shop": odd}}
    result = run("--html", "report.html", cases=[case])
    assert result.exit_code == 0
    assert "\x1b" not in result.stdout
    assert "[/bold]" in result.stdout
    page = Page("report.html")
    assert "script" not in page.tags
    assert case["text"] in page.text
