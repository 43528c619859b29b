"""The pages of a TIFF. Each keeps its compressed data as it is, so none loses detail or grows."""

import io
from collections.abc import Sequence
from typing import Self

import tifftools

from assay.documents.pieces import File


class TiffPages:
    def __init__(self, file: File) -> None:
        self._directories = tifftools.read_tiff(io.BytesIO(file.content))["ifds"]
        self.count = len(self._directories)

    @classmethod
    def joined(cls, parts: Sequence[tuple[Self, range]]) -> File:
        written = io.BytesIO()
        tifftools.write_tiff(
            [pages._directories[index] for pages, indexes in parts for index in indexes], written
        )
        return File(written.getvalue())
