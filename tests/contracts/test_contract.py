from decimal import Decimal

import pytest

from assay.contracts.contract import build_contract
from assay.contracts.files import parse_contract, read_contract
from assay.contracts.kinds import kind_at
from assay.contracts.names import BadReference, parse_reference
from assay.contracts.problems import InvalidInputs, UnusableContract
from support.records import NUMBER, STRING, closed

INPUT = {"type": "string", "pattern": "^T-[0-9]$", "x-assay-origin": "input"}


def refusal(written):
    with pytest.raises(UnusableContract) as refused:
        build_contract(written)
    return refused.value.problems[0]


@pytest.mark.parametrize(
    ("written", "path", "says"),
    [
        (closed(depot={"type": "string", "enum": []}), "/properties/depot", "`enum` is empty"),
        ({"schema": closed(depot={"enum": []})}, "/schema/properties/depot", "`enum` is empty"),
        (closed(next={"$ref": "#"}), "/properties/next", "no record can end"),
        (
            closed(kids={"type": "array", "minItems": 1, "items": {"$ref": "#"}}),
            "/properties/kids",
            "no record can end",
        ),
        (
            closed(a={"$ref": "#/$defs/a"}) | {"$defs": {"a": {"$ref": "#/$defs/a"}}},
            "/$defs/a",
            "Break the loop",
        ),
        (closed(a={"$ref": "https://example.com/a.json"}), "/properties/a/$ref", "Nothing is ever fetched"),
        (closed(a={"$ref": "file:///a.json"}), "/properties/a/$ref", "Nothing is ever fetched"),
        (closed(a={"$ref": "#/$defs/gone"}), "/properties/a/$ref", "not in this schema"),
        (closed(a={"allOf": [STRING, NUMBER]}), "/properties/a", "no value satisfies it"),
        (closed(a={"type": "integer", "minimum": 5, "maximum": 1}), "/properties/a", "least value"),
        (closed(a={"type": "text"}), "/properties/a/type", "The types are"),
        (closed(a={"pattern": "("}), "/properties/a/pattern", "regex"),
        (closed(a={"x-assay-origin": "guessed"}), "/properties/a/x-assay-origin", "`inferred`"),
        (closed(a={"x-assay-kind": "money"}), "/properties/a", "amount"),
        (closed(a=closed(b=INPUT)), "/properties/a/properties/b", "top-level"),
        ({}, "", "root must be an object"),
        ({"type": "array", "items": STRING}, "", "under a key"),
        ({"$schema": "https://example.com/mine", "type": "object"}, "/$schema", "draft is unknown"),
        ({"schema": closed(a=STRING), "max_repair": 1}, "/max_repair", "Did you mean `max_repairs`"),
        ({"schema": closed(a=STRING), "max_repairs": 4}, "/max_repairs", "3"),
        ({"schema": closed(a=STRING), "locale": "xx-YY"}, "/locale", "en-IN"),
        ({"schema": closed(a=STRING), "timezone": "Europe/Wien"}, "/timezone", "Europe/Vienna"),
        ({"schema": closed(a=STRING), "timezone": "../etc/passwd"}, "/timezone", "IANA name"),
        (
            {"schema": closed(a=STRING), "examples": [{"text": "", "record": {"a": 1}}]},
            "/examples/0/record/a",
            "string",
        ),
        (
            {"schema": closed(a=STRING), "rules": [{"name": "r", "check": "data.b == 'x'"}]},
            "/rules/0/check",
            "b",
        ),
        ({"schema": closed(a=STRING), "prompt": "x" * 1_000_000}, "", "1,000,000 bytes"),
        ([], "", "A contract is an object"),
    ],
)
def test_an_unusable_contract_is_refused_with_the_path_and_the_fix(written, path, says):
    problem = refusal(written)
    assert problem.path == path
    assert says in problem.message


def test_a_small_schema_with_a_vast_expansion_is_refused():
    def level(number):
        below = {"$ref": f"#/$defs/d{number + 1}"}
        return {"anyOf": [below | {"minLength": 1}, below | {"minLength": 2}]}

    levels = {f"d{number}": level(number) for number in range(30)} | {"d30": STRING}
    assert "too many ways" in refusal(closed(a={"$ref": "#/$defs/d0"}) | {"$defs": levels}).message


def test_a_long_chain_of_references_is_refused_and_not_a_crash():
    chain = {f"d{number}": {"$ref": f"#/$defs/d{number + 1}"} for number in range(20_000)} | {
        "d20000": STRING
    }
    assert "The limit is 64" in refusal(closed(a={"$ref": "#/$defs/d0"}) | {"$defs": chain}).message


def test_the_digest_covers_what_the_author_wrote_and_its_order():
    one, same, reordered = closed(a=STRING, b=STRING), closed(a=STRING, b=STRING), closed(b=STRING, a=STRING)
    assert build_contract(one, name="x", version=1).digest == build_contract(same).digest
    assert build_contract(one).digest != build_contract(reordered).digest
    assert list(build_contract(reordered).schema.fields) == ["b", "a"]


def test_yaml_reads_as_its_author_means_it():
    written = parse_contract(b"enum: [no, on, 2026-03-05, 01234, 0.10, 7, =]\n200: x\n")
    assert written == {"enum": ["no", "on", "2026-03-05", "01234", Decimal("0.10"), 7, "="], "200": "x"}


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"a: 1\na: 2\n", "duplicate key"),
        (b'{"a": 1,}', "not valid JSON"),
        (b"a:\n\t- 1\n", "line 2"),
        (b"a: .inf", "not a JSON number"),
        (b"a: !!set {b}", "YAML tag"),
        (b"a: &a [*a]", "nested too deeply"),
        (b"title: \xa35", "UTF-8"),
        (
            b"a0: &a0 [x]\n"
            + b"".join(b"a%d: &a%d [*a%d, *a%d]\n" % (n + 1, n + 1, n, n) for n in range(40)),
            "bytes",
        ),
    ],
    ids=range(8),
)
def test_a_file_that_cant_be_read_names_the_cause(content, says):
    with pytest.raises(UnusableContract, match=says):
        parse_contract(content)


def test_a_prompt_beside_the_schema_is_part_of_the_contract_however_it_was_saved(tmp_path):
    schema, prompt = tmp_path / "schemas/memo/v1.yaml", tmp_path / "prompts/memo/v1.md"
    for path in (schema, prompt):
        path.parent.mkdir(parents=True)
    schema.write_text("type: object\nproperties: {a: {type: string}}\n")
    prompt.write_text("Read it.\nSlowly.\n")
    plain = read_contract(schema)
    prompt.write_bytes("Read it.\r\nSlowly.\r\n".encode("utf-8-sig"))
    assert plain.definition.prompt == "Read it.\nSlowly."
    assert read_contract(schema).digest == plain.digest


@pytest.mark.parametrize(
    ("inputs", "path"),
    [
        ({}, "/inputs/ticket"),
        ({"ticket": "T-12"}, "/inputs/ticket"),
        ({"ticket": "T-1", "teir": 1}, "/inputs/teir"),
        ({"ticket": "T-1", "tier": "gold"}, "/inputs/tier"),
    ],
)
def test_bad_inputs_are_named(inputs, path):
    contract = build_contract(
        {
            "schema": closed(ticket=INPUT, a=STRING),
            "inputs": {"type": "object", "properties": {"tier": NUMBER}},
        }
    )
    contract.check_inputs({"ticket": "T-1", "tier": 2})
    with pytest.raises(InvalidInputs) as refused:
        contract.check_inputs(inputs)
    assert [problem.path for problem in refused.value.problems] == [path]


def test_references_name_a_contract_and_perhaps_a_version():
    assert parse_reference("gst-invoice@2") == ("gst-invoice", 2)
    assert parse_reference("gst-invoice") == ("gst-invoice", None)
    for bad in ("", "a@0", "a@v2", "a/b", "inline", "a\n"):
        with pytest.raises(BadReference):
            parse_reference(bad)


@pytest.mark.parametrize(
    ("name", "schema", "kind"),
    [
        ("dueDate", STRING, "date"),
        ("date", STRING | {"description": "Date and time of sending."}, "text"),
        ("date", STRING | {"format": "date"}, "text"),
        ("date", STRING | {"x-assay-kind": "text"}, "text"),
        ("date", STRING | {"x-assay-origin": "inferred"}, "text"),
        ("update", STRING, "text"),
        ("Datum", STRING | {"x-assay-kind": "date"}, "date"),
        ("grand_total", STRING, "amount"),
        ("total_in_words", STRING, "text"),
        ("billing_address", STRING, "address"),
        ("address", STRING | {"description": "The street and town, on one line."}, "address"),
        ("email_address", STRING, "text"),
        ("street_address", STRING, "text"),
    ],
)
def test_a_plain_strings_kind_comes_from_its_name_unless_the_author_sets_it(name, schema, kind):
    assert kind_at(build_contract(closed(**{name: schema})).shape, f"/{name}") == kind


def test_beside_a_city_an_address_is_just_text():
    assert kind_at(build_contract(closed(address=STRING, city=STRING)).shape, "/address") == "text"


@pytest.mark.parametrize("key", ["rules", "prompt", "locale", "catalogs"])
def test_a_key_of_the_contract_is_not_ignored_inside_the_schema(key):
    schema = {"type": "object", "properties": {key: {"type": "string"}}, "examples": []}
    build_contract(schema)
    with pytest.raises(UnusableContract, match=f"^/{key}: .* under the key `schema`"):
        build_contract(schema | {key: []})
    with pytest.raises(UnusableContract, match=f"^/schema/{key}: .* beside `schema`"):
        build_contract({"schema": schema | {key: []}})


def test_a_misspelt_keyword_of_assay_is_not_ignored():
    with pytest.raises(UnusableContract, match=r"^/properties/rate: `x-assay-orgin` is unknown"):
        build_contract({"type": "object", "properties": {"rate": {"enum": [5], "x-assay-orgin": "document"}}})
