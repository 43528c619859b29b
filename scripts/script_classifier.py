"""Trains the network that tells what kind of print a line holds, on lines that it draws itself.

python scripts/script_classifier.py service/assay/documents/formats/ocr/classifier.npz

It takes twenty minutes on one core. It needs the `ocr` and `local` extras, fontconfig, and many fonts. The
weights in the repository come from these Debian packages: culmus, and fonts-NAME for each of arphic-ukai,
comic-neue, dancingscript, dejavu, dotgothic16, font-awesome, gargi, hosny-amiri, inter, ipafont, kacst,
kaushanscript, lato, liberation2, linuxlibertine, lohit-*, nakula, nanum, noto-cjk, noto-core, oldstandard,
open-sans, paratype, roboto-unhinted, sahadeva, sil-charis, sil-scheherazade, terminus, texgyre, tlwg-*,
unfonts-core and urw-base35. The words are names in Unicode's CLDR, and the English of Python's own help.
"""

import io
import random
import string
import subprocess
import sys
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pydoc_data.topics import topics
from typing import NamedTuple

import numpy as np
import regex
import torch
from babel import Locale
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from scipy.interpolate import make_interp_spline
from torch.nn.utils.rnn import pad_sequence

from assay.documents.formats.ocr.classifier import KINDS, LAYERS, Ink, Matrix, features_of
from assay.documents.formats.ocr.recogniser import odds_of
from assay.documents.formats.ocr.scripts import CYRILLIC, GREEK, SCRIPTS, VIETNAMESE, Script

LINES = 28_000
FEATURES = 122  # All that vary apart from one another.
HIDDEN = 112
BATCH = 24
EPOCHS = 8
TYPE_SIZE = 40

LATIN = "en en en en en de fr fr es pt pt it pl cs ro tr hu sv da fi nl lt lv hr sk id ms is et az"
LOCALES = {
    "Arabic": "ar ar fa ur", "Armenian": "hy", "Bengali": "bn", "Cyrillic": "ru ru uk bg sr kk",
    "Devanagari": "hi mr ne", "Ethiopic": "am", "Georgian": "ka", "Greek": "el", "Gujarati": "gu",
    "Gurmukhi": "pa", "Hangul": "ko", "Hebrew": "he", "Kannada": "kn", "Khmer": "km", "Lao": "lo",
    "Malayalam": "ml", "Myanmar": "my", "Oriya": "or", "Sinhala": "si", "Tamil": "ta", "Telugu": "te",
    "Thai": "th", "Vietnamese": "vi",
}  # fmt: skip
PROSE = regex.findall(r"\b[A-Za-z]+\b", " ".join(topics.values()))
# How many lines a script gets, against 1 for the rest. Those that look like Latin are the hardest.
EFFORT = {"Cyrillic": 10, "Vietnamese": 8, "Greek": 7, "Hebrew": 4, "Arabic": 4, "Hangul": 4, "Thai": 4}
# These hold symbols where the letters should be.
SYMBOL_FONTS = ("D050000L", "Standard Symbols PS", "Amiri Quran Colored")
NUMBERS = (
    "#", "##", "###", "#,###.##", "##.##", "#.##", "###,##", "# ###", "##/##/####", "####-##-##", "##:##",
    "##%", "$##.##", "€###", "₪###.##", "₹###", "₽###", "¥#,###", ">>>>>", "£#.##", "(###)", "-##.##",
    "#########", "000###", "0.00", "000", "-", ":", "*", "/", "&", "********", "-----------", "........",
    "______", "=======", "#°", "±#", "½", "§ ##", "©", "•",
)  # fmt: skip
ZEROS = {"Arabic": "٠٠۰", "Bengali": "০", "Devanagari": "०", "Myanmar": "၀", "Thai": "๐"}
UNITS = ("μm", "µg", "kΩ", "Ω", "m²", "Nº", "№", "°C", "x", "@", "α", "β", "Δ", "π")


class Font(NamedTuple):
    face: ImageFont.FreeTypeFont
    characters: frozenset[str]


class Word(NamedTuple):
    text: str
    font: Font
    kind: Ink | Script


@cache
def families_for(pattern: str) -> list[list[str]]:
    """By family, so that one with many weights is chosen no more often than another."""
    layout = "%{family[0]}\t%{file}\t%{charset}\n"
    listed = subprocess.run(["fc-list", pattern, "-f", layout], capture_output=True, text=True, check=True)
    families = defaultdict(list)
    for entry in sorted(listed.stdout.splitlines()):
        family, font = entry.split("\t", 1)
        if family not in SYMBOL_FONTS:
            families[regex.sub(r" (CJK|UKai).*", "", family)].append(font)
    return list(families.values())


@cache
def font_of(entry: str) -> Font:
    path, charset = entry.split("\t")
    characters = set()
    for span in charset.split():
        first, _, last = span.partition("-")
        characters.update(map(chr, range(int(first, 16), int(last or first, 16) + 1)))
    return Font(ImageFont.truetype(path, TYPE_SIZE), frozenset(characters))


def any_font(locale: str) -> Font:
    language = {"zh": "zh-cn", "zh_Hant": "zh-tw", "az": "az-az"}.get(locale, locale)
    return font_of(random.choice(random.choice(families_for(f":lang={language}:outline=true"))))


@cache
def words_of(locale: str) -> list[str]:
    names = Locale.parse(locale)
    phrases = [*names.territories.values(), *names.languages.values(), *names.currencies.values()]
    phrases += [*names.months["format"]["wide"].values(), *names.days["format"]["wide"].values()]
    for unit in names.unit_display_names.values():
        phrases += unit.values()
    return sorted({word for phrase in phrases for word in regex.findall(r"[\p{L}\p{M}]{2,}", phrase)})


def any_word(locale: str, font: Font, script: Script | None, case: float) -> Word:
    words = PROSE if locale == "en" and random.random() < 0.6 else words_of(locale)
    # Names are long, and some are cut short, or the network would take any short word for Vietnamese.
    text = "".join(regex.findall(r"\X", random.choice(words))[: random.choice([2, 3, 4, 9, 9, 9, 9, 9])])
    if script is VIETNAMESE and random.random() < 0.15:
        text = regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", text))
        return Word(text.upper() if case < 0.3 else text, font, Ink.NATIVE)
    if script in (None, CYRILLIC, GREEK, VIETNAMESE):
        text = text.upper() if case < 0.3 else random.choice([text, text.lower(), text.capitalize()])
    if script is VIETNAMESE and not script.is_in(text) and random.random() < 0.7:
        return any_word(locale, font, script, case)
    kind = script if script and script.is_in(text) else Ink.NATIVE
    return Word(text + random.choice(["", "", "", "", "", "", ":", ",", "."]), font, kind)


def any_number(font: Font) -> Word:
    digits = regex.sub("#", lambda _: random.choice(string.digits), random.choice(NUMBERS))
    return Word(digits, font, Ink.NEUTRAL)


def any_own_number(font: Font, script: Script) -> Word:
    """In the script's own digits, such as ٤٨٢٠."""
    zero = ord(random.choice(ZEROS[script.name]))
    return Word("".join(chr(zero + random.randrange(10)) for _ in range(random.randint(2, 7))), font, script)


def any_code(font: Font) -> Word:
    capitals = string.ascii_uppercase
    alphabet = random.choice([capitals, capitals + string.digits + "-/", string.ascii_letters + "0123@._"])
    code = "".join(random.choices(alphabet, k=random.randint(1, 9)))
    return Word(random.choice(UNITS) if random.random() < 0.15 else code, font, Ink.NATIVE)


def any_words(script: Script | None) -> list[Word]:
    """A line of one script, or of RapidOCR's own, with numbers and Latin words among it."""
    native = random.choice(["ja", "zh", "zh_Hant"] if random.random() < 0.25 else LATIN.split())
    locale = random.choice(LOCALES[script.name].split()) if script else native
    font, case = any_font(locale), random.random()
    latin_font = font if font.characters >= set(string.ascii_letters) else any_font("en")
    latin_share = random.choice([0, 0, 0.2, 0.7])
    words = []
    for _ in range(random.choice([1, 1, 1, 2, 2, 3, 3, 4, 6, 8])):
        if script and script.name in ZEROS and random.random() < 0.15:
            words.append(any_own_number(font, script))
        elif random.random() < 0.25:
            words.append(any_number(latin_font))
        elif random.random() >= latin_share:
            words.append(any_word(locale, font, script, case))
        else:
            words.append(
                any_code(latin_font) if random.random() < 0.4 else any_word("en", latin_font, None, case)
            )
    return [word for word in words if word.font.characters >= set(word.text)] or any_words(script)


def draw_words(words: list[Word]) -> tuple[Image.Image, list[Ink | Script]]:
    """White ink on black, and what each column of pixels holds."""
    image = Image.new("L", (110 * TYPE_SIZE, 4 * TYPE_SIZE))
    columns: list[Ink | Script] = [Ink.NEUTRAL] * TYPE_SIZE
    spacing = random.choice([0] * 12 + [4, 12])
    runs_down = random.random() < 0.1
    for word in words:
        # A column of Chinese or Japanese reaches the recogniser on its side.
        is_turned = runs_down and bool(regex.match(r"[\p{Han}\p{Hiragana}\p{Katakana}]", word.text))
        can_be_spaced = spacing and word.kind in (Ink.NATIVE, Ink.NEUTRAL, CYRILLIC, GREEK)
        for part in word.text if can_be_spaced or is_turned else [word.text]:
            left, baseline = len(columns), 100
            ImageDraw.Draw(image).text((left, baseline), part, 255, word.font.face, anchor="ls")
            if is_turned:
                square = (left, baseline - 35, left + TYPE_SIZE, baseline - 35 + TYPE_SIZE)
                image.paste(image.crop(square).rotate(90), square)
            columns += [word.kind] * round(word.font.face.getlength(part) + spacing)
        columns += [Ink.NEUTRAL] * random.randint(8, 24)
    return image, columns + [Ink.NEUTRAL] * image.width


def draw_other_ink() -> Image.Image:
    """Bars, a matrix code, a scribble, icons, shapes or a texture."""
    width, height = random.randint(40, 300), random.randint(30, 60)
    ink = Image.new("L", (width, height))
    pen, choice = ImageDraw.Draw(ink), random.randrange(7)
    if choice < 2:
        cell = random.randint(2, 6)
        cells = np.random.rand(height // cell if choice else 1, width // cell) < 0.5
        ink = Image.fromarray(cells).convert("L").resize(ink.size, Image.Resampling.NEAREST)
    elif choice < 4:
        count = random.randint(6, 6 + width // 8)
        across = np.linspace(10, width - 10, count) + np.random.normal(0, random.uniform(3, 20), count)
        down = height / 2 + np.random.normal(0, height / random.uniform(4, 8), count)
        curve = make_interp_spline(range(count), np.c_[across, down])(np.linspace(0, count - 1, 400))
        pen.line(curve.ravel().tolist(), 255, random.randint(1, 3))
    elif choice == 4:
        # Icon fonts keep their pictures in the private use area.
        font = font_of(random.choice(random.choice(families_for("FontAwesome"))))
        icons = random.choices(
            sorted(icon for icon in font.characters if icon >= "\uf000"), k=width // 60 + 1
        )
        pen.text((0, 0), " ".join(icons), 255, font.face)
    elif choice == 5:
        for _ in range(random.randint(2, 9)):
            (left, right), (top, bottom) = (sorted(random.sample(range(side), 2)) for side in ink.size)
            shape = random.choice([pen.ellipse, pen.rectangle])
            shape((left, top, right, bottom), random.choice([None, random.randint(60, 255)]), 255)
    else:
        grain = np.random.randint(0, 256, (random.randint(2, 20), random.randint(3, 60)), np.uint8)
        ink = Image.fromarray(grain).resize(ink.size, Image.Resampling.BICUBIC)
    return ImageOps.expand(ink, TYPE_SIZE)


def with_clutter(image: Image.Image, left: int, top: int, right: int, bottom: int) -> Image.Image:
    """Underlines, a table's rules, a pen's stroke, and the edges of the lines above and below."""
    pen, choice = ImageDraw.Draw(image), random.random()
    if choice < 0.08:
        pen.line((0, bottom + (gap := random.randint(-4, 6)), image.width, bottom + gap), 255, 2)
    elif choice < 0.12:
        pen.rectangle((left - 5, top - 5, right + 5, bottom + 5), None, 255, 2)
    elif choice < 0.16:
        pen.line([(random.randint(left, right), random.randint(top - 20, bottom + 20)) for _ in "ab"], 200, 2)
    elif choice < 0.28:
        line = image.crop((left, top, right, bottom))
        for side in (-1, 1):
            image.paste(
                line, (left + random.randint(-30, 30), top + side * (line.height + random.randint(1, 8)))
            )
    return image


def scanned(ink: Image.Image) -> Image.Image:
    """As a scanner, a fax, a camera or a worn till would give it."""
    height = random.choice([16, 20, 24, 28, 32, 40, 48, 56])
    width = max(8, round(ink.width * height / ink.height * random.uniform(0.75, 1.25)))
    ink = ink.rotate(random.gauss(0, 0.4), Image.Resampling.BILINEAR).resize((width, height))
    wear = random.choice([0, 0, 0.5, 1, 1])
    levels = np.asarray(ink.filter(ImageFilter.GaussianBlur(wear * random.uniform(0, height / 26)))) / 255
    if random.random() < wear * 0.3:
        patches = np.random.rand(random.choice([1, height // 3]), width // 2).astype(np.float32)
        levels = levels * np.clip(np.asarray(Image.fromarray(patches).resize((width, height))) * 3, 0, 1)
    levels = levels + np.random.normal(0, wear * random.uniform(0, 0.1), levels.shape)
    if random.random() < wear * 0.3:
        levels = levels > random.uniform(0.25, 0.55) * levels.max()
    paper = 255 - np.random.uniform(0, 25, 3) * random.randint(0, 1) - wear * random.uniform(0, 60)
    colour = np.random.uniform(0, 130, random.choice([1, 1, 3])) * random.randint(0, 1)
    if random.random() < 0.07:
        paper, colour = colour + np.zeros(3), paper
    pixels = np.clip(paper + levels[:, :, None] * (colour - paper), 0, 255).astype(np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=random.randint(25, 90) if wear else 98)
    return Image.open(file)


def any_line() -> tuple[Matrix, list[int]]:
    """The features of each slice of a line, and the index of its kind."""
    if random.random() < 0.07:
        image = draw_other_ink()
        columns = [Ink.NOT_PRINT] * image.width
    else:
        script = random.choices(SCRIPTS, [EFFORT.get(script.name, 1) for script in SCRIPTS])[0]
        image, columns = draw_words(any_words(script if random.random() < 0.56 else None))
    if not (bounds := image.getbbox()):
        return any_line()
    left, top, right, bottom = bounds
    # The detector leaves a margin round the ink, and never gives a line much thinner than its type.
    thin = max(0, 26 - (bottom - top)) // 2
    margins = [random.randint(-1, 13) for _ in range(4)]
    box = (left - margins[0], top - thin - margins[1], right + margins[2] + 3, bottom + thin + margins[3])
    strip, columns = with_clutter(image, *bounds).crop(box), columns[box[0] : box[2]]
    if random.random() < 0.13 and Ink.NOT_PRINT not in columns and bottom - top > TYPE_SIZE / 2:
        strip, columns = strip.rotate(180), [Ink.UPSIDE_DOWN] * len(columns)
    features = features_of(odds_of(scanned(strip)))
    middles = (np.arange(len(features)) + 0.5) * len(columns) / len(features)
    return features, [KINDS.index(columns[int(middle)]) for middle in middles]


def train(lines: list[tuple[Matrix, list[int]]]) -> dict[str, Matrix]:
    sample = np.concatenate([features for features, _ in lines[::4]])
    mean = sample.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(sample.T))
    whitening = (axes[:, -FEATURES:] / np.sqrt(variances[-FEATURES:])).astype(np.float32)
    examples = [
        (torch.tensor((features - mean) @ whitening), torch.tensor(kinds)) for features, kinds in lines
    ]
    examples.sort(key=lambda example: len(example[1]))  # So that a batch needs little padding.
    batches = [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]

    widths = pairwise([FEATURES, *[HIDDEN] * (len(LAYERS) - 1), len(KINDS)])
    layers = [
        torch.nn.Conv1d(*width, count, dilation=step, padding="same")
        for width, (count, step) in zip(widths, LAYERS, strict=True)
    ]
    optimiser = torch.optim.AdamW(torch.nn.ModuleList(layers).parameters(), weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.004, total_steps=EPOCHS * len(batches))
    for _ in range(EPOCHS):
        for batch in random.sample(batches, len(batches)):
            inputs = pad_sequence([features for features, _ in batch], batch_first=True).mT
            kinds = pad_sequence([kinds for _, kinds in batch], batch_first=True, padding_value=-1)
            for layer in layers:
                scores = layer(torch.nn.functional.dropout(inputs, 0.1))
                inputs = scores.relu()
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(scores, kinds, ignore_index=-1).backward()
            optimiser.step()
            schedule.step()
    weights = {"mean": mean, "whitening": whitening}
    for number, layer in enumerate(layers):
        weights[f"kernel{number}"] = layer.weight.detach().half().numpy().T
        weights[f"bias{number}"] = layer.bias.detach().half().numpy()
    return weights


if __name__ == "__main__":
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)
    np.savez(sys.argv[1], **train([any_line() for _ in range(LINES)]))
