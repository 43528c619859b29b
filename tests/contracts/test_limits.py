"""A small contract, or a small value under it, must not cost the validator its stack or minutes of work."""

import subprocess
import sys
from itertools import islice

import pytest

from assay.checks.schema import check_schema
from assay.contracts.contract import build_contract
from assay.contracts.files import parse_contract
from assay.contracts.problems import MAX_PROBLEMS, UnusableContract
from assay.contracts.regexes import written_out
from assay.jsonvalues import MAX_DEPTH, dumps
from support.records import STRING, closed


def ref(number):
    return {"$ref": f"#/$defs/d{number}"}


def chain(links, link, last=STRING):
    definitions = {f"d{number}": link(ref(number + 1)) for number in range(links)}
    return closed(v=ref(0)) | {"$defs": {**definitions, f"d{links}": last}}


def nested(levels, wrap, innermost):
    for _ in range(levels):
        innermost = wrap(innermost)
    return innermost


def sealed(schema):
    return {"allOf": [schema], "unevaluatedProperties": False}


def matching(patterns):
    return closed(**{f"f{number}": STRING | {"pattern": each} for number, each in enumerate(patterns)})


@pytest.mark.parametrize(
    ("written", "limit"),
    [
        (chain(1000, sealed), "The limit is 64"),
        (chain(100, lambda target: {"not": target}), "The limit is 64"),
        (closed(v=nested(30, sealed, closed(a=STRING))), "`unevaluated` keywords take over 100,000 steps"),
        (matching(["^" + "(" * 9 + "a" + "){9}" * 9 + "$"]), "limit of 1,000,000 characters"),
        (matching(rf"^\p{{L}}{{200}}{number}$" for number in range(200)), "over 200,000,000 bytes"),
        (matching([r"\d" * 100_000]), "over 200,000,000 bytes"),
        (closed(**{"k" * 100_000: {"enum": list(range(1000))}}), "limit is 50,000,000"),
        ({"anyOf": [{"required": [f"f{number}"]} for number in range(2000)]}, "limit is 200,000 steps"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_costly_schema_is_refused_with_its_limit(written, limit):
    with pytest.raises(UnusableContract, match=limit):
        build_contract(written)


def test_a_refusal_points_at_the_pattern():
    with pytest.raises(UnusableContract) as refusal:
        build_contract({"schema": closed(v={"not": {"pattern": "((a{999}){999}){999}"}})})
    assert refusal.value.problems[0].path == "/schema/properties/v/not"


def test_a_contract_that_was_stored_loads_though_it_would_now_be_refused():
    written = chain(100, lambda target: target)
    with pytest.raises(UnusableContract, match="The limit is 64"):
        build_contract(written)
    assert check_schema(build_contract(written, is_stored=True).schema, {"v": "x"}) == []


@pytest.mark.parametrize(
    ("pattern", "length"), [("(ab){3}", 6), ("(a{1,2}){3}", 6), (r"[({]\({4}", 5), (r"(\p{L}|b+){2,}", 4)]
)
def test_a_patterns_counts_are_multiplied_out(pattern, length):
    assert written_out(pattern) == length


def test_a_definition_that_many_fields_use_is_worked_out_once():
    uses = {f"f{number}": ref(0) | {"description": str(number)} for number in range(500)}
    definition = closed(**{f"g{number}": STRING for number in range(500)})
    fields = build_contract(closed(**uses) | {"$defs": {"d0": definition}}).schema.fields
    assert (fields["f499"].description, len(fields["f499"].fields())) == ("499", 500)


def test_two_long_enums_are_intersected_by_json_equality():
    one, other = (
        [*range(30_000), True, {"a": 1, "b": [2]}],
        [{"b": [2.0], "a": 1}, *range(60_000, 29_998, -1), 1],
    )
    shape = build_contract(closed(v={"allOf": [{"enum": one}, {"enum": other}]})).schema.fields["v"]
    assert dumps(shape.choices) == '[1,29999,{"a":1,"b":[2]}]'


AMBIGUOUS = closed(v=ref(0)) | {"$defs": {"d0": {"anyOf": [closed(a=ref(0)), closed(a=ref(0)), STRING]}}}


def test_errors_are_listed_unless_their_paths_double_at_each_level():
    schema = build_contract(AMBIGUOUS).schema

    def findings(levels, innermost):
        return check_schema(schema, {"v": nested(levels, lambda value: {"a": value}, innermost)})

    assert findings(40, "x") == []
    assert [each.paths for each in findings(2, 1)] == [("/v/a/a",)]
    [finding] = findings(40, 1)
    assert (finding.paths, "too long" in finding.message) == (("",), True)


@pytest.mark.parametrize(
    ("items", "wrong"),
    [
        ({"required": [f"f{number}" for number in range(500)]}, {}),
        ({"anyOf": [{"const": number} for number in range(500)]}, -1),
        ({"enum": [f"{number:0200}" for number in range(2000)]}, -1),
    ],
    ids=["required", "union", "enum"],
)
def test_of_a_wide_schemas_errors_in_a_long_list_only_the_first_is_listed(items, wrong):
    schema = build_contract(closed(v={"type": "array", "items": items})).schema
    assert {each.paths[0].split("/")[2] for each in check_schema(schema, {"v": [wrong]})} == {"0"}
    first, rest = check_schema(schema, {"v": [wrong] * 300})
    assert (first.paths[0].startswith("/v/0"), "too long" in rest.message) == (True, True)


def test_a_large_value_is_not_copied_into_an_error_for_each_branch_of_a_wide_union():
    schema = build_contract(closed(v={"anyOf": [{"const": number} for number in range(1500)]})).schema
    [finding] = check_schema(schema, {"v": [-1] * 5000})
    assert "too long" in finding.message


def test_every_error_of_a_long_ordinary_table_is_listed():
    row = closed(**{name: {"anyOf": [STRING, {"type": "null"}]} for name in "abcdefgh"})
    validator = build_contract(closed(v={"type": "array", "items": row})).schema.validator
    rows = [dict.fromkeys("abcdefg", "x") | {"h": 1}] * 3000
    assert len(list(validator.iter_errors({"v": rows}))) == 3000


def test_the_outline_of_a_recursive_union_ends():
    paths = [path for path, _ in islice(build_contract(AMBIGUOUS).shape.outline(), 1000)]
    assert len(paths) <= MAX_DEPTH + 1


@pytest.mark.parametrize("keyword", ["allOf", "anyOf"])
def test_the_deepest_value_under_the_longest_chain_fits_a_stack_of_two_megabytes(keyword):
    other = {"type": "object"} if keyword == "allOf" else False
    written = chain(
        30, lambda target: {keyword: [target, other]}, last={"properties": {"a": ref(0)}, "type": "object"}
    )
    program = """
import sys, threading
from assay.contracts.contract import build_contract
from assay.jsonvalues import loads
validator = build_contract(loads(sys.argv[1])).schema.validator
threading.stack_size(2 * 1024 * 1024)
count = lambda: print([len(list(validator.iter_errors(loads(each)))) for each in sys.argv[2:]])
threading.Thread(target=count).start()
"""
    values = [dumps({"v": nested(levels, lambda value: {"a": value}, 1)}) for levels in (13, 98)]
    done = subprocess.run(
        [sys.executable, "-c", program, dumps(written), *values], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "[31, 1]\n" if keyword == "allOf" else "[1, 1]\n")


def test_merge_keys_cant_make_a_small_file_a_vast_one():
    lines = ["a0: &a0 {x: 1}", *(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}" for n in range(40))]
    assert parse_contract("\n".join(lines[:3]).encode())["a2"] == {"x": 1}
    with pytest.raises(UnusableContract, match="1,000,000 bytes"):
        parse_contract("\n".join(lines).encode())


@pytest.mark.parametrize(
    "more",
    [
        {f"unknown{number}": 1 for number in range(500)},
        {"examples": [{"text": "", "record": {}}] * 500},
        {"rules": [{"name": "r", "check": "true", "paths": ["/nowhere"] * 500}]},
    ],
)
def test_only_the_first_problems_are_reported(more):
    with pytest.raises(UnusableContract) as refusal:
        build_contract({"schema": closed(v=STRING), **more})
    assert len(refusal.value.problems) == MAX_PROBLEMS


def test_the_patterns_of_all_rules_share_one_budget(monkeypatch):
    monkeypatch.setattr("assay.contracts.cel.checker.MAX_STEPS", 1000)
    rules = [
        {"name": f"r{number}", "check": f"data.v.matches('[a-z]{{1000}}{number}')"} for number in range(20)
    ]
    build_contract({"schema": closed(v=STRING), "rules": rules[:2]})
    with pytest.raises(UnusableContract, match="compiling the patterns takes over 1,000 steps"):
        build_contract({"schema": closed(v=STRING), "rules": rules})
    assert len(build_contract({"schema": closed(v=STRING), "rules": rules}, is_stored=True).rules) == len(
        rules
    )
