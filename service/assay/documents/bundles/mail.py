"""A mail's attachments as documents, each with the cover note that came before it."""

from assay.documents.bundles.text import text_file
from assay.documents.enclosures import Enclosure
from assay.documents.pieces import Attachment, File, TextBlock, Unread
from assay.documents.reading import Limits, pieces_of


def unpack(file: File, limits: Limits) -> list[Enclosure]:
    pieces = list(pieces_of(file))
    attached = [each for each in pieces if isinstance(each, Attachment) and not each.is_inline]
    if not attached or any(isinstance(each, Unread) for each in pieces):
        return []
    note = "\n\n".join(each.text for each in pieces if isinstance(each, TextBlock))
    files = [File(each.file.content, each.file.charset, name=each.name) for each in attached]
    return [Enclosure(text_file(note.encode(), None), is_cover_note=True), *map(Enclosure, files)]
