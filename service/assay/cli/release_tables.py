"""A diff and a replay, for a terminal."""

from rich.table import Column, Table

from assay.cli.terminal import console, printable
from assay.contracts.changes import Party
from assay.workflow.contracts import Diff
from assay.workflow.replaying import Replay

_PARTIES = {
    Party.STRICT: "strict consumers",
    Party.TOLERANT: "tolerant consumers",
    Party.STORED: "stored records",
    Party.CALLERS: "callers",
}


def print_diff(diff: Diff) -> None:
    if not diff.changes:
        console().print("Nothing changed.")
        return
    table = _table("Part", "Where", "Change", "Breaks")
    for change in diff.changes:
        breaks = ", ".join(change.breaks) + (" (stored: migrated)" if change.migrated else "")
        table.add_row(change.part, printable(change.path), printable(change.message), breaks.strip())
    broken = ", ".join(_PARTIES[party] for party in diff.breaks) or "nobody"
    console().print(table, f"\nIt breaks {broken}.", sep="")


def print_replay(replay: Replay) -> None:
    found = replay.judgement
    if not found.records.records:
        return
    console().print(
        printable(f"Old: {replay.old} on {replay.old_model}"),
        printable(f"New: {replay.new} on {replay.new_model}"),
        "",
        sep="\n",
        soft_wrap=True,
    )
    table = _table("Test", "Records", "Old wrong", "New wrong", "Better", "Worse", "p", "")
    for name, test in found.tests.items():
        counts = map(str, (test.records, test.old_wrong, test.new_wrong, test.better, test.worse))
        table.add_row(printable(name), *counts, f"{test.p_value:.2g}", "failed" if test.failed else "")
    console().print(table, "")
    if replay.left_out:
        console().print(f"Records left out, because a side can't read them: {replay.left_out}.")
    if found.unjudged:
        console().print(f"Values not judged, because they are a new enum member: {found.unjudged}.")


def _table(*headings: str) -> Table:
    return Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
