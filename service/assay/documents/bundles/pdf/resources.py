"""Which fonts, pictures and other resources a page or a drawing uses.

Pages often share one list of resources that has those of them all. What each uses is told by the names in
its instructions. They are found by a pattern, since a parser would stop at damage that a viewer reads past.
"""

import re
import zlib
from base64 import a85decode
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from pikepdf import Array, Name, Object, PikepdfError, Stream, StreamDecodeLevel

from assay.documents.document import UnreadableDocument

# The operator that follows the name of each kind of resource. An inline image names its colours with none.
_OPERATORS = {
    b"Do": "/XObject",
    b"Tf": "/Font",
    b"gs": "/ExtGState",
    b"sh": "/Shading",
    b"scn": "/Pattern",
    b"SCN": "/Pattern",
    b"BDC": "/Properties",
    b"DP": "/Properties",
}
_SPACE = rb"(?:[\s\0]|%[^\r\n]{0,1000}+)*+"
_NAME = re.compile(
    rb"(/[^\s\0/\[\]<>(){}%]*+)(?="
    + _SPACE
    + rb"(?:[-+.\d]++"
    + _SPACE
    + rb")?("
    + b"|".join(_OPERATORS)
    + rb")|)"
)
_NOT_BASE_85 = re.compile(rb"[^!-uz\s]")
_ESCAPE = re.compile(rb"#([0-9A-Fa-f]{2})")


class Use(NamedTuple):
    kind: str
    name: str


# These take the place of the device's colours, without being named.
DEFAULT_COLOURS = frozenset(Use("/ColorSpace", f"/Default{space}") for space in ("Gray", "RGB", "CMYK"))


def uses_in(instructions: bytes) -> set[Use]:
    """It may have more than are used: any name with no operator of its own is taken for a colour space's."""
    uses = set()
    for escaped, operator in set(_NAME.findall(instructions)):
        name = _ESCAPE.sub(lambda escape: bytes.fromhex(escape[1].decode()), escaped)
        uses.add(Use(_OPERATORS.get(operator, "/ColorSpace"), name.decode(errors="surrogateescape")))
    return uses


def instructions_of(streams: Iterable[Object]) -> bytes:
    """A page's may be divided among several streams, even between a name and its operator."""
    return b"\n".join(_decoded(each) for each in streams if isinstance(each, Stream))


def _decoded(stream: Stream) -> bytes:
    try:
        return stream.read_bytes(StreamDecodeLevel.specialized)
    except PikepdfError:
        return _salvaged(stream)


def _salvaged(stream: Stream) -> bytes:
    """What comes before the damage, which a viewer draws. qpdf gives all of a stream or nothing."""
    data = stream.read_raw_bytes()
    for step in members_of(stream.get("/Filter")):
        if step == Name.FlateDecode:
            data = _inflated(data)
        elif step == Name.ASCII85Decode:
            data = a85decode(_NOT_BASE_85.split(data, maxsplit=1)[0])
        else:
            raise UnreadableDocument(
                "A page of the PDF is damaged, so it can't be cut. Print it to a new PDF."
            )
    return data


def _inflated(packed: bytes) -> bytes:
    """A byte at a time, since zlib too drops what it has unpacked in a call that fails."""
    inflater, inflated = zlib.decompressobj(), bytearray()
    with suppress(zlib.error):
        for start in range(len(packed)):
            inflated += inflater.decompress(packed[start : start + 1])
    return bytes(inflated)


def members_of(value: Object | None) -> list[Object]:
    """Of what should be a list, and may be one thing or none."""
    if isinstance(value, Array):
        return list(value)
    return [] if value is None else [value]
