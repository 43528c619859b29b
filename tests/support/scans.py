"""Pictures of print in many scripts, and of ink that is no print."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, features
from scipy.interpolate import make_interp_spline

from assay.documents.formats.ocr import tesseract
from assay.documents.pieces import PrintedPage, Unread
from support.programs import program

FONTS = {"hin": "Lohit-Devanagari.ttf", "kor": "NanumGothic.ttf", "tha": "Loma.ttf"}
"""For the languages that DejaVu Sans lacks."""


def give_up(what):
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{what} is missing. `.ci/run` shows how to install it.")


def require_language(language):
    program("tesseract")
    if language not in tesseract.installed_languages():
        give_up(f"Tesseract's `{language}`")


def printed(*lines, language=None, ink="black", paper="white"):
    if not features.check("raqm"):  # Without it, Pillow neither joins letters nor writes leftwards.
        give_up("FriBiDi")
    name = FONTS.get(language, "DejaVuSans.ttf")
    try:
        font = ImageFont.truetype(name, 28)
    except OSError:
        give_up(name)
    image = Image.new("RGB", (round(max(map(font.getlength, lines))) + 40, 56 * len(lines) + 10), paper)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((20, 15 + 56 * number), line, ink, font)
    return image


def on_a_page(image):
    """Large enough that OCR doesn't enlarge it, which takes longer."""
    page = Image.new("RGB", (max(image.width, 736), 736), "white")
    page.paste(image)
    return page


def squares(across, down, size):
    """One row of them is a barcode."""
    cells = np.random.default_rng(0).random((down, across)) < 0.5
    image = Image.new("RGB", (size[0] + 40, size[1] + 40), "white")
    image.paste(Image.fromarray(cells).resize(size), (20, 20))
    return image


def signature():
    wobble = np.random.default_rng(0).normal(0, 18, (25, 2))
    points = np.column_stack([np.linspace(40, 360, 25), np.full(25, 75)]) + wobble
    curve = make_interp_spline(range(25), points)(np.linspace(0, 24, 900))
    image = Image.new("RGB", (400, 150), "white")
    ImageDraw.Draw(image).line(curve.ravel().tolist(), "navy", 2)
    return image


def lines_of(pieces):
    return [run.text for piece in pieces if isinstance(piece, PrintedPage) for run in piece.runs]


def unread_of(pieces):
    return [piece for piece in pieces if isinstance(piece, Unread)]


def sideways_heic():
    """It says "Paid 47.25". Its pixels lie on their side, as a phone stores them."""
    return (Path(__file__).parents[1] / "documents/files/sideways.heic").read_bytes()
