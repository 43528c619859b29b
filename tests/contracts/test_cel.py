from decimal import Decimal

import pytest
from cel_expr_python import cel
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.contracts.cel.budget import MAX_STEPS, Budget, OverBudget
from assay.contracts.cel.evaluator import Evaluator
from assay.contracts.cel.syntax import parse
from assay.contracts.cel.values import EvaluationError, to_json


def evaluate(source, data=None, **variables):
    variables["data"] = data
    return to_json(Evaluator(variables, Budget.for_reading(variables)).result(parse(source)))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("0.1 + 0.2", Decimal("0.3")),
        ("'é😀' != '' ? - 0.10000000000000000000001 : .5e-3", Decimal("-0.10000000000000000000001")),
        ("'é😀' == '' ? 1 :\n .5e-3", Decimal("0.0005")),
        ("--1.5", Decimal("1.5")),
        ("---1.5", Decimal("-1.5")),
        ("-(-1.5)", Decimal("1.5")),
        ("2 -1.5", Decimal("0.5")),
        ("9223372036854775807 + 1", 2**63),
        ("-9223372036854775808 - 1u", -(2**63) - 1),
        ("7 / 2", Decimal("3.5")),
        ("1 / 3", Decimal("0." + "3" * 34)),
        ("-7 % 2", -1),
        ("5.5 % 2", Decimal("1.5")),
        ("[round(2.5), round(-2.5), round(1250, -2), int(-1.9), abs(-2)]", [3, -3, 1300, -1, 2]),
        ("[sum([]), min([]), max([1, 2.5])]", [0, None, Decimal("2.5")]),
        ("[approx(1, 2, 1), approx(1, 2.01, 1)]", [True, False]),
        ("[2.0 in [1, 2], true in [1], 1 == true, [1] == [1.0]]", [True, False, False, True]),
        ("[unique([1, 1.0]), unique([1, true, '1']), unique([{'a': null}, {}])]", [False, True, False]),
        ("[1, 2, 3].map(i, i > 1, i * 2)[1.0]", 6),
        ("size('a\\u0000ü')", 3),
        ("[string(1.50), string(1 / 4), string(true), string(1e3)]", ["1.50", "0.25", "true", "1000"]),
        ("timestamp('2026-01-31') + duration('1h30m')", "2026-01-31T01:30:00Z"),
        ("upper(trim(' abc ')).substring(0, 2)", "AB"),
    ],
)
def test_an_expression_has_its_exact_value(source, expected):
    assert repr(evaluate(source)) == repr(expected)


@pytest.mark.parametrize(
    "source",
    [
        "1 / 0",
        "null + 1",
        "null > 0",
        "true + 1",
        "sum([1, null])",
        "[1][1]",
        "[1][-1]",
        "[1][0.5]",
        "[1, 2][true]",
        "{'a': 1}['b' + '']",
        "{'a': 1, 'a': 2}",
        "size({1: 'a', 1.0: 'b'})",
        "{1: 'a record has no such key'}",
        "double('1e999999999')",
        "round(1, 1000000000)",
        "valid_id('os' + '', '1')",
        "timestamp('9999-12-31') + duration('48h')",
        "duration('999999999999h')",
        "[1].all(i, i)",
    ],
)
def test_an_expression_with_no_value_is_an_error(source):
    with pytest.raises(EvaluationError):
        evaluate(source)


@pytest.mark.parametrize(
    ("text", "token", "found"),
    [
        ("RUN-71", "RUN-7", False),
        ("RUN-71, then run-7.", "RUN-7", True),
        ("RUN-7-1 RUN-7.5 PRE-RUN-7 RUN-7_b", "RUN-7", False),
        ("an outage-related ticket", "outage", True),
        ("outages", "outage", False),
        ("ALL\n\u00a0users", "all users", True),
        ("STRASSE", "straße", True),
        ("注文RUN-7は失敗", "RUN-7", True),
        ("a\0RUN-7", "RUN-7", True),
        ("a b", " ", False),
    ],
)
def test_a_token_is_found_only_whole(text, token, found):
    assert evaluate("has_token(document, data)", token, document=text) is found


@pytest.mark.parametrize(
    "source",
    [
        "['ab']" + ".map(s, s + s + s + s)" * 20,
        "[[1]]" + ".map(s, s + s + s + s)" * 20,
        "[1]" + ".map(s, [s, s, s, s])" * 20,
        "[1]" + ".map(s, {'a': s, 'b': s, 'c': s})" * 20,
        "[9.7]" + ".map(n, n * n * n * n)" * 20,
        "data.exists(a, data.exists(b, a + b < 0)) || true",
    ],
)
def test_runaway_growth_runs_out_of_budget(source):
    with pytest.raises(OverBudget):
        Evaluator({"data": list(range(1000))}, Budget(50_000)).result(parse(source))


def test_a_value_nested_past_the_stack_is_an_error():
    source = "[1]" + f".map(s, {'[' * 22}s{']' * 22})" * 28 + " == [1]"
    with pytest.raises(OverBudget):
        Evaluator({"data": None}, Budget(MAX_STEPS)).holds(parse(source))


def test_a_pattern_cannot_backtrack():
    assert evaluate("data.matches('^(a+)+$')", "a" * 10_000 + "b") is False


def test_long_lists_catalogs_and_documents_fit_the_budget():
    rows = [{"sku": f"S-{n}", "qty": 3, "price": Decimal("0.10")} for n in range(2000)]
    skus = [f"S-{n}" for n in range(20_000)]
    source = """sum(data.map(i, i.qty * i.price)) == 600 && unique(data.map(i, i.sku))
        && data.all(i, i.sku in catalogs.map(c, upper(c)) && has_token(document, i.sku)
                       && lower(document).contains(lower(i.sku)))"""
    assert evaluate(source, rows, catalogs=skus, document=" ".join(skus)) is True


def test_a_long_document_can_be_searched_many_times():
    searches = (
        "has_token(document, 'run-7') && lower(document).contains('run-7') && document.matches('RUN-[0-9]+')"
    )
    source = " && ".join([searches] * 4 + ["document.startsWith('Small')"] * 20)
    assert evaluate(source, None, document="Small print. " * 77_000 + "RUN-7") is True


def test_the_budget_grows_with_what_is_read_up_to_a_ceiling():
    small, large, vast = (
        Budget.for_reading({"rows": [{"n": 1}] * n}).steps_left for n in (10, 10_000, 100_000)
    )
    assert Budget.for_reading({"document": "a" * 10**6}).steps_left < small
    assert small * 2 < large < vast == MAX_STEPS


@pytest.mark.parametrize(
    "source",
    [
        *("false < true", "true <= false", "true > false", "false >= false", "true < 1"),
        *(f"double('{text}')" for text in ("1e3", "-2.5E-1", ".5", "5.", "+1", "1e", "e3", ".", "1,5", "")),
        *(f"int('{text}')" for text in ("1.9", "1.0", "1e3", "-12", "+12", "007", "1_0", "0x10", "", "١")),
        *(f"bool('{text}')" for text in ("1", "t", "true", "True", "TRUE", "0", "f", "FALSE", "tRUE", "yes")),
        *("bool(true)", "bool(null)", "int(-1.9)", "double(2)", "string(false)", "string(-12)"),
        "int(timestamp('2009-02-13T23:31:30.9Z'))",
        "int(timestamp('1969-12-31T23:59:59.5Z'))",
        "int(timestamp('2009-02-14T05:01:30+05:30'))",
        "string(timestamp(1234567890))",
        "string(timestamp(timestamp('2009-02-13T23:31:30Z')))",
        "timestamp(99999999999999) > timestamp(0)",
        "timestamp('2026-01-01T01:00:00+01:00') == timestamp('2026-01-01T00:00:00Z')",
        *(f"duration('{text}') == duration('1.5ms')" for text in ("1500us", "1500000ns", ".0015s", "+1.5ms")),
        *(
            f"duration('{text}') < duration('1s')"
            for text in ("0", "-0", "1.s", "-1h1m", "1", "1d", "1h-1m", "")
        ),
        "string(duration(duration('1h30m')))",
        *("{1: 'a', 2: 'b'}[2]", "{1: 'a'}[3]", "{1: 'a'}[1u]", "{1: 'a'}[1.0]", "{1: 'a'}[1.5]"),
        *("{true: 'a', 1: 'b'}[true]", "{true: 'a'}[1]", "size({0: 1, false: 2, '0': 3})"),
        *("1 in {1: 'a'}", "1.0 in {1: 'a'}", "2 in {1: 'a'}", "1 in {true: 'a'}", "true in {1: 'a'}"),
        *("size({1.5: 'a'})", "size({null: 'a'})", "size({[1]: 'a'})"),
        *("{1: 'a'} == {1: 'a'}", "{1: 'a'} == {true: 'a'}", "{1: 2, 3: 4}.all(k, k % 2 == 1)"),
        *("{true: 1}.exists(k, k)", "[1, 2] + [3] == [1, 2, 3]", "'Z' < 'a'", "size('é😀')", "1 == 'a'"),
    ],
)
def test_a_standard_definition_agrees_with_the_reference_runtime(source):
    reference = cel.NewEnv().compile(source, disable_check=True).eval(data={})
    if reference.type() == cel.Type.ERROR:
        with pytest.raises(EvaluationError):
            evaluate(source)
    else:
        value = evaluate(source)
        assert (value, type(value) is bool) == (reference.value(), reference.type() == cel.Type.BOOL)


def _joined(parts, operators):
    return st.tuples(parts, st.sampled_from(operators), parts).map(lambda each: f"({' '.join(each)})")


_NUMBERS = st.recursive(
    st.sampled_from(["-3", "0", "1", "7", "data[1]", "data[9]", "size(data)"]),
    lambda inner: _joined(inner, ["+", "-", "*", "%"]),
    max_leaves=3,
)
_LOOPS = st.builds(
    str.format,
    st.sampled_from(
        [
            "data.all(i, 6 % i < {})",
            "data.exists(i, 6 % i < {})",
            "data.exists_one(i, i < {})",
            "data.filter(i, i < {}) == [0]",
            "({} in data.map(i, i - 1))",
        ]
    ),
    _NUMBERS,
)
_CONDITIONS = st.recursive(
    _joined(_NUMBERS, ["==", "!=", "<", ">="]) | _LOOPS,
    lambda inner: _joined(inner, ["&&", "||"]) | inner.map("!({})".format),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(_CONDITIONS)
def test_logic_loops_and_errors_agree_with_the_reference_runtime(source):
    data = [4, 0, 2]
    reference = cel.NewEnv(variables={"data": cel.Type.DYN}).compile(source).eval(data={"data": data})
    if reference.type() == cel.Type.BOOL:
        assert evaluate(source, data) is reference.value()
    else:
        with pytest.raises(EvaluationError):
            evaluate(source, data)
