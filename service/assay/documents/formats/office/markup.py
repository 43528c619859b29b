"""The XML of an office file, and the values that its attributes hold.

Names lose their namespaces on the way in. Those are all that sets Strict Open XML apart from the usual kind.
An attribute that holds a link's id keeps a prefix, as in `r:id`, since `id` may be there too.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, cast
from xml.etree.ElementTree import Element, XMLPullParser, fromstring

# Ink, emoji and 3D models. The copy that is saved for other programs has them as a picture or as text.
_BETTER_AS_FALLBACK = frozenset(("w16se", "wpi", "p14", "xdr14", "aink", "am3d"))
_POINTS_PER_UNIT = {"pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "px": 0.75}
_MEASURE = re.compile(r"\s*([-+]?(?:\d{1,18}(?:\.\d*)?|\.\d+))\s*([a-z]*)")
_ROOT_TAG = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<[\w:.-]+([^>]*)>")
_LINKS_DECLARED = re.compile(rb"\sxmlns:r\s*=")
_LINKS = b' xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
_CHUNK_BYTES = 16 * 1024


def parse(content: bytes) -> Element:
    """With one form only of whatever is saved in several."""
    root = fromstring(_declaring_links(content))  # Expat fetches no entity, and refuses those that multiply.
    for element in root.iter():
        _drop_namespaces(element)
    if next(root.iter("AlternateContent"), None) is not None:
        for element in root.iter():
            element[:] = list(_chosen(element))
    return root


def stream(source: IO[bytes]) -> Iterator[Element]:
    """Each element as it ends, and so the root last. To save memory, clear those that have been read."""
    parser: XMLPullParser[Element] = XMLPullParser()
    chunk = _declaring_links(source.read(_CHUNK_BYTES))
    while chunk:
        parser.feed(chunk)
        if not (chunk := source.read(_CHUNK_BYTES)):
            parser.close()
        for _, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
            _drop_namespaces(element)
            yield element


def attribute(parent: Element | None, path: str, name: str = "val") -> str | None:
    """That of the first element at `path`."""
    element = None if parent is None else parent.find(path)
    return None if element is None else element.get(name)


def child(parent: Element | None, path: str) -> Element:
    """An empty element if there is none, since properties that are left out are as good as empty ones."""
    element = None if parent is None else parent.find(path)
    return Element("") if element is None else element


def is_true(written: str | None) -> bool:
    return written in ("1", "true", "True", "on", "t")


def is_false(written: str | None) -> bool:
    return written in ("0", "false", "False", "off", "f")


def is_on(element: Element | None) -> bool:
    """A property such as `strike` is on if it is there, unless its value says otherwise."""
    return element is not None and not is_false(element.get("val"))


def integer(written: str | None, default: int = 0) -> int:
    measure = _MEASURE.match(written or "")
    return int(float(measure[1])) if measure else default


def points(written: str | None, per_point: float = 1, default: float = 0) -> float:
    """A length such as `2.5cm`. Of a bare number, `per_point` make a point."""
    measure = _MEASURE.match(written or "")
    return float(measure[1]) * _POINTS_PER_UNIT.get(measure[2], 1 / per_point) if measure else default


def sheet_name_in(quoted: str) -> str:
    """From the start of a reference, such as `'Q1''s sales'` or `$Sales`."""
    return quoted.removeprefix("$").removeprefix("'").removesuffix("'").replace("''", "'")


def _declaring_links(content: bytes) -> bytes:
    """Programs that fill in templates add an `r:id` for a link or a picture, and don't declare its prefix."""
    root = _ROOT_TAG.match(content)
    if root is None or _LINKS_DECLARED.search(root[1]):
        return content
    return content[: root.start(1)] + _LINKS + content[root.start(1) :]


def _drop_namespaces(element: Element) -> None:
    element.tag = _local(element.tag)
    if "}" in "".join(element.keys()):
        element.attrib = {_local(name): value for name, value in element.items()}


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
