"""Each contract's classifier of choices, kept true to its reviews.

Every document asks the database which examples there are, so one that is erased or corrected by any process
stops teaching at once. The classifier is fitted again only when that list has changed.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

from assay.contracts.contract import Contract
from assay.contracts.names import learning_name
from assay.evidence.embeddings.messages import MessageEncoder, message_encoder
from assay.evidence.struck import without_struck
from assay.learning.choices.fields import choice_fields, is_message
from assay.learning.choices.ranking import TEACHING_REVIEWS, Ranking
from assay.learning.reviewed import MAX_CHARACTERS
from assay.learning.snapshot import Cutoff
from assay.store import examples, meanings
from assay.store.database import Database, DatabaseUnavailable
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.versions import as_reviewed

if TYPE_CHECKING:  # NumPy takes 30 MB, so these are imported only for a contract that has a choice.
    from assay.learning.choices.classifier import Classifier, Sample

_MOST_BYTES = 200 * 2**20
"""Of all the classifiers in a process. One with 1,000 reviews takes about 50 MB."""
_MOST_KEPT = 256
_READ_AT_ONCE = 50


class _Key(NamedTuple):
    tenant: str
    contract: Contract
    cutoff: Cutoff | None
    encoder: MessageEncoder

    @property
    def name(self) -> str:
        return learning_name(self.contract.name, self.contract.digest)


@dataclass(frozen=True)
class _Fitted:
    samples: Mapping[int, "Sample | None"]
    """By serial, the oldest first. None for an example that teaches no choice."""
    classifier: "Classifier"
    size: int


class Classifiers:
    def __init__(self, database: Database, contracts: Contracts) -> None:
        self._database = database
        self._contracts = contracts
        self._fitted = OrderedDict[_Key, _Fitted]()  # The one that was last used comes last.
        self._locks = WeakValueDictionary[_Key, asyncio.Lock]()

    async def rank(
        self, tenant: str, contract: Contract, text: str, *, cutoff: Cutoff | None, without_copies: bool
    ) -> dict[str, Ranking]:
        """What `Task.rankings` holds."""
        fields = choice_fields(contract)
        if not fields or len(text) > MAX_CHARACTERS:
            return {}
        name = learning_name(contract.name, contract.digest)
        serials = await self._database.look_up(meanings.newest_serials, tenant, name, cutoff)
        text = without_struck(text)
        if len(serials) < TEACHING_REVIEWS and not any(each.goes_by_names(text) for each in fields):
            return {}
        if not serials:
            from assay.learning.choices.classifier import rank_by_names

            return await asyncio.to_thread(rank_by_names, fields, text)
        # The English model costs the most, and it takes many choices for some to be hard to tell apart.
        encoder = await asyncio.to_thread(
            message_encoder, with_english=any(each.has_topics for each in fields)
        )
        key = _Key(tenant, contract, cutoff, encoder)
        async with self._locks.setdefault(key, asyncio.Lock()):  # Documents that come together share one fit.
            fitted = self._fitted.get(key)
            if fitted is None or list(fitted.samples) != serials:
                fitted = await self._fit(key, serials, fitted.samples if fitted else {})
            self._keep(key, fitted)
        return await asyncio.to_thread(fitted.classifier.rank, text, without_copies=without_copies)

    async def _fit(self, key: _Key, serials: Sequence[int], known: Mapping[int, "Sample | None"]) -> _Fitted:
        from assay.learning.choices.classifier import Classifier

        samples = {serial: known.get(serial) for serial in serials}
        new = [serial for serial in serials if serial not in known]
        for start in range(0, len(new), _READ_AT_ONCE):
            samples |= await self._samples(key, new[start : start + _READ_AT_ONCE])
        teaching = [each for each in samples.values() if each]
        classifier = await asyncio.to_thread(Classifier, choice_fields(key.contract), teaching, key.encoder)
        return _Fitted(samples, classifier, classifier.size)

    async def _samples(self, key: _Key, serials: Sequence[int]) -> dict[int, "Sample"]:
        from assay.learning.choices.classifier import Sample
        from assay.learning.choices.features import vector_of

        texts, labels = {}, {}
        for row in await self._database.read(examples.load, key.tenant, key.name, serials):
            if reviewed := await as_reviewed(self._contracts, key.tenant, key.contract, row):
                labels[row.serial] = [each.label_of(reviewed) for each in choice_fields(key.contract)]
                if any(each is not None for each in labels[row.serial]):
                    texts[row.serial] = without_struck(reviewed.text)
        found = await self._meanings(
            key.encoder, {at: each for at, each in texts.items() if is_message(each)}
        )

        def sample(serial: int) -> Sample:
            vector = vector_of(texts[serial], found.get(serial, b""), key.encoder)
            return Sample(text=texts[serial], labels=labels[serial], vector=vector)

        return await asyncio.to_thread(lambda: {serial: sample(serial) for serial in texts})

    async def _meanings(self, encoder: MessageEncoder, texts: Mapping[int, str]) -> dict[int, bytes]:
        """By serial. A review is embedded by the first process that needs it, and stored for the others."""
        from assay.learning.choices.features import meanings_of

        if not (texts and encoder.width):
            return {}
        stored = await self._database.read(meanings.load, list(texts), encoder.name)
        missing = {serial: text for serial, text in texts.items() if serial not in stored}
        if not missing:
            return stored
        made = await asyncio.to_thread(meanings_of, list(missing.values()), encoder)
        new = dict(zip(missing, made, strict=True))
        with suppress(DatabaseUnavailable):  # An evaluation may read a database that it can't write to.
            await self._database.write(meanings.keep, new, encoder.name)
        return stored | new

    def _keep(self, key: _Key, fitted: _Fitted) -> None:
        self._fitted[key] = fitted
        self._fitted.move_to_end(key)
        while len(self._fitted) > 1 and (
            len(self._fitted) > _MOST_KEPT or sum(each.size for each in self._fitted.values()) > _MOST_BYTES
        ):
            self._fitted.popitem(last=False)
