"""A page's annotations, and the share of the file's form that they show."""

from collections.abc import Hashable

from pikepdf import Array, Dictionary, Name, Object, Pdf, String

from assay.documents.bundles.pdf.copying import Copier
from assay.documents.bundles.pdf.resources import Use, members_of, uses_in

_TO_ANNOTATIONS = ("/Popup", "/IRT", "/Parent")
# They may name other pages or fields, or hold them.
_LEFT_OUT = frozenset(
    (*_TO_ANNOTATIONS, "/P", "/Kids", "/Dest", "/A", "/PA", "/AA", "/StructParent", "/Lock", "/SV", "/AF")
)
_OF_THE_FORM = ("/DA", "/Q", "/NeedAppearances")


class FormWriter:
    """Copies annotations into a new file, and gives it a form with only their fields."""

    def __init__(self, made: Pdf) -> None:
        self._made = made
        self._ancestors: dict[Hashable, Object] = {}

    def copy_annotations(self, form: Object | None, page: Object, copy: Object, copier: Copier) -> None:
        """From a page to its copy. `form` is that of the page's file."""
        originals = [each for each in members_of(page.get("/Annots")) if isinstance(each, Dictionary)]
        copies = [self._made.make_indirect(_copy_of(each, copier)) for each in originals]
        by_number = {each.objgen: made for each, made in zip(originals, copies, strict=True)}
        uses: set[Use] = set()
        if isinstance(form, Dictionary) and "/AcroForm" not in self._made.Root:
            settings = copier.entries(form, _OF_THE_FORM)
            settings.Fields, settings.DR = Array(), Dictionary()
            self._made.Root.AcroForm = settings
        for original, annotation in zip(originals, copies, strict=True):
            annotation.P = copy
            uses |= _fonts_of(original)
            if original.get("/Subtype") == Name.Widget:
                uses |= self._add_field(original, annotation, copier)
                continue
            for key in _TO_ANNOTATIONS:
                other = original.get(key)
                if isinstance(other, Dictionary) and other.is_indirect and other.objgen in by_number:
                    annotation[key] = by_number[other.objgen]
        if copies:
            copy.Annots = Array(copies)
        if copies and isinstance(form, Dictionary):
            self._add_resources(copier.resources(form.get("/DR"), uses | _fonts_of(form) | copier.borrowed))

    def _add_field(self, widget: Object, copy: Object, copier: Copier) -> set[Use]:
        """Puts it under copies of the fields that it inherits from, and gives the fonts that those name."""
        uses: set[Use] = set()
        parent = None
        for ancestor in reversed(_ancestors_of(widget)):
            uses |= _fonts_of(ancestor)
            field = _copy_of(ancestor, copier)
            # By what it says, so that a field that was cut in two is one again when the files are joined.
            key = (None if parent is None else parent.objgen, field.unparse())
            if key not in self._ancestors:
                field.Kids = Array()
                self._ancestors[key] = self._made.make_indirect(field)
                self._put_under(parent, self._ancestors[key])
            parent = self._ancestors[key]
        self._put_under(parent, copy)
        return uses

    def _put_under(self, parent: Object | None, field: Object) -> None:
        if parent is not None:
            field.Parent = parent
            parent.Kids.append(field)
        elif "/AcroForm" in self._made.Root:
            self._made.Root.AcroForm.Fields.append(field)

    def _add_resources(self, resources: Dictionary) -> None:
        kept = self._made.Root.AcroForm.DR
        for kind, named in resources.items():
            if kind not in kept:
                kept[kind] = Dictionary()
            for name, resource in named.items():
                kept[kind][name] = resource


def _copy_of(original: Object, copier: Copier) -> Dictionary:
    """Of an annotation or a field. Of its actions, it keeps a web link and its value's format."""
    keys = set(original.keys()) - _LEFT_OUT
    if isinstance(original.get("/V"), Dictionary):  # A signature, which holds only for the whole file.
        keys.remove("/V")
    copy = copier.entries(original, keys)
    action, triggered = original.get("/A"), original.get("/AA")
    if isinstance(action, Dictionary) and action.get("/S") == Name.URI:
        copy.A = copier.entries(action, ("/S", "/URI"))
    if isinstance(triggered, Dictionary) and isinstance(formatting := triggered.get("/F"), Dictionary):
        copy.AA = Dictionary(F=copier.entries(formatting, ("/S", "/JS")))
    return copy


def _ancestors_of(widget: Object) -> list[Object]:
    """Its parent first."""
    ancestors: list[Object] = []
    seen = {widget.objgen}
    field = widget.get("/Parent")
    while isinstance(field, Dictionary) and not (field.is_indirect and field.objgen in seen):
        ancestors.append(field)
        seen.add(field.objgen)
        field = field.get("/Parent")
    return ancestors


def _fonts_of(holder: Object) -> set[Use]:
    """Those in which a viewer writes a value that has no drawing."""
    style = holder.get("/DA")
    return uses_in(bytes(style)) if isinstance(style, String) else set()
