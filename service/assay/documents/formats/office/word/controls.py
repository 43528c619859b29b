"""Word's content controls and form fields, and the other elements that wrap text."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from assay.documents.formats.office.markup import attribute, child, integer, is_on
from assay.documents.formats.office.runs import tick_box

# Deleted and moved text, a pronunciation written above a word, and properties, which may hold earlier ones.
UNSHOWN = frozenset(("del", "moveFrom", "rt", "pPr", "sdtPr", "sdtEndPr", "tcPr", "sectPr", "ctrlPr"))


def shown_within(holder: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """Its own paragraphs, tables or rows, even within a content control or a tracked change."""
    for element in holder:
        if element.tag in tags:
            yield element
        elif element.tag not in UNSHOWN and not shows_prompt(element):
            yield from shown_within(element, tags)


def shows_prompt(element: Element) -> bool:
    return element.tag == "sdt" and is_on(element.find("sdtPr/showingPlcHdr"))


def label_of(control: Element, written: str) -> str | None:
    """What a drop-down or a check box shows, where that isn't what is written in it."""
    if (box := control.find("sdtPr/checkbox")) is not None and not written and not len(child(control, "*/r")):
        return tick_box(is_ticked=is_on(box.find("checked")))
    choices = child(control, "sdtPr/*[listItem]")
    labels = {choice.get("value"): choice.get("displayText") for choice in choices}
    if written in labels.values():
        return None
    is_empty = control.find("sdtContent//t") is None
    return labels.get(choices.get("lastValue") if is_empty else written)


def choice_in(form_field: Element) -> str:
    """What a check box or a drop-down of the older kind shows. Neither has a result."""
    if (box := form_field.find("checkBox")) is not None:
        stated = box.find("checked")
        return tick_box(is_ticked=is_on(box.find("default") if stated is None else stated))
    choices = child(form_field, "ddList")
    labels = dict(enumerate(entry.get("val", "") for entry in choices.iterfind("listEntry")))
    return labels.get(integer(attribute(choices, "result") or attribute(choices, "default")), "")
