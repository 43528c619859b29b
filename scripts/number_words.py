"""Writes each language's words for numbers, scales and months, as Unicode's CLDR gives them.

python scripts/number_words.py > service/assay/evidence/notations/words.json

unicode-rbnf spells numbers out, and can't read them. So this script has it spell many, and keeps a word
wherever the words that it has kept so far don't read a spelling back.
"""

import json
import unicodedata
from collections.abc import Iterator
from datetime import date
from functools import cache

from babel import Locale
from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies
from unicode_rbnf import RbnfEngine

from assay.evidence.folding import fold
from assay.evidence.notations.languages import Language
from assay.evidence.notations.spelling import spelling_at

# Each language with the words that join the parts of a number, which CLDR has only inside its rules.
LANGUAGES = {
    "en": "and", "de": "und", "fr": "et", "es": "y", "pt": "e", "it": "e", "nl": "en", "id": "", "tr": "",
    "pl": "", "ru": "", "hi": "", "ar": "و", "zh": "零,〇", "ja": "", "ko": "",
    "vi": "linh,lẻ,không trăm,không trăm linh", "th": "", "he": "ו",
    "sv": "och", "da": "og", "no": "og", "fi": "", "cs": "", "sk": "", "hu": "", "ro": "și,de",
    "el": "", "uk": "", "bg": "и", "hr": "i", "sl": "", "ms": "", "ca": "i", "fa": "و",
}  # fmt: skip
REGIONS = {"en": ["en_IN"], "fr": ["fr_CH"], "pt": ["pt_PT"], "zh": ["zh_Hant"]}
# Documents print these, and CLDR doesn't have them.
CUSTOMARY_NUMBERS = {
    "en": {"a": 1},
    "de": {"zwo": 2, "fuenf": 5, "zwoelf": 12},
    "zh": {"一十": 10, "壹拾": 10},
}
CUSTOMARY_MULTIPLIERS = {
    "en": {"lakhs": 10**5, "lac": 10**5, "lacs": 10**5, "crores": 10**7},
    "hi": {"हजार": 1000},
    "vi": {"ngàn": 1000},
    "ja": {"萬": 10**4},
}
CUSTOMARY_SCALES = {
    "en": {"thousands": 3, "millions": 6, "billions": 9, "mn": 6, "mm": 6, "bn": 9, "bln": 9, "tn": 12},
    "de": {"tsd": 3, "mill": 6},
    "fr": {"milliers": 3, "mds": 9},
    "es": {"miles de": 3, "mill": 6},
}
# After digits, these are far more often something else.
NOT_SCALES = {"km", "bill", "nt", "mie", "mil m", "usen", "京"}
CUSTOMARY_UNITS = {"zh": "元 圆 圓 日 个 個", "ja": "圓 ヶ月 名", "ko": "원", "th": "บาท", "vi": "ngày"}
CUSTOMARY_CURRENCIES = {"en": "pounds pesos dirhams francs yuan", "es": "pesos", "tr": "lira"}
COUNTED = ("second", "minute", "hour", "day", "week", "month", "year", "night")
HUNDREDS = range(100, 1000, 100)
MULTIPLIERS = (100, 10**3, 10**4, 10**5, 10**6, 10**7, 10**8, 10**9, 10**12)
COUNTS = (2, 5, 1, 3, 10, 20, 21)  # Between them, they call for every plural form.


def words_of(code: str) -> dict[str, object]:
    numbers, multipliers = number_words(code)
    locales = [Locale.parse(each) for each in (code, *REGIONS.get(code, ()))]
    scales = {
        word: len(str(value)) - 1 for word, value in multipliers.items() if value > 100 or word in "百백"
    }
    for locale in reversed(locales):
        scales |= compact_words(locale)
    scales |= CUSTOMARY_SCALES.get(code, {})
    return {
        "numbers": numbers,
        "multipliers": multipliers,
        "joiners": joiners(code),
        "point": decimal_point(code),
        "scales": {word: scales[word] for word in sorted(scales.keys() - NOT_SCALES)},
        "units": sorted({tidy(unit) for locale in locales for unit in units(locale)} - {""}),
        "currencies": sorted({tidy(word) for locale in locales for word in currency_words(locale)}),
        "months": months(locales[0]),
    }


def joiners(code: str) -> list[str]:
    """The longest first."""
    return sorted(filter(None, LANGUAGES[code].split(",")), key=len, reverse=True)


def number_words(code: str) -> tuple[dict[str, int], dict[str, int]]:
    numbers = dict(CUSTOMARY_NUMBERS.get(code, {}))
    multipliers = dict(CUSTOMARY_MULTIPLIERS.get(code, {}))
    known = language_with(code, numbers, multipliers)

    def unread(number: int) -> Iterator[str]:
        nonlocal known
        for spelling in spellings(code, number):
            read = spelling_at(fold(spelling), 0, known)
            if not read or (read.value, read.end) != (number, len(fold(spelling))):
                yield spelling
                known = language_with(code, numbers, multipliers)

    for number in range(100):
        for spelling in unread(number):
            numbers.setdefault(spelling, number)
    for multiplier in MULTIPLIERS:
        for count in COUNTS:
            for spelling in unread(count * multiplier):
                # What is left of `two million` without `two`.
                counts = [each for each in spellings(code, count) if spelling.startswith(each)]
                rest = spelling.removeprefix(max(counts, key=len, default="")).strip()
                if counts and rest and rest not in numbers:
                    multipliers.setdefault(rest, multiplier)
    # Those that are no count and multiplier, such as `quinientos` and `seribu`.
    for number in (*HUNDREDS, *MULTIPLIERS, *(2 * each for each in MULTIPLIERS)):
        for spelling in unread(number):
            if spelling not in multipliers:
                numbers.setdefault(spelling, number)
    # Some hundreds take another form before more words: `cien`, and `ciento dos`.
    for hundred in HUNDREDS:
        for spelling in unread(hundred + 2):
            for two in spellings(code, 2):
                if spelling.endswith(two):
                    numbers.setdefault(spelling.removesuffix(two).strip(), hundred)
    return numbers, multipliers


def language_with(code: str, numbers: dict[str, int], multipliers: dict[str, int]) -> Language:
    return Language(
        code=code,
        numbers={folded(word): value for word, value in numbers.items()},
        multipliers={folded(word): value for word, value in multipliers.items()},
        joiners=tuple(map(fold, joiners(code))),
    )


@cache
def spellings(code: str, number: int) -> list[str]:
    """In every gender and case, the shortest first."""
    texts = set()
    for engine in engines(code):
        texts.update(map(tidy, engine.format_number(number).text_by_ruleset.values()))
    texts = {text for text in texts if text and not any(map(str.isdecimal, text))}
    return sorted(texts, key=lambda text: (len(text), text))


@cache
def engines(code: str) -> list[RbnfEngine]:
    return [RbnfEngine.for_language(each) for each in (code, *REGIONS.get(code, ()))]


def decimal_point(code: str) -> list[str]:
    """The middle of `two point five`."""
    words = tidy(engines(code)[0].format_number("2.5").text).split()
    return words[1:2] if len(words) == 3 else []


def compact_words(locale: Locale) -> dict[str, int]:
    """From patterns such as `00 Mio'.'`, which is for numbers of eight digits and shows two of them."""
    words = {}
    for by_plural in locale.compact_decimal_formats.values():
        for patterns in by_plural.values():
            for least, pattern in patterns.items():
                word = tidy(pattern.pattern.partition(";")[0].replace("0", "").replace("'", "")).rstrip(".")
                # A single letter means too many things. `scales.py` knows the usual ones.
                if "0" in pattern.pattern and word and not (len(word) == 1 and word.isascii()):
                    words[word] = len(least) - pattern.pattern.partition(";")[0].count("0")
    return words


def units(locale: Locale) -> Iterator[str]:
    yield from CUSTOMARY_UNITS.get(locale.language, "").split()
    for unit in COUNTED:
        # Babel's public functions give one plural form at a time.
        forms = locale._data["unit_patterns"].get(f"duration-{unit}", {}).get("long", {})
        yield from (form.replace("{0}", "") for plural, form in forms.items() if plural != "per")


def currency_words(locale: Locale) -> Iterator[str]:
    yield from CUSTOMARY_CURRENCIES.get(locale.language, "").split()
    home = locale.territory or get_global("likely_subtags")[locale.language].rpartition("_")[2]
    for currency in ("USD", "EUR", *get_territory_currencies(home, date(2026, 1, 1))):
        for count in (1, 2, 5):
            yield from get_currency_name(currency, count, locale).split()


def months(locale: Locale) -> dict[str, int]:
    names = {}
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months[context][width].items():
                if not any(map(str.isdecimal, name)):
                    names[tidy(name).rstrip(".")] = number
    if locale.language == "he":  # In a date, "in" is joined to the month's name.
        names |= {f"ב{name}": number for name, number in names.items()}
    return names


def tidy(text: str) -> str:
    """In lower case, with plain spaces for hyphens, and nothing invisible."""
    visible = "".join(each for each in text.lower() if unicodedata.category(each) != "Cf")
    return " ".join(visible.replace("-", " ").split())


folded = cache(fold)


def as_json() -> str:
    """With a line for each kind of word in each language."""
    blocks = []
    for code in LANGUAGES:
        lines = [
            f'  "{kind}": {json.dumps(words, ensure_ascii=False)}' for kind, words in words_of(code).items()
        ]
        blocks.append(f' "{code}": {{\n' + ",\n".join(lines) + "\n }")
    return "{\n" + ",\n".join(blocks) + "\n}"


if __name__ == "__main__":
    print(as_json())
