"""What is known of how one value was read. Confidence is fitted on this, and none of it quotes the value."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Signals:
    logprob: float | None = None
    """Of the value's least likely token. None where the model didn't write it, or its tokens weren't kept."""
    is_unweighed: bool = False
    """Whether the server gave no logprobs, so that `logprob` is that of a toss-up."""
    choice_logprob: float | None = None
    """Of all the tokens of an enum or a boolean. The rest of the chance is that of the other choices."""
    is_prose: bool = False
    """Whether it is in the model's own words, so that other tokens might have done as well."""
    second_reading: bool | None = None
    """Whether the model gave it again when it was asked for it alone. None if it wasn't."""
    fit: float = 0
    """From −1 to 1: how well its label fits its field."""
    is_confirmed: bool = False
    """Whether its label or a sum says that it is the field's value, and nothing says so of another."""
    has_rivals: bool = False
    """Whether another value stands under a label that fits about as well."""
    is_bare_phrase: bool = False
    """Whether it is a name or an address with no label of its own, so that nothing marks where it ends."""
    choices: int = 0
    """How many an enum or a boolean has."""
    nearness: float = 0
    """How much nearer in meaning the document is to this choice's name than to any other's.

    It is 0 once reviews have taught the classifier, which then says more."""
    classifier_support: float = 0
    """From 0 to 1: how sure the classifier is of this very choice."""
    classifier_lift: float = 0
    """The log-odds of that, less those of a blind guess."""
    is_classified: bool = False
    """Whether the choice is the classifier's, and not the model's."""
    agreement: bool | None = None
    """Whether the model and the layout reader gave the same value. None unless both gave one.

    It is False too where the classifier's choice took the place of the model's."""
    layout_support: float = 0
    """From 0 to 1: how sure the layout reader is of this very value."""
    layout_doubt: float = 0
    """From 0 to 1: how sure it is of another."""
    similarity: float = 0
    """From 0 to 1: how like the document the nearest reviewed one is."""
    precedent: float = 0
    """The same, for the nearest one that has this very value."""
    is_near_miss: bool = False
    """Whether it is almost a reviewed value."""
    is_respelled: bool = False
    """Whether the two readers gave one value in two spellings."""
    is_null: bool = False
    has_evidence: bool = False
    is_repaired: bool = False
    has_finding: bool = False
    """Whether a check found fault with it. A `conflict` or an `unconfirmed_repair` doesn't count."""

    @property
    def overrules_the_model(self) -> bool:
        """Whether it is another reader's value, in place of one that the model gave."""
        return self.agreement is False and (self.is_classified or self.layout_support > self.layout_doubt)
