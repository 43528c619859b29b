"""What a run of tokens is like as a whole. The span model scores one token at a time, and can't see this."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from assay.readers.layout.features import TokenRun, Tokens

_UNSEEN = 0.5
"""Added to the weight of the reviews that show a trait, so that no form is ruled out."""
_LENGTH_SPREAD = 0.4
"""Of a length's logarithm. A run that is half as long again as a reviewed value is 0.6 like it."""
_LEAST_DEVIATION = 0.1
"""Added to the standard deviation of the reviewed lengths' logarithms, which is 0 for a single review."""
_ODD_LENGTH_COST, _MOST_DEVIATIONS = 0.01, 3
"""A run loses this share of its chance for each squared deviation from the usual length, so up to 9%. That
changes few readings, but the model is asked about a value that is far longer or shorter than the others."""


class Form(NamedTuple):
    log_length: float
    has_several_lines: bool
    is_a_date: bool
    """`24 MAR 18` is, and neither `MAR 18` nor `24 MAR 18 10:15` is."""
    closes_its_brackets: bool


def form_of(run: TokenRun, tokens: Tokens) -> Form:
    text = tokens.text_of(run)
    return Form(math.log(len(text)), "\n" in text, run in tokens.dates, text.count("(") == text.count(")"))


def towards_forms(
    chances: Mapping[TokenRun, float], tokens: Tokens, reviewed: Sequence[tuple[Form, float]]
) -> dict[TokenRun, float]:
    """The chances, moved towards the runs that are formed like these weighted reviewed values."""
    forms = {run: form_of(run, tokens) for run in chances}
    moved = {run: chance * _likeness(forms[run], reviewed) for run, chance in chances.items()}
    scale = sum(chances.values()) / (sum(moved.values()) or 1)
    lengths = [form.log_length for form, _ in reviewed]
    usual = statistics.fmean(lengths)
    deviation = math.sqrt(statistics.fmean((each - usual) ** 2 for each in lengths)) + _LEAST_DEVIATION
    for run, form in forms.items():
        oddness = min(abs(form.log_length - usual) / deviation, _MOST_DEVIATIONS)
        moved[run] *= scale * (1 - _ODD_LENGTH_COST * oddness**2)
    return moved


def _likeness(form: Form, reviewed: Sequence[tuple[Form, float]]) -> float:
    """As in naive Bayes: the product, over its traits, of the weight of the reviews that share each."""
    length = lines = date = brackets = _UNSEEN
    for other, weight in reviewed:
        length += weight * math.exp(-(((form.log_length - other.log_length) / _LENGTH_SPREAD) ** 2) / 2)
        lines += weight * (form.has_several_lines == other.has_several_lines)
        date += weight * (form.is_a_date == other.is_a_date)
        brackets += weight * (form.closes_its_brackets == other.closes_its_brackets)
    return length * lines * date * brackets
