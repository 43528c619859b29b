"""The parts of an XLSX archive, and how they refer to each other.

Elements and attributes are sought by their local names, because Strict Open XML differs from the usual kind
in its namespaces. openpyxl's reader knows only the usual ones, and drops shapes and controls.
"""

import posixpath
from collections.abc import Iterator
from typing import IO, Any, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree  # type: ignore[import-untyped]

from assay.documents.pieces import Attachment, File


class Link(NamedTuple):
    kind: str
    """The last word of its type, such as `image`."""
    part: str | None
    """`None` if it leads out of the archive, or to nothing."""


class Parts:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        self._links: dict[str, dict[str, Link]] = {}
        self._attachments: dict[str, Attachment] = {}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._names

    def open(self, part: str) -> IO[bytes]:
        return self._archive.open(self._names[part.lower()])

    def root(self, part: str, *, is_loose: bool = False) -> Any:
        """`is_loose` is for VML, in which Excel leaves `<br>` open."""
        with self.open(part) as source:
            content = source.read()
        if is_loose:
            content = content.replace(b"<br>", b"<br/>")
        return etree.fromstring(content, etree.XMLParser(resolve_entities=False, recover=is_loose))

    def links(self, part: str) -> dict[str, Link]:
        """By their ids."""
        if part not in self._links:
            self._links[part] = dict(self._read_links(part))
        return self._links[part]

    def linked(self, part: str, *kinds: str) -> list[str]:
        found = (link.part for link in self.links(part).values() if link.kind in kinds)
        return list(dict.fromkeys(filter(None, found)))

    def target(self, part: str, element: Any, attribute: str = "id") -> str | None:
        """The part that an element refers to, as by `r:id`."""
        for name, value in element.items():
            if name.endswith(f"}}{attribute}") and value in self.links(part):
                return self.links(part)[value].part
        return None

    def attachment(self, part: str, *, is_inline: bool = True) -> Attachment:
        if part not in self._attachments:
            with self.open(part) as source:
                self._attachments[part] = Attachment(posixpath.basename(part), File(source.read()), is_inline)
        return self._attachments[part]

    def _read_links(self, part: str) -> Iterator[tuple[str, Link]]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self:
            return
        for each in self.root(listing).iterfind("{*}Relationship"):
            path = posixpath.join("/", folder, unquote(each.get("Target", "")).replace("\\", "/"))
            target = posixpath.normpath(path).lstrip("/")
            is_here = each.get("TargetMode") != "External" and target in self
            yield each.get("Id"), Link(each.get("Type", "").rpartition("/")[2], target if is_here else None)


def is_on(element: Any, attribute: str, *, default: bool = False) -> bool:
    """An XML boolean. The element may be missing."""
    value = None if element is None else element.get(attribute)
    return default if value is None else value.lower() in ("1", "true")


def name_of(element: Any) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
