"""How Assay does on real schemas, on the JSON Schema test suite, and on the JSON parsing suite.

python benchmarks/schemas.py DATA_FOLDER [--backend xgrammar] [--verbose]
"""

import argparse
import gzip
import sys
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

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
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
    print_share("Schemas with an object root that are usable", counts["usable"], len(cases))
    print_share("Valid instances that the grammar can write", counts["writable"], counts["valid"])
    print_share("Invalid instances that the grammar alone blocks", counts["blocked"], counts["invalid"])
    print_share("Invalid instances accepted", counts["accepted"], counts["invalid"])
    print_share(
        "Labels that the validator disputes", counts["label differs"], counts["valid"] + counts["invalid"]
    )
    print(f"Slowest schema to build, lower and check: {counts['slowest ms']} ms")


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
    print_share("JSON Schema test suite", agreed, agreed + differences.total())
    for where, count in differences.items():
        print(f"  {where}: {count}")


def parsing_suite(folder):
    cases = [
        jsonvalues.loads(line) for line in (folder / "json-parsing/cases.jsonl").read_bytes().splitlines()
    ]
    differences = [
        case["id"]
        for case in cases
        if parses(folder / "json-parsing" / case["file"]) != case["expected"]["valid"]
    ]
    print_share("JSON parsing suite", len(cases) - len(differences), len(cases))
    for name in differences:
        print(f"  {name}")


def parses(path):
    try:
        jsonvalues.loads(path.read_bytes())
    except jsonvalues.MalformedJson:
        return False
    return True


def print_share(label, count, total):
    print(f"{label}: {count} of {total} ({count / total:.2%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--backend", type=Backend, default=Backend.LLGUIDANCE)
    parser.add_argument("--verbose", action="store_true", help="name every miss")
    arguments = parser.parse_args()
    notes = []
    real_schemas(arguments.data, arguments.backend, notes)
    test_suite(arguments.data, notes)
    parsing_suite(arguments.data)
    if arguments.verbose:
        print(*notes, sep="\n")


if __name__ == "__main__":
    main()
