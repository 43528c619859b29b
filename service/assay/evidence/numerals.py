"""What a run of digits and separators can mean, alone and among its neighbours."""

import re
from decimal import Decimal
from functools import lru_cache

from assay.evidence.conventions import currency_words
from assay.evidence.folding import LETTER, RAISED, fold
from assay.evidence.matches import Extent

# Groups are of three digits, or of two before the last as in India. The decimal mark is another character.
NUMERAL = re.compile(
    r"(?P<whole>[0-9]*|[1-9][0-9]{0,2}(?P<group>[,.' ])(?:(?:[0-9]{3}(?P=group))*|(?:[0-9]{2},)+(?<=,)"
    r"(?<![.' ][0-9]{2},))[0-9]{3})(?:(?!(?P=group))[.,](?P<fraction>[0-9]+))?"
)
AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_MISREAD = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+\.[0-9]{2}")  # OCR takes a comma for a point.
_NOT_DIGIT = re.compile("[^0-9]")

SYMBOL = "[$¢£¤¥฿\u20a0-\u20c0]"
CURRENCY = (
    rf"(?:[a-z]{{0,2}}{SYMBOL}|[a-z]{{2,3}}\.?)"  # Its letters may be any word: see `is_currency_mark`.
)
_REACH = 24
_WIDEST_PADDED = 7  # Digits. A barcode has more.
# Patterns named BEFORE run on the text before the numeral, reversed, so that they are anchored to it.
_WORD_BEFORE = re.compile(rf"({LETTER}+)([0-9_]|[-/][0-9a-z])?")
_CURRENCY_BEFORE = re.compile(rf" ?(?:{SYMBOL}[a-z]{{0,2}}|\.?({LETTER}{{2,4}})(?!{LETTER}))")
_DASH_BEFORE = re.compile(r"([ \t]*)-([ \t]*)(.?)", re.DOTALL)
_LINK_BEFORE = re.compile(rf"[-/](?:[0-9]|{LETTER})")
_WORD_AFTER = re.compile(rf"({LETTER}+)([0-9_]|-[0-9])?")
_LINK_AFTER = re.compile(rf"[-/](?:[0-9]|{LETTER}+[-/]?[0-9])|-{LETTER}{{1,2}}\b|_[0-9a-z]")
_FRACTION = re.compile(rf" ?(?:{RAISED}[0-9]+)+/{RAISED}?[0-9]| (?:1/[2348]|2/3|3/[48]|[57]/8)(?![0-9/])")
_PART_OF_A_SIGN = re.compile("[-(△▲]")  # Every way to print a minus has one of these.
_MINUS_REACH = len(" code.-")  # The furthest that a minus stands after its numeral.
_MINUS_AFTER = re.compile(rf"-(?![\w-])| ?{SYMBOL}-(?=[\t\n|;]|  |\Z)")
_MINUS_AFTER_A_CODE = re.compile(rf" ?({LETTER}{{2,4}})\.?-(?=[\t\n|;]|  |\Z)")
# These are too like words or codes to be taken for currencies, except directly after a minus.
_LOCAL_SIGNS = fold(r"s/|b/|kč|ft|tl|lei|gs|bs|kn|din|nkr|skr|dkr|лв|грн|дин|ден|د\.إ|ر\.س|円|元")
# A sheet sets the sign and the currency at the left of a cell, and the digits at its right.
_MINUS_AND_CURRENCY = re.compile(
    rf"-(?<![^\s:(|;]-)(?:(?:(?P<code>[a-z]{{3}}) )?[a-z]{{0,3}}{SYMBOL}[ \t]*|(?:{_LOCAL_SIGNS})\.? ?"
    r"|(?P<letter>[rq]) ?)\Z"  # The rand and the quetzal need cents, since `-r 5` is a command's option.
)
_BRACKETED_MINUS_BEFORE = re.compile(r" ?\)-\(")
_BRACKET_AFTER = re.compile(rf" ?(?:%|{SYMBOL}|[a-z]{{3}})? ?\)")
_CLOCK = re.compile(
    r"(?<=[0-9]:)[0-9]{2}(?![0-9]|\.[0-9]{2}\b)|(?<=[0-9]:[0-9]{2}:)|[0-9]{1,2}:[0-9]{2}\b(?!\.)"
)
# The commonest links, refused before the slower checks.
_IN_DATE = re.compile(r"(?:(?<=[0-9]/)|(?<=[0-9]-[0-9]{2}-))[0-9]+(?![0-9.,])|[0-9]+(?:/|-[0-9]+-)[0-9]")
_RANGE = re.compile(
    r"(?<![\w/.,-])((?:0|[1-9][0-9,]*)(?:\.[0-9]+)?)-([1-9][0-9,]*(?:\.[0-9]+)?|0\.[0-9]+)(?![-/.]?[0-9])"
)
_ROUND = r"[1-9][0-9]{0,2}(?:[ .'][0-9]{3}){1,4}(?<=00)"
_ROUND_RANGE = re.compile(rf"(?<![\w/.,-])({_ROUND})-({_ROUND})(?![-/.]?[0-9])")
_BOUND = r"[0-9]{1,12}+(?:[.,'][0-9]{1,12}+| [0-9]{3}(?![0-9])){0,4}+"
_UNIT = rf"%|{SYMBOL}|[^\W0-9_]{{1,9}}+{SYMBOL}?"
# Each end has a currency or a unit of its own: `$85k-$110k`, `10%-15%`, `$25/hr-$30/hr`.
_MARKED_RANGE = re.compile(
    rf"(?<![0-9/.,_-])(?<!{LETTER})(?:(?P<currency>{CURRENCY}) ?)?(?P<low>{_BOUND})(?: ?(?P<unit>{_UNIT}))?"
    rf"(?:/{LETTER}{{1,9}}+)?(?P<dash>-| - |(?<![.,][0-9]{{2}})- )"
    rf"(?:(?P<again>{CURRENCY}) ?)?(?P<high>{_BOUND})(?=(?: ?(?P<last>{_UNIT}))?+(?![-/.]?[0-9]))"
)
_SCALE = re.compile(rf"(?:[kmb]|mm|[mb]n|[mb]illion|lakhs?|crores?){SYMBOL}?")
_TERMS = ("net", "netto", "qty", "fy")  # Words that are printed against their number, as in `Net30`.
_RATIO = re.compile(
    r"(?<![\w/.,-])([1-9][0-9]{0,2}(?:[.,][0-9]{1,2})?|0[.,][0-9]{1,2})"
    r" ?/ ?([1-9][0-9]{0,2}(?:[.,][0-9]{1,2})?)"
    r"(?![-/.,]?[0-9]|[-/_]|(?!mmhg)[a-z])"
)
_COMMON_FRACTION = re.compile(r"1/[2348]|2/3|3/[48]|[57]/8")
_CENTS = re.compile(r"[.,][0-9]{2}\Z")
_UNITS = re.compile(
    r"[kmcdμn]?[glmsvwa]|[kmgt]i?b|[kmg]?(?:hz|wh)|k|t|h|x|p|d|mm|mn|bn|kgs|gms?|lbs?|oz|ft|in|yd|mi|ltrs?|mah"
    r"|pcs?|nos|ea|pk|pkts?|units?|hrs?|mins?|secs?|days?|yrs?|sq(?:ft|m)|kcal|mph|kmh|st|nd|rd|th|кг|г|шт|л"
)


@lru_cache(maxsize=4096)
def magnitudes(numeral: str, decimal_mark: str | None) -> tuple[Decimal, ...]:
    """What the numeral may stand for. Only one like `1.234` has two readings, and `1.2.3` has none."""
    if ambiguous := AMBIGUOUS.fullmatch(numeral):
        whole, fraction = Decimal(numeral.replace(ambiguous[1], "")), Decimal(numeral.replace(",", "."))
        if decimal_mark is None:
            return (fraction, whole) if ambiguous[1] == "." else (whole, fraction)
        return (fraction,) if ambiguous[1] == decimal_mark else (whole,)
    if _MISREAD.fullmatch(numeral):
        return (Decimal(numeral.replace(".", "", numeral.count(".") - 1)),)
    if not numeral or not (parts := NUMERAL.fullmatch(numeral)):
        return ()
    digits = _NOT_DIGIT.sub("", parts["whole"])
    return (Decimal(f"{digits}.{parts['fraction']}" if parts["fraction"] else digits),)


def stands_alone(text: str, start: int, end: int, *, may_be_padded: bool = False) -> bool:
    """Whether the numeral is a number in its own right, not part of a code, a date or a time."""
    if _IN_DATE.match(text, start):
        return False
    numeral, before = text[start:end], _reversed_before(text, start)
    if before.startswith(RAISED) or _CLOCK.match(text, start):
        return False
    if len(numeral) > 3 and is_padded(numeral) and not (may_be_padded and len(numeral) <= _WIDEST_PADDED):
        return False
    if numeral.isdigit() and _FRACTION.match(text, end):
        return False
    is_amount = bool(_CENTS.search(numeral))
    if _is_linked(text, before, end, is_amount) and not is_in_range(text, start, end):
        return False
    if word := _WORD_BEFORE.match(before):
        prefix = word[1][::-1]
        is_label = is_amount and prefix != "v" and not word[2]
        is_term = prefix in _TERMS and len(numeral) <= 4 and not word[2]
        is_price = prefix in currency_words() and (not word[2] or _is_in_marked_range(text, start, end))
        if not (prefix == "x" or is_label or is_term or is_price):
            return False
    if word := _WORD_AFTER.match(text, end):
        is_unit = _UNITS.fullmatch(word[1]) and word[1] != "a" and not (numeral.isdigit() and end - start > 5)
        is_code = word[2] and not _is_in_marked_range(text, start, end)
        return word[1] == "x" or (not is_code and bool(is_amount or is_unit or word[1] in currency_words()))
    return True


def signs(text: str, start: int, end: int) -> dict[int, Extent]:
    """The signs that the numeral may have, 1 or -1, each with the extent that shows it."""
    positive = {1: (start, end)}
    if not _PART_OF_A_SIGN.search(text, max(0, start - _REACH), end + _MINUS_REACH):
        return positive
    before = _reversed_before(text, start)
    currency = _CURRENCY_BEFORE.match(before)
    skipped = currency.end() if currency and _is_currency(currency[1]) else 0
    if dash := _DASH_BEFORE.match(before, skipped):
        gap_after, gap_before, previous = dash.groups()
        negative = {-1: (start - dash.end(1) - 1, end)}
        if previous == "-" or (previous.isdigit() and bool(gap_after) == bool(gap_before)):
            return positive  # A rule of dashes, or a range.
        if _is_in_marked_range(text, start, end, "high"):
            return positive
        word = _WORD_BEFORE.match(before, dash.start(3))
        touches_label = not gap_before and (previous == ":" or (word and not _is_currency(word[1])))
        return positive | negative if gap_after or touches_label else negative
    minus = _MINUS_AND_CURRENCY.search(text, max(0, start - _REACH), start)
    if minus and _is_before_an_amount(minus, text[start:end]):
        return {-1: (minus.start(), end)}
    if before.startswith(("△", "▲"), skipped):  # A minus in Japanese accounts, and a rise anywhere else.
        return positive | {-1: (start - skipped - 1, end)}
    if minus := _BRACKETED_MINUS_BEFORE.match(before, skipped):
        return positive | {-1: (start - minus.end(), end)}
    if (minus := _MINUS_AFTER.match(text, end)) and not _is_in_marked_range(text, start, end, "low"):
        negative = {-1: (start, minus.end())}
        return positive | negative if text[start:end].isdigit() else negative
    if (minus := _MINUS_AFTER_A_CODE.match(text, end)) and minus[1] in currency_words():
        return {-1: (start, minus.end())}
    opening = len(before) - len(before[skipped:].lstrip(" "))
    if before.startswith("(", opening) and (closing := _BRACKET_AFTER.match(text, end)):
        return positive | {-1: (start - opening - 1, closing.end())}
    return positive


def is_in_ratio(text: str, start: int, end: int) -> bool:
    """Whether the numeral is one side of a score or a reading, such as `3.8/4.0` or `120/80`."""
    if "/" not in (text[start - 1 : start], text[end : end + 1]):
        return False
    for found in _RATIO.finditer(text, max(0, start - _REACH), end + _REACH):
        if (start, end) in (found.span(1), found.span(2)):
            return (
                not _COMMON_FRACTION.fullmatch(found[0]) and text[found.start() - 1 : found.start()] != RAISED
            )
    return False


def is_in_range(text: str, start: int, end: int) -> bool:
    """Whether the numeral is one end of a range that is printed with a dash."""
    for found in _RANGE.finditer(text, max(0, start - _REACH), end + _REACH):
        if (start, end) in (found.span(1), found.span(2)):
            low, high = (Decimal(bound.replace(",", "")) for bound in found.groups())
            is_phone_number = len(found[1]) == 3 and len(found[2]) == 4 and not found[2].endswith("0")
            return low < high and len(found[2]) - len(found[1]) <= 3 and not is_phone_number
    for found in _ROUND_RANGE.finditer(text, max(0, start - _REACH), end + _REACH):
        if (start, end) in (found.span(1), found.span(2)):
            return rises(*found.groups())
    return _is_in_marked_range(text, start, end)


def rises(low: str, high: str) -> bool:
    lows, highs = magnitudes(low, None), magnitudes(high, None)
    return bool(lows and highs) and max(lows) < max(highs)


def is_currency_mark(mark: str | None) -> bool:
    """For a match of `CURRENCY`."""
    return mark is not None and (not mark.rstrip(".").isalpha() or mark.rstrip(".") in currency_words())


def is_padded(numeral: str) -> bool:
    """Whether it is all digits and has a leading zero, as identifiers do."""
    return len(numeral) > 1 and numeral[0] == "0" and numeral.isdigit()


def _reversed_before(text: str, start: int) -> str:
    return text[max(0, start - _REACH) : start][::-1]


def _is_currency(reversed_word: str | None) -> bool:
    return reversed_word is None or reversed_word[::-1] in currency_words()


def _is_before_an_amount(minus: re.Match[str], numeral: str) -> bool:
    if minus["letter"]:
        return bool(_CENTS.search(numeral))
    return not minus["code"] or minus["code"] in currency_words()


def _is_linked(text: str, before: str, end: int, is_amount: bool) -> bool:
    """Whether a dash, slash or underscore ties the numeral to more of an identifier."""
    if is_amount:
        return False
    if _LINK_AFTER.match(text, end) or (before.startswith("_") and before[1:2].isalnum()):
        return True
    word = _WORD_BEFORE.match(before, 1)
    return bool(_LINK_BEFORE.match(before)) and not (word and not word[2] and _is_currency(word[1]))


def _is_in_marked_range(text: str, start: int, end: int, only: str | None = None) -> bool:
    """`only` is "low" or "high", to ask about that end alone."""
    for found in _MARKED_RANGE.finditer(text, max(0, start - 2 * _REACH), end + 2 * _REACH):
        if not any(start <= found.end(each) <= end for each in ((only,) if only else ("low", "high"))):
            continue
        unit, last = found["unit"] or "", found["last"] or ""
        if found["again"]:
            is_repeated = is_currency_mark(found["again"]) and (found["currency"] or "").endswith(
                found["again"]
            )
            return is_repeated and bool(
                found["dash"] == "-" or last.startswith(unit) or _SCALE.fullmatch(unit)
            )
        if unit and last.startswith(unit):
            return rises(found["low"], found["high"])
        return bool(_SCALE.fullmatch(unit) and _SCALE.fullmatch(last))
    return False
