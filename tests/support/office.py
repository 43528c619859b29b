"""Small Word, PowerPoint and OpenDocument files, written as those programs write them."""

import posixpath

from assay.documents.formats.office import read_office
from assay.documents.pieces import Attachment, File, TextBlock, Unread
from support.files import zipped

OFFICE = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{OFFICE}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:r="{RELATIONSHIPS}" '
    f'xmlns:mc="{OFFICE}/markup-compatibility/2006" xmlns:a="{OFFICE}/drawingml/2006/main" '
    f'xmlns:wp="{OFFICE}/drawingml/2006/wordprocessingDrawing" xmlns:pic="{OFFICE}/drawingml/2006/picture" '
    f'xmlns:p="{OFFICE}/presentationml/2006/main" xmlns:c="{OFFICE}/drawingml/2006/chart" '
    f'xmlns:dgm="{OFFICE}/drawingml/2006/diagram" xmlns:m="{OFFICE}/officeDocument/2006/math" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
)
ODF = "urn:oasis:names:tc:opendocument:xmlns"
ODF_NAMESPACES = " ".join(
    [
        *(
            f'xmlns:{name}="{ODF}:{name}:1.0"'
            for name in ("office", "style", "text", "table", "presentation")
        ),
        f'xmlns:draw="{ODF}:drawing:1.0" xmlns:fo="{ODF}:xsl-fo-compatible:1.0" xmlns:form="{ODF}:form:1.0"',
        f'xmlns:svg="{ODF}:svg-compatible:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"',
        'xmlns:loext="urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0"',
    ]
)


class Seen:
    """What a reader gives for a file."""

    def __init__(self, content, read=read_office):
        pieces = list(read(File(content)))
        self.text = "\n\n".join(each.text for each in pieces if isinstance(each, TextBlock) and each.text)
        self.attachments = [each for each in pieces if isinstance(each, Attachment)]
        self.unread = [each for each in pieces if isinstance(each, Unread)]


def xml(tag, content="", attributes=""):
    return f"<{tag} {NAMESPACES} {attributes}>{content}</{tag}>"


def links(source, **targets):
    """The member that lists a part's links. Each link's id is its kind, which a number may follow."""
    each = "".join(
        f'<Relationship Id="{name}" Type="{RELATIONSHIPS}/{name.rstrip("0123456789")}" Target="{target}"/>'
        for name, target in targets.items()
    )
    folder, name = posixpath.split(source)
    listing = f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{each}</Relationships>'
    return {posixpath.join(folder, "_rels", f"{name}.rels"): listing}


def as_strict(members):
    names = ("wordprocessingml", "presentationml", "drawingml", "officeDocument")
    for name in names:
        usual, strict = f"{OFFICE}/{name}/2006/", f"http://purl.oclc.org/ooxml/{name}/"
        members = {member: content.replace(usual, strict) for member, content in members.items()}
    return members


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, style=""):
    """`text` may be runs."""
    return f"<w:p><w:pPr>{style}</w:pPr>{text if str(text).startswith('<') else run(text)}</w:p>"


def table(*rows, style=""):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl><w:tblPr>{style}</w:tblPr><w:tr>{'</w:tr><w:tr>'.join(cells)}</w:tr></w:tbl>"


def word_members(body, section="", before="", **parts):
    """Each of `parts` is named by its link's id. Bytes are a whole part, and text is what its root holds."""
    roots = {"header": "w:hdr", "footer": "w:ftr", "chart": "c:chartSpace", "diagramData": "dgm:dataModel"}
    names = {
        name: f"media/{name}.png" if isinstance(each, bytes) else f"{name}.xml"
        for name, each in parts.items()
    }
    members = {
        "word/document.xml": xml(
            "w:document", f"{before}<w:body>{body}<w:sectPr>{section}</w:sectPr></w:body>"
        ),
        **links("", officeDocument="word/document.xml"),
        **links("word/document.xml", **names),
    }
    for name, content in parts.items():
        root = roots.get(name.rstrip("0123456789"), f"w:{name}")
        members[f"word/{names[name]}"] = content if isinstance(content, bytes) else xml(root, content)
    return members


def docx(body, section="", **parts):
    return zipped(word_members(body, section, **parts))


def solid(colour):
    kind = "srgbClr" if colour.isupper() or colour.isdigit() else "schemeClr"
    return f'<a:solidFill><a:{kind} val="{colour}"/></a:solidFill>'


def slide_members(*slides, layout="", master="", master_styles="", **parts):
    """Each slide is its shapes, or else a whole `p:sld`. `parts` are linked from each, by their names."""
    entries = "".join(f'<p:sldId id="{256 + at}" r:id="slide{at}"/>' for at in range(len(slides)))
    size = '<p:sldSz cx="9144000" cy="6858000"/>'
    # They are stored in the opposite order to that in which they are shown.
    names = {f"slide{at}": f"/ppt/slides/slide{len(slides) - at}.xml" for at in range(len(slides))}
    members = {
        "ppt/presentation.xml": xml("p:presentation", f"<p:sldIdLst>{entries}</p:sldIdLst>{size}"),
        "ppt/layout.xml": xml("p:sldLayout", shape_tree(layout)),
        "ppt/master.xml": xml("p:sldMaster", f"{shape_tree(master)}<p:txStyles>{master_styles}</p:txStyles>"),
        **{f"ppt/{name}": content for name, content in parts.items()},
        **links("", officeDocument="ppt/presentation.xml"),
        **links("ppt/presentation.xml", **names),
        **links("ppt/layout.xml", slideMaster="master.xml"),
    }
    for name, slide in zip(names.values(), slides, strict=True):
        members[name[1:]] = slide if slide.startswith("<p:sld ") else xml("p:sld", shape_tree(slide))
        members |= links(name[1:], slideLayout="../layout.xml", **{part: f"../{part}" for part in parts})
    return members


def shape_tree(shapes, background=""):
    return f"<p:cSld>{background}<p:spTree>{shapes}</p:spTree></p:cSld>"


def pptx(*slides, **parts):
    return zipped(slide_members(*slides, **parts))


def opendocument(kind, body, styles="", masters="", **members):
    """`styles` are common ones, which the content and the master pages share."""
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    common = f"<office:styles>{styles}</office:styles><office:master-styles>{masters}</office:master-styles>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {ODF_NAMESPACES}>{content}</office:document-content>",
            "styles.xml": f"<office:document-styles {ODF_NAMESPACES}>{common}</office:document-styles>",
            **members,
        }
    )
