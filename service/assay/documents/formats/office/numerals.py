"""A list item's number in each of the styles that lists have. The styles go by Word's names for them."""

import re
from collections.abc import Callable
from functools import cache
from string import ascii_lowercase, ascii_uppercase

from roman_numerals import RomanNumeral
from unicode_rbnf import RbnfEngine

from assay.documents.pieces import Unread

LEVELS = 9
"""How deep a list can go."""

UNKNOWN_NUMBERS = Unread(
    "Some paragraphs have numbers that Assay can't work out. Save the file as a PDF.", is_small=True
)

_LARGEST = 4000  # From here on a numeral of letters would grow with the number, so it is given in digits.
_LONGEST_LABEL = 255  # As in Word.
_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"
# After the last letter, each is doubled: y, z, aa, bb.
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_uppercase,
    "russianLower": _RUSSIAN,
    "russianUpper": _RUSSIAN.upper(),
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "thaiLetters": "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ",
    "chicago": "*†‡§",
}
# These have a numeral for the first few numbers only.
_SERIES = {
    "aiueo": "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄ",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテト",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネ",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "hebrew1": "אבגדהוזחטי",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
}
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
    "hindiNumbers": "०१२३४५६७८९",
    "ideographDigital": "〇一二三四五六七八九",
}
# The language and the rules of CLDR that spell a number out.
_SPELLED = {
    "cardinalText": ("en", "spellout-numbering"),
    "ordinalText": ("en", "spellout-ordinal"),
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand"), ("zh", "spellout-numbering")),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), ("zh", "spellout-numbering")),
    "japaneseCounting": ("ja", "spellout-cardinal"),
}
_WIDTHS = {"decimal": 1, "decimalHalfWidth": 1, "decimalZero": 2}
_speller = cache(RbnfEngine.for_language)


def label_from(template: str, mark: re.Pattern[str], numeral_at: Callable[[int], str | None]) -> str | None:
    """A template such as `%1.%2`, with a numeral for each mark of a level. None if one of them is unknown."""
    parts = mark.split(template[:_LONGEST_LABEL])
    for position in range(1, len(parts), 2):
        if (written := numeral_at(int(parts[position]))) is None:
            return None
        parts[position] = written
    return "".join(parts)


def numeral(number: int, style: str) -> str | None:
    """None if the style is unknown, or has no numeral for this number. Words are in English."""
    if style == "none":
        return ""
    if style in _WIDTHS:
        return f"{number:0{_WIDTHS[style]}}"
    if style.startswith(("001, ", "0001, ", "00001, ")):  # A style may be named by its first numerals.
        return f"{number:0{style.index(',')}}"
    if style in _DIGITS:
        return str(number).translate(str.maketrans("0123456789", _DIGITS[style]))
    if style == "numberInDash":
        return f"- {number} -"
    if style == "ordinal":
        ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{ending}"
    if not 0 < number < _LARGEST:
        return str(number)
    if style in ("upperRoman", "lowerRoman"):
        roman = RomanNumeral(number)
        return roman.to_uppercase() if style == "upperRoman" else roman.to_lowercase()
    if letters := _ALPHABETS.get(style):
        laps, place = divmod(number - 1, len(letters))
        return letters[place] * (laps + 1)
    if number <= len(_SERIES.get(style, "")):
        return _SERIES[style][number - 1]
    if number < 100 and style in _SPELLED:
        language, rules = _SPELLED[style]
        return _speller(language).format_number(number, ruleset_names=[rules]).text.capitalize()
    return None
