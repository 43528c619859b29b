"""Whether a printed label names a field, across synonyms and languages.

A label and a field's name are each reduced to terms. `Rechnungsdatum` and `invoice_date` both come to
INVOICE and DATE. A word that the vocabulary lacks stands for itself, so `Policy no.` fits `policy_number`.
"""

from assay.evidence.naming.fields import FieldName, name_of, terms_in_names
from assay.evidence.naming.fitting import fit, fit_of_terms
from assay.evidence.naming.phrases import terms_of
from assay.evidence.naming.terms import Term, Terms

__all__ = ["FieldName", "Term", "Terms", "fit", "fit_of_terms", "name_of", "terms_in_names", "terms_of"]
