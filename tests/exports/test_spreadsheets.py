"""What a record looks like in CSV and in a workbook."""

import io
import tempfile
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from zipfile import ZipFile

import openpyxl
import psutil
import pytest
from pydantic import BaseModel

from assay.cli.exports import open_export
from assay.contracts.schema import Schema
from assay.exports import xlsx
from assay.exports.formats import ExportFormat, writer_for
from assay.exports.layout import NoSuchList, require_list
from assay.exports.sheets import contract_of
from assay.jsonvalues import loads
from support.exports import as_libreoffice_shows, csv_rows, sheets_of
from support.programs import output_of, program
from support.records import STRING, closed

NUMBER = {"type": "number"}


def listing(item):
    return {"type": "array", "items": item}


ORDER = closed(
    number=STRING,
    seller=closed(name=STRING),
    lines=listing(closed(sku=STRING, price=NUMBER, taxes=listing(closed(rate=NUMBER)))),
    tags=listing(STRING),
    grid=listing(listing(NUMBER)),
    prices={"type": "object", "additionalProperties": NUMBER},
)
RECORD = {
    "number": "007",
    "seller": {"name": "Acme"},
    "lines": [{"sku": "A", "price": 2, "taxes": [{"rate": 5}, {"rate": 6}]}, {"sku": "B", "price": 3}],
    "tags": ["x", "y"],
    "grid": [[1, 2], [3]],
    "prices": {"tea": 4},
}
DOUBT = {"code": "rule_failed", "paths": ["/number"], "message": "The number is odd."}


def shown(record, id_="1", status="accepted", **more):
    is_accepted = status == "accepted"
    return {
        "id": id_,
        "contract": "order@1",
        "status": status,
        "data": record if is_accepted else None,
        "candidate": None if is_accepted else record,
        "findings": [],
        "metadata": {},
    } | more


def shape_of(schema):
    return Schema(schema, "").shape


def written(kind, schemas, *extractions, rows=None):
    shapes = {"order": [shape_of(each) for each in (schemas if isinstance(schemas, list) else [schemas])]}
    with closing(
        writer_for(ExportFormat(kind), shapes, rows=rows, statuses=["accepted"], bom=True)
    ) as writer:
        return b"".join([writer.start(), *map(writer.add, extractions), *writer.finish()])


def values_of(schema, values):
    """A workbook with a record for each value of the field `v`."""
    return written("xlsx", closed(v=schema), *(shown({"v": value}) for value in values))


def own(rows):
    """Without the columns that every sheet has."""
    kept = ("data", "candidate.", "item", "other")
    return [
        {name: value for name, value in row.items() if name.startswith(kept) and value != ""} for row in rows
    ]


def test_each_list_and_map_has_a_sheet_that_joins_back_to_its_record():
    sheets = sheets_of(written("xlsx", ORDER, shown({"number": "1"}, "a"), shown(RECORD, "b")))
    assert {name: own(rows) for name, rows in sheets.items()} == {
        "Accepted": [{"data.number": "1"}, {"data.number": "007", "data.seller.name": "Acme"}],
        "lines": [
            {"item.lines": 1, "data.lines.sku": "A", "data.lines.price": 2},
            {"item.lines": 2, "data.lines.sku": "B", "data.lines.price": 3},
        ],
        "lines.taxes": [
            {"item.lines": 1, "item.lines.taxes": 1, "data.lines.taxes.rate": 5},
            {"item.lines": 1, "item.lines.taxes": 2, "data.lines.taxes.rate": 6},
        ],
        "tags": [{"item.tags": 1, "data.tags": "x"}, {"item.tags": 2, "data.tags": "y"}],
        "grid": [{"item.grid": 1}, {"item.grid": 2}],
        "grid.-": [
            {"item.grid": 1, "item.grid.*": 1, "data.grid.*": 1},
            {"item.grid": 1, "item.grid.*": 2, "data.grid.*": 2},
            {"item.grid": 2, "item.grid.*": 1, "data.grid.*": 3},
        ],
        "prices": [{"item.prices": "tea", "data.prices": 4}],
    }
    assert [row["id"] for row in sheets.pop("Accepted")] == ["a", "b"]
    assert {row["id"] for rows in sheets.values() for row in rows} == {"b"}


def test_a_held_record_and_its_items_stay_off_the_sheets_of_accepted_ones():
    held = shown(
        RECORD | {"seller": "Acme", "note": 1}, status="needs_review", confidence=0.38, findings=[DOUBT]
    )
    sheets = sheets_of(written("xlsx", ORDER, held))
    assert (sheets["Accepted"], sheets["lines"]) == ([], [])
    (row,) = sheets["Held"]
    assert (row["candidate.number"], row["confidence"], row["reasons"]) == ("007", 0.38, "The number is odd.")
    assert loads(row["other"]) == {"candidate.seller": "Acme", "candidate": {"note": 1}}
    assert [row["candidate.lines.sku"] for row in sheets["Held lines"]] == ["A", "B"]

    (line,) = csv_rows(written("csv", ORDER, held, rows="/lines"))
    assert own([line]) == [{}]
    assert loads(line["candidate"]) == held["candidate"]
    assert (line["confidence"], line["reasons"]) == ("0.38", "The number is odd.")


def test_rows_gives_a_line_for_each_item_and_one_for_a_record_without_any():
    lines = csv_rows(written("csv", ORDER, shown(RECORD), shown({"number": "8", "lines": []}), rows="/lines"))
    assert [
        (row["data.number"], row["item.lines"], row["data.lines.sku"], row["data.tags"]) for row in lines
    ] == [
        ("007", "1", "A", '["x","y"]'),
        ("007", "2", "B", ""),
        ("8", "", "", ""),
    ]
    inner = csv_rows(written("csv", ORDER, shown(RECORD), rows="/lines/*/taxes"))
    assert [(row["data.lines.sku"], row["data.lines.taxes.rate"]) for row in inner] == [
        ("A", "5"),
        ("A", "6"),
        ("B", ""),
    ]
    sheets = sheets_of(written("xlsx", ORDER, shown(RECORD), rows="/lines"))
    assert [row["data.lines.sku"] for row in sheets["Accepted"]] == ["A", "B"]
    assert ("lines" in sheets, len(sheets["tags"]), len(sheets["lines.taxes"])) == (False, 2, 2)


@pytest.mark.parametrize("rows", ["/line", "/number", "lines", "/lines/0/taxes", ""])
def test_a_pointer_to_no_list_is_refused_with_those_that_there_are(rows):
    with pytest.raises(NoSuchList, match=r"/lines, /lines/\*/taxes, /tags"):
        require_list(rows, [shape_of(ORDER)])


def test_several_versions_share_their_columns():
    versions = [closed(total=NUMBER, seller=closed(name=STRING)), closed(amount=NUMBER, seller=STRING)]
    records = [shown({"total": 1, "seller": {"name": "A"}}), shown({"amount": 2, "seller": "B"})]
    assert own(csv_rows(written("csv", versions, *records))) == [
        {"data.total": "1", "data.seller.name": "A"},
        {"data.amount": "2", "data.seller": "B"},
    ]


def test_a_recursive_or_untyped_value_and_fields_past_the_last_column_are_kept_as_json():
    tree = closed(name=STRING, anything={}, child={"anyOf": [{"$ref": "#"}, {"type": "null"}]})
    tree["required"] = []
    record = {"name": "a", "anything": [1], "child": {"name": "b", "child": {"name": "c"}}}
    (row,) = sheets_of(written("xlsx", tree, shown(record)))["Accepted"]
    assert (row["data.anything"], loads(row["data.child"])) == ("[1]", record["child"])

    # Three levels of thirty fields declare 27,000 columns.
    names = [f"f{number}" for number in range(30)]
    levels = {f"l{n}": closed(**{name: {"$ref": f"#/$defs/l{n + 1}"} for name in names}) for n in range(3)}
    wide = {"$defs": levels | {"l3": STRING}, "$ref": "#/$defs/l0"}
    content = written("xlsx", wide, shown({"f29": {"f29": {"f29": "last"}}}))
    assert openpyxl.load_workbook(io.BytesIO(content))["Accepted"].max_column <= 16_384
    assert "last" in sheets_of(content)["Accepted"][0]["other"]


def test_a_redacted_record_keeps_its_other_values_among_the_accepted():
    left = {"number": None, "seller": {"name": "Acme"}}
    expired = shown(None, candidate=left, expired_at="2026-03-05T10:30:00.125000Z")
    (row,) = sheets_of(written("xlsx", ORDER, expired))["Accepted"]
    assert own([row]) == [{"data.seller.name": "Acme"}]
    assert row["expired_at"].isoformat() == "2026-03-05T10:30:00.125000"


def test_only_what_the_schema_calls_a_date_or_a_decimal_becomes_one():
    class Priced(BaseModel):
        price: Decimal

    def read(schema, *values):
        return [row["data.v"] for row in sheets_of(values_of(schema, values))["Accepted"]]

    day = datetime.combine(date(2026, 3, 5), datetime.min.time())
    assert read(STRING | {"format": "date"}, "2026-03-05", "2026-02-30") == [day, "2026-02-30"]
    assert read(STRING, "2026-03-05", "12.50") == ["2026-03-05", "12.50"]
    assert read({"type": ["integer", "string"]}, "12") == ["12"]
    patterned = STRING | {"pattern": r"^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$"}
    for price in (Priced.model_json_schema()["properties"]["price"], patterned):
        assert read(price, "-12.50", "0.0000001", "007", "1E5") == [-12.5, 1e-7, "007", "1E5"]
        for text in ("-12.50", "0.0000001"):
            assert csv_rows(written("csv", closed(v=price), shown({"v": text})))[0]["data.v"] == text


def test_text_is_never_a_formula_wherever_it_stands():
    schema = closed(**{"=key": STRING, "=list": listing(STRING)})
    doubt = DOUBT | {"message": "=1+1"}
    more = {"metadata": {"file": "@a.pdf"}, "findings": [doubt]}
    extraction = shown({"=key": "=1+1", "=list": ["-1+1", "<r><f>1</f></r>"]}, **more)
    lines = csv_rows(written("csv", schema, extraction, rows="/=list"))
    assert [
        text for line in lines for text in (*line, *line.values()) if text.startswith(tuple("=+-@"))
    ] == []
    assert (lines[0]["file"], lines[0]["reasons"]) == ("'@a.pdf", "'=1+1")

    content = written("xlsx", schema, extraction)
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert "f" not in {cell.data_type for sheet in book for row in sheet.rows for cell in row}
    assert [row["data.=list"] for row in sheets_of(content)["=list"]] == ["-1+1", "<r><f>1</f></r>"]


def test_a_spreadsheet_that_parts_cells_at_semicolons_and_tabs_too_finds_no_formula(tmp_path):
    texts = ["a;=1+1", "a\t=1+1", 'a";=1+1', "a\n=1+1", "a,=1+1"]
    content = written("csv", closed(v=STRING), *(shown({"v": text}) for text in texts))
    assert [row["data.v"] for row in csv_rows(content)] == texts
    (tmp_path / "in.csv").write_bytes(content)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    separators = "--infilter=Text - txt - csv (StarCalc):44/59/9,34,76"
    convert = ["--convert-to", "xlsx", "--outdir", tmp_path, tmp_path / "in.csv"]
    output_of([program("soffice"), profile, "--headless", separators, *convert])
    assert [row["data.v"] for row in sheets_of((tmp_path / "in.xlsx").read_bytes())["in"]] == texts


def test_what_failed_has_no_sheets_for_items():
    assert [
        name for name in sheets_of(written("xlsx", ORDER, shown(None, status="failed"))) if "Fail" in name
    ] == ["Failed"]


def test_sheets_get_names_that_excel_allows():
    names = ["a/b", "a:b", "History", "notes", "x" * 40, "x" * 41, "'q'", "accepted", "😀" * 20]
    book = sheets_of(written("xlsx", closed(**dict.fromkeys(names, listing(STRING)))))
    assert list(book) == [
        *("Accepted", "a-b", "a-b (2)", "History (2)", "notes", "x" * 31, "x" * 27 + " (2)"),
        *("-q-", "accepted (2)", "-" * 20),
    ]


def test_rows_past_the_end_of_a_sheet_go_on_in_another(monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    sheets = sheets_of(values_of(NUMBER, range(5)))
    assert {name: [row["data.v"] for row in rows] for name, rows in sheets.items()} == {
        "Accepted": [0, 1],
        "Accepted (2)": [2, 3],
        "Accepted (3)": [4],
    }


@pytest.mark.parametrize("text", ["ab" * 20_000, "😀" * 16_384], ids=["letters", "pairs"])
def test_a_text_too_long_for_a_cell_is_kept_whole_on_another_sheet(text):
    sheets = sheets_of(values_of(STRING, [text, "a" * 32_767]))
    cut, whole = (row["data.v"] for row in sheets["Accepted"])
    assert ("Long texts" in cut, len(whole)) == (True, 32_767)
    assert "".join(row["text"] for row in sheets["Long texts"]) == text
    assert {(row["sheet"], row["cell"]) for row in sheets["Long texts"]} == {("Accepted", "E2")}
    assert [(row["column"], row["cells"]) for row in sheets["Cell notes"]] == [("data.v", 1)]


def test_a_workbook_goes_out_as_it_is_written_and_its_temporary_files_have_no_names(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    process = psutil.Process()
    before = process.num_fds()
    shapes = {"order": [shape_of(ORDER)]}
    writer = writer_for(ExportFormat.XLSX, shapes, rows=None, statuses=["accepted"], bom=True)
    writer.start()
    sent = sum(len(writer.add(shown(RECORD, str(hash(str(number)))))) for number in range(3000))
    assert sent > 50_000
    assert (process.num_fds() > before, list(tmp_path.iterdir())) == (True, [])
    writer.close()
    assert process.num_fds() == before


def test_one_output_holds_several_contracts(tmp_path, capsys):
    bill = shape_of(closed(total=NUMBER) | {"title": "Bill"})
    extractions = [
        (shown(RECORD, pages=(1, 2), bundle_id="b"), shape_of(ORDER)),
        (shown({"total": 5}, contract="inline@5f0c", pages=(3, 3), duplicate_of="d"), bill),
        (shown({"total": 6}, contract="inline@5f0c", status="needs_review"), bill),
    ]
    assert contract_of(extractions[1][0]) == "inline@5f0c"

    def output(kind, rows=None):
        with open_export(tmp_path / "out", ExportFormat(kind), rows) as write:
            for each in extractions:
                write(*each, None)
        return (tmp_path / "out").read_bytes()

    sheets = sheets_of(output("xlsx"))
    assert [name for name in sheets if "Bill" in name] == ["Bill", "Held Bill"]
    assert (sheets["order"][0]["pages"], len(sheets["order lines"])) == ("1-2", 2)
    assert (sheets["Bill"][0]["pages"], sheets["Bill"][0]["duplicate_of"]) == ("3", "d")

    lines = csv_rows(output("csv", "/lines"))
    assert [(row["data.lines.sku"], row["data.total"], row["pages"]) for row in lines] == [
        ("A", "", "[1,2]"),
        ("B", "", "[1,2]"),
        ("", "5", "[3,3]"),
        ("", "", ""),
    ]
    assert (lines[0]["data.prices.tea"], capsys.readouterr().err) == ("4", "")
    assert len(csv_rows(output("csv", "/nothing"))) == 3
    assert "no list at `/nothing`" in capsys.readouterr().err


def test_a_contract_that_is_one_of_several_names_its_sheets_even_if_the_others_had_no_document(tmp_path):
    with open_export(tmp_path / "out", ExportFormat.XLSX) as write:
        write(
            shown({"tags": ["x"]}, contract="inline@5f0c"),
            shape_of(closed(tags=listing(STRING))),
            "in/claim.yaml",
        )
    assert list(sheets_of((tmp_path / "out").read_bytes())) == ["claim", "claim tags"]


def test_libreoffice_shows_every_digit_and_character(tmp_path):
    texts = [
        "007",
        "1E5",
        "03-04",
        "=1+1",
        " a ",
        "TRUE",
        "a\x01b",
        "a\nb",
        "_x0041_",
        "_x41_",
        "_x0041\x01",
        "<&>",
        "日本😀",
    ]
    numbers = ["7400.10", "-0.05", "0", "0.000", "999999999999999", "1234567890123.45", "0.123456789012345"]
    too_long = ["1234567890123456", "12345678901234567.89", "0.1000000000000000055", "1E+30", "1E-30"]
    too_long += ["9999999999999.99", "1234567890123456.000"]
    padded = {each: each for each in ("1.500000000000000000", "-1200.00000000000000")} | {"0E-30": "0"}
    times = {
        "1968-07-05T06:16:48Z": '1968-07-05 06:16:48,"Z"',
        "2026-03-05T10:30:00+05:30": '2026-03-05 10:30:00,"+05:30"',
        "2026-12-31T23:59:59.999Z": '2026-12-31 23:59:59.999,"Z"',
        "2026-03-05T10:30:00.123456Z": '"2026-03-05T10:30:00.123456","Z"',
        "2016-12-31T23:59:60Z": '"2016-12-31T23:59:60Z",',
    }
    days = {"2026-03-05": "2026-03-05", "1900-03-01": "1900-03-01", "1899-12-31": '"1899-12-31"'}
    schema = closed(
        texts=listing(STRING),
        numbers=listing(NUMBER),
        times=listing(STRING | {"format": "date-time"}),
        days=listing(STRING | {"format": "date"}),
    )
    record = {
        "texts": texts,
        "numbers": list(map(loads, [*numbers, *padded, *too_long])),
        "times": [*times],
        "days": [*days],
    }
    content = written("xlsx", schema, shown(record))
    assert ZipFile(io.BytesIO(content)).testzip() is None
    (tmp_path / "book.xlsx").write_bytes(content)

    sheets = as_libreoffice_shows(program("soffice"), tmp_path / "book.xlsx")

    def cells(name):
        """As LibreOffice wrote them. It quotes text, and no number or date."""
        return [line.split(",", 3)[3].removesuffix(",") for line in sheets[name].read_text().splitlines()[1:]]

    assert [row["data.texts"] for row in csv_rows(sheets["texts"].read_bytes())] == texts
    assert cells("numbers") == [*numbers, *padded.values(), *(f'"{each}"' for each in too_long)]
    assert (cells("times"), cells("days")) == ([*times.values()], [*days.values()])
    notes = csv_rows(sheets["Cell notes"].read_bytes())
    assert {row["column"]: row["cells"] for row in notes} == {
        "data.numbers": "7",
        "data.times": "1",
        "data.days": "1",
    }
