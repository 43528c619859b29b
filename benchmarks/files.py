"""What `verify` makes of real files and of awkward ones, from their bytes. It needs no model.

    python -m benchmarks.files DATA [--changes N] [--seed N] [--show]

Each label of `real-documents` is verified as it is, whether or not its values are printed. Each that is
accepted is then verified with one digit of one value changed. Last come the cases of `awkward-files`.
"""

import argparse
import random
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from assay import jsonvalues, pointers
from assay.checks.run import verify
from assay.checks.verdict import Verdict
from assay.contracts.contract import build_contract
from assay.errors import AssayError
from assay.findings import Status
from assay.jsonvalues import Json, JsonObject
from assay.task import Task
from benchmarks.markdown import print_table, share, share_of
from benchmarks.mistakes import judge, without_unlabelled
from benchmarks.sets import cases_in, document_of

REAL, AWKWARD = "real-documents", "awkward-files"
FINDINGS_SHOWN = 3


def verify_labels(folder: Path, *, show: bool) -> dict[str, tuple[Task, JsonObject]]:
    """Names the labels that were not accepted, and returns those that were, by their case's id."""
    cases, accepted = cases_in(folder), {}
    for case in cases:
        schema, record = without_unlabelled(case, folder)
        try:
            task = Task(contract=build_contract(schema), document=document_of(case, folder))
        except AssayError as error:
            print(f"- {case['id']} is refused: {error}")
            continue
        verdict = verify(task, jsonvalues.dumps(record))
        if verdict.status is Status.ACCEPTED:
            accepted[case["id"]] = task, record
        else:
            print_held(case["id"], verdict, show=show)
    return accepted


def print_held(name: str, verdict: Verdict, *, show: bool) -> None:
    print(f"- {name} is held. Its findings: {len(verdict.findings)}")
    for finding in verdict.findings[: None if show else FINDINGS_SHOWN]:
        print(f"  - {finding.code} {' '.join(finding.paths[:3])}: {finding.message}")


def with_a_digit_changed(record: JsonObject, chance: random.Random) -> Iterator[tuple[str, Json]]:
    """For each value that has digits, in a random order: its path, and it with another digit for one."""
    leaves = [(path, value) for path, value in pointers.leaves(record) if not isinstance(value, bool)]
    chance.shuffle(leaves)
    for path, value in leaves:
        text = str(value)
        if isinstance(value, Decimal):  # The 0 that a label writes in 5.0 is no digit of the value.
            text = f"{value.normalize():f}"
        if digits := list(re.finditer("[0-9]", text)):
            old = chance.choice(digits)
            new = chance.choice("0123456789".replace(old[0], ""))
            changed = text[: old.start()] + new + text[old.end() :]
            yield path, changed if isinstance(value, str) else Decimal(changed)


def verify_changes(accepted: dict[str, tuple[Task, JsonObject]], changes: int, seed: int) -> list[bool]:
    """Whether each changed record is accepted."""
    results = []
    for name, (task, record) in accepted.items():
        # Seeded by the case, so that it gets the same changes whichever others are accepted.
        chance = random.Random(f"{name} {seed}" if seed else name)
        for path, value in list(with_a_digit_changed(record, chance))[:changes]:
            verdict = verify(task, jsonvalues.dumps(pointers.put(record, path, value)))
            results.append(verdict.status is Status.ACCEPTED)
            if results[-1]:
                old, new = jsonvalues.dumps(pointers.get(record, path)), jsonvalues.dumps(value)
                print(f"- Wrongly accepted: {name} {path}: {new} for {old}")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("--changes", type=int, default=20, help="at most this many values of each record")
    parser.add_argument("--seed", type=int, default=0, help="another number gives other changes")
    parser.add_argument("--show", action="store_true", help="print every finding of a record that is held")
    options = parser.parse_args()
    accepted = verify_labels(options.data / REAL, show=options.show)
    changed = verify_changes(accepted, options.changes, options.seed)
    right = share(len(accepted), len(cases_in(options.data / REAL)))
    print_table([f"`{REAL}`", "Accepted"], [["Labels", right], ["With a digit changed", share_of(changed)]])
    judge(options.data / AWKWARD, show=options.show)


if __name__ == "__main__":
    main()
