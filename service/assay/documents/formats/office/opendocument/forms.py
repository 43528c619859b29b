"""What OpenDocument's form controls show."""

from xml.etree.ElementTree import Element

from assay.documents.formats.office.markup import integer, is_true
from assay.documents.formats.office.runs import tick_box


def entered_in(control: Element) -> str:
    if control.tag in ("checkbox", "radio"):
        is_ticked = _current(control, "state") == "checked" or is_true(_current(control, "selected"))
        return tick_box(control.get("label", ""), is_ticked=is_ticked)
    if control.tag == "listbox":
        return " ".join(option.get("label", "") for option in chosen_in(control))
    if control.tag in ("password", "hidden", "button"):
        return ""
    return _current(control, "value") or control.get("label", "")


def chosen_in(list_box: Element) -> list[Element]:
    name = "selected" if list_box.find("option[@current-selected]") is None else "current-selected"
    return [option for option in list_box.iterfind("option") if is_true(option.get(name))]


def label_of(control: Element) -> str | None:
    """A drop-down's label, where the value behind it is written in its place."""
    labels = {each.get("value"): each.get("display-text") for each in control.iterfind("list-item")}
    written = "".join(control.itertext())
    return None if written in labels.values() else labels.get(written)


def choice_in(mark: Element) -> str:
    """What a check box or a drop-down that came from Word shows."""
    stated = {each.get("name"): each.get("value") for each in mark}
    if mark.get("type", "").endswith("FORMCHECKBOX"):
        return tick_box(is_ticked=is_true(stated.get("Checkbox_Checked")))
    labels = dict(
        enumerate(each.get("value", "") for each in mark if each.get("name") == "Dropdown_ListEntry")
    )
    return labels.get(integer(stated.get("Dropdown_Selected")), "")


def _current(control: Element, name: str) -> str:
    """What a person entered, or else what the control starts with."""
    return control.get(f"current-{name}", control.get(name, ""))
