"""The contracts that ship with Assay."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from assay.contracts.contract import Contract, build_contract
from assay.contracts.files import read_written
from assay.contracts.names import parse_reference

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout keeps them at its root.
BUNDLED_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]


@cache
def bundled_contracts() -> Mapping[str, Mapping[int, Contract]]:
    """Every version of every bundled contract, by name and then by version."""
    found: dict[str, dict[int, Contract]] = {}
    for path in sorted(BUNDLED_ROOT.glob("schemas/*/v*.yaml")):
        name, version = path.parent.name, int(path.stem.removeprefix("v"))
        found.setdefault(name, {})[version] = build_contract(read_written(path), name=name, version=version)
    return found


def find_bundled(reference: str) -> Contract | None:
    """By `name@version`, or by `name` for the latest version."""
    name, version = parse_reference(reference)
    versions = bundled_contracts().get(name, {})
    return versions.get(version or max(versions, default=0))
