"""Each contract version is lowered once, and checked by the library that will enforce it."""

from collections.abc import Mapping
from functools import lru_cache

from llguidance import LLMatcher

from assay.contracts.contract import Contract
from assay.contracts.outline import written_part
from assay.contracts.problems import Problem, UnusableContract
from assay.contracts.shapes import Shape
from assay.extras import has_extra
from assay.grammar.json_schema import lower_to_schema
from assay.grammar.lowering import lower
from assay.grammar.printed import repair_grammar
from assay.settings import Backend
from assay.telemetry import grammars


def grammar_for(contract: Contract, backend: Backend) -> str:
    """The grammar of a first attempt. The same bytes every time, which XGrammar's own cache relies on."""
    grammars.LOOKUPS.labels(grammars.LABELS.label(contract.reference)).inc()
    return _compiled(contract, backend)


@lru_cache(maxsize=256)
def _compiled(contract: Contract, backend: Backend) -> str:
    with grammars.COMPILE_SECONDS.labels(grammars.LABELS.label(contract.reference)).time():
        if backend is Backend.JSON_SCHEMA:
            return lower_to_schema(written_part(contract.schema))
        grammar = lower(contract.schema, backend)
        fault = fault_in(grammar, backend)
    if fault:
        message = f"{backend} can't hold this schema as a grammar ({fault}). Split it into smaller contracts."
        raise UnusableContract(Problem(contract.shape.pointer, message))
    return grammar


def grammar_of_fields(fields: Mapping[str, Shape], backend: Backend) -> str:
    """For some of a contract's fields, by pointer, with values as free as in a first attempt."""
    return _lowered_fields(tuple(fields.items()), backend)


@lru_cache(maxsize=256)
def _lowered_fields(fields: tuple[tuple[str, Shape], ...], backend: Backend) -> str:
    return repair_grammar(dict(fields), backend, None)


def fault_in(grammar: str, backend: Backend) -> str | None:
    """Why the backend would refuse the grammar.

    XGrammar's library needs torch. Without it, llguidance reads the Lark and the engine has the last word.
    """
    if backend is Backend.JSON_SCHEMA:
        return None  # Only the server can tell.
    if backend is Backend.XGRAMMAR and has_extra("xgrammar"):
        import xgrammar

        try:
            xgrammar.Grammar.from_lark(grammar)
        except RuntimeError as error:
            return _first_line(str(error))
        return None
    return _first_line(LLMatcher.validate_grammar(LLMatcher.grammar_from_lark(grammar))) or None


def _first_line(message: str) -> str:
    return message.partition("\n")[0][:200]
