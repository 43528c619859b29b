"""Admitting a contract: building it, and proving that the engine's backend can hold its grammar."""

from functools import lru_cache

from assay.contracts.contract import Contract, build_contract
from assay.contracts.names import INLINE
from assay.contracts.rules import refuse_python_rules
from assay.grammar.cache import grammar_for
from assay.jsonvalues import Json, JsonObject, dumps, loads
from assay.settings import Backend


def admit(written: Json, name: str, version: int | None, backend: Backend) -> Contract:
    return _admitted(dumps(written), name, version, backend)


def admit_inline(written: JsonObject, backend: Backend) -> Contract:
    refuse_python_rules(written)
    return admit(written, INLINE, None, backend)


@lru_cache(maxsize=64)
def _admitted(written: str, name: str, version: int | None, backend: Backend) -> Contract:
    contract = build_contract(loads(written), name=name, version=version)
    grammar_for(contract, backend)
    return contract
