"""The fitted weights of confidence, as a stored snapshot holds them."""

from typing import NotRequired, TypedDict

from assay.learning.confidence import FieldFeatures, RecordFeatures, Scorer


class StoredScorer(TypedDict):
    weights: dict[str, float]
    """By the feature's name, and then each field's own weight by its `field_key`."""
    record_weights: dict[str, float]
    calibrated: bool
    prefers_the_model: NotRequired[bool]


def stored_scorer(scorer: Scorer) -> StoredScorer:
    weights, of_record = scorer.weights, scorer.record_weights
    return StoredScorer(
        weights={
            "base": weights.base,
            "token_odds": weights.token_odds,
            "agrees": weights.agrees,
            "disagrees": weights.disagrees,
            "layout_odds": weights.layout_odds,
            "layout_doubt": weights.layout_doubt,
            "similarity": weights.similarity,
            "precedent": weights.precedent,
            "is_near_miss": weights.is_near_miss,
            "is_respelled": weights.is_respelled,
            "is_null": weights.is_null,
            "has_evidence": weights.has_evidence,
            "is_repaired": weights.is_repaired,
            "has_finding": weights.has_finding,
            "choice_odds": weights.choice_odds,
            "prose_odds": weights.prose_odds,
            "lacks_tokens": weights.lacks_tokens,
            "is_read_again": weights.is_read_again,
            "is_read_otherwise": weights.is_read_otherwise,
            "many_choices": weights.many_choices,
            "is_repaired_phrase": weights.is_repaired_phrase,
            "fit": weights.fit,
            "is_confirmed": weights.is_confirmed,
            "has_rivals": weights.has_rivals,
            "nearness": weights.nearness,
            "classifier_odds": weights.classifier_odds,
            "classifier_lift": weights.classifier_lift,
            "is_classified": weights.is_classified,
            "classified_odds": weights.classified_odds,
            **scorer.own_weights,
        },
        record_weights={"base": of_record.base, "product_odds": of_record.product_odds},
        calibrated=scorer.calibrated,
        prefers_the_model=scorer.prefers_the_model,
    )


def scorer_from(stored: StoredScorer) -> Scorer:
    left, of_record = dict(stored["weights"]), stored["record_weights"]
    # A feature that a stored snapshot lacks has a weight of 0, since the snapshot was tested without it.
    weights = FieldFeatures(
        base=left.pop("base"),
        token_odds=left.pop("token_odds"),
        agrees=left.pop("agrees"),
        disagrees=left.pop("disagrees"),
        layout_odds=left.pop("layout_odds"),
        layout_doubt=left.pop("layout_doubt"),
        similarity=left.pop("similarity"),
        precedent=left.pop("precedent"),
        is_near_miss=left.pop("is_near_miss"),
        is_respelled=left.pop("is_respelled"),
        is_null=left.pop("is_null"),
        has_evidence=left.pop("has_evidence"),
        is_repaired=left.pop("is_repaired"),
        has_finding=left.pop("has_finding"),
        choice_odds=left.pop("choice_odds", 0.0),
        prose_odds=left.pop("prose_odds", 0.0),
        lacks_tokens=left.pop("lacks_tokens", 0.0),
        is_read_again=left.pop("is_read_again", 0.0),
        is_read_otherwise=left.pop("is_read_otherwise", 0.0),
        many_choices=left.pop("many_choices", 0.0),
        is_repaired_phrase=left.pop("is_repaired_phrase", 0.0),
        fit=left.pop("fit", 0.0),
        is_confirmed=left.pop("is_confirmed", 0.0),
        has_rivals=left.pop("has_rivals", 0.0),
        nearness=left.pop("nearness", 0.0),
        classifier_odds=left.pop("classifier_odds", 0.0),
        classifier_lift=left.pop("classifier_lift", 0.0),
        # Such a snapshot never scored a value of the classifier's, and with 0 it would believe every one.
        is_classified=left.pop("is_classified", -stored["weights"]["base"]),
        classified_odds=left.pop("classified_odds", 1.0),
    )
    return Scorer(
        weights=weights,
        own_weights=left,
        record_weights=RecordFeatures(base=of_record["base"], product_odds=of_record["product_odds"]),
        calibrated=stored["calibrated"],
        prefers_the_model=stored.get("prefers_the_model", False),
    )
