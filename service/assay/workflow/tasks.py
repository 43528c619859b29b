"""The one way in which a tenant's document becomes a task for the pipeline.

| Who asks    | Gate                    | Examples up to          | The document's own copies |
|-------------|-------------------------|-------------------------|---------------------------|
| A run       | The policy's            | The bound's cutoff      | May be examples           |
| Evaluation  | The policy's, no audits | The bound's cutoff      | Left out                  |
| Calibration | As if calibrated        | The snapshot's cutoff   | Left out                  |
| A replay    | None                    | The latest review       | Left out                  |
"""

from dataclasses import dataclass
from functools import cached_property

from assay.contracts.contract import Contract
from assay.documents.document import Document, DrawPage
from assay.documents.reader import FileReader
from assay.jsonvalues import JsonObject
from assay.learning.gate import Gate
from assay.learning.snapshot import Cutoff
from assay.store import files
from assay.store.database import Database
from assay.task import Task, Validator
from assay.workflow.access.keys import Access
from assay.workflow.contracts.registry import Contracts
from assay.workflow.learning.classifiers import Classifiers
from assay.workflow.learning.examples import Examples


@dataclass(frozen=True)
class TaskBuilder:
    database: Database
    access: Access
    contracts: Contracts
    reader: FileReader

    @cached_property
    def _classifiers(self) -> Classifiers:
        return Classifiers(self.database, self.contracts)

    async def build(
        self,
        tenant: str,
        contract: Contract,
        document: Document,
        inputs: JsonObject,
        *,
        gate: Gate,
        cutoff: Cutoff | None,
        without_copies: bool,
        validator: Validator | None = None,
        extraction_id: str | None = None,
    ) -> Task:
        """The task, with the tenant's cache salt and what its reviewed documents say of this one.

        A `cutoff` limits those to what a snapshot was trained on. Whoever measures accuracy asks for them
        `without_copies`, or a labelled document would be shown its own answer. `extraction_id` says whose
        file has the document's pages, which a contract with `images` needs.
        """
        reviewed = await Examples(self.database, self.contracts).similar(
            tenant,
            contract,
            document.text,
            up_to=cutoff.last_serial if cutoff else None,
            before=cutoff.last_id if cutoff else None,
            without_copies=without_copies,
        )
        rankings = await self._classifiers.rank(
            tenant, contract, document.text, cutoff=cutoff, without_copies=without_copies
        )
        return Task(
            contract=contract,
            document=document,
            draw_page=await self._pages_of(extraction_id)
            if contract.definition.images and document.pages
            else None,
            inputs=inputs,
            validator=validator,
            reviewed=reviewed,
            rankings=rankings,
            gate=gate,
            cache_salt=await self.access.cache_salt(tenant),
        )

    async def _pages_of(self, extraction_id: str | None) -> DrawPage | None:
        """None if the file has just been erased. The extraction then fails, and is not read as text alone."""
        file = await self.database.read(files.file_of, extraction_id) if extraction_id else None
        return self.reader.pages_of(file) if file else None
