"""Workbooks made on the spot: by openpyxl and xlwt where they can, and from XML and records where not."""

import io
from struct import pack
from zipfile import ZipFile

import xlwt
from openpyxl import Workbook

from assay.documents.formats.office import read_office
from assay.documents.formats.office.sheets import read_workbook
from assay.documents.pieces import Attachment, File, TextBlock, Unread
from support.files import zipped

OFFICE = "http://schemas.openxmlformats.org"
LINKS = f"{OFFICE}/officeDocument/2006/relationships"
_DRAWING = (
    f'xmlns="{OFFICE}/drawingml/2006/spreadsheetDrawing" xmlns:a="{OFFICE}/drawingml/2006/main" '
    f'xmlns:r="{LINKS}" xmlns:mc="{OFFICE}/markup-compatibility/2006"'
)
_OPEN_DOCUMENT = {
    **{name: name for name in ("office", "style", "table", "text", "form")},
    "draw": "drawing",
    "number": "datastyle",
    "fo": "xsl-fo-compatible",
    "svg": "svg-compatible",
}
_ODS = (
    "".join(f'xmlns:{a}="urn:oasis:names:tc:opendocument:xmlns:{b}:1.0" ' for a, b in _OPEN_DOCUMENT.items())
    + 'xmlns:xlink="http://www.w3.org/1999/xlink" '
    + 'xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
)


def pieces(content, kind):
    read = read_office if content.startswith(b"PK") else read_workbook
    return [piece for piece in read(File(content)) if isinstance(piece, kind)]


def text_of(content):
    return "\n".join(block.text for block in pieces(content, TextBlock))


def lines_of(content):
    """After the first sheet's name, and without those that are empty."""
    return [line for line in text_of(content).split("\n")[1:] if line]


def unread_in(content):
    return [piece.reason for piece in pieces(content, Unread)]


def enclosed_in(content):
    return [(piece.file.content, piece.is_inline) for piece in pieces(content, Attachment)]


def new_sheet(*rows):
    sheet = Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def saved_book(sheet):
    sheet.parent.save(file := io.BytesIO())
    return file.getvalue()


def xlsx(*rows, **style):
    """`style` is that of A1."""
    sheet = new_sheet(*rows)
    for name, value in style.items():
        setattr(sheet["A1"], name, value)
    return saved_book(sheet)


def members_of(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def replaced(content, old, new):
    members = members_of(content)
    assert any(old.encode() in member for member in members.values())
    return zipped({name: member.replace(old.encode(), new.encode()) for name, member in members.items()})


def links(**targets):
    """Each link's id is its kind."""
    each = (
        f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{"".join(each)}</Relationships>'


def with_sheet(rows, after="", members=None, base=None):
    """A workbook whose first sheet has these rows, as XML."""
    names = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{LINKS}"'
    sheet = f"<worksheet {names}><sheetData>{rows}</sheetData>{after}</worksheet>"
    return zipped(members_of(base or xlsx(["a"])) | {"xl/worksheets/sheet1.xml": sheet} | (members or {}))


def with_parts(sheet, tags, members, **targets):
    """A workbook whose first sheet ends in `tags`, and has links to other `members`."""
    own, name = members_of(saved_book(sheet)), "xl/worksheets/sheet1.xml"
    own[name] = own[name].replace(b"</worksheet>", f"{tags}</worksheet>".encode())
    own[name] = own[name].replace(b"<worksheet ", f'<worksheet xmlns:r="{LINKS}" '.encode())
    return zipped(own | {"xl/worksheets/_rels/sheet1.xml.rels": links(**targets)} | members)


def with_drawing(sheet, *anchors):
    members = {
        "xl/drawings/drawing1.xml": f"<wsDr {_DRAWING}>{''.join(anchors)}</wsDr>",
        "xl/drawings/_rels/drawing1.xml.rels": links(image="../media/image1.png"),
        "xl/media/image1.png": b"shown",
        "xl/media/image2.png": b"left over",
    }
    return with_parts(sheet, '<drawing r:id="drawing"/>', members, drawing="../drawings/drawing1.xml")


def corners(top, left, bottom, right):
    def corner(row, column):
        return f"<col>{column}</col><colOff>0</colOff><row>{row}</row><rowOff>0</rowOff>"

    return f"<from>{corner(top, left)}</from><to>{corner(bottom, right)}</to>"


def anchored(shape, area=(5, 5, 7, 7)):
    return f"<twoCellAnchor>{corners(*area)}{shape}<clientData/></twoCellAnchor>"


def text_box(text, font="<a:rPr/>", fill="", flags=""):
    return (
        f'<sp><nvSpPr><cNvPr id="2" name="Box" {flags}/></nvSpPr><spPr><a:prstGeom prst="rect"/>{fill}</spPr>'
        f"<txBody><a:p><a:r>{font}<a:t>{text}</a:t></a:r></a:p></txBody></sp>"
    )


def solid(rgb, more=""):
    return f'<a:solidFill><a:srgbClr val="{rgb}">{more}</a:srgbClr></a:solidFill>'


def as_strict(content):
    members = members_of(content)
    for usual in ("spreadsheetml/2006/main", "officeDocument/2006/relationships", "drawingml/2006"):
        old, new = f"{OFFICE}/{usual}", f"http://purl.oclc.org/ooxml/{usual.replace('/2006', '')}"
        members = {name: member.replace(old.encode(), new.encode()) for name, member in members.items()}
    return zipped(members)


def new_xls(*rows):
    """A cell is a value, or a pair of a value and its `xlwt.easyxf`."""
    sheet = xlwt.Workbook().add_sheet("Sheet")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, *(cell if isinstance(cell, tuple) else [cell]))
    return sheet


def record(kind, content):
    return pack("<HH", kind, len(content)) + content


def saved_xls(sheet, records=b""):
    """`records` are put before the sheet's last."""
    own = sheet.get_biff_data()
    sheet.get_biff_data = lambda: own[:-4] + records + own[-4:]
    sheet.parent.save(file := io.BytesIO())
    return file.getvalue()


def ods(tables, styles="", pages="", members=None):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "content.xml": f"<office:document-content {_ODS}><office:automatic-styles>{styles}"
            f"</office:automatic-styles><office:body><office:spreadsheet>{tables}"
            "</office:spreadsheet></office:body></office:document-content>",
            "styles.xml": f"<office:document-styles {_ODS}><office:master-styles>{pages}"
            "</office:master-styles></office:document-styles>",
            **(members or {}),
        }
    )
