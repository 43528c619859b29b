"""Moving between versions: the columns `policies.canary`, `promotions.pairs` and `promotions.replay`."""

from typing import Literal, TypedDict

from assay.evaluation.paired import Judgement, Pair, SideScore, SignTest
from assay.store.formats import Fraction


class StoredCanary(TypedDict):
    version: int
    share: Fraction


class StoredSideScore(TypedDict):
    wrong: list[str]
    accepted: bool


class StoredPair(TypedDict):
    fields: list[str]
    old: StoredSideScore
    new: StoredSideScore
    unjudged: int


class StoredSignTest(TypedDict):
    records: int
    old_wrong: int
    new_wrong: int
    better: int
    worse: int
    p_value: Fraction
    threshold: Fraction
    failed: bool


class StoredJudgement(TypedDict):
    verdict: Literal["no_worse", "worse", "too_few"]
    records: StoredSignTest
    wrong_accepted: StoredSignTest
    fields: dict[str, StoredSignTest]
    unjudged: int


class StoredReplay(TypedDict):
    """`Replay`, in the workflow, converts itself to and from this."""

    old: str
    new: str
    old_model: str
    new_model: str
    left_out: int
    judgement: StoredJudgement


def stored_pair(pair: Pair) -> StoredPair:
    old, new = _stored_side(pair.old), _stored_side(pair.new)
    return StoredPair(fields=list(pair.fields), old=old, new=new, unjudged=pair.unjudged)


def pair_from(stored: StoredPair) -> Pair:
    old, new = _side_from(stored["old"]), _side_from(stored["new"])
    return Pair(fields=tuple(stored["fields"]), old=old, new=new, unjudged=stored["unjudged"])


def stored_judgement(judgement: Judgement) -> StoredJudgement:
    return StoredJudgement(
        verdict=judgement.verdict,
        records=_stored_test(judgement.records),
        wrong_accepted=_stored_test(judgement.wrong_accepted),
        fields={name: _stored_test(test) for name, test in judgement.fields.items()},
        unjudged=judgement.unjudged,
    )


def judgement_from(stored: StoredJudgement) -> Judgement:
    return Judgement(
        verdict=stored["verdict"],
        records=_test_from(stored["records"]),
        wrong_accepted=_test_from(stored["wrong_accepted"]),
        fields={name: _test_from(test) for name, test in stored["fields"].items()},
        unjudged=stored["unjudged"],
    )


def _stored_side(side: SideScore) -> StoredSideScore:
    return StoredSideScore(wrong=list(side.wrong), accepted=side.accepted)


def _side_from(stored: StoredSideScore) -> SideScore:
    return SideScore(wrong=tuple(stored["wrong"]), accepted=stored["accepted"])


def _stored_test(test: SignTest) -> StoredSignTest:
    return StoredSignTest(
        records=test.records,
        old_wrong=test.old_wrong,
        new_wrong=test.new_wrong,
        better=test.better,
        worse=test.worse,
        p_value=test.p_value,
        threshold=test.threshold,
        failed=test.failed,
    )


def _test_from(stored: StoredSignTest) -> SignTest:
    return SignTest(
        records=stored["records"],
        old_wrong=stored["old_wrong"],
        new_wrong=stored["new_wrong"],
        better=stored["better"],
        worse=stored["worse"],
        p_value=float(stored["p_value"]),
        threshold=float(stored["threshold"]),
        failed=stored["failed"],
    )
