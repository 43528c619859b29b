"""The pages of a PDF."""

import io
from collections.abc import Sequence
from typing import Self

from pikepdf import Pdf

from assay.documents.pieces import File


class PdfPages:
    def __init__(self, file: File) -> None:
        self._pdf = Pdf.open(io.BytesIO(file.content))
        self._pages = list(self._pdf.pages)
        self.count = len(self._pages)

    @classmethod
    def joined(cls, parts: Sequence[tuple[Self, range]]) -> File:
        made, written = Pdf.new(), io.BytesIO()
        made.pages.extend(pages._pages[index] for pages, indexes in parts for index in indexes)
        made.save(written, deterministic_id=True)
        return File(written.getvalue())
