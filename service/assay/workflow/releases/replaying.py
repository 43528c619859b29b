"""Reading a contract's reviewed documents again in two ways, which differ in version, in model or in both."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Self, cast

from assay import pointers
from assay.apart.extracting import extract
from assay.apart.pool import Pool
from assay.concurrency import for_each
from assay.contracts.contract import Contract
from assay.contracts.lineage import Lineage
from assay.contracts.problems import InvalidInputs, UnusableContract
from assay.contracts.translation import Translation
from assay.engines.base import Engine
from assay.engines.vision import require_vision
from assay.evaluation.pair_scoring import PairScorer
from assay.evaluation.paired import MIN_RECORDS, Judgement, Pair, judge
from assay.findings import Code
from assay.jsonvalues import JsonObject
from assay.learning.gate import Gate
from assay.pipeline.outcome import Outcome
from assay.settings import Settings
from assay.store import files
from assay.store.database import Database
from assay.store.formats.releases import StoredReplay, judgement_from, stored_judgement
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.labels import Label, labels_of
from assay.workflow.tasks import TaskBuilder
from assay.workflow.views import View

DEFAULT_RECORDS = 200
MAX_RECORDS = 2000
_ENGINE_SHARE = 4
"""A replay keeps this many times fewer calls in flight than live work may."""


@dataclass(frozen=True)
class Side:
    contract: Contract
    engine: Engine


class Replay(View):
    """Two ways of reading the same reviewed documents. It holds counts, and nothing of any document."""

    old: str
    new: str
    old_model: str
    new_model: str
    left_out: int
    """Reviewed records that a side can't read, such as for want of an input that it requires."""
    judgement: Judgement

    @classmethod
    def from_stored(cls, stored: StoredReplay) -> Self:
        return cls(
            old=stored["old"],
            new=stored["new"],
            old_model=stored["old_model"],
            new_model=stored["new_model"],
            left_out=stored["left_out"],
            judgement=judgement_from(stored["judgement"]),
        )

    def stored(self) -> StoredReplay:
        return StoredReplay(
            old=self.old,
            new=self.new,
            old_model=self.old_model,
            new_model=self.new_model,
            left_out=self.left_out,
            judgement=stored_judgement(self.judgement),
        )

    @property
    def summary(self) -> str:
        found = self.judgement
        records = f"{found.records.records} reviewed records"
        if found.verdict == "too_few":
            left_out = f" Another {self.left_out} can't be read by both sides." if self.left_out else ""
            return (
                f"There is too little to go on: {records} could be compared.{left_out} It takes at least "
                f"{MIN_RECORDS}, not counting those that both sides get wholly wrong."
            )
        new, old = (self.new, self.old) if self.new != self.old else (self.new_model, self.old_model)
        counts = f"Of {records}, it is worse on {found.records.worse} and better on {found.records.better}."
        if found.verdict == "no_worse":
            return f"{new} does no worse than {old}, beyond chance. {counts}"
        failed = ", ".join(name for name, test in found.tests.items() if test.failed)
        return f"{new} does worse than {old}, beyond chance, in: {failed}. {counts}"


@dataclass(frozen=True)
class Replayer:
    settings: Settings
    database: Database
    contracts: Contracts
    tasks: TaskBuilder
    pool: Pool

    async def replay(
        self,
        tenant: str,
        old: Side,
        new: Side,
        max_records: int,
        pairs: dict[str, Pair],
        on_progress: Callable[[int], None] = lambda replayed: None,
    ) -> Replay:
        """Replay the latest reviewed records. Nothing is stored, and an outage raises `EngineUnavailable`.

        `pairs` is filled by extraction id as it goes, and what it holds already is not read again.
        """
        for side in (old, new):
            await require_vision(side.contract, side.engine)
        models = [(await side.engine.ready()).model for side in (old, new)]
        replaying = _Replaying(self, tenant, old, new)
        chosen: list[str] = []

        async def replay_one(label: Label) -> None:
            chosen.append(label.id)
            if label.id not in pairs:
                pairs[label.id] = await replaying.pair(label)
                on_progress(len(pairs))

        at_once = max(1, min(old.engine.concurrency, new.engine.concurrency) // _ENGINE_SHARE)
        async with aclosing(replaying.labels(max_records)) as labels:
            await for_each(labels, replay_one, at_once=at_once)
        return Replay(
            old=old.contract.reference,
            new=new.contract.reference,
            old_model=models[0],
            new_model=models[1],
            left_out=replaying.left_out,
            judgement=await asyncio.to_thread(judge, [pairs[id_] for id_ in chosen]),
        )


class _Replaying:
    """One replay, while it is under way."""

    def __init__(self, replayer: Replayer, tenant: str, old: Side, new: Side) -> None:
        self.left_out = 0
        self._replayer = replayer
        self._tenant = tenant
        self._name = old.contract.name
        self._sides = (old, new)
        self._scorers: dict[tuple[int | None, str], PairScorer] = {}

    async def labels(self, most: int) -> AsyncGenerator[Label, None]:
        """Accepted ones, newest first. A document counts once, or the test would take copies for proof."""
        seen = set()
        database, contract = self._replayer.database, self._sides[0].contract
        async for label in labels_of(database, self._tenant, contract, newest_first=True):
            digest = await asyncio.to_thread(_digest, label.text)
            if label.record is None or digest in seen:
                continue
            try:
                scorer = await self._scorer_for(label)  # The version that it was reviewed under must build.
                for each in (scorer.old, scorer.new):
                    await self._replayer.contracts.check_inputs(each.target, _inputs(label, each))
            except (InvalidInputs, UnusableContract):
                self.left_out += 1
                continue
            seen.add(digest)
            yield label
            if len(seen) == most:
                return

    async def pair(self, label: Label) -> Pair:
        scorer = await self._scorer_for(label)
        sides = zip(self._sides, (scorer.old, scorer.new), strict=True)
        old, new = [_own(await self._extract(label, side, _inputs(label, way))) for side, way in sides]
        return await asyncio.to_thread(scorer.pair, label.record or {}, label.unlabelled, old, new)

    async def _extract(self, label: Label, side: Side, inputs: JsonObject) -> Outcome:
        task = await self._replayer.tasks.build(
            self._tenant,
            side.contract,
            await self._replayer.database.read(files.document_of, label.id, label.text),
            inputs,
            # The versions are compared on their checks, and no doubt hides a fault.
            gate=Gate(min_confidence=0),
            cutoff=None,
            without_copies=True,
            extraction_id=label.id,
        )
        return await extract(
            self._replayer.pool, task, side.engine, deadline_seconds=self._replayer.settings.deadline_seconds
        )

    async def _scorer_for(self, label: Label) -> PairScorer:
        key = (label.version, label.digest)
        if key not in self._scorers:
            source = await self._replayer.contracts.load(self._tenant, self._name, *key)
            old, new = [await self._translation(source, side.contract) for side in self._sides]
            self._scorers[key] = PairScorer(old=old, new=new)
        return self._scorers[key]

    async def _translation(self, source: Contract, contract: Contract) -> Translation:
        found = await self._replayer.contracts.translation(self._tenant, source, contract)
        # The fields that they share need no migration.
        return found or await asyncio.to_thread(Translation, Lineage([source], [contract]))


def _own(outcome: Outcome) -> Outcome:
    """Less what other readers put right, which would hide a bad prompt."""
    if outcome.record is None:
        return outcome
    overruled = [path for each in outcome.findings if each.code is Code.CONFLICT for path in each.paths]
    return replace(outcome, record=_blanked(outcome.record, overruled))


def _blanked(record: JsonObject, patterns: Sequence[str]) -> JsonObject:
    for pointer in [at for pattern in patterns for at in pointers.expand(record, pattern)]:
        if pointers.get(record, pointer) is not None:
            record = cast(JsonObject, pointers.put(record, pointer, None))
    return record


def _inputs(label: Label, translation: Translation) -> JsonObject:
    known = translation.target.inputs_shape
    return {name: value for name, value in translation.inputs(label.inputs).items() if known.child(name)}


def _digest(text: str) -> bytes:
    return sha256(text.encode()).digest()
