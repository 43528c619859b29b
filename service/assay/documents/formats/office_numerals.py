"""A list item's number in each of the styles that lists have. The styles go by Word's names for them."""

from string import ascii_lowercase, ascii_uppercase

from assay.documents.pieces import Unread

LEVELS = 9
"""How deep a list can go."""

UNKNOWN_NUMBERS = Unread(
    "Some paragraphs have numbers that Assay can't work out. Save the file as a PDF.", is_small=True
)

_LARGEST = 4000  # From here on a numeral of letters would grow with the number, so it is given in digits.
_ROMAN = {
    "M": 1000,
    "CM": 900,
    "D": 500,
    "CD": 400,
    "C": 100,
    "XC": 90,
    "L": 50,
    "XL": 40,
    "X": 10,
    "IX": 9,
    "V": 5,
    "IV": 4,
    "I": 1,
}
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
_HAN = "〇一二三四五六七八九"
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
    "hindiNumbers": "०१२३४५६७८९",
    "ideographDigital": _HAN,
}
_HAN_COUNTING = (
    *("chineseCounting", "chineseCountingThousand", "japaneseCounting"),
    *("taiwaneseCounting", "taiwaneseCountingThousand"),
)
_WIDTHS = {"decimal": 1, "decimalHalfWidth": 1, "decimalZero": 2}
_UNITS = (
    *("", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINAL_ENDINGS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
    "ty": "tieth",
}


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
        return _roman(number) if style == "upperRoman" else _roman(number).lower()
    if letters := _ALPHABETS.get(style):
        laps, place = divmod(number - 1, len(letters))
        return letters[place] * (laps + 1)
    if number <= len(_SERIES.get(style, "")):
        return _SERIES[style][number - 1]
    if number < 100 and style in _HAN_COUNTING:
        tens, units = divmod(number, 10)
        return (_HAN[tens] if tens > 1 else "") + ("十" if tens else "") + (_HAN[units] if units else "")
    if number < 100 and style in ("cardinalText", "ordinalText"):
        return (_words(number) if style == "cardinalText" else _ordinal(_words(number))).capitalize()
    return None


def _roman(number: int) -> str:
    written = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        written += letters * times
    return written


def _words(number: int) -> str:
    if number < len(_UNITS):
        return _UNITS[number]
    return f"{_TENS[number // 10 - 2]}-{_UNITS[number % 10]}".rstrip("-")


def _ordinal(words: str) -> str:
    for ending, replacement in _ORDINAL_ENDINGS.items():
        if words.endswith(ending):
            return words.removesuffix(ending) + replacement
    return f"{words}th"
