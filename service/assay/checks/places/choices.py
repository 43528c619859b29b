"""A choice is judged rather than copied. But where its label is printed with one choice, that is it."""

from assay.checks.places import faults
from assay.checks.places.fields import SingleField
from assay.checks.places.page import FormPage
from assay.evidence.folding import fold
from assay.evidence.naming import fit_of_terms
from assay.evidence.naming.fitting import NAMES_IT
from assay.evidence.naming.lexicon import words_in
from assay.evidence.placement import Placement


def place_choice(page: FormPage, field: SingleField) -> Placement:
    choices = {words_in(fold(each)): each for each in field.shape.choices if isinstance(each, str)}
    stated = []
    for statement in page.statements.of_texts:
        words = words_in(page.text[slice(*statement.extent)])
        is_named = statement.label.is_set_off and fit_of_terms(statement.label.terms, field.name) == NAMES_IT
        if is_named and words and words in choices:
            stated.append((choices[words], statement))
    if not stated or any(choice == field.value for choice, _ in stated):
        return Placement(fit=NAMES_IT if len({choice for choice, _ in stated}) == 1 else 0)
    first = stated[0][1]
    rivals = (page.span(first.extent),)
    if field.is_empty:
        return Placement(rivals=rivals, fault=faults.overlooked(field, rivals, first.label))
    return Placement(rivals=rivals, fault=faults.has_a_better_rival(field, rivals, first.label))
