"""A diff, versions side by side and a replay, for a terminal."""

from collections.abc import Callable

from assay.cli.terminal import console, plain_table, printable
from assay.contracts.changes import Party
from assay.evaluation.estimates import Estimate
from assay.evaluation.summary import Layer
from assay.jsonvalues import dumps
from assay.shares import percent
from assay.workflow.contracts.registry import Diff
from assay.workflow.releases.comparison import Comparison, EnumCount
from assay.workflow.releases.replaying import Replay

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
    table = plain_table("Part", "Where", "Change", "Breaks")
    for change in diff.changes:
        breaks = ", ".join(change.breaks) + (" (stored: migrated)" if change.migrated else "")
        table.add_row(change.part, printable(change.path), printable(change.message), breaks.strip())
    broken = ", ".join(_PARTIES[party] for party in diff.breaks) or "nobody"
    console().print(table, f"\nIt breaks {broken}.", sep="")


def print_comparison(comparison: Comparison) -> None:
    versions, roles = comparison.versions, {comparison.live_version: " (live)"}
    if canary := comparison.canary:
        roles[canary.version] = " (canary)"
    table = plain_table("", *(f"Version {each.version}{roles.get(each.version, '')}" for each in versions))
    table.add_row("Extractions", *(f"{each.extractions:,}" for each in versions))
    for layer in Layer:
        table.add_row(f"Passed {layer}", *(_figure(each.layers.get(layer), percent) for each in versions))
    table.add_row("Went to review", *(_figure(each.review_rate, percent) for each in versions))
    table.add_row("Why", *(_reasons(each.review_reasons) for each in versions))
    table.add_row(
        "Tokens each", *(_figure(each.tokens_per_extraction, "{:,.0f}".format) for each in versions)
    )
    table.add_row(
        "Attempts each", *(_figure(each.attempts_per_extraction, "{:.2f}".format) for each in versions)
    )
    for path in dict.fromkeys(path for each in versions for path in each.enums):
        table.add_row(printable(path), *(_spread(each.enums.get(path, [])) for each in versions))
    console().print(table, "\nThe ranges are 95% intervals.", sep="")
    others = [each for each in versions if each.version != comparison.live_version]
    if any("bound_not_shown" in each.review_reasons for each in others):
        console().print("An error bound covers only the live version, so no other accepts without a review.")


def _figure(estimate: Estimate | None, spell: Callable[[float], str]) -> str:
    if estimate is None or estimate.value is None:
        return "n/a"
    if estimate.low is None or estimate.high is None:
        return spell(estimate.value)
    return f"{spell(estimate.value)} ({spell(estimate.low)} to {spell(estimate.high)})"


def _reasons(counts: dict[str, int]) -> str:
    return "\n".join(f"{count:,} {code}" for code, count in counts.items()) or "n/a"


def _spread(members: list[EnumCount]) -> str:
    total = sum(each.count for each in members)
    given = (
        f"{percent(each.count / total)} {printable(dumps(each.value))}" for each in members if each.count
    )
    return "\n".join(given) or "n/a"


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
    table = plain_table("Test", "Records", "Old wrong", "New wrong", "Better", "Worse", "p", "")
    for name, test in found.tests.items():
        counts = map(str, (test.records, test.old_wrong, test.new_wrong, test.better, test.worse))
        table.add_row(printable(name), *counts, f"{test.p_value:.2g}", "failed" if test.failed else "")
    console().print(table, "")
    if replay.left_out:
        console().print(f"Records left out, because a side can't read them: {replay.left_out}.")
    if found.unjudged:
        console().print(f"Values not judged, because they are a new enum member: {found.unjudged}.")
