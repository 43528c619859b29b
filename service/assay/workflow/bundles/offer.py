"""The contracts that a bundle is split among, and the inputs that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from assay import pointers
from assay.contracts.contract import Contract
from assay.contracts.names import learning_name
from assay.contracts.problems import InvalidInputs, Problem
from assay.jsonvalues import JsonObject
from assay.store.bundles import BundleRow, StoredContract
from assay.workflow.contracts.registry import Contracts
from assay.workflow.refusals import Invalid

MAX_CONTRACTS = 32


@dataclass(frozen=True)
class Offer:
    contracts: Sequence[Contract]

    @classmethod
    async def of(cls, bundle: BundleRow, registry: Contracts) -> Self:
        """The very versions that were live when the bundle was submitted."""
        return cls([await registry.load(bundle.tenant, **each) for each in bundle.contracts])

    def named(self, reference: str) -> Contract:
        """The one that a reviewer means by `name` or `name@version`."""
        for contract in self.contracts:
            if reference in (contract.reference, self.type_of(contract)):
                return contract
        known = ", ".join(each.reference for each in self.contracts)
        raise Invalid(f"The bundle has no contract {reference[:80]!r}. Name one of {known}.")

    def type_of(self, contract: Contract | None) -> str:
        """What a reviewed document teaches under. That it fits no contract is known only of this very set."""
        if contract is not None:
            return learning_name(contract.name, contract.digest)
        types = " ".join(sorted(map(self.type_of, self.contracts)))
        return f"none of {sha256(types.encode()).hexdigest()}"

    def require_distinct(self) -> None:
        types = [self.type_of(each) for each in self.contracts]
        if twice := next((each for each in types if types.count(each) > 1), None):
            raise Invalid(f"{twice} is given twice. Give each contract once, in one version.")

    def require_known(self, inputs: JsonObject) -> None:
        for name in inputs:
            if not any(contract.inputs_shape.child(name) for contract in self.contracts):
                message = "None of the contracts takes this input."
                raise InvalidInputs(Problem(pointers.join("/inputs", name), message))


def stored_form(contract: Contract) -> StoredContract:
    return StoredContract(name=contract.name, version=contract.version, digest=contract.digest)


def require_count(contracts: Sequence[object]) -> None:
    if not 1 <= len(contracts) <= MAX_CONTRACTS:
        raise Invalid(
            f"A bundle takes from 1 to {MAX_CONTRACTS} contracts, and this one has {len(contracts)}."
        )


def inputs_for(contract: Contract, inputs: JsonObject) -> JsonObject:
    """A bundle has one set of inputs, of which each contract gets those that it declares."""
    return {name: value for name, value in inputs.items() if contract.inputs_shape.child(name)}
