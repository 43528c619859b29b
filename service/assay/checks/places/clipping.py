"""A value that is only part of what is printed in its place, as `Limited` is of `Birchwood Mills Limited`."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from assay.checks.places.fields import Form, SingleField
from assay.checks.places.forms import NAME_WORD, has_sign
from assay.checks.places.page import Fitted, FormPage
from assay.evidence.matches import Extent
from assay.evidence.naming import Term
from assay.evidence.naming.lexicon import IS_UNSPACED, lexicon, words_in
from assay.evidence.naming.phrases import phrases_of
from assay.evidence.placement import CLEAR_FIT

_NAME_GOES_ON = re.compile(rf"(?:(?:[.,]? |[.'-]| ?& ?){NAME_WORD}|\.? ?\({NAME_WORD}\)(?=[ .]*\w))+")
_NAME_BEFORE = re.compile(rf"(?<!\w)\(?{NAME_WORD}(?:[ .'&()-]{{1,4}}{NAME_WORD}){{0,7}}[ .'&()-]{{1,4}}\Z")
_LEGAL_FORM_AFTER = re.compile(r"[ ,.]{1,3}(?:\([^\W\d]{1,12}\) ?)?((?:[^\W\d]+[ ./]{0,2}){1,3})")
_CODE_GOES_ON = re.compile(r"(?: ?[-/] ?[a-z]{0,3}[0-9]\w*)+")
_CODE_BEFORE = re.compile(r"(?:\w*[0-9]\w* ?[-/] ?|\w+[-/])+\Z")
_MORE_GROUPS = re.compile(r"(?: [0-9]{2,5}){1,6}")
_PARTS_OF_NAMES = {
    "first",
    "last",
    "given",
    "family",
    "middle",
    "maiden",
    "nick",
    "short",
    "preferred",
    "user",
}
_IS_A_NAME = re.compile(r"[^0-9:]+").fullmatch
_LONGEST_NAME = 80
_LONGEST_LEGAL_FORM = 12
_MOST_SHARED_WORDS = 2
"""More than this beside every print of a name are a repeated block, with its address."""


def whole_print(
    page: FormPage, field: SingleField, places: Sequence[Fitted], prints: Mapping[str, Sequence[Extent]]
) -> Extent | None:
    """What the value was cut from. None if it is printed whole anywhere that may be its place."""
    if field.form is not Form.TEXT:
        return None
    labelled = [each for each in places if each.fit >= CLEAR_FIT]
    wholes = []
    for place in labelled or places:
        if field.is_party_name or (_is_whole_name(field) and (labelled or field.name.terms == {Term.NAME})):
            whole = _whole_name(page, place)
            if whole == place.extent and page.lines.at(whole[0]).is_run_on:
                whole = _as_every_print_has_it(page, whole, prints[field.path])
        elif Term.NUMBER in field.name.terms and not _asks_for_a_part(field):
            whole = _whole_code(page, place)
        else:
            return None
        if whole == place.extent or _is_shared_out(whole, place.extent, field, prints):
            return None
        wholes.append(whole)
    return wholes[0]


def _whole_name(page: FormPage, place: Fitted) -> Extent:
    """In a short cell, a name takes all the words beside it. In running text, only its legal form."""
    text, (start, end) = page.text, place.extent
    line = page.lines.at(start)
    left, right = line.cell_at(start)
    right = max(end, right)
    if line.is_run_on or right - left > _LONGEST_NAME:
        return start, _with_legal_form(text, end, right)
    left = max(left, text.rfind(":", left, start) + 1)
    before = _NAME_BEFORE.search(text, left, start)
    if before and _is_more_of_a_name(page, before.span(), leads=True):
        start = before.start()
    goes_on = _NAME_GOES_ON.match(text, end, _end_of_name(text, (start, end), right))
    if goes_on and not text[goes_on.end() : right].lstrip(" .").startswith(":"):  # Or it ends in a label.
        end = goes_on.end() if _is_more_of_a_name(page, goes_on.span(), leads=False) else end
    return over_two_lines(page, (start, _with_legal_form(text, end, right)))


def _end_of_name(text: str, name: Extent, cell_end: int) -> int:
    """A comma leads on to the town or the street, unless a lone word is before it or a legal form after."""
    comma = text.find(",", name[1], cell_end)
    if comma < 0:
        return cell_end
    so_far = text[name[0] : comma]
    if has_sign(so_far, "legal_form"):
        return comma
    return cell_end if " " not in so_far or has_sign(text[comma:cell_end], "legal_form") else comma


def _as_every_print_has_it(page: FormPage, name: Extent, prints: Sequence[Extent]) -> Extent:
    """Running text has no cell to show where a name ends, but its prints begin to differ there."""
    if len(prints) < 2:
        return name
    text, (start, end), own = page.text, name, page.span(name).text
    before = _shared_length([text[max(0, at - _LONGEST_NAME) : at].split(" ")[::-1] for at, _ in prints])
    after = _shared_length([text[at : at + _LONGEST_NAME].split(" ") for _, at in prints])

    def belongs(extent: Extent, *, leads: bool) -> bool:
        more = page.span(extent).text
        is_set_alike = more.isupper() == own.isupper() and more.istitle() == own.istitle()
        return is_set_alike and _is_more_of_a_name(page, extent, leads=leads)

    may_have_a_title = own.istitle() and " " in own  # "Professor Odile Varga".
    if before and not may_have_a_title and belongs((start - before, start - 1), leads=True):
        start -= before
    is_ended = has_sign(text[slice(*name)], "legal_form")
    if after and not is_ended and belongs((end + 1, end + after), leads=False):
        end += after
    return start, end


def _shared_length(words_beside_each: Sequence[Sequence[str]]) -> int:
    """Of the words that stand beside every print, with their spaces. Each list has the nearest first."""
    alike = takewhile(lambda words: len(set(words)) == 1, zip(*words_beside_each, strict=False))
    shared = [words[0] for words in alike]
    is_a_space_away = shared[:1] == [""]
    if not is_a_space_away or len(shared[1:]) > _MOST_SHARED_WORDS:
        return 0
    return sum(len(word) + 1 for word in takewhile(str.isalpha, shared[1:]))


def over_two_lines(page: FormPage, name: Extent) -> Extent:
    """A narrow receipt wraps a company's name, and leaves its legal form on a line of its own."""
    line = page.lines.at(name[0])
    if len(line.cells) != 1 or page.text[name[1] : line.end].strip(" ."):
        return name
    above, below = page.lines.above(line), page.lines.below(line)
    if _is_only_a_legal_form(line.text) and above and len(above.cells) == 1 and _IS_A_NAME(above.text):
        return above.end - len(above.text.lstrip()), name[1]
    if below and below.start == line.end + 1 and _is_only_a_legal_form(below.text):
        return name[0], below.start + len(below.text.rstrip(" ."))
    if below and below.start == line.end + 1 and _breaks_a_legal_form(line.text, below.text):
        return name[0], below.end
    return name


def _breaks_a_legal_form(line: str, below: str) -> bool:
    """Chinese, Japanese and Thai break a line at any character, even within 株式会社."""
    if not (IS_UNSPACED(line[-1:]) and IS_UNSPACED(below)):
        return False
    forms = lexicon().signs["legal_form"]
    return any((line[-length:] + below.rstrip(),) in forms for length in range(1, _LONGEST_LEGAL_FORM))


def _is_only_a_legal_form(line: str) -> bool:
    words = words_in(re.sub(r"\(\w{1,12}\)", " ", line))
    forms = lexicon().signs["legal_form"]
    is_one_or_two = words in forms or any(words[:cut] in forms and words[cut:] in forms for cut in (1, 2))
    return is_one_or_two and not re.search(r"[0-9:]", line)


def _with_legal_form(text: str, end: int, limit: int) -> int:
    if found := _LEGAL_FORM_AFTER.match(text, end, limit):
        words = list(re.finditer(r"[^\W\d]+", found[1]))
        for last in reversed(words):
            is_label = text[found.start(1) + last.end() : limit].lstrip(". ").startswith(("no", "reg", ":"))
            if words_in(found[1][: last.end()]) in lexicon().signs["legal_form"] and not is_label:
                return found.start(1) + last.end()
    return end


def _is_more_of_a_name(page: FormPage, extent: Extent, *, leads: bool) -> bool:
    """Words that are no label or title, and no sentence: "Welcome to" is not part of the name after it."""
    folded = page.text[slice(*extent)]
    phrases = phrases_of(words_in(folded))
    if not phrases or any(word.islower() for word in page.span(extent).text.split() if len(word) > 3):
        return False
    words = words_in(folded)
    touching, word = (phrases[-1], words[-1]) if leads else (phrases[0], words[0])
    if not leads and any(words[-1].endswith(sign) for sign, *_ in lexicon().signs["branch"]):
        return False
    if leads and words[:1] in lexicon().signs["greeting"]:
        return False
    is_part = len(word) == 1 or touching.terms == (Term.COMPANY,) or has_sign(folded, "legal_form")
    return is_part or not touching.is_known


def _whole_code(page: FormPage, place: Fitted) -> Extent:
    start, end = place.extent
    goes_on = _CODE_GOES_ON.match(page.text, end)
    if not goes_on and place.fit >= CLEAR_FIT and not (line := page.lines.at(start)).is_run_on:
        goes_on = _MORE_GROUPS.fullmatch(page.text, end, max(end, line.cell_at(start)[1]))
    if goes_on and not any(page.printed.dates_between(end + 1, end + 4)):
        end = goes_on.end()
    if before := _CODE_BEFORE.search(page.text, max(0, start - 40), start):
        is_label = before[0][:-1].isalpha() and phrases_of(words_in(before[0]))[-1].terms == (Term.NUMBER,)
        start = start if is_label else before.start()  # "No-1234" has a label, and "INV-1234" a prefix.
    return start, end


def _is_whole_name(field: SingleField) -> bool:
    return field.key_words[-1:] == ("name",) and _PARTS_OF_NAMES.isdisjoint(field.key_words)


def _asks_for_a_part(field: SingleField) -> bool:
    return bool(re.search(r"(?i)\b(last|first|without|prefix|suffix|only|part)\b", field.shape.description))


def _is_shared_out(
    whole: Extent, own: Extent, field: SingleField, prints: Mapping[str, Sequence[Extent]]
) -> bool:
    """Whether another field has some of the rest, as a branch's name or an invoice's series may."""
    for path, extents in prints.items():
        for start, end in extents if path != field.path else ():
            if start < whole[1] and whole[0] < end and (end <= own[0] or own[1] <= start):
                return True
    return False
