"""How Assay does on real schemas, on the JSON Schema test suite, and on the JSON parsing suite.

python -m benchmarks.schemas DATA [--backend xgrammar] [--verbose]
"""

import argparse
import gzip
import time
from collections import Counter
from pathlib import Path

from assay import jsonvalues
from assay.checks.run import verify
from assay.contracts.contract import build_contract
from assay.contracts.problems import UnusableContract
from assay.contracts.shapes import Choice
from assay.contracts.validator import build_validator
from assay.documents.document import Document
from assay.findings import Status
from assay.grammar.cache import grammar_for
from assay.grammar.report import enforcement_report
from assay.settings import Backend
from assay.task import Task
from benchmarks.markdown import print_table, share
from benchmarks.sets import cases_in
from support.grammars import matcher_for


def in_schema_order(shape, value):
    """The value with its keys in the order that the grammar has them."""
    for variant in shape.variants_for(value):
        if isinstance(variant, Choice):
            return next(each for each in variant.values if jsonvalues.same(each, value))
    members = {key: in_schema_order(child, member) for key, member, child in shape.members(value)}
    if isinstance(value, dict):
        branches = [each for each in shape.objects if each.fits(value)] or shape.objects
        best = max(branches, key=lambda each: len(each.fields.keys() & value.keys()), default=None)
        return {key: members[key] for key in (*(best.fields if best else ()), *value) if key in value}
    return list(members.values()) if isinstance(value, list) else value


def as_reply(contract, instance):
    """What a model would write for this instance: right constants are the service's to fill in."""
    if isinstance(instance, dict):
        constants = contract.schema.constants
        instance = {
            k: v for k, v in instance.items() if k not in constants or not jsonvalues.same(v, constants[k])
        }
    return jsonvalues.dumps(in_schema_order(contract.shape, instance), indent=0)


def measure_schema(case, backend, counts, notes):
    started = time.process_time()
    try:
        contract = build_contract({"schema": case["schema"]})
        grammar = grammar_for(contract, backend)
    except UnusableContract as error:
        notes.append(f"refused {case['id']}: {str(error)[:200]}")
        return
    counts["slowest ms"] = max(counts["slowest ms"], round(1000 * (time.process_time() - started)))
    counts["usable"] += 1
    enforcement_report(contract)
    accepts = matcher_for(grammar, backend)
    for number, test in enumerate(case["tests"]):
        text = jsonvalues.dumps(test["data"], indent=1)
        is_valid = contract.schema.validator.is_valid(test["data"])
        is_writable = accepts(as_reply(contract, test["data"]))
        counts["valid" if test["valid"] else "invalid"] += 1
        if is_valid != test["valid"]:
            counts["label differs"] += 1
            notes.append(f"label differs {case['id']} {number}: labelled valid={test['valid']}")
        if test["valid"]:
            counts["writable"] += is_writable
            if not is_writable:
                notes.append(f"not writable {case['id']} {number}")
        else:
            counts["blocked"] += not is_writable
            # The document prints the whole instance, so that only the schema can stand in its way.
            if verify(Task(contract=contract, document=Document(text)), text).status is Status.ACCEPTED:
                counts["accepted"] += 1
                notes.append(f"accepted {case['id']} {number}")


def real_schemas(folder, backend, notes):
    with gzip.open(folder / "real-schemas/schemas.jsonl.gz") as lines:
        cases = [
            case
            for case in map(jsonvalues.loads, lines)
            if case["schema"].get("type") in ("object", ["object"])
        ]
    counts = Counter()
    for case in cases:
        measure_schema(case, backend, counts, notes)
    yield "Schemas with an object root that are usable", share(counts["usable"], len(cases))
    yield "Valid instances that the grammar can write", share(counts["writable"], counts["valid"])
    yield "Invalid instances that the grammar alone blocks", share(counts["blocked"], counts["invalid"])
    yield "Invalid instances accepted", share(counts["accepted"], counts["invalid"])
    instances = counts["valid"] + counts["invalid"]
    yield "Labels that the validator disputes", share(counts["label differs"], instances)
    yield "Most CPU to build, lower and check a schema", f"{counts['slowest ms']:,} ms"


def test_suite(folder, notes):
    agreed, differences = 0, Counter()
    for path in sorted((folder / "json-schema-test-suite").rglob("*.json")):
        for group in jsonvalues.loads(path.read_bytes()):
            schema = group["schema"] if isinstance(group["schema"], dict) else {"allOf": [group["schema"]]}
            try:
                validator = build_validator(schema)
            except UnusableContract:
                differences[f"{path.name}, schema refused"] += len(group["tests"])
                continue
            for test in group["tests"]:
                if validator.is_valid(test["data"]) == test["valid"]:
                    agreed += 1
                else:
                    differences[f"{path.name}, {'stricter' if test['valid'] else 'LOOSER'}"] += 1
                    notes.append(f"{path.name}: {group['description']}: {test['description']}")
    yield "Agreement with the JSON Schema Test Suite", share(agreed, agreed + differences.total())
    for where, count in differences.items():
        yield f"Its differences in {where}", count


def parsing_suite(folder):
    cases = cases_in(folder / "json-parsing")
    differences = [
        case["id"]
        for case in cases
        if parses(folder / "json-parsing" / case["file"]) != case["expected"]["valid"]
    ]
    yield "Agreement with JSONTestSuite", share(len(cases) - len(differences), len(cases))
    yield "Its differences", ", ".join(differences)


def parses(path):
    try:
        jsonvalues.loads(path.read_bytes())
    except jsonvalues.MalformedJson:
        return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--backend", type=Backend, default=Backend.LLGUIDANCE)
    parser.add_argument("--verbose", action="store_true", help="name every miss")
    arguments = parser.parse_args()
    notes = []
    data, backend = arguments.data, arguments.backend
    rows = [*real_schemas(data, backend, notes), *test_suite(data, notes), *parsing_suite(data)]
    print_table(["", f"Under {backend}"], rows)
    if arguments.verbose:
        print(*notes, sep="\n")


if __name__ == "__main__":
    main()
