"""Callers can make contracts freely, but not series."""

MAX_CONTRACT_LABELS = 500
INLINE = "inline"
OTHER = "other"


class ContractLabels:
    def __init__(self) -> None:
        self._own: set[tuple[str, str]] = set()

    def label(self, reference: str, tenant: str = "") -> str:
        """The contract's `name@version`, unless it has to share a label."""
        label = INLINE if reference.startswith(f"{INLINE}@") else reference
        if len(self._own) < MAX_CONTRACT_LABELS:
            self._own.add((tenant, label))
        return label if (tenant, label) in self._own else OTHER
