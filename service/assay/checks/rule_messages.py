"""What a failed rule says: its author's message, and then the values that it compared."""

from decimal import Decimal

from assay import jsonvalues, pointers
from assay.contracts.cel.evaluator import Comparison, Evaluator
from assay.contracts.cel.syntax import Node, names_in
from assay.contracts.cel.values import Value, to_json
from assay.contracts.definition import OnFail, Rule
from assay.jsonvalues import Json

_MOST_VALUES = 8
_MOST_COMPARISONS = 3
_LONGEST_VALUE = 60
_LONGEST_POINTER = 80


def failure_message(rule: Rule, check: Node, evaluation: Evaluator, record: Json) -> str:
    """Such as `It doesn't add up. It read /net = 100, /tax = 20, /total = 130, and compared 120 with 130.`"""
    opening = rule.message or f"The rule {rule.name} does not hold: {' '.join(str(rule.check).split())}"
    clauses = []
    if paths := evaluation.pointers_read():
        shown = [_field(path, record) for path in paths[:_MOST_VALUES]]
        others = len(paths) - len(shown)
        clauses.append(f"read {', '.join(shown)}" + (f" and {others:,} more" if others else ""))
    if _may_show_sides(rule, check) and (comparisons := evaluation.false_comparisons()):
        clauses.append(f"compared {', '.join(map(_sides, comparisons[:_MOST_COMPARISONS]))}")
    if not clauses:
        return opening
    full_stop = "" if opening.rstrip().endswith((".", "!", "?", "。")) else "."
    return f"{opening.rstrip()}{full_stop} It {', and '.join(clauses)}."


def _may_show_sides(rule: Rule, check: Node) -> bool:
    """A side may be, or give away, a value that the rule looked up.

    The message of a `repair` rule goes to the model, which would just copy an input. And whoever submits a
    document reads its findings, but has no business with the contract's catalogs.
    """
    names = names_in(check)
    return "catalogs" not in names and not ("inputs" in names and rule.on_fail is OnFail.REPAIR)


def _field(path: str, record: Json) -> str:
    return f"{_cut(path, _LONGEST_POINTER) or 'the record'} = {_shown(pointers.get(record, path))}"


def _sides(comparison: Comparison) -> str:
    return f"{_shown(comparison.left)} with {_shown(comparison.right)}"


def _shown(value: Value) -> str:
    if isinstance(value, list):
        return f"a list of {len(value):,}"
    if isinstance(value, dict):
        return "an object"
    plain = to_json(value)
    if isinstance(plain, str):
        return jsonvalues.dumps(_cut(plain, _LONGEST_VALUE))
    if isinstance(plain, int) and not isinstance(plain, bool):
        plain = Decimal(plain)  # Python refuses to print an `int` of thousands of digits.
    return _cut(jsonvalues.dumps(plain), _LONGEST_VALUE)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
