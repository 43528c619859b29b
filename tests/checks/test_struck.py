import pytest

from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.documents.document import Document
from assay.documents.reading import read_document
from assay.evidence.struck import without_struck
from assay.learning.reviewed import Reviewed
from assay.task import Task
from support.lists import faults
from support.places import NUMBER, faults_in, verdict_on
from support.readers import shown
from support.records import STRING, closed, found, run
from support.scripted import ScriptedEngine
from support.tables import ORDER, aligned, assert_read_by_rule, cells_of, delimited, goods, task_of


@pytest.mark.parametrize(
    "price",
    [
        "~~910.00~~ 640.00",
        "~~910.00~~640.00",
        "$~~910.00~~ $640.00",
        "~~910.00 ~~640.00",
        "~~ 910.00 ~~ 640.00",
        "~~9~~~~10.00~~\t640.00",
        "~~910~~~~^00~~ 640^00",
        "~~~910~~ 640",
        "640.00 ~~before that\n910.00~~",
    ],
)
def test_a_struck_out_amount_is_no_evidence_and_no_rival(price):
    assert not faults_in(f"Total: {price}", {"total": 640})
    assert faults_in(f"Total: {price}", {"total": 910}) == {("not_in_document", "/total")}


def test_a_struck_out_value_is_not_overlooked():
    assert not faults_in(
        "Total: 640.00\nDiscount: ~~15.00~~", {"total": 640, "discount": None}, discount=NUMBER
    )


@pytest.mark.parametrize(
    "text",
    [
        "    total = a / b\n            ~~^~~\n    x = f(1)\n        ~~~^^^\n    y = g(2)\n        ~~^^",
        "f(a, 1)\n  ^~~\ng(b, 2)\n  ^~~",
        "~~~~~~~~\nTotal 5\n~~~~~~~~",
        "~~~\ncode 5\n~~~",
        "~~~ Total 5 ~~~",
        "~~ Thank you ~~",
        "~5 to ~7 days, 10~20",
        "~~-~~-~~",
        "~~5 kg\n\nor 6~~",
    ],
)
def test_tildes_that_strike_nothing_stay(text):
    assert without_struck(text) == text


def test_evidence_points_into_the_stored_text():
    text = "Total: ~~910.00~~ 640.00\nSupplier: Birchwood ~~Mill~~ Mills Ltd"
    verdict = verdict_on(text, {"total": 640, "supplier": "Birchwood Mills Ltd"})
    spans = [verdict.fields[path].evidence[0] for path in ("/total", "/supplier")]
    assert not verdict.findings
    assert [each.text for each in spans] == ["640.00", "Birchwood ~~Mill~~ Mills Ltd"]
    assert all(text[each.start : each.end] == each.text for each in spans)


@pytest.mark.parametrize(
    "struck", ["~~Old quote~~\t~~910.00~~", "~~Old quote\t910.00~~"], ids=["each cell", "the row"]
)
def test_a_struck_out_row_is_no_item(struck):
    fields = {"item": STRING, "amount": NUMBER}
    text = f"Item\tAmount\nOak shelf\t84.00\n{struck}\nPine stool\t57.00\nElm bench\t66.00"
    rows = [("Oak shelf", 84), ("Pine stool", 57), ("Elm bench", 66)]
    assert not faults(fields, text, rows)
    assert ("not_in_document", "/1/amount") in faults(fields, text, [rows[0], ("Old quote", 910), *rows[1:]])
    assert faults(fields, text, rows[:1]) == [("overlooked", "")]


def as_html(table):
    rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in table)
    marked = rows.replace("<td>~~", "<td><del>").replace("~~", "</del>")
    return f"<!doctype html><html><body><table>{marked}</table></body></html>".encode()


@pytest.mark.parametrize("written", [delimited, aligned, as_html])
async def test_the_table_reader_leaves_out_what_is_struck_out(written):
    rows = goods(60)
    table = cells_of(rows)
    table.insert(30, [f"~~{cell}~~" for cell in ("K-9", "Old", "2", "5.00", "10.00")])
    table[10][3] = f"~~9~~ {table[10][3]}"
    await assert_read_by_rule(ORDER, written(table), {"lines": rows})


def test_a_rule_does_not_see_it():
    rule = {"name": "is_final", "check": "!document.contains('DRAFT')"}
    contract = build_contract({"schema": closed(total=NUMBER), "rules": [rule]})
    for title, findings in (("~~DRAFT~~", 0), ("DRAFT", 1)):
        task = Task(contract=contract, document=Document(f"{title}\nTotal 5"))
        assert len(verify(task, '{"total": 5}').findings) == findings


async def test_the_model_is_not_shown_it():
    engine = ScriptedEngine({"total": 640})
    assert not found(await run(closed(total=NUMBER), "Total ~~910~~ 640", engine))
    assert "910" not in shown(engine.requests[0])


def test_a_reviewed_document_does_not_teach_it():
    task = task_of(closed(total=NUMBER), "Total 5", reviewed=[Reviewed(text="~~9~~ 6", record={"total": 6})])
    assert task.reviewed[0].text == "      6"


@pytest.mark.parametrize(
    "struck",
    [
        "<del>\n 910.00\n</del>",
        "<s>9<b>10</b></s>",
    ],
)
def test_what_a_web_page_strikes_out_is_blank(struck):
    document = read_document(f"<!doctype html><html><body>Total {struck} 640.00</body></html>".encode())
    assert without_struck(document.text).split() == ["Total", "640.00"]
