"""The pages of a TIFF. Each keeps its compressed data as it is, so none loses detail or grows."""

import io
from collections.abc import Sequence
from typing import Any, Self

from tifftools import Tag, read_tiff, write_tiff

from assay.documents.document import UnreadableDocument
from assay.documents.formats.images import count_pages
from assay.documents.pieces import File

# The tags up to this one say how to draw a page. Scanners keep the text of a whole batch in later ones.
_LAST_OF_THE_IMAGE = int(Tag.ReferenceBlackWhite)
_ALSO_KEPT = (Tag.ICCProfile, Tag.XMLPacket)
_OF_THE_WHOLE_FILE = (Tag.PageNumber, Tag.SubIFD, Tag.FreeOffsets, Tag.FreeByteCounts, Tag.ImageDescription)
_DATA = ((Tag.StripOffsets, Tag.StripByteCounts), (Tag.TileOffsets, Tag.TileByteCounts))


class TiffPages:
    """As in reading, each image in the file's main list is a page, even one that is marked as a preview."""

    def __init__(self, file: File) -> None:
        self.count = count_pages(file)
        self._pages = [_page_of(each) for each in read_tiff(io.BytesIO(file.content))["ifds"]]
        if len(self._pages) != self.count:
            raise UnreadableDocument(
                "The TIFF's list of pages is damaged, so it can't be cut. Save it again."
            )

    @classmethod
    def joined(cls, parts: Sequence[tuple[Self, range]]) -> File:
        written = io.BytesIO()
        write_tiff([source._pages[index] for source, indexes in parts for index in indexes], written)
        return File(written.getvalue())


def _page_of(directory: dict[str, Any]) -> dict[str, Any]:
    tags = {number: tag for number, tag in directory["tags"].items() if _is_kept(number)}
    # Some programs overstate the last strip's length. tifftools would leave that strip out, with no error.
    for offsets, lengths in _DATA:
        if int(offsets) in tags:
            stated = zip(tags[int(offsets)]["data"], tags[int(lengths)]["data"], strict=True)
            tags[int(lengths)]["data"] = [min(length, directory["size"] - start) for start, length in stated]
    return directory | {"tags": tags}


def _is_kept(tag: int) -> bool:
    return (tag <= _LAST_OF_THE_IMAGE and tag not in _OF_THE_WHOLE_FILE) or tag in _ALSO_KEPT
