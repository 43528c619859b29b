"""A file's name, which its sender chose: as it is kept, and as a copy of the file is saved."""

import unicodedata
from pathlib import PurePosixPath

import regex

from assay.documents.formats import suffix_of
from assay.documents.pieces import File

MAX_NAME_LENGTH = 200
_KEPT_END = 40
# A right-to-left override makes `invoice<U+202E>fdp.exe` read as `invoiceexe.pdf`.
_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}--\s]", regex.VERSION1)
# For each suffix that `suffix_of` gives, others under which a desktop opens such a file as the same kind.
_ALSO_FITTING = {
    ".txt": (".csv", ".tsv", ".md", ".json", ".log", ".text", ".yaml", ".yml"),
    ".jpg": (".jpeg",),
    ".tif": (".tiff",),
    ".heic": (".heif",),
}


def on_one_line(text: str) -> str:
    """With single spaces, and nothing that could hide or reorder what is shown beside it."""
    return " ".join(_CONTROLS.sub("", text).split())


def kept_name(sent: str) -> str | None:
    """The name without its folders. A long one loses its middle. None if nothing is left of it."""
    name = sent[max(sent.rfind("/"), sent.rfind("\\")) + 1 :]
    if len(name) > MAX_NAME_LENGTH:
        name = f"{name[: MAX_NAME_LENGTH - _KEPT_END - 1]}…{name[-_KEPT_END:]}"
    name = unicodedata.normalize("NFC", on_one_line(name))
    return name if name.strip(". ") else None


def name_to_save(file: File, otherwise: str) -> str:
    """The file's own name, with a suffix added unless it has one that fits the content.

    The suffix decides what a double click does, so text that was sent as `pay.bat` is saved as `pay.bat.txt`.
    """
    suffix = suffix_of(file.content)
    name = (file.name or otherwise).strip(". ")  # A first dot hides a file, and Windows drops a last one.
    if PurePosixPath(name).suffix.lower() in (suffix, *_ALSO_FITTING.get(suffix, ())):
        return name
    if suffix == ".html.txt" and name.lower().endswith((".html", ".htm")):
        return f"{name}.txt"
    return name + (suffix or ".bin")
