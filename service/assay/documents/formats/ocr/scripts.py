"""The scripts that RapidOCR can't read, and Tesseract's languages for each."""

from typing import NamedTuple

import regex


class Script(NamedTuple):
    name: str
    languages: tuple[str, ...]
    """Tesseract's codes. The first is the one that Assay suggests."""
    is_right_to_left: bool = False

    @property
    def package(self) -> str:
        return package_of(self.languages[0])

    def is_in(self, text: str) -> bool:
        # Vietnamese is in Latin letters. RapidOCR drops these, or reads them without their marks.
        letter = "[Ạ-ỹƠơƯư]" if self is VIETNAMESE else rf"\p{{Script={self.name}}}"
        return bool(regex.search(letter, text))


CYRILLIC = Script(
    "Cyrillic", ("rus", "ukr", "bul", "srp", "bel", "mkd", "kaz", "kir", "mon", "tgk", "tat", "uzb_cyrl")
)
GREEK = Script("Greek", ("ell",))
VIETNAMESE = Script("Vietnamese", ("vie",))

SCRIPTS = (
    Script("Arabic", ("ara", "fas", "urd", "pus", "snd", "uig"), is_right_to_left=True),
    Script("Armenian", ("hye",)),
    Script("Bengali", ("ben", "asm")),
    CYRILLIC,
    Script("Devanagari", ("hin", "mar", "nep", "san")),
    Script("Ethiopic", ("amh", "tir")),
    Script("Georgian", ("kat",)),
    GREEK,
    Script("Gujarati", ("guj",)),
    Script("Gurmukhi", ("pan",)),
    Script("Hangul", ("kor",)),
    Script("Hebrew", ("heb", "yid"), is_right_to_left=True),
    Script("Kannada", ("kan",)),
    Script("Khmer", ("khm",)),
    Script("Lao", ("lao",)),
    Script("Malayalam", ("mal",)),
    Script("Myanmar", ("mya",)),
    Script("Oriya", ("ori",)),
    Script("Sinhala", ("sin",)),
    Script("Tamil", ("tam",)),
    Script("Telugu", ("tel",)),
    Script("Thai", ("tha",)),
    VIETNAMESE,
)
"""The classifier's weights are in this order. Train it again after a change."""


def package_of(language: str) -> str:
    """Debian's package of one of Tesseract's languages."""
    return f"tesseract-ocr-{language.replace('_', '-')}"
