"""The label before a value, on its own line."""

import re

from assay.evidence.conventions import currency_words
from assay.evidence.labelled.cells import CELL_BREAK, LineOfCells
from assay.evidence.labelled.label import FIGURE, MOST_WORDS, NO_LABEL, ValueLabel, without_percentages
from assay.evidence.naming.lexicon import Words, lexicon, words_in
from assay.evidence.naming.phrases import has_terms, phrases_of, terms_of_words
from assay.evidence.naming.terms import KNOWN, MODIFIERS, PARTIES, SENDER, SORTS, Term, Terms

_REACH = 120  # In characters.
_LONGEST_NAME = 12  # In words.
_LAST_WORDS = 7  # Of a sentence, among which its label is looked for.

# How much of a label's fit is left where it may not be about this value.
IN_A_SENTENCE = 0.8  # "...so the deposit is $500".
_PERHAPS_CUT = 0.7  # "Name", of "State Name".

_AROUND_FIGURES = re.compile(f"({FIGURE.pattern})")
_LABEL_BREAK = re.compile(rf"(:|;|{CELL_BREAK.pattern})")
_ENDS_A_LABEL = frozenset({Term.NAME, Term.DATE, Term.NUMBER, Term.ADDRESS})
_NEED_A_MARK = SORTS - {Term.TOTAL}  # Alone, "Name" or "Date" doesn't say whose.
_TAKE_A_PREPOSITION = {Term.DELIVERY, Term.PAID, Term.DUE, Term.DATE}  # "Dispatched from:" names no seller.


class LabelsBeside:
    def __init__(self, text: str, own_words: Terms) -> None:
        self._text = text
        self._ours = KNOWN | own_words

    def of(self, line: LineOfCells, start: int) -> tuple[ValueLabel, list[str]]:
        """The nearest label on the line, and the figures that come between it and the value."""
        lead = without_percentages(self._text[max(line.start, start - _REACH) : start])
        parts = _AROUND_FIGURES.split(lead)
        stretches, figures = parts[::2], parts[1::2]
        for position in reversed(range(len(stretches))):
            is_a_unit = position > 0 and _is_a_unit(stretches[position])
            if not is_a_unit and (label := self._ending(stretches[position], is_run_on=line.is_run_on)):
                return label, figures[position:]
        return NO_LABEL, []

    def _ending(self, stretch: str, *, is_run_on: bool) -> ValueLabel | None:
        """The label at the end of some words. None if they are all idle, as a currency or a unit is."""
        if len(stretch) < 2 and stretch.isascii():
            return None
        parts = _LABEL_BREAK.split(stretch)
        pieces, breaks = parts[::2], parts[1::2]
        for position in reversed(range(len(pieces))):
            words = words_in(pieces[position])
            if not has_terms(words[-MOST_WORDS:]):
                continue
            is_set_off = position < len(breaks)
            if not is_set_off and len(words) > 2 and lexicon().phrases.get(words[-2:]) == (SENDER,):
                # In "The goods were sent by", the words before the verb don't change whom it names.
                return ValueLabel(frozenset({SENDER}), words[-2:], IN_A_SENTENCE, is_set_off=False)
            follows_colon = position > 0 and breaks[position - 1] == ":"
            is_a_label = len(words) <= MOST_WORDS or (is_set_off and self._is_a_long_name(words))
            if is_a_label and not follows_colon and not is_run_on:
                return ValueLabel(terms_of_words(words), words, is_set_off=is_set_off)
            return self._last_words(words[-_LAST_WORDS:], is_set_off=is_set_off, most=2 if is_run_on else 3)
        return None

    def _is_a_long_name(self, words: Words) -> bool:
        """Whether they are no sentence, however many, since the contract's own names have them all."""
        terms = terms_of_words(words)
        return len(words) <= _LONGEST_NAME and not terms <= KNOWN and terms <= self._ours

    def _last_words(self, words: Words, *, is_set_off: bool, most: int) -> ValueLabel:
        """Where nothing shows where a label starts, it is the last few words that mean something to us."""
        *before, ending = phrases_of(words)
        is_qualified = before and not _TAKE_A_PREPOSITION.isdisjoint(before[-1].terms)
        if is_set_off and words[-1:] in lexicon().alone and ending.length == 1 and not is_qualified:
            return ValueLabel(terms_of_words(words[-1:]), words[-1:])
        last, follows_unknown_word = self._known_ending(words, most)
        terms = terms_of_words(last)
        if last in lexicon().alone:
            return NO_LABEL
        is_sentence = not is_set_off and ending.is_idle and words[-1] not in currency_words()
        may_be_cut = follows_unknown_word and terms <= _NEED_A_MARK
        weight = _PERHAPS_CUT if may_be_cut else IN_A_SENTENCE if is_sentence else 1
        return ValueLabel(terms, last, weight, is_set_off, is_loose=True)

    def _known_ending(self, words: Words, most: int) -> tuple[Words, bool]:
        """At most so many phrases, and whether a word that we don't know stands before them."""
        length, sorts, has_party = 0, set[str](), False
        for phrase in reversed(phrases_of(words)):
            if not self._ours.issuperset(phrase.terms):
                return words[len(words) - length :], True
            # "Excluding tax" is no label without the word before it.
            most += not MODIFIERS.isdisjoint(phrase.terms)
            # In "Name Date" the first is a label whose value is missing.
            starts_another = sorts and _ENDS_A_LABEL.intersection(phrase.terms) - sorts
            ends_before_a_party = has_party and phrase.terms in ((Term.DATE,), (Term.NUMBER,))
            if not most or starts_another or ends_before_a_party:
                break
            most -= not phrase.is_idle
            length += phrase.length
            has_party = not PARTIES.isdisjoint(phrase.terms)
            sorts |= SORTS.intersection(phrase.terms)
        return words[len(words) - length :], False


def _is_a_unit(stretch: str) -> bool:
    """As "items" is in `Total 3 items 31.00`."""
    words = words_in(stretch)
    return words[:1] in lexicon().signs["pieces"] and ":" not in stretch and not has_terms(words[1:])
