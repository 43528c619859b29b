"""The parts of an office file's ZIP archive, and the links between them.

The packages of python-docx, python-pptx and openpyxl don't open Strict Open XML.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from assay.documents.formats.office.markup import parse, stream


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        # Case doesn't count in a part's name, and some programs on Windows write backslashes.
        self._names = {unquote(name).replace("\\", "/").lower(): name for name in archive.namelist()}
        self._parts: dict[str, PackagePart] = {}

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(self._names[name.lower()])

    def part(self, name: str) -> "PackagePart":
        """The package itself is the part with an empty name."""
        if name not in self._parts:
            self._parts[name] = PackagePart(self, name)
        return self._parts[name]

    def find(self, name: str) -> "PackagePart | None":
        """By a name as a link gives it."""
        name = posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/")
        return self.part(name) if name.lower() in self._names else None

    def root_of(self, name: str) -> Element:
        """An empty element if there is no such part."""
        part = self.find(name)
        return part.root if part else Element("")


class PackagePart:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @cached_property
    def content(self) -> bytes:
        with self.package.open(self.name) as source:
            return source.read()

    @cached_property
    def root(self) -> Element:
        with self.package.open(self.name) as source:
            return parse(source.read())

    def stream(self) -> Iterator[Element]:
        with self.package.open(self.name) as source:
            yield from stream(source)

    def linked(self, link_id: str | None) -> "PackagePart | None":
        """None if the link leads out of the file, or nowhere."""
        return self._links.by_id.get(link_id or "")

    def all_related(self, kind: str) -> list["PackagePart"]:
        """A kind is the last word of a link's type, such as `styles` or `slideLayout`."""
        return self._links.by_kind[kind]

    def related(self, kind: str) -> "PackagePart | None":
        return next(iter(self.all_related(kind)), None)

    def related_root(self, kind: str) -> Element:
        """An empty element if there is no such part."""
        part = self.related(kind)
        return part.root if part else Element(kind)

    @cached_property
    def _links(self) -> "_Links":
        folder, name = posixpath.split(self.name)
        links = _Links({}, defaultdict(list))
        for link in self.package.root_of(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = self.package.find(posixpath.join(folder, link.get("Target", "")))
            if target and link.get("TargetMode") != "External":
                links.by_id[link.get("Id", "")] = target
                links.by_kind[posixpath.basename(link.get("Type", ""))].append(target)
        return links


class _Links(NamedTuple):
    by_id: dict[str, PackagePart]
    by_kind: defaultdict[str, list[PackagePart]]
