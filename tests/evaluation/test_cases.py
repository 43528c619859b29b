import json

import pytest

from assay.contracts.contract import build_contract
from assay.documents.reader import FileReader
from assay.evaluation.cases import BadCases, read_cases
from assay.evaluation.matching import Match
from assay.evaluation.scoring import score_record
from assay.settings import Settings

ROW = {"type": "object", "properties": {"name": {"type": "string"}, "amount": {"type": "number"}}}
CONTRACT = build_contract(
    {
        "type": "object",
        "properties": {
            "version": {"const": 1},
            "ticket": {"type": ["string", "null"], "x-assay-origin": "input"},
            "shop": {"type": "string"},
            "rows": {"type": "array", "items": ROW},
            "extras": {"type": "object", "additionalProperties": {"type": "string"}},
        },
    }
)
GOOD = {"id": "a", "text": "Café Müller", "expected": {"shop": "Café Müller"}, "inputs": {"ticket": "T"}}


def line(**changes):
    case = {key: value for key, value in {**GOOD, **changes}.items() if value is not None}
    return json.dumps(case, ensure_ascii=False)


def read(folder, *lines, end="\n", encoding="utf-8"):
    path = folder / "cases.jsonl"
    path.write_bytes(end.join(lines).encode(encoding))
    return read_cases(path, CONTRACT)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, end):
    lines = line(), "", "  ", line(id=2, text="one\u2028two\x85three"), ""
    cases = read(tmp_path, *lines, end=end, encoding=encoding)
    assert [(case.id, case.source) for case in cases] == [
        ("a", "Café Müller"),
        ("2", "one\u2028two\x85three"),
    ]


async def test_a_file_is_found_beside_the_cases(tmp_path):
    (tmp_path / "a.txt").write_bytes("Café\r\nMüller".encode("utf-16"))
    [case] = read(tmp_path, line(text=None, file="a.txt"))
    _, document = await case.read(FileReader(Settings()))
    assert document.text == "Café\nMüller"


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ('{"id": "b", ', "not JSON"),
        ("[1]", "must be a JSON object"),
        (line(), "used on line 1"),
        (line(id=None), "`id`"),
        (line(id="b", text=None), "either `text` or `file`"),
        (line(id="b", file="a.txt"), "either `text` or `file`"),
        (line(id="b", text=" "), "`text` is empty"),
        (line(id="b", text=None, file="gone.txt"), "gone.txt"),
        (line(id="b", text=None, file="."), "can't be read"),
        (line(id="b", text=None, file="a\0"), "can't be read"),
        (line(id="b", expected=None), "`expected`"),
        (line(id="b", expected=[]), "expected"),
        (line(id="b", expected={"shoop": "x"}), "/shoop"),
        (line(id="b", expected={"rows": [{"cost": 1}]}), "/rows/0/cost"),
        (line(id="b", unlabelled=["shoop"]), "/shoop"),
        (line(id="b", normalized={"shoop": 1}), "/shoop"),
        (line(id="b", unlabeled=["shop"]), 'Did you mean "unlabelled"'),
        (line(id="b", expected_status="review"), "expected_status"),
        (line(id="b", inputs={"ticket": 5}), "`inputs`"),
    ],
)
def test_a_bad_line_is_named_by_its_number(tmp_path, bad, message):
    with pytest.raises(BadCases, match="line 3: ") as raised:
        read(tmp_path, line(), "", bad, end="\r\n")
    assert message in str(raised.value)


def test_bad_lines_are_reported_together_up_to_a_screenful(tmp_path):
    with pytest.raises(BadCases, match=r"(?s)line 1: .*line 20: [^\n]*\nBad lines in all: 500\.$"):
        read(tmp_path, *["{}"] * 500)


def test_an_empty_or_absent_file_is_refused(tmp_path):
    with pytest.raises(BadCases, match="can't be read"):
        read_cases(tmp_path / "gone.jsonl", CONTRACT)
    with pytest.raises(BadCases, match="no cases"):
        read(tmp_path, "", "")


def test_an_encoding_that_would_be_a_guess_is_refused(tmp_path):
    with pytest.raises(BadCases, match="Save it as UTF-8"):
        read(tmp_path, line(), encoding="cp1252")


def test_an_author_may_add_notes_and_label_only_the_status(tmp_path):
    [case] = read(tmp_path, line(expected=None, expected_status="rejected", note="Not ours."))
    assert (case.expected_status, case.labels.expected) == ("rejected", {})


def test_constants_inputs_and_unlabelled_fields_are_not_scored(tmp_path):
    expected = {
        "version": 1,
        "ticket": "T",
        "shop": None,
        "rows": [{"name": "a", "amount": 1}],
        "extras": {"k": "v"},
    }
    [case] = read(tmp_path, line(expected=expected, unlabelled=["shop", "/rows/*/amount"]))
    record = {**expected, "rows": [{"name": "a", "amount": 2}, {"name": "b", "amount": 3}]}
    assert [(score.path, score.mark) for score in score_record(case.labels, record, Match.FOLDED)] == [
        ("/rows/0/name", "right"),
        ("/rows/1/name", "extra_item"),
        ("/extras/k", "right"),
    ]


def test_a_json_array_is_named_once(tmp_path):
    with pytest.raises(BadCases, match=r"^\S+ is a JSON array[^\n]*$"):
        read(tmp_path, json.dumps([GOOD], indent=2))


def test_a_label_that_no_valid_record_could_match_is_refused(tmp_path):
    with pytest.raises(BadCases, match='line 1: `expected` has "n/a" at /rows/0/amount'):
        read(tmp_path, line(expected={"rows": [{"amount": "n/a"}]}))


@pytest.mark.parametrize(
    "changes",
    [
        {"expected": {"rows": [{"amount": "9.50"}]}},
        {"normalized": {"/rows/0/amount": 0}},
        {"unlabelled": ["/rows/*/amount"]},
        {"expected_status": "needs_review"},
    ],
)
def test_a_label_outside_the_schema_is_kept_where_it_does_no_harm(tmp_path, changes):
    assert len(read(tmp_path, line(**{"expected": {"rows": [{"amount": "n/a"}]}} | changes))) == 1
