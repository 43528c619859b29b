"""The checks on a reply that a caller gives. All of the work is here, so that it can be done apart."""

from dataclasses import dataclass

from assay.apart.checking import size_of_check
from assay.checks.run import verify
from assay.contracts.contract import Contract
from assay.documents.document import Document
from assay.jsonvalues import JsonObject, dumps
from assay.settings import Backend
from assay.task import Task
from assay.workflow.contracts.admitting import admit_inline
from assay.workflow.views import verification_of


@dataclass(frozen=True, kw_only=True)
class NewCheck:
    contract: Contract | JsonObject
    """A stored one, or one that is written inline and has yet to be admitted."""
    document: Document
    reply: str
    inputs: JsonObject
    backend: Backend

    @property
    def size(self) -> int:
        inputs = len(dumps(self.inputs))
        if isinstance(self.contract, Contract):
            return size_of_check(self.contract.written, len(self.reply) + inputs, self.document.text)
        return size_of_check(self.contract, len(self.reply) + inputs, self.document.text) + len(
            dumps(self.contract)
        )

    def answer(self) -> str:
        """The JSON of a `Verification`. With a long list in it, even writing that is costly."""
        contract = self.contract
        if not isinstance(contract, Contract):
            contract = admit_inline(contract, self.backend)
        contract.check_inputs(self.inputs)
        task = Task(contract=contract, document=self.document, inputs=self.inputs)
        return verification_of(verify(task, self.reply), contract).to_json()
