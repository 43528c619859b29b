"""The part of a tenant's extractions that a caller may know of, as a value and as SQL."""

from dataclasses import dataclass, replace
from typing import Any, Self

from assay.store.rows import ExtractionRow
from assay.store.tables import HAS_SUBMITTER


@dataclass(frozen=True)
class Reach:
    """With no limit, it is all that the tenant has."""

    tenant: str
    contracts: frozenset[str] | None = None
    """Only what is under these names, where `inline` is every inline contract."""
    submitter: str | None = None
    """Only the extractions whose `submitted_by` is this."""

    @staticmethod
    def of(within: "Reach | str") -> "Reach":
        """A tenant's name stands for all that it has, which is what the command line reaches."""
        return Reach(within) if isinstance(within, str) else within

    @property
    def is_whole(self) -> bool:
        return self.contracts is None and self.submitter is None

    def has_contract(self, name: str) -> bool:
        return self.contracts is None or name in self.contracts

    def has_extraction(self, row: ExtractionRow) -> bool:
        return (
            row.tenant == self.tenant
            and self.has_contract(row.contract_name)
            and self.submitter in (None, row.submitted_by)
        )

    def under(self, name: str | None) -> Self:
        """What is left after a filter by contract. That is nothing, if the name is out of reach."""
        if name is None:
            return self
        return replace(self, contracts=frozenset([name] if self.has_contract(name) else []))

    def by_contract(self) -> list[Self]:
        """Parts that together make the whole, each with at most one name.

        An index gives one name's rows in the order of their ids, but not those of several names. So a list
        takes a page from each part and merges them, and never walks through other contracts' rows.
        """
        if self.contracts is None:
            return [self]
        return [self.under(name) for name in sorted(self.contracts)]

    def conditions(self, columns: Any) -> list[Any]:
        """`has_extraction` as SQL, on the columns of `extractions` or of a table that repeats them."""
        conditions = [columns.tenant == self.tenant]
        if self.contracts is not None:
            conditions.append(columns.contract_name.in_(sorted(self.contracts)))
        if self.submitter is not None:
            conditions += [columns.submitted_by == self.submitter, HAS_SUBMITTER]
        return conditions
