import pytest

from support.office import Seen, docx, paragraph, run, table


def level(depth, text, style="decimal", start=1, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/>{more}'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
    )


def definition(number, *levels):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'


def instance(number, of, override=""):
    override = override and f'<w:lvlOverride w:ilvl="0">{override}</w:lvlOverride>'
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{of}"/>{override}</w:num>'


def item(number, depth=0, more="", text="x"):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>{more}')


def styled(name, more=""):
    return paragraph("x", f'<w:pStyle w:val="{name}"/>{more}')


def style(name, content, kind="paragraph"):
    return f'<w:style w:type="{kind}" w:styleId="{name}"><w:name w:val="{name}"/>{content}</w:style>'


NUMBERING = "".join(
    [
        definition(1, level(0, "%1.", start=7), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter")),
        definition(
            2,
            level(0, "Article %1", "upperRoman", more='<w:pStyle w:val="Article"/>'),
            level(1, "Section %1.%2", "decimalZero", more='<w:pStyle w:val="Section"/><w:isLgl/>'),
        ),
        definition(3, level(0, "%1"), level(1, "%2)", more='<w:lvlRestart w:val="0"/>')),
        definition(4, '<w:numStyleLink w:val="Clauses"/>'),
        definition(5, level(0, "\uf0b7", "bullet"), level(1, "%2", "bahtText")),
        *(instance(number, number) for number in range(1, 6)),
        instance(6, 1),
        instance(7, 1, '<w:startOverride w:val="1"/>'),
        instance(8, 1, level(0, "%1:", "upperLetter", start=7)),
    ]
)
STYLES = "".join(
    [
        *(
            style(name, '<w:pPr><w:numPr><w:numId w:val="2"/></w:numPr></w:pPr>')
            for name in ("Article", "Section")
        ),
        style("Special", '<w:basedOn w:val="Section"/>'),
        style("Clauses", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>', "numbering"),
    ]
)
LISTS = {
    "levels": (
        item(1) + item(1, 1) + item(1, 2) + item(1, 1) + item(1) + item(1, 1),
        "7.|7.1|(a)|7.2|8.|8.1",
    ),
    "a skipped level": (item(1, 1) + item(1), "7.1|8."),
    "styles": (
        styled("Article") * 2 + styled("Section") + styled("Special"),
        "Article I|Article II|Section 2.01|Section 2.02",
    ),
    "switched off": (
        styled("Article", '<w:numPr><w:numId w:val="0"/></w:numPr>') + styled("Article"),
        "x|Article I",
    ),
    "no restart": ((item(3) + item(3, 1)) * 2, "1|1)|2|2)"),
    "a list style": (item(4) + item(4, 1), "7.|7.1"),
    "one definition": (item(1) + item(3) + item(6), "7.|1|8."),
    "a new start": (item(1) + item(7) + item(7) + item(7, 1), "7.|1.|2.|2.1"),
    "a new form": (item(8) * 2, "G:|H:"),
    "a table": (item(1) + table([item(1)]) + item(1), "7.|8.|9."),
    "a deleted clause": (
        item(1) + item(1, more="<w:rPr><w:del/></w:rPr>", text="<w:del/>") + item(1),
        "7.|8.",
    ),
    "a hidden clause": (
        item(1) + item(1, more="<w:rPr><w:vanish/></w:rPr>", text=run("x", "<w:vanish/>")) + item(1),
        "7.|9.",
    ),
    "a bullet": (item(5), "•"),
    "too deep": (item(1, 100_000), "x"),
}


@pytest.mark.parametrize(("body", "labels"), LISTS.values(), ids=LISTS)
def test_clauses_are_numbered_as_word_shows_them(body, labels):
    seen = Seen(docx(body, numbering=NUMBERING, styles=STYLES))
    assert [line.partition("\t")[0] for line in seen.text.split("\n")] == labels.split("|")
    assert not seen.unread


def test_a_number_of_an_unknown_style_is_not_guessed():
    seen = Seen(docx(item(5, 1), numbering=NUMBERING))
    assert seen.text == "x"
    assert "can't work out" in seen.unread[0].reason
