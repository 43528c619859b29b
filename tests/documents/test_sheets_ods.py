import pytest

from assay.documents.document import UnreadableDocument
from support.workbooks import enclosed_in, lines_of, ods, text_of, unread_in


def table(*parts, name="Sheet", flags=""):
    return f'<table:table table:name="{name}" {flags}>{"".join(parts)}</table:table>'


def row(*cells, flags=""):
    return f"<table:table-row {flags}>{''.join(cells)}</table:table-row>"


def cell(text="", flags="", inner=""):
    return f"<table:table-cell {flags}>{inner}{text and f'<text:p>{text}</text:p>'}</table:table-cell>"


def typed(kind, value, flags='table:style-name="s"'):
    name = "value" if kind in ("float", "percentage", "currency") else f"{kind}-value"
    return cell("as saved", f'office:value-type="{kind}" office:{name}="{value}" {flags}')


def style(inner, family="table-cell", name="s", flags=""):
    return f'<style:style style:name="{name}" style:family="{family}" {flags}>{inner}</style:style>'


def number_style(kind, inner):
    numbers = f'<number:{kind}-style style:name="n">{inner}</number:{kind}-style>'
    return numbers + style("", flags='style:data-style-name="n"')


CENTS = '<number:number number:decimal-places="2" number:min-integer-digits="1"/>'
STRUCK = '<style:text-properties style:text-line-through-type="single"/>'
WHITE = '<style:text-properties fo:color="#ffffff"/>'
DARK = '<style:table-cell-properties fo:background-color="#000000"/>'
NOT_SHOWN = 'draw:display="none"'


@pytest.mark.parametrize(
    ("value", "styles", "shown"),
    [
        (typed("float", "1.2345E+03"), "", "1234.5"),
        (typed("float", 1234.565), number_style("number", CENTS), "1234.57"),
        (typed("percentage", 0.085), "", "8.5%"),
        (
            typed("percentage", 0.085),
            number_style("percentage", f"{CENTS}<number:text>%</number:text>"),
            "8.50%",
        ),
        (
            typed("currency", -9.5),
            number_style("currency", f"{CENTS}<number:currency-symbol>€</number:currency-symbol>"),
            "-9.50 €",
        ),
        (
            cell("$9.50", 'office:value-type="currency" office:value="9.5" table:style-name="s"'),
            number_style("currency", f"<number:currency-symbol/>{CENTS}"),
            "9.50 $",
        ),
        (typed("date", "2026-03-05"), "", "2026-03-05"),
        (
            typed("date", "2026-03-05T08:30:00"),
            number_style("date", "<number:month/><number:text>/</number:text><number:year/>"),
            "2026-03",
        ),
        (typed("time", "PT36H30M00S"), "", "36:30:00"),
        (typed("boolean", "true"), "", "TRUE"),
        (cell("Oak<text:s/>shelf</text:p><text:p>wide"), "", "Oak shelf wide"),
        (cell("120", 'table:style-name="s"'), style(STRUCK), "~~120~~"),
        (cell('<text:span text:style-name="s">100</text:span> 90'), style(STRUCK, "text"), "~~100~~ 90"),
        (typed("float", 5), style(WHITE), ""),
        (typed("float", 5), style(WHITE + DARK), "5"),
        (typed("float", 5), style(DARK), "5"),
        (typed("float", 5), style("", flags='style:parent-style-name="p"') + style(WHITE, name="p"), ""),
        (typed("float", 5), number_style("text", "<number:text/>"), ""),
        (cell("Tea", inner="<office:annotation><text:p>Closed</text:p></office:annotation>"), "", "Tea"),
    ],
)
def test_a_cell_reads_as_it_is_shown(value, styles, shown):
    assert lines_of(ods(table(row(value, cell("end"))), styles)) == [f"{shown}\tend"]


def test_hidden_rows_columns_and_sheets_are_left_out():
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    filtered = row(cell("4"), flags='table:visibility="filter"')
    shown = table(
        columns, row(*map(cell, "123")), f"<table:table-row-group>{filtered}</table:table-row-group>"
    )
    hidden = table(row(cell("5")), name="Costs", flags='table:style-name="s"')
    styles = style('<style:table-properties table:display="false"/>', "table")
    assert text_of(ods(shown + hidden, styles)) == "Sheet: Sheet\n1\t3"


def test_a_cell_takes_its_columns_style():
    columns = '<table:table-column table:default-cell-style-name="s"/>'
    assert lines_of(ods(table(columns, row(cell("1"), cell("2"))), style(STRUCK))) == ["~~1~~\t2"]


def test_a_merged_name_holds_for_each_row_and_what_it_covers_is_left_out():
    covered = "<table:covered-table-cell><text:p>South</text:p></table:covered-table-cell>"
    rows = row(cell("North", 'table:number-rows-spanned="2"'), cell("Tea")), row(covered, cell("Rice"))
    assert lines_of(ods(table(*rows))) == ["North\tTea", "North\tRice"]


def test_empty_rows_and_cells_cost_nothing_however_often_they_repeat():
    across, down = (f'table:number-{each}-repeated="{10**12}"' for each in ("columns", "rows"))
    twice = row(cell("1", 'table:number-columns-repeated="2"'), flags='table:number-rows-repeated="2"')
    parts = f"<table:table-column {across}/>", row(cell(flags=across), flags=down), twice
    assert lines_of(ods(table(*parts))) == ["1\t1", "1\t1"]


def test_a_value_that_repeats_without_end_is_refused():
    cells = cell("1", 'table:number-columns-repeated="16384"')
    with pytest.raises(UnreadableDocument, match="repeats its values"):
        lines_of(ods(table(row(cells, flags='table:number-rows-repeated="1048576"'))))


def test_a_conditional_format_may_strike_a_cell_out():
    rules = (
        '<calcext:conditional-formats><calcext:conditional-format calcext:target-range-address="S.B1:S.B2">'
        '<calcext:condition calcext:apply-style-name="s" calcext:base-cell-address="S.B1" '
        "calcext:value='formula-is([.$A1]=\"Void\")'/></calcext:conditional-format></calcext:conditional-formats>"
    )
    content = ods(table(row(cell("Void"), cell("3")), row(cell("Tea"), cell("8")), rules), style(STRUCK))
    assert lines_of(content) == ["Void\t~~3~~", "Tea\t8"]


def test_a_pages_header_is_read_without_its_number():
    pages = (
        '<style:master-page style:name="Default"><style:header><style:region-left><text:p>Acme'
        "<text:page-number>1</text:page-number></text:p></style:region-left></style:header>"
        '<style:footer style:display="false"><text:p>Old</text:p></style:footer></style:master-page>'
    )
    assert lines_of(ods(table(row(cell("5"))), pages=pages)) == ["Acme", "5"]


def frame(inner, flags=""):
    return f"<draw:frame {flags}>{inner}</draw:frame>"


def test_shapes_and_pictures_are_read_if_they_are_shown():
    box, picture = (
        "<draw:text-box><text:p>PO-1</text:p></draw:text-box>",
        '<draw:image xlink:href="P/1.png"/>',
    )
    shapes = f"<table:shapes><draw:g>{frame(box)}</draw:g>{frame(box, flags=NOT_SHOWN)}</table:shapes>"
    members = {"P/1.png": b"shown", "P/2.png": b"left over"}
    content = ods(table(shapes, row(cell("Total", inner=frame(picture)))), members=members)
    assert (lines_of(content), enclosed_in(content)) == (["Total", "PO-1"], [(b"shown", True)])


def test_an_embedded_document_is_named():
    content = ods(table(row(cell("Total", inner=frame('<draw:object xlink:href="./Object 1"/>')))))
    assert "embedded object" in unread_in(content)[0]


@pytest.mark.parametrize(
    ("control", "shown"),
    [
        ('<form:checkbox form:id="c" form:label="I agree" form:current-state="checked"/>', "☒ I agree"),
        (
            '<form:listbox form:id="c"><form:option form:label="Post" form:selected="true"/>'
            '<form:option form:label="Courier" form:current-selected="true"/></form:listbox>',
            "Courier",
        ),
    ],
)
def test_a_control_is_read_in_its_row(control, shown):
    forms = f"<office:forms><form:form>{control}</form:form></office:forms>"
    placed = cell(inner='<draw:control draw:control="c"/>')
    assert lines_of(ods(table(forms, row(cell("Terms"), placed)))) == [f"Terms\t{shown}"]


def test_an_encrypted_workbook_is_refused():
    names = 'xmlns="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"'
    manifest = f"<manifest {names}><file-entry><encryption-data/></file-entry></manifest>"
    with pytest.raises(UnreadableDocument, match="Remove its password"):
        lines_of(ods("", members={"META-INF/manifest.xml": manifest}))


def test_a_conditional_format_may_be_kept_in_the_cells_style():
    condition = '<style:map style:condition="cell-content()&gt;5" style:apply-style-name="x"/>'
    content = ods(
        table(row(typed("float", 3), typed("float", 8))), style(condition) + style(STRUCK, name="x")
    )
    assert lines_of(content) == ["3\t~~8~~"]


@pytest.mark.parametrize("linked", [cell("Courier"), typed("float", 2)])
def test_a_list_shows_what_its_linked_cell_says(linked):
    control = '<form:listbox form:id="c" form:linked-cell="L.B1" form:source-cell-range="$L.$A$1:$L.$A$2"/>'
    forms = f"<office:forms><form:form>{control}</form:form></office:forms>"
    shown = table(forms, row(cell("Delivery"), cell(inner='<draw:control draw:control="c"/>')))
    choices = table(row(cell("Post"), linked), row(cell("Courier")), name="L")
    assert lines_of(ods(shown + choices))[0] == "Delivery\tCourier"


@pytest.mark.parametrize(("source", "rest"), [("Sheet", []), ("local-table", ["Rice\t7"])])
def test_a_chart_gives_its_title_and_only_the_values_that_no_sheet_shows(source, rest):
    chart = (
        '<chart xmlns:table="t" xmlns:text="x"><title><p>Sales</p></title>'
        f'<series values-cell-range-address="{source}.B1:{source}.B1"/>'
        f"{table(row(cell('Rice'), cell('7')))}</chart>"
    )
    members = {"Object 1/content.xml": f"<content><body><chart>{chart}</chart></body></content>"}
    shapes = f"""<table:shapes>{frame('<draw:object xlink:href="./Object 1"/>')}</table:shapes>"""
    content = ods(table(shapes, row(cell("Tea"), cell("5"))), members=members)
    assert lines_of(content) == ["Tea\t5", "Sales", *rest]
