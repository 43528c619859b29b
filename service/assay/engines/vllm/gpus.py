"""The machine's NVIDIA cards and driver, as `nvidia-smi` reports them."""

import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

_PATIENCE_SECONDS = 30


class NoReport(Exception):
    """`nvidia-smi` is missing or didn't answer, so nothing is known."""


class DriverFault(NoReport):
    """`nvidia-smi` answered with an error, which is the message."""


@dataclass(frozen=True, kw_only=True)
class Card:
    index: str
    uuid: str
    name: str
    driver: str
    compute_capability: float | None
    free_mib: int | None
    total_mib: int | None
    """None where the card doesn't say: it shares the host's memory, or it is split with MIG."""

    def __str__(self) -> str:
        return f"GPU {self.index} ({self.name})"


@dataclass(frozen=True)
class CardUser:
    """A process that holds memory on a card."""

    pid: int
    name: str


def any_card() -> bool:
    return _ask("--list-gpus").startswith("GPU ")


def cards() -> list[Card]:
    capabilities: dict[str, float | None] = {}
    with suppress(DriverFault):  # Older drivers refuse the whole query over this one field.
        for uuid, capability in _table("--query-gpu", "uuid", "compute_cap"):
            capabilities[uuid] = float(capability) if re.fullmatch(r"\d+\.\d+", capability) else None
    found = []
    fields = ("index", "uuid", "driver_version", "memory.used", "memory.free", "name")
    for index, uuid, driver, used, free, name in _table("--query-gpu", *fields):
        known = used.isdecimal() and free.isdecimal()
        card = Card(
            index=index,
            uuid=uuid,
            name=name,
            driver=driver,
            compute_capability=capabilities.get(uuid),
            free_mib=int(free) if known else None,
            # `memory.total` also counts what the driver reserves, which CUDA, and so vLLM, never sees.
            total_mib=int(used) + int(free) if known else None,
        )
        found.append(card)
    return found


def processes_on(card: Card) -> list[CardUser]:
    """In a container, or under WSL, the list can be empty although the card is in use."""
    found = []
    with suppress(NoReport):
        for uuid, pid, name in _table("--query-compute-apps", "gpu_uuid", "pid", "process_name"):
            if uuid == card.uuid and pid.isdecimal():
                found.append(CardUser(int(pid), name))
    return found


def newest_cuda() -> int | None:
    """The major version of CUDA that can run. NVIDIA's compatibility package raises it over the driver's."""
    with suppress(NoReport):
        if match := re.search(r"CUDA Version: (\d+)\.", _ask()):
            return int(match[1])
    return None


def select(among: Sequence[Card], wanted: str) -> list[Card]:
    """The cards that a list such as CUDA_VISIBLE_DEVICES names, by position or by the start of a UUID.

    As in CUDA, the list ends at the first entry that names no card: `1,7,0` on two cards is just the second.
    """
    chosen = []
    for entry in map(str.strip, wanted.split(",")):
        matches = []
        for position, card in enumerate(among):
            if entry == str(position) or (entry.startswith("GPU-") and card.uuid.startswith(entry)):
                matches.append(card)
        if len(matches) != 1:
            break
        chosen += matches
    return chosen


def _table(query: str, *fields: str) -> list[list[str]]:
    """Only the last field may hold a comma: `nvidia-smi` quotes nothing."""
    rows = []
    for line in _ask(f"{query}={','.join(fields)}", "--format=csv,noheader,nounits").splitlines():
        cells = line.split(", ", len(fields) - 1)
        if len(cells) == len(fields):  # Warnings come on the same stream.
            rows.append([cell.strip() for cell in cells])
    return rows


def _ask(*arguments: str) -> str:
    try:
        run = subprocess.run(
            ["nvidia-smi", *arguments],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
        )
    except OSError as error:
        raise NoReport("nvidia-smi is not on PATH") from error
    except subprocess.TimeoutExpired as error:
        raise NoReport(f"nvidia-smi gave no answer in {_PATIENCE_SECONDS} s") from error
    # It also exits with an error when there is no card, and when one card among others is damaged.
    if run.returncode != 0 and not re.search(r"GPU-|No devices", run.stdout):
        raise DriverFault(" ".join(f"{run.stdout} {run.stderr}".split()).rstrip("."))
    return run.stdout
