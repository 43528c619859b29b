"""`export`, and a download that breaks off."""

import io
from datetime import datetime

import httpx
import pytest

from assay.workflow.records import exporting
from assay_client import Assay, CutOff, NotFound
from support.exports import csv_rows, sheets_of
from support.service import BILL, RIGHT, TEXT


@pytest.fixture
def stored(served, assay):
    served.replies(RIGHT)
    contract = assay.store("bill", 1, BILL)
    for batch in ("march", "april"):
        assay.extract(contract, TEXT, metadata={"batch": batch})
    return contract


def test_an_export_goes_to_a_path_or_an_open_file_and_says_where_to_go_on(either, stored, tmp_path):
    first = either.export(stored, tmp_path / "bills.xlsx")
    assert first.records == len(sheets_of((tmp_path / "bills.xlsx").read_bytes())["Accepted"]) == 2
    id_, file = either.extract("bill", TEXT).id, io.BytesIO()
    either.export("bill", file, format="csv", since=first.until)
    assert [(row["id"], row["data.total"]) for row in csv_rows(file.getvalue())] == [(id_, "7400.10")]
    assert either.export("bill", io.BytesIO(), metadata={"batch": "april"}, status=["accepted"]).records == 1
    with pytest.raises(NotFound, match="no contract"):
        either.export("gone", tmp_path / "gone.csv")
    with pytest.raises(ValueError, match="time zone"):
        either.export("bill", file, since=datetime.fromisoformat("2026-03-01"))
    assert [path.name for path in tmp_path.iterdir()] == ["bills.xlsx"]


def test_a_server_that_fails_midway_leaves_the_earlier_file(either, stored, tmp_path, monkeypatch):
    real, calls = exporting._written, []

    def fail_the_second_time(*arguments):
        calls.append(None)
        return real(*arguments) if len(calls) == 1 else 1 / 0

    monkeypatch.setattr(exporting, "_BATCH_CHARACTERS", 1)
    monkeypatch.setattr(exporting, "_written", fail_the_second_time)
    path = tmp_path / "bills.jsonl"
    path.write_text("earlier")
    with pytest.raises(CutOff):
        either.export("bill", path)
    assert (list(tmp_path.iterdir()), path.read_text(), len(calls)) == ([path], "earlier", 2)


@pytest.mark.parametrize("kept", [slice(0), slice(-256), slice(-100), slice(1, None)], ids=str)
def test_a_body_that_a_proxy_shortens_and_passes_off_as_whole_is_noticed(stored, kept):
    def proxy(request):
        with httpx.Client(trust_env=False) as direct:
            whole = direct.send(request)
        return httpx.Response(
            200, headers={"Assay-Until": whole.headers["assay-until"]}, content=whole.content[kept]
        )

    with pytest.raises(CutOff):
        Assay(http=httpx.Client(transport=httpx.MockTransport(proxy))).export("bill", io.BytesIO())
