"""A labelled set in a temporary service, on the engine that the settings name."""

import random
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from assay import jsonvalues
from assay.cli.waiting import ready_engine
from assay.contracts.contract import Contract
from assay.engines.base import Engine
from assay.evaluation.cache import CachedEngine, ReplyCache
from assay.evaluation.cases import Case, read_cases
from assay.evaluation.matching import Match
from assay.evaluation.run import Evaluation
from assay.settings import Settings
from assay.workflow.access.keys import DEFAULT_TENANT, LOCAL_CALLER
from assay.workflow.learning.evaluating import with_reviews
from assay.workflow.service import Service, open_service

_DEADLINE_SECONDS = 3600


@dataclass(frozen=True)
class LabelledSet:
    cases: list[Case]
    contract: Contract
    service: Service
    engine: Engine
    cache: ReplyCache

    def shuffled(self) -> list[Case]:
        """Files are sorted by source or label, and traffic isn't."""
        return random.Random(0).sample(self.cases, len(self.cases))

    async def teach(self, cases: Sequence[Case], *, calibrate: bool) -> None:
        await self.service.importer.add(LOCAL_CALLER, self.contract, cases, examples_only=True)
        if calibrate:
            engine = CachedEngine(self.engine, self.cache)
            await self.service.calibration.run(DEFAULT_TENANT, self.contract.name, engine)

    async def evaluation(self, cases: Sequence[Case]) -> Evaluation:
        """With all that has been taught."""
        plain = Evaluation(
            contract=self.contract,
            cases=cases,
            reader=self.service.documents.reader,
            match=Match.ALNUM,
            cache=self.cache,
            deadline_seconds=_DEADLINE_SECONDS,
        )
        return await with_reviews(plain, self.service.tasks, DEFAULT_TENANT, await self.engine.ready())


@asynccontextmanager
async def open_set(folder: Path, cache: Path | None) -> AsyncIterator[LabelledSet]:
    """`folder` has a `schema.json` and a `cases.jsonl`. With no `cache`, replies are not kept afterwards."""
    with tempfile.TemporaryDirectory() as data_dir:
        replies = ReplyCache(cache or Path(data_dir, "replies"))
        settings = Settings(data_dir=Path(data_dir), database_url=None, deadline_seconds=_DEADLINE_SECONDS)
        async with open_service(settings) as service, ready_engine(settings) as engine:
            schema = jsonvalues.loads((folder / "schema.json").read_bytes())
            contract, _ = await service.contracts.add(DEFAULT_TENANT, folder.name, 1, schema)
            yield LabelledSet(
                read_cases(folder / "cases.jsonl", contract), contract, service, engine, replies
            )
