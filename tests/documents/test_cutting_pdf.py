import io
import random
import zlib
from base64 import a85encode

import pikepdf
import pytest

from assay.documents.bundles import cutting
from assay.documents.bundles.cutting import PageRange, cut, join
from assay.documents.document import PageSource, UnreadableDocument
from assay.documents.pieces import File
from assay.documents.reading import draw_page, read_document
from support.files import at, pdf

WORDS = ("alpha", "bravo", "charlie")
THREE = pdf(*(at(40, 40, word) for word in WORDS))
EACH = [(1, 1), (2, 2), (3, 3)]


def edited(edit, content=THREE, **saving):
    with pikepdf.open(io.BytesIO(content)) as opened:
        edit(opened)
        opened.save(written := io.BytesIO(), **saving)
    return File(written.getvalue())


def parsed(text):
    return pikepdf.Object.parse(text.encode("latin-1"))


def drawing(opened, instructions, **keys):
    form = {"Subtype": pikepdf.Name.Form, "BBox": [0, 0, 600, 800]}
    return opened.make_stream(instructions.encode(), **(form | keys))


def all_in(file):
    """Every object of a PDF, with its streams unpacked."""
    with pikepdf.open(io.BytesIO(file.content)) as opened:
        objects = [each for each in opened.objects if isinstance(each, pikepdf.Object)]
        streams = [each for each in objects if isinstance(each, pikepdf.Stream)]
        found = [each.unparse(resolved=True) for each in objects]
        found += [each.stream_dict.unparse() + each.read_bytes() for each in streams]
    return b"\n".join(found).decode("latin-1")


def assert_cut_cleanly(file, texts=WORDS):
    """Each page by itself reads and looks as it did, and has no other page's word."""
    assert read_document(file).text.split("\n\f") == list(texts)
    parts = cut(file, EACH)
    for index, part in enumerate(parts):
        assert read_document(part).text == texts[index]
        assert draw_page(part, PageSource(), 400) == draw_page(file, PageSource(index=index), 400)
        held = all_in(part)
        assert [word for word in WORDS if word in held] == [WORDS[index]]
    assert join([PageRange(part, 1, 1) for part in parts[1:]]) == cut(file, [(2, 3)])[0]
    return parts


def test_each_range_is_a_file_with_the_same_bytes_each_time():
    parts = cut(File(THREE, name="post.pdf"), [(1, 2), (3, 3)])
    assert [read_document(part).text for part in parts] == ["alpha\n\fbravo", "charlie"]
    assert parts == cut(File(THREE, name="post.pdf"), [(1, 2), (3, 3)])
    assert parts[0].name == "post.pdf"
    other_post = pdf(at(40, 40, "charlie"), at(40, 40, "delta"))
    assert cut(File(other_post), [(1, 1)])[0].content == parts[1].content


def test_all_the_pages_are_the_file_as_it_came():
    assert cut(File(THREE), [(1, 3)]) == [File(THREE)]


@pytest.mark.parametrize("pages", [(0, 1), (2, 1), (3, 4)])
def test_pages_that_the_file_lacks_are_refused(pages):
    with pytest.raises(UnreadableDocument, match="its last is 3"):
        cut(File(THREE), [pages])


def test_a_blank_page_counts():
    file = File(pdf(at(40, 40, "alpha"), "", at(40, 40, "charlie")))
    assert read_document(cut(file, [(3, 3)])[0]).text == "charlie"


@pytest.mark.parametrize("drawings_list", ["all", "none", "another kind"])
def test_inherited_resources_are_shared_out(drawings_list):
    def edit(opened):
        shared = opened.make_indirect(opened.pages[0].Resources)
        listed = {"all": {"Resources": shared}, "none": {}, "another kind": {"Resources": {"/Pattern": {}}}}
        for number, (page, word) in enumerate(zip(opened.pages, WORDS, strict=True)):
            shared.XObject[f"/In{number}"] = drawing(opened, at(40, 40, word), **listed[drawings_list])
            shared.XObject[f"/{number}"] = drawing(opened, f"/In{number} Do", **listed[drawings_list])
            # The name and its operator are in two streams, and a comment has the others' names.
            page.Contents = [opened.make_stream(b"%% /0 /1 /2\n/%d" % number), opened.make_stream(b"Do")]
            del page["/Resources"], page["/MediaBox"]
        opened.Root.Pages.Resources, opened.Root.Pages.MediaBox = shared, [0, 0, 600, 800]
        opened.Root.Pages.Rotate = 90

    assert_cut_cleanly(edited(edit))


def test_names_that_are_not_utf_8_and_tiny_numbers_are_kept():
    content = pdf(
        *(at(40, 40, word).replace("/F", "/F#e9") for word in WORDS), page_keys="/UserUnit 1.00000012"
    )
    parts = assert_cut_cleanly(File(content.replace(b"/Font << /F 3 0 R >>", b"/Font<</F#e9 3 0 R>>")))
    assert "/F#e9 " in all_in(parts[0]).partition("/Resources")[2]
    assert "1.00000012" in all_in(parts[0])


@pytest.mark.parametrize("base", ["ON", "OFF"])
def test_a_hidden_layer_stays_hidden(base):
    def edit(opened):
        shown, hidden = [], []
        for page, word in zip(opened.pages, WORDS, strict=True):
            on, off = (opened.make_indirect(parsed(f"<< /Type /OCG /Name ({word}) >>")) for _ in range(2))
            shown.append(on)
            hidden.append(off)
            page.Resources.Properties = {"/On": on, "/Off": off}
            marked = f"/OC /On BDC {at(40, 40, word)} EMC /OC /Off BDC {at(40, 90, 'draft')} EMC"
            page.Contents = opened.make_stream(marked.encode())
        listed = {"/OFF": hidden} if base == "ON" else {"/ON": shown}
        default = {"/BaseState": pikepdf.Name(f"/{base}"), "/Order": shown + hidden, **listed}
        opened.Root.OCProperties = {"/OCGs": shown + hidden, "/D": default}

    assert_cut_cleanly(edited(edit))


@pytest.mark.parametrize("packing", ["disable", "generate"])
@pytest.mark.parametrize("is_stale", [False, True])
def test_a_form_keeps_only_the_fields_on_the_pages(is_stale, packing):
    def edit(opened):
        top = opened.make_indirect(parsed("<< /T (claim) /FT /Tx /DA (/Helv 10 Tf 0 g) /Kids [] >>"))
        for number, (page, word) in enumerate(zip(opened.pages, WORDS, strict=True)):
            field = opened.make_indirect(parsed(f"<< /T (n{number}) /V ({word}) >>"))
            widget = opened.make_indirect(parsed("<< /Subtype /Widget /Rect [100 755 200 770] /F 4 >>"))
            widget.P, widget.Parent, field.Kids, field.Parent = page.obj, field, [widget], top
            widget.A = {"/S": pikepdf.Name.ResetForm, "/Fields": [top]}
            top.Kids.append(field)
            page.Annots, page.Contents = [widget], opened.make_stream(at(40, 40, "Name").encode())
        fonts = {"/Font": {"/Helv": opened.pages[0].Resources.Font.F}}
        opened.Root.AcroForm = {"/Fields": [top], "/DR": fonts, "/NeedAppearances": is_stale}
        opened.Root.AcroForm.XFA = opened.make_stream(" ".join(WORDS).encode())

    file = edited(edit, object_stream_mode=getattr(pikepdf.ObjectStreamMode, packing))
    parts = assert_cut_cleanly(file, [f"Name\t{word}" for word in WORDS])
    with pikepdf.open(io.BytesIO(join([PageRange(part, 1, 1) for part in parts]).content)) as whole:
        (claim,) = whole.Root.AcroForm.Fields
        assert [str(field.V) for field in claim.Kids] == list(WORDS)


def test_notes_stay_and_nothing_leads_to_another_page():
    def edit(opened):
        pages = [page.obj for page in opened.pages]
        everything = " ".join(WORDS)
        for page, other, word in zip(pages, pages[1:] + pages[:1], WORDS, strict=True):
            note = opened.make_indirect(parsed("<< /Subtype /Stamp /Rect [0 0 600 800] /F 4 >>"))
            note.AP = {"/N": drawing(opened, at(40, 90, "Paid"), Resources=page.Resources)}
            note.Contents = word
            link = parsed("<< /Subtype /Link /Rect [0 0 9 9] /Border [0 0 0] >>")
            link.Dest, link.Private = [other, pikepdf.Name.Fit], {"/Page": other}
            page.Annots = [note, link]
            page.PieceInfo = {"/Editor": {"/Private": opened.make_stream(everything.encode())}}
        pages[0].Annots[0].IRT = pages[1].Annots[0]
        with opened.open_outline() as outline:
            outline.root += [pikepdf.OutlineItem(word, number) for number, word in enumerate(WORDS)]
        opened.Root.StructTreeRoot = parsed(f"<< /K << /Alt ({everything}) >> >>")
        opened.attachments["all.txt"] = everything.encode()
        opened.docinfo.Title = everything

    assert_cut_cleanly(edited(edit), [f"{word}\n\nPaid" for word in WORDS])


@pytest.mark.parametrize("revision", [4, 6])
def test_a_file_that_opens_without_its_password_is_cut(revision):
    assert_cut_cleanly(edited(lambda _: None, encryption=pikepdf.Encryption(owner="x", user="", R=revision)))


def test_a_file_that_needs_its_password_is_refused():
    with pytest.raises(UnreadableDocument, match="Remove its password"):
        cut(edited(lambda _: None, encryption=pikepdf.Encryption(owner="x", user="y")), EACH)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(b"HTTP/1.1 200 OK\r\n\r\n" + THREE, id="bytes before it"),
        pytest.param(THREE.replace(b"2 0 obj", b"% moved\n2 0 obj"), id="wrong offsets"),
        pytest.param(THREE.replace(b"/Length 4", b"/Length 1"), id="wrong lengths"),
        pytest.param(THREE.partition(b"startxref")[0], id="no table"),
    ],
)
def test_a_damaged_file_that_can_be_read_can_be_cut(content):
    assert_cut_cleanly(File(content))


@pytest.mark.parametrize("is_base_85", [False, True])
def test_what_comes_before_the_damage_in_a_stream_is_kept(is_base_85):
    def edit(opened):
        packer = zlib.compressobj()
        start = packer.compress(at(40, 40, "alpha").encode()) + packer.flush(zlib.Z_FULL_FLUSH)
        filters = [pikepdf.Name.ASCII85Decode] * is_base_85 + [pikepdf.Name.FlateDecode]
        data = (a85encode(start) if is_base_85 else start) + b"\xff" * 20
        opened.pages[0].Contents.write(data, filter=filters)

    part = cut(edited(edit), [(1, 1)])[0]
    assert read_document(part).text == "alpha"
    with pikepdf.open(io.BytesIO(part.content)) as opened:
        assert "/F" in opened.pages[0].Resources.Font


def test_the_parts_beside_a_lost_page_are_read_as_incomplete():
    content = pdf(*(at(40, 40, word) for word in ("alpha", "lost", "charlie", "delta")))
    file = File(content.replace(b"[5 0 R 7 0 R", b"[5 0 R 0 0 R"))
    assert read_document(file).text == "alpha\n\fcharlie\n\fdelta"
    documents = [read_document(part) for part in cut(file, EACH)]
    assert [(each.text, bool(each.unread)) for each in documents] == [
        ("alpha", True),
        ("charlie", True),
        ("delta", False),
    ]


def test_a_portfolio_is_refused_since_its_files_would_be_lost():
    with pytest.raises(UnreadableDocument, match="portfolio"):
        cut(File(pdf("", "", catalog_keys="/Collection << >>")), [(1, 1), (2, 2)])


def test_parts_that_would_outgrow_the_whole_are_refused(monkeypatch):
    def edit(opened):
        letterhead = drawing(opened, "% " + random.Random(0).randbytes(50_000).hex())
        for page in opened.pages:
            page.Resources.XObject.Head = letterhead
            page.contents_add(b"/Head Do")

    monkeypatch.setattr(cutting, "_MOST_GROWTH_BYTES", 80_000)
    assert len(cut(edited(edit), [(1, 1), (2, 3)])) == 2
    with pytest.raises(UnreadableDocument, match=r"share so much.*3 files"):
        cut(edited(edit), EACH)
