import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.contracts.bundled import bundled_contracts
from assay.contracts.contract import build_contract
from assay.contracts.diff import diff
from assay.contracts.problems import UnusableContract

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
EVERYONE = "strict tolerant stored"


def record(required=(), closed=True, **fields):
    schema = {"type": "object", "properties": fields, "required": list(required)}
    return schema | ({"additionalProperties": False} if closed else {})


def changes(old, new):
    old, new = build_contract(old), build_contract(new)
    found = diff(old, new, [new] if new.definition.migrate else [])
    return [(each.part, each.path, " ".join(each.breaks)) for each in found]


def tagged(tag, **fields):
    return record(["kind"], kind={"const": tag}, **fields)


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ({"enum": ["a"]}, {"enum": ["a", "b"]}, ["strict tolerant"]),
        ({"enum": ["a", "b"]}, {"enum": ["a"]}, ["stored"]),
        ({"enum": ["a", "b"]}, TEXT, ["strict tolerant"]),
        ({"enum": [1]}, {"enum": [True]}, ["strict tolerant", "stored"]),
        ({"const": 1}, {"const": 2}, [EVERYONE]),
        (TEXT, {"type": ["string", "null"]}, ["strict tolerant"]),
        ({"type": ["string", "null"]}, TEXT, ["stored"]),
        ({"type": ["string", "null"]}, {"anyOf": [TEXT, {"type": "null"}]}, []),
        ({"type": "integer"}, NUMBER, ["strict tolerant"]),
        (TEXT, NUMBER, ["strict tolerant", "stored"]),
        (NUMBER | {"maximum": 5}, NUMBER | {"maximum": 6}, ["strict"]),
        (NUMBER | {"minimum": 5}, NUMBER | {"minimum": 6}, ["stored"]),
        (TEXT, TEXT | {"maxLength": 9}, ["stored"]),
        (TEXT | {"pattern": "a"}, TEXT | {"pattern": "b"}, ["strict stored"]),
        (TEXT | {"format": "date"}, TEXT, ["strict tolerant"]),
        (TEXT, TEXT | {"description": "Who.", "x-assay-origin": "inferred"}, ["", ""]),
        (TEXT, TEXT | {"not": {"const": "x"}}, ["stored"]),
        (TEXT | {"not": {"const": "x"}}, TEXT | {"not": {"const": "y"}}, [EVERYONE]),
        (
            {"allOf": [NUMBER | {"maximum": 9}, {"maximum": 5}]},
            {"allOf": [NUMBER | {"maximum": 9}, {"maximum": 4}]},
            ["stored"],
        ),
    ],
)
def test_a_change_to_a_value_names_whom_it_breaks(old, new, breaks):
    assert changes(record(x=old), record(x=new)) == [("schema", "/x", each) for each in breaks]


@pytest.mark.parametrize(
    ("old", "new", "path", "breaks"),
    [
        (record(a=TEXT), record(a=TEXT, b=TEXT), "/b", "strict"),
        (record(a=TEXT), record(["b"], a=TEXT, b=TEXT), "/b", "strict stored"),
        (record(closed=False, a=TEXT), record(closed=False, a=TEXT, b=TEXT), "/b", "stored"),
        (record(a=TEXT, b=TEXT), record(a=TEXT), "/b", "tolerant stored"),
        (record(["b"], a=TEXT, b=TEXT), record(a=TEXT), "/b", EVERYONE),
        (record(["a"], a=TEXT), record(a=TEXT), "/a", "strict tolerant"),
        (record(a=TEXT), record(["a"], a=TEXT), "/a", "stored"),
        (record(a=TEXT), record(closed=False, a=TEXT), "", "strict"),
        (record(a=TEXT, b=TEXT), record(b=TEXT, a=TEXT), "", ""),
    ],
)
def test_a_change_to_an_object_names_whom_it_breaks(old, new, path, breaks):
    assert changes(old, new) == [("schema", path, breaks)]


def test_a_referenced_part_is_reported_wherever_it_is_used_and_recursion_ends():
    def tree(*colours):
        node = record(colour={"enum": list(colours)}, below={"type": "array", "items": {"$ref": "#/$defs/n"}})
        return record(left={"$ref": "#/$defs/n"}, right={"$ref": "#/$defs/n"}) | {"$defs": {"n": node}}

    assert changes(tree("red"), tree("red", "blue")) == [
        ("schema", "/left/colour", "strict tolerant"),
        ("schema", "/right/colour", "strict tolerant"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "definitions"),
    [
        ({"type": "array", "contains": {"const": 1}}, {"type": "array", "contains": {"const": 2}}, ({}, {})),
        (
            {"anyOf": [tagged("a", n={"enum": [1, 2]}), tagged("b", n={"enum": [1, 2]})]},
            {"anyOf": [tagged("a", n={"enum": [1, 2]}), tagged("b", n={"enum": [1]})]},
            ({}, {}),
        ),
        (*[TEXT | {"not": {"$ref": "#/$defs/bad"}}] * 2, ({"bad": {"const": "x"}}, {"bad": {"const": "y"}})),
    ],
)
def test_a_change_that_is_not_understood_is_not_hidden_by_one_that_a_migration_covers(old, new, definitions):
    before = record(["v"], v={"const": 1}, x=old) | {"$defs": definitions[0]}
    after = record(["v"], v={"const": 2}, x=new) | {"$defs": definitions[1]}
    found = changes(before, {"schema": after, "migrate": {"from": 1}})
    assert ("schema", "/v", "strict tolerant") in found
    assert any(path.startswith("/x") and "stored" in breaks for _, path, breaks in found)


def test_a_migration_covers_stored_records_only_if_it_works():
    old, new = record(a=TEXT), record(["b"], a=TEXT, b=TEXT)
    assert changes(old, {"schema": new, "migrate": {"from": 1, "set": {"/b": "'none'"}}}) == [
        ("schema", "/b", "strict"),
        ("migrate", "", ""),
    ]
    assert changes(old, {"schema": new, "migrate": {"from": 1, "set": {"/b": "null"}}})[:2] == [
        ("schema", "/b", "strict stored"),
        ("migrate", "/set/~1b", "stored"),
    ]


def test_inputs_break_callers_when_more_is_asked_of_them():
    given_ = TEXT | {"x-assay-origin": "input"}
    assert ("inputs", "/id", "callers") in changes(record(a=TEXT), record(["id"], a=TEXT, id=given_))
    assert ("inputs", "/id", "callers") in changes(record(a=TEXT, id=given_), record(a=TEXT, id=TEXT))
    assert changes(record(a=TEXT, id=given_), record(a=TEXT, id=given_ | {"maxLength": 3})) == [
        ("schema", "/id", "stored callers")
    ]
    plain = {"schema": record(a=TEXT)}
    assert changes(plain, plain | {"inputs": record(po=TEXT)}) == [("inputs", "/po", "")]
    assert changes(plain, plain | {"inputs": record(["po"], po=TEXT)}) == [("inputs", "/po", "callers")]
    assert changes(plain | {"inputs": record(po=TEXT)}, plain) == [("inputs", "/po", "callers")]


def test_the_prompt_and_rules_are_listed_and_break_nobody():
    old = {"schema": record(a=NUMBER), "prompt": "One."}
    new = old | {"prompt": "Two.", "rules": [{"name": "small", "check": "data.a < 9"}]}
    assert changes(old, new) == [("prompt", "", ""), ("rules", "/small", "")]
    assert changes(new, new) == []


def test_pictures_are_listed_only_when_they_are_turned_on_or_off():
    old = {"schema": record(a=NUMBER)}
    assert (
        changes(old, old | {"images": True}) == changes(old | {"images": True}, old) == [("images", "", "")]
    )
    assert changes(old, old | {"images": False}) == []


def test_the_bundled_migrations_cover_every_stored_record():
    versions = bundled_contracts()["ticket-triage"]
    found = diff(versions[1], versions[2], [versions[2]])
    assert {each.path: (" ".join(each.breaks), each.migrated) for each in found if each.breaks} == {
        "/schema_version": ("strict tolerant", True),
        "/category": ("strict tolerant", False),
        "/language": ("strict", True),
    }


_VALUES = [None, True, 0, 1, 3, "", "a", "abc", [], [1], [1, 1], ["a"], {}, {"k": 1}, {"k": "a"}, {"z": None}]
_LEAVES = [
    *(TEXT | each for each in ({}, {"minLength": 1}, {"maxLength": 1}, {"not": {"const": "a"}})),
    *(NUMBER | each for each in ({}, {"minimum": 1}, {"exclusiveMaximum": 3}, {"multipleOf": 3})),
    *({"enum": each} for each in (["a"], ["a", 1], [None, True], [[1], {"k": 1}])),
    {},
]
_SCHEMAS = st.recursive(
    st.sampled_from(_LEAVES),
    lambda inner: st.one_of(
        st.builds(
            lambda each, one: {"type": "array", "items": each, "uniqueItems": one}, inner, st.booleans()
        ),
        st.builds(record, st.sampled_from([(), ("k",)]), st.booleans(), k=inner),
        st.builds(lambda each: {"type": "object", "additionalProperties": each}, inner),
        st.builds(
            lambda how, *two: {how: list(two)}, st.sampled_from(["anyOf", "oneOf", "allOf"]), inner, inner
        ),
    ),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(_SCHEMAS, _SCHEMAS)
def test_a_record_that_only_one_version_admits_is_always_reported(old, new):
    """The changed constant keeps the comparison of the whole schemas from being what notices."""
    try:
        before = build_contract(record(["v"], v={"const": 1}, x=old))
        after = build_contract(record(["v"], v={"const": 2}, x=new))
    except UnusableContract:
        return
    named = {party for each in diff(before, after, []) if each.path != "/v" for party in each.breaks}
    for value in _VALUES:
        was = before.schema.validator.is_valid({"v": 1, "x": value})
        now = after.schema.validator.is_valid({"v": 2, "x": value})
        assert was == now or ("stored" if was else "strict") in named, value
