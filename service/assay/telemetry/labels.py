"""Callers can make contracts freely, but not series."""

import json
from contextlib import suppress
from pathlib import Path
from threading import Lock

MAX_CONTRACT_LABELS = 500
INLINE = "inline"
OTHER = "other"


class ContractLabels:
    def __init__(self, journal: Path | None = None) -> None:
        """Processes with one `journal` agree: the contracts that it lists first have their own labels."""
        self.journal = journal
        self._own: set[tuple[str, str]] = set()
        self._sharing: set[str] = set()
        """The tenants that have a contract under `OTHER`."""
        self._lock = Lock()

    def label(self, reference: str, tenant: str = "") -> str:
        """The contract's `name@version`, unless it has to share a label."""
        label = INLINE if reference.startswith(f"{INLINE}@") else reference
        if (tenant, label) not in self._own and tenant not in self._sharing:
            with self._lock:
                self._list(tenant, label)
                self._catch_up()
                self._note(tenant, label)
        return label if (tenant, label) in self._own else OTHER

    def given(self) -> set[tuple[str, str]]:
        """Each tenant with each of its labels."""
        with self._lock:
            self._catch_up()
            return self._own | {(tenant, OTHER) for tenant in self._sharing}

    def _list(self, tenant: str, label: str) -> None:
        if self.journal:
            # On a full disk the processes may disagree, which is no reason to fail an extraction.
            with suppress(OSError), self.journal.open("a") as journal:
                journal.write(f"{json.dumps([tenant, label])}\n")

    def _catch_up(self) -> None:
        if self.journal:
            with suppress(OSError, ValueError):  # The last line may be half written.
                for line in self.journal.read_text().splitlines():
                    self._note(*json.loads(line))

    def _note(self, tenant: str, label: str) -> None:
        if len(self._own) < MAX_CONTRACT_LABELS:
            self._own.add((tenant, label))
        elif (tenant, label) not in self._own:
            self._sharing.add(tenant)
