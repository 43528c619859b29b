"""Tesseract, a program of its own that reads the scripts that RapidOCR can't."""

import io
import os
import shutil
import subprocess
import unicodedata
from collections.abc import Iterator
from functools import cache

import numpy as np
from PIL import Image, ImageOps

from assay.documents.document import UnreadableDocument
from assay.documents.formats.ocr.lines import Word, confidence_of
from assay.documents.formats.ocr.scripts import Script, package_of

_MARGIN = 10  # Pixels. Tesseract loses print that touches the edge.
_LOWEST_STRIP = 36  # It reads smaller print better when it is enlarged.
_PAPER = 0.88  # A pixel is paper if it is nearly as light as the median one.
_SURER = 0.02  # By this much, another language's reading of a word wins.
_COLUMNS = 12  # Of its table of words.
# It writes marks of direction, a micro sign for the Greek mu, and the Thai "am" in two parts.
_SPELLINGS = {"\u200e": "", "\u200f": "", "\u00b5": "\u03bc", "\u0e4d\u0e32": "\u0e33"}


@cache
def installed_languages() -> frozenset[str]:
    if not shutil.which("tesseract"):
        return frozenset()
    _heading, *languages = _run("--list-langs").splitlines()
    return frozenset(languages)


def usable_languages(setting: str | None) -> frozenset[str]:
    """Those that `ASSAY_OCR_LANGUAGES` names, or else all that are installed."""
    if not setting:
        return installed_languages()
    named = frozenset(setting.replace("+", " ").replace(",", " ").split())
    if missing := sorted(named - installed_languages()):
        packages = [package_of(language) for language in missing if language.islower()]
        raise UnreadableDocument(
            f"ASSAY_OCR_LANGUAGES names {', '.join(missing)}, which Tesseract doesn't have here. Correct the "
            f"setting, or run `apt install {' '.join(['tesseract-ocr', *packages])}`."
        )
    return named


def languages_for(script: Script, setting: str | None) -> list[str]:
    """The usable ones that are written in the script. Tesseract also has a model for each whole script."""
    known = (*script.languages, script.name, f"script/{script.name}")
    return [language for language in known if language in usable_languages(setting)]


def how_to_read(script: Script) -> str:
    """What the operator must do, for a script that has no usable language."""
    if installed := languages_for(script, None):
        return f"Add `{installed[0]}` to ASSAY_OCR_LANGUAGES."
    return f"Install Tesseract's language for it: `apt install tesseract-ocr {script.package}`."


def read_strips(strips: list[Image.Image], script: Script, languages: list[str]) -> list[list[Word]]:
    """The words of each strip, which holds one line.

    Whitening the paper rids a scan of its grain, but thins faint print. So an unsure line is tried both ways.
    """
    pages = [_prepared(strip) for strip in strips]
    readings = _read([_whitened(page) for page in pages], script, languages)
    unsure = [at for at, words in enumerate(readings) if not words or any(word.is_doubtful for word in words)]
    if unsure:
        for at, words in zip(unsure, _read([pages[at] for at in unsure], script, languages), strict=True):
            readings[at] = max(readings[at], words, key=confidence_of)
    for language in languages[1:]:
        seconds = _read([_whitened(page) for page in pages], script, [language])
        readings = [
            [_surer(word, second) for word in words] for words, second in zip(readings, seconds, strict=True)
        ]
    return readings


def _surer(word: Word, second_reading: list[Word]) -> Word:
    """Tesseract keeps its first language's reading if that is fair, and so gives "Евген" for "Євген"."""
    for other in second_reading:
        is_same_print = other.start < word.middle < other.end and len(other.text) == len(word.text)
        if is_same_print and not other.is_doubtful and other.confidence > word.confidence + _SURER:
            return other
    return word


def _read(pages: list[Image.Image], script: Script, languages: list[str]) -> list[list[Word]]:
    """One run reads them all, as the pages of a TIFF."""
    first, *others = pages
    first.save(file := io.BytesIO(), "TIFF", save_all=True, append_images=others)
    # Told to keep the spaces of a right-to-left line, it puts each on the wrong side of its word.
    spaces = f"preserve_interword_spaces={int(not script.is_right_to_left)}"
    options = ("-l", "+".join(languages), "--psm", "7", "--dpi", "300", "-c", spaces)
    output = _run("stdin", "stdout", *options, "tsv", "txt", given=file.getvalue())
    # Each page's rows are followed by its text. Only the text has the right spaces in Thai and Korean.
    parts: list[list[Word]] = [[] for _ in pages]
    texts = [""] * len(pages)
    index = 0
    for row in output.split("\n")[1:]:
        if len(fields := row.split("\t")) < _COLUMNS:
            texts[index] += f" {row}"
            continue
        _, page, *_, left, _, width, _, confidence, text = fields
        index = int(page) - 1
        if text := text.strip():
            start, whole = int(left) - _MARGIN, pages[index].width - 2 * _MARGIN
            extent = max(start / whole, 0), min((start + int(width)) / whole, 1)
            parts[index].append(Word(text, *extent, float(confidence) / 100))
    return [list(_words(*page)) for page in zip(parts, texts, strict=True)]


def _words(parts: list[Word], text: str) -> Iterator[Word]:
    """The parts, joined where the text has no space between them."""
    joined: list[Word] = []
    position = 0
    for part in parts:
        found = text.find(part.text, position)
        if joined and found == position:
            last = joined.pop()
            start, end = min(last.start, part.start), max(last.end, part.end)
            joined.append(Word(last.text + part.text, start, end, min(last.confidence, part.confidence)))
        else:
            joined.append(part)
        if found >= 0:
            position = found + len(part.text)
    for word in joined:
        spelt = unicodedata.normalize("NFC", word.text)
        for written, meant in _SPELLINGS.items():
            spelt = spelt.replace(written, meant)
        if spelt:
            yield word._replace(text=spelt)


def _prepared(strip: Image.Image) -> Image.Image:
    """Dark print on white paper, with a margin."""
    grey = ImageOps.autocontrast(strip.convert("L"), cutoff=1)
    if np.median(np.asarray(grey)[[0, -1]]) < np.asarray(grey).mean():
        grey = ImageOps.invert(grey)
    if grey.height < _LOWEST_STRIP:
        grey = ImageOps.scale(grey, _LOWEST_STRIP / grey.height)
    return ImageOps.expand(grey, _MARGIN, fill=round(float(np.percentile(np.asarray(grey), 70))))


def _whitened(page: Image.Image) -> Image.Image:
    paper = max(_PAPER * float(np.median(np.asarray(page))), 1)
    return page.point(lambda level: min(255, round(255 * level / paper)))


def _run(*arguments: str, given: bytes = b"") -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # It ignores OMP_NUM_THREADS.
    run = subprocess.run(["tesseract", *arguments], input=given, capture_output=True, env=environment)
    if run.returncode:
        raise UnreadableDocument(
            f"Tesseract stopped with status {run.returncode}. Install it and its languages again, "
            "or raise ASSAY_READ_MEMORY_BYTES."
        )
    return run.stdout.decode()
