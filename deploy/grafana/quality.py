"""Whether the results can be trusted."""

from panels import SHARE, board, figure, graph
from queries import backlog, chosen, rate, total

WINDOW = "15m"  # Over less, a share of a few documents is mostly noise.
WHOLE = "$__range"
OUTCOMES = "extractions_total"
DECIDED = 'decision!="report"'
REPORTS = chosen("reviews_total", 'decision="report"')


def share(name: str, part: str, by: str = "", over: str = WINDOW, among: str = "") -> str:
    return f"{rate(chosen(name, part), by, over)} / {rate(chosen(name, among), by, over)}"


def split(series: str, label: str, by: str) -> str:
    """Each value of `label`, as a share of them all."""
    return per(series, f"{by}, {label}", of=series, on=by)


def per(series: str, by: str, *, of: str = chosen(OUTCOMES), on: str = "") -> str:
    """Leaves out what didn't happen, which would fill the legend."""
    return f"({rate(series, by, WINDOW)} > 0) / on ({on}) group_left {rate(of, on, WINDOW)}"


def most(gauge: str, *by: str) -> str:
    """Every replica reports the same."""
    return f"max by ({', '.join(['tenant', 'contract', *by])}) ({chosen(gauge)})"


HEADLINES = [
    figure(
        "Outcomes",
        "Extractions that reached an outcome in the chosen time.",
        total(f"increase({chosen(OUTCOMES)}[{WHOLE}])"),
    ),
    figure(
        "Accepted by the checks",
        "Passed every check. A printed value in the wrong field can pass: `assay eval` measures that.",
        share(OUTCOMES, 'status="accepted"', over=WHOLE),
        SHARE,
    ),
    figure(
        "Sent to review",
        "Outcomes that a person must decide.",
        share(OUTCOMES, 'status="needs_review"', over=WHOLE),
        SHARE,
    ),
    figure(
        "Failed",
        "Outcomes with no record. See the findings.",
        share(OUTCOMES, 'status="failed"', over=WHOLE),
        SHARE,
        bad=0.01,
    ),
    figure(
        "Corrected by reviewers",
        "Reviews that changed the record and accepted it.",
        share("reviews_total", 'decision="correct"', over=WHOLE, among=DECIDED),
        SHARE,
    ),
    figure(
        "Alerts firing",
        "For every tenant. Each has a section in docs/guides/runbooks.md.",
        'count(ALERTS{alertname=~"Assay.+", alertstate="firing"}) or vector(0)',
        bad=1,
    ),
]
BY_VERSION = [
    graph(
        "Review rate",
        "Outcomes that need a review. A step means that the documents, model or contract changed.",
        {"{{contract}}": share(OUTCOMES, 'status="needs_review"', "contract")},
        SHARE,
    ),
    graph(
        "Pass rate of each layer",
        "First attempts that passed, of those that passed the layers before: parse, schema, evidence, rules.",
        {"{{contract}} {{layer}}": share("layer_checks_total", 'result="passed"', "contract, layer")},
        SHARE,
    ),
    graph(
        "Spread of small enums",
        "Each member's share of its field. A model that has stopped reading often settles on one.",
        {"{{contract}} {{path}} = {{value}}": split(chosen("enum_values_total"), "value", "contract, path")},
        SHARE,
    ),
]
CAUSES = [
    graph(
        "Findings per outcome",
        "Why records were not accepted. An outcome can have several.",
        {"{{code}}": per(chosen("findings_total"), "code")},
    ),
    graph(
        "Rules that fail",
        "The version's outcomes at which the rule had failed.",
        {"{{contract}} {{rule}}": per(chosen("rule_failures_total"), "contract, rule", on="contract")},
        SHARE,
    ),
    graph(
        "Repairs",
        "Outcomes that came after a repair, and how many of those were accepted.",
        {
            "repaired": " / ".join(rate(chosen(name), over=WINDOW) for name in ("repaired_total", OUTCOMES)),
            "accepted once repaired": share("repaired_total", 'status="accepted"'),
        },
        SHARE,
    ),
    graph(
        "Replies with no record",
        "Of all attempts. A grammar should keep malformed_json at zero.",
        {
            "{{code}}": f"{rate(chosen('unparsed_replies_total'), 'code', WINDOW)}"
            f" / on () group_left {rate(chosen('attempts_total'), over=WINDOW)}"
        },
        SHARE,
    ),
]
REVIEW = [
    graph(
        "Review backlog",
        "Extractions that need a review.",
        {"{{contract}}": backlog("review_backlog", "contract")},
    ),
    graph(
        "Oldest waiting for review",
        "Since it was submitted.",
        {"{{contract}}": f"max by (contract) ({chosen('review_age_seconds')})"},
        "s",
    ),
    graph(
        "Reviewers' decisions",
        "If most are accepted unchanged, a check is too strict.",
        {"{{contract}} {{decision}}": split(chosen("reviews_total", DECIDED), "decision", "contract")},
        SHARE,
    ),
    graph(
        "Accepted, and reported wrong",
        "In the last hour. Each is a wrong record that a caller may have used.",
        {"{{contract}}": total(f"increase({REPORTS}[1h])", "contract")},
    ),
]
BOUND = [
    graph(
        "Error bound",
        "For each name with max_error. Unless it is shown, everything goes to review.",
        {"{{contract}} {{status}}": f"{most('bound_status', 'status')} > 0"},
    ),
    graph(
        "Bound and automation",
        "The most that may be wrong of what is accepted, and how much is accepted: in its test, and of late.",
        {
            "{{contract}} max_error": most("bound_max_error"),
            "{{contract}} accepted in its test": most("bound_automation"),
            "{{contract}} accepted of late": most("bound_measured_automation"),
        },
        SHARE,
    ),
    graph(
        "Audits",
        "Records that the bound would have accepted. Those that wait two weeks count as wrong.",
        {"{{contract}} {{result}}": most("bound_audits", "result")},
    ),
    graph(
        "Accepted under the bound",
        "It is withdrawn if more than max_error of them are reported and corrected.",
        {"{{contract}} {{result}}": most("bound_accepted", "result")},
    ),
    graph(
        "Reviews needed",
        "Roughly, until a bound is shown or may widen.",
        {"{{contract}}": most("bound_reviews_needed")},
    ),
]

DASHBOARD = board(
    "quality",
    f"Whether the results can be trusted. A graph's shares are taken over {WINDOW}.",
    "6h",
    {
        "In the chosen time": HEADLINES,
        "By version": BY_VERSION,
        "Causes": CAUSES,
        "Review": REVIEW,
        "Error bound": BOUND,
    },
)
