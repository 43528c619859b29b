from assay.documents.document import Box, Document, Page, PageSource, Word, pack
from assay.documents.tables import Table, pack_rows
from assay.store import documents
from support.files import span_of

# As version 0.1.0 wrote it, for a PDF of two pages.
RELEASED_TEXT = "Bill from Café Zanzibar\n\fTotal 81.25"
RELEASED_LAYOUT = bytes.fromhex(
    "84a474657874a0a570616765739287a66e756d62657201a5737461727400a3656e6417a6736f7572636583ab617474616368"
    "6d656e747390a5696e64657800a47475726e00a6617370656374cb3fe8000000000000a5776f726473c45400000000040000"
    "00000000009b02780279030a0300050000000900000000000000a7037802f5040a03000a0000000e00000000000000230578"
    "0283060a03000f0000001700000000000000b106780239090a0300a7636f6c756d6e739087a66e756d62657202a573746172"
    "7419a3656e6424a6736f7572636583ab6174746163686d656e747390a5696e64657801a47475726e00a6617370656374cb3f"
    "e8000000000000a5776f726473c42a0000000005000000000000008813f417fb14861800060000000b000000000000002915"
    "f417ca16861800a7636f6c756d6e7390a6756e7265616490b0677565737365645f656e636f64696e67c0"
)


def test_a_document_that_the_first_release_stored_opens_whole():
    document = documents.decode(RELEASED_LAYOUT, RELEASED_TEXT)
    assert [(page.number, page.start, page.end, page.source, page.aspect) for page in document.pages] == [
        (1, 0, 23, PageSource(index=0), 0.75),
        (2, 25, 36, PageSource(index=1), 0.75),
    ]
    assert span_of(document, "81.25").boxes == (Box(2, 0.5417, 0.6132, 0.5834, 0.6278),)
    assert (document.text, document.unread, document.guessed_encoding) == (RELEASED_TEXT, (), None)


def test_such_a_document_is_still_stored_as_the_same_bytes():
    assert documents.encode(documents.decode(RELEASED_LAYOUT, RELEASED_TEXT)) == RELEASED_LAYOUT


def test_all_that_a_document_holds_comes_back():
    page = Page(
        number=1,
        start=0,
        end=7,
        source=PageSource(attachments=(2, 0), index=3, turn=90),
        aspect=1.5,
        words=pack([Word(0, 1, 0, 1, 2, 3, 4, is_doubtful=True)]),
        columns=(((0, 1), (4, 5)),),
    )
    table = Table(heading=(0, 3), packed_rows=pack_rows([(4, 7)]), column_count=2)
    document = Document("a\tb\n1\t2", (page,), ("Page 2 is a scan.",), "cp1252", (table,), ("A logo.",))
    assert documents.decode(documents.encode(document), document.text) == document
