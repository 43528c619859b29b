"""Copying objects from one PDF into another, with only the resources that they use."""

import zlib
from collections.abc import Hashable, Iterable
from contextlib import suppress
from hashlib import sha256

from pikepdf import Array, Dictionary, Name, Object, Pdf, PikepdfError, Stream, StreamDecodeLevel

from assay.documents.bundles.pdf.layers import Layers, LayerState
from assay.documents.bundles.pdf.resources import DEFAULT_COLOURS, Use, instructions_of, members_of, uses_in

_OF_A_PAGE = (
    *("/MediaBox", "/CropBox", "/BleedBox", "/TrimBox", "/ArtBox"),
    *("/Rotate", "/UserUnit", "/Group", "/Contents"),
)
# Nothing of these is drawn, and an editor may keep its whole document in them.
_NOT_OF_A_STREAM = frozenset(
    ("/Length", "/Resources", "/Metadata", "/PieceInfo", "/AF", "/Ref", "/StructParent", "/StructParents")
)
_LEADS_TO_OTHER_PAGES = (
    "/Catalog",
    "/Pages",
    "/Page",
    "/StructTreeRoot",
    "/StructElem",
    "/Outlines",
    "/Bead",
)


class ObjectPool:
    """The numbered objects of a new file. Equal ones, such as two joined files' font, are kept once."""

    def __init__(self, pdf: Pdf) -> None:
        self.pdf = pdf
        self.layers: list[tuple[Object, LayerState]] = []
        self._objects: dict[Hashable, Object] = {}

    def add(self, value: Object, data: bytes | None = None, layer: LayerState | None = None) -> Object:
        """With `data` it is a stream's dictionary. Two layers of one name differ if only one is hidden."""
        key = (value.unparse(), None if data is None else sha256(data).digest(), layer)
        if key not in self._objects:
            added = self.pdf.make_indirect(value) if data is None else self.pdf.make_stream(data, value)
            self._objects[key] = added
            if layer is not None:
                self.layers.append((added, layer))
        return self._objects[key]


class Copier:
    """Copies from one file. A reference to another page, or to an annotation, is left out."""

    def __init__(self, pool: ObjectPool, layers: Layers) -> None:
        self._pool = pool
        self._layers = layers
        self._copies: dict[tuple[int, int], tuple[Object | None, set[Use]]] = {}
        self.borrowed: set[Use] = set()
        """What the drawings copied so far use and don't list. A viewer looks for it in what holds them."""

    def page(self, page: Object) -> Object:
        """Without its annotations and resources."""
        copy = self.entries(page, _OF_A_PAGE)
        copy.Type = Name.Page
        return self._pool.pdf.make_indirect(copy)

    def page_resources(self, page: Object) -> Dictionary:
        """What the page uses, and what its annotations have borrowed."""
        uses = uses_in(instructions_of(members_of(page.get("/Contents")))) | self.borrowed
        resources = self.resources(page.get("/Resources"), uses)
        self.borrowed = set()
        return resources

    def entries(self, dictionary: Object, keys: Iterable[str]) -> Dictionary:
        """A copy of a dictionary with only these keys."""
        copies = Dictionary()
        for key in sorted(keys):
            if (copy := self.copy(_entry(dictionary, key))) is not None:
                copies[key] = copy
        return copies

    def copy(self, value: Object | None) -> Object | None:
        if value is None:
            return None
        if not (value.is_indirect and isinstance(value, Array | Dictionary | Stream)):
            return self._copy_of_content(value)
        if value.objgen not in self._copies:
            self._copies[value.objgen] = None, set()  # For anything within it that refers back to it.
            outer, self.borrowed = self.borrowed, set()
            self._copies[value.objgen] = self._copy_of_numbered(value), self.borrowed
            self.borrowed = outer
        copy, borrowed = self._copies[value.objgen]
        self.borrowed |= borrowed
        return copy

    def resources(self, listed: Object | None, uses: set[Use]) -> Dictionary:
        """Those of the list that are used, directly or by a drawing that borrows them."""
        outer, kept = self.borrowed, Dictionary()
        waiting, seen = uses | DEFAULT_COLOURS, set()
        while waiting:
            seen |= waiting
            self.borrowed = set()
            for use in sorted(waiting):
                of_kind = listed.get(use.kind) if isinstance(listed, Dictionary) else None
                if not isinstance(of_kind, Dictionary):
                    outer.add(use)
                    continue
                # An empty list stays, since a viewer looks further only if there is none of the kind.
                if use.kind not in kept:
                    kept[use.kind] = Dictionary()
                if (copy := self.copy(_entry(of_kind, use.name))) is not None:
                    kept[use.kind][use.name] = copy
                else:
                    outer.add(use)
            waiting = self.borrowed - seen
        self.borrowed = outer
        return kept

    def _copy_of_numbered(self, value: Object) -> Object | None:
        if isinstance(value, Stream):
            copy = self.entries(value, set(value.keys()) - _NOT_OF_A_STREAM)
            if _is_drawing(value):
                self._add_resources(value, copy, [value])
            return self._pool.add(copy, _packed_data(value, copy))
        if isinstance(value, Dictionary) and _leads_elsewhere(value):
            return None
        return self._pool.add(self._copy_of_content(value), layer=self._layers.state_of(value))

    def _copy_of_content(self, value: Object) -> Object:
        if isinstance(value, Dictionary) and isinstance(glyphs := value.get("/CharProcs"), Dictionary):
            font = self.entries(value, set(value.keys()) - {"/Resources"})
            self._add_resources(value, font, [glyph for _, glyph in glyphs.items()])
            return font
        written = value.unparse(resolved=True)
        if not isinstance(value, Array | Dictionary) or b" R" not in written:
            return Object.parse(written)  # Far quicker, for the thousands of widths in a font.
        if isinstance(value, Array):
            return Array([self.copy(each) for each in value])
        return self.entries(value, value.keys())

    def _add_resources(self, drawing: Object, copy: Object, streams: list[Object]) -> None:
        kept = self.resources(drawing.get("/Resources"), uses_in(instructions_of(streams)))
        if "/Resources" in drawing:
            copy.Resources = kept


def _packed_data(stream: Stream, copy: Dictionary) -> bytes:
    """As it is, unless saving would compress it anew. Doing that here makes a copy of a copy the same."""
    if members_of(stream.get("/Filter")) != [Name.FlateDecode]:
        with suppress(PikepdfError):  # As for JPEG, or a fax's compression.
            data = zlib.compress(stream.read_bytes(StreamDecodeLevel.generalized))
            copy.Filter, copy.DecodeParms = Name.FlateDecode, Dictionary()
            return data
    return stream.read_raw_bytes()


def _entry(dictionary: Object, key: str) -> Object | None:
    """pikepdf's `get` raises over a name that isn't UTF-8, as a font's or a tick box's may not be."""
    return dictionary[key] if key in dictionary else None  # noqa: SIM401


def _is_drawing(stream: Stream) -> bool:
    """Whether it holds instructions, as a form or a pattern does. An annotation's needn't say what it is."""
    is_boxed = "/BBox" in stream and "/ShadingType" not in stream
    return is_boxed or "/Resources" in stream or stream.get("/Subtype") == Name.Form


def _leads_elsewhere(dictionary: Dictionary) -> bool:
    is_annotation = isinstance(dictionary.get("/Rect"), Array)
    is_in_a_tree = isinstance(dictionary.get("/Kids"), Array) or "/Parent" in dictionary
    return (
        is_annotation
        or is_in_a_tree
        or any(dictionary.get("/Type") == kind for kind in _LEADS_TO_OTHER_PAGES)
    )
