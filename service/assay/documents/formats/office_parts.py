"""The XML parts of an office file, and the links between them.

Names lose their namespaces on the way in. Those are all that sets Strict Open XML apart from the usual kind.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

# Ink, emoji and 3D models. The copy that is saved for other programs has them as a picture or as text.
_BETTER_AS_FALLBACK = frozenset(("w16se", "wpi", "p14", "aink", "am3d"))
_POINTS_PER_UNIT = {"pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}
_MEASURE = re.compile(r"\s*([-+]?(?:\d{1,18}(?:\.\d*)?|\.\d+))\s*([a-z]*)")


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        # Case doesn't count in a part's name, and some programs on Windows write backslashes.
        self._names = {unquote(name).replace("\\", "/").lower(): name for name in archive.namelist()}
        self._parts: dict[str, Part] = {}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names

    def read(self, name: str) -> bytes:
        return self._archive.read(self._names[name.lower()])

    def part(self, name: str) -> "Part":
        """The package itself is the part with an empty name."""
        if name not in self._parts:
            self._parts[name] = Part(self, name)
        return self._parts[name]


class _Link(NamedTuple):
    kind: str
    target: str


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name

    @cached_property
    def content(self) -> bytes:
        return self.package.read(self.name)

    @cached_property
    def root(self) -> Element:
        """An attribute that holds a link's id keeps a prefix, as in `r:id`, since `id` may be there too."""
        # Expat fetches no entity, and refuses those that multiply.
        root = fromstring(self.package.read(self.name))
        for element in root.iter():
            element.tag = _local(element.tag)
            if element.keys():
                element.attrib = {_local(name): value for name, value in element.items()}
        if next(root.iter("AlternateContent"), None) is not None:
            for element in root.iter():
                element[:] = list(_chosen(element))
        return root

    def linked(self, link_id: str | None) -> "Part | None":
        """None if the link leads out of the file, or nowhere."""
        link = self._links.get(link_id or "")
        return self.package.part(link.target) if link else None

    def related(self, kind: str) -> "Part | None":
        """The first of a kind, such as `styles` or `slideLayout`."""
        target = self._first_targets.get(kind)
        return self.package.part(target) if target else None

    def related_root(self, kind: str) -> Element:
        """An empty element if there is no such part."""
        part = self.related(kind)
        return part.root if part else Element(kind)

    @cached_property
    def _first_targets(self) -> dict[str, str]:
        return dict(reversed(self._links.values()))

    @cached_property
    def _links(self) -> dict[str, _Link]:
        folder, name = posixpath.split(self.name)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = {}
        for link in self.package.part(listing).root if listing in self.package else ():
            target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
            if link.get("TargetMode") != "External" and target in self.package:
                links[link.get("Id", "")] = _Link(posixpath.basename(link.get("Type", "")), target)
        return links


def attribute(parent: Element | None, path: str, name: str = "val") -> str | None:
    """That of the first element at `path`."""
    element = None if parent is None else parent.find(path)
    return None if element is None else element.get(name)


def child(parent: Element | None, path: str) -> Element:
    """An empty element if there is none, since properties that are left out are as good as empty ones."""
    element = None if parent is None else parent.find(path)
    return Element("") if element is None else element


def is_true(written: str | None) -> bool:
    return written in ("1", "true", "on", "t")


def is_false(written: str | None) -> bool:
    return written in ("0", "false", "off", "f")


def integer(written: str | None, default: int = 0) -> int:
    measure = _MEASURE.match(written or "")
    return int(float(measure[1])) if measure else default


def points(written: str | None, per_point: float = 1, default: float = 0) -> float:
    """A length such as `2.5cm`. Of a bare number, `per_point` make a point."""
    measure = _MEASURE.match(written or "")
    return float(measure[1]) * _POINTS_PER_UNIT.get(measure[2], 1 / per_point) if measure else default


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    namespace, _, local = name.rpartition("}")
    return f"r:{local}" if namespace.endswith("/relationships") and local[0].islower() else local


def _chosen(parent: Element) -> Iterator[Element]:
    """Its children, with one form only of whatever is saved in several."""
    for element in parent:
        if element.tag != "AlternateContent":
            yield element
        elif len(element):
            wants_fallback = not _BETTER_AS_FALLBACK.isdisjoint(element[0].get("Requires", "").split())
            yield from _chosen(element[-1 if wants_fallback else 0])
