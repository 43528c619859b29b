"""How many right records `verify` accepts under a bare schema, and how many mistaken ones. It needs no model.

    python -m benchmarks.mistakes DATA [SET...] [--half even|odd] [--limit N] [--show]

A right record is a label whose values are all printed. Each gets one mistake of every kind that it allows,
still valid under the schema and still printed, so that only a value's place can give it away.
"""

import argparse
import copy
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

from ruamel.yaml import YAML

from assay import jsonvalues, pointers
from assay.checks.run import verify
from assay.checks.verdict import Verdict
from assay.contracts.contract import build_contract
from assay.documents.document import PAGE_BREAK, Document
from assay.errors import AssayError
from assay.findings import Code, Status
from assay.jsonvalues import Json, JsonObject
from assay.task import Task
from benchmarks.markdown import print_table, share_of
from benchmarks.mistaken_records import KINDS, RightRecord
from benchmarks.sets import cases_in, document_of

LABELLED_SETS = ("receipts", "gst-invoices", "cord-receipts", "zugferd-invoices")
JUDGED_SETS = ("misplaced-values", "restated-values")
"""Their cases each have a contract and a record, and say whether to accept it."""
FORMS = Path(__file__).with_name("forms.yaml")
"""The set `forms` comes with the benchmark. Set ASSAY_EMBEDDING_MODEL=none to measure it by words alone."""

UNLIKE_SETS = ("real-documents", FORMS.stem)
"""No two of their documents are of one kind, so no pairs are made of them."""

RIGHT = "right records"
ALONE, COPIED, TWO = "one document", "one and its copy", "two documents in a file"
MAIN_KINDS = (
    "two fields swapped",
    "another amount",
    "the next row's cell",
    "a dropped row",
    "a value left out",
)
TOTALS = {
    "the five main kinds": MAIN_KINDS,
    "the other kinds": tuple(kind for kind in KINDS if kind not in MAIN_KINDS),
    "a wrong row or column": ("the next row's cell", "two columns swapped"),
    "a row too few or too many": ("a dropped row", "a total as a row"),
}
TRIES = 8
"""How many mistakes of one kind are tried on a record, in search of one that is valid and printed."""


@dataclass
class Tally:
    accepted: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    """For `RIGHT` and for each kind of mistake, whether each record was accepted."""
    called_several: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    """For each kind of file, whether each got the finding `several_documents`."""

    def add(self, other: "Tally") -> None:
        for kind, results in other.accepted.items():
            self.accepted[kind] += results
        for kind, results in other.called_several.items():
            self.called_several[kind] += results

    def accepted_of(self, kinds: Iterable[str]) -> str:
        return share_of([result for kind in kinds for result in self.accepted[kind]])


def report(tallies: dict[str, Tally]) -> None:
    """`tallies` has each column's, by its heading."""
    groups = {kind: [kind] for kind in (RIGHT, *KINDS)} | TOTALS | {TWO: [TWO]}
    rows = []
    for name, kinds in groups.items():
        rows.append([name.capitalize(), *(tally.accepted_of(kinds) for tally in tallies.values())])
    print_table(["Accepted", *tallies], (row for row in rows if any(row[1:])))
    if any(tally.called_several for tally in tallies.values()):
        rows = []
        for kind in (ALONE, COPIED, TWO):
            rows.append(
                [kind.capitalize(), *(share_of(each.called_several[kind]) for each in tallies.values())]
            )
        print_table(["Found to be `several_documents`", *tallies], rows)


@cache
def read_json(path: Path) -> Json:
    return jsonvalues.loads(path.read_bytes())


@cache
def cases_of(folder: Path) -> list[JsonObject]:
    if folder.name == FORMS.stem:
        return [case_of_form(form) for form in YAML(typ="safe").load(FORMS)]
    return cases_in(folder)


def case_of_form(form: dict) -> JsonObject:
    """Its schema has the record's keys and types, with no description. Any field may be null."""
    properties = {}
    for key, value in form["record"].items():
        is_text = isinstance(value, str) or (value is None and key not in form.get("numbers", ()))
        properties[key] = {"type": ["string" if is_text else "number", "null"]}
        if re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)):
            properties[key]["format"] = "date"
    schema = {"type": "object", "properties": properties, "required": [*properties]}
    record = jsonvalues.loads(jsonvalues.dumps(form["record"]))
    return {"id": form["id"], "text": form["text"], "schema": schema, "expected": record}


def without_unlabelled(case: JsonObject, folder: Path) -> tuple[JsonObject, JsonObject]:
    """The case's schema and record. A field with no label is taken out of both: its null says nothing."""
    written = case.get("schema", "schema.json")
    schema = copy.deepcopy(read_json(folder / written) if isinstance(written, str) else written)
    record = copy.deepcopy(case["expected"])
    for name in case.get("unlabelled", ()):
        pattern = name if name.startswith("/") else pointers.join("", name)
        *steps, key = pointers.split(pattern)
        holder = schema
        for step in steps:
            holder = holder["items"] if step == "*" else holder["properties"][step]
        del holder["properties"][key]
        holder["required"] = [each for each in holder.get("required", ()) if each != key]
        for path in pointers.expand(record, pointers.join("", *steps)):
            pointers.get(record, path).pop(key, None)
    return schema, record


def is_valid_and_printed(verdict: Verdict) -> bool:
    return not any(each.breaks_schema or each.code is Code.NOT_IN_DOCUMENT for each in verdict.findings)


def show_findings(title: str, verdict: Verdict) -> None:
    print(title)
    for finding in verdict.findings:
        print(f"    {finding.code} {' '.join(finding.paths)}: {finding.message}")


def right_records(
    cases: Iterable[JsonObject], folder: Path, *, show: bool
) -> Iterator[tuple[str, RightRecord, Verdict]]:
    """Each label that is valid and printed, with its case's id and what the checks make of it."""
    for case in cases:
        schema, record = without_unlabelled(case, folder)
        try:
            task = Task(contract=build_contract(schema), document=document_of(case, folder))
        except AssayError as error:
            print(f"- Skipped {case['id']}: {error}")
            continue
        verdict = verify(task, jsonvalues.dumps(record))
        if is_valid_and_printed(verdict):
            normalized = {f"/{key}": value for key, value in case.get("normalized", {}).items()}
            yield case["id"], RightRecord(task, record, normalized), verdict
        elif show:
            paths = [each.paths[0] for each in verdict.findings if each.code is Code.NOT_IN_DOCUMENT]
            print(f"UNPRINTED {case['id']}: {' '.join(paths[:8]) or 'the label breaks the schema'}")


def measure(cases: Sequence[JsonObject], folder: Path, *, show: bool) -> Tally:
    tally, rights = Tally(), list(right_records(cases, folder, show=show))
    for name, right, verdict in rights:
        tally.accepted[RIGHT].append(verdict.status is Status.ACCEPTED)
        if show and verdict.findings:
            show_findings(f"HELD {name}", verdict)
        for kind, make in KINDS.items():
            # Seeded by the case, so that it gets the same mistakes whichever others are run.
            for mistake in islice(make(right, random.Random(f"{name} {kind}")), TRIES):
                verdict = verify(right.task, jsonvalues.dumps(mistake.record))
                if is_valid_and_printed(verdict):
                    tally.accepted[kind].append(verdict.status is Status.ACCEPTED)
                    if show and not verdict.findings:
                        print(f"ACCEPTED {name}, {kind}: {mistake.change}")
                    break
    if folder.name not in UNLIKE_SETS:
        measure_bundles(rights, tally, show=show)
    print(f"- `{folder.name}`: {len(rights)} of {len(cases)} labels are printed.")
    return tally


def measure_bundles(rights: Sequence[tuple[str, RightRecord, Verdict]], tally: Tally, *, show: bool) -> None:
    """Each right record against its document alone, printed twice, and joined to the next one of its set."""
    for (name, right, alone), (next_name, following, _) in pairwise([*rights, *rights[:1]]):
        text, other = right.task.document.text, following.task.document.text
        verdicts = {ALONE: alone, COPIED: verify_on(f"{text}{PAGE_BREAK}{text}", right)}
        if following.record != right.record:
            # The record is of the first document for one half of the cases, and of the second for the other.
            pair = [text, other] if random.Random(name).random() < 0.5 else [other, text]
            verdicts[TWO] = verify_on(PAGE_BREAK.join(pair), right)
            tally.accepted[TWO].append(verdicts[TWO].status is Status.ACCEPTED)
        for kind, verdict in verdicts.items():
            told = [each.message for each in verdict.findings if each.code is Code.SEVERAL_DOCUMENTS]
            tally.called_several[kind].append(bool(told))
            if show and kind == TWO and not told:
                print(f"TAKEN FOR ONE {name} and {next_name}")
            elif show and kind != TWO and told:
                print(f"TAKEN FOR SEVERAL {name}, {kind}: {told[0]}")


def verify_on(text: str, right: RightRecord) -> Verdict:
    return verify(Task(contract=right.task.contract, document=Document(text)), jsonvalues.dumps(right.record))


def judge(folder: Path, *, show: bool) -> None:
    cases = cases_of(folder)
    judged_right = []
    for case in cases:
        try:
            task = Task(contract=build_contract(case["contract"]), document=document_of(case, folder))
        except AssayError as error:
            print(f"- Refused {case['id']}: {error}")
            judged_right.append(False)
            continue
        verdict = verify(task, jsonvalues.dumps(case["record"]))
        judged_right.append((verdict.status is Status.ACCEPTED) == case["accept"])
        if not judged_right[-1]:
            title = f"- Wrongly {'held' if case['accept'] else 'accepted'}: {case['id']}"
            show_findings(title, verdict if show else Verdict())
    print(f"- `{folder.name}`: {sum(judged_right)} of {len(cases)} cases are judged right.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("sets", nargs="*", default=[*LABELLED_SETS, *JUDGED_SETS])
    parser.add_argument("--half", choices=["even", "odd"], help="only the labels at these positions, from 0")
    parser.add_argument("--limit", type=int, help="at most this many labels of each set")
    parser.add_argument("--show", action="store_true", help="print every record that is judged wrongly")
    options = parser.parse_intermixed_args()
    folders = [options.data / name for name in options.sets]

    half = {None: slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}[options.half]
    labelled = [folder for folder in folders if "expected" in cases_of(folder)[0]]
    tallies, together = {}, Tally()
    for folder in labelled:
        tally = measure(cases_of(folder)[half][: options.limit], folder, show=options.show)
        tallies[f"`{folder.name}`"] = tally
        together.add(tally)
    if tallies:
        report(tallies | {"Together": together} if len(tallies) > 1 else tallies)
    for folder in folders:
        if folder not in labelled:
            judge(folder, show=options.show)


if __name__ == "__main__":
    main()
