"""The few kinds of panel that the dashboards are made of, in Grafana's Foundation SDK."""

from collections.abc import Mapping, Sequence

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as model

Panel = stat.Panel | timeseries.Panel

SHARE = "percentunit"
_SOURCE = model.DataSourceRef(type_val="prometheus", uid="prometheus")
_TAG = "assay"
_GRID_WIDTH = 24


def board(
    name: str, description: str, since: str, rows: Mapping[str, Sequence[Panel]]
) -> dashboard.Dashboard:
    """Each row's panels share its width equally."""
    others = dashboard.DashboardLink("Assay").type(model.DashboardLinkType.DASHBOARDS).tags([_TAG])
    built = (
        dashboard.Dashboard(f"Assay: {name}")
        .uid(f"assay-{name}")
        .description(description)
        .tags([_TAG])
        .readonly()
        .time(f"now-{since}", "now")
        .refresh("30s")
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .link(others.include_vars(True).keep_time(True))
        .with_variable(_variable("tenant", "assay_extractions_total"))
        .with_variable(_variable("contract", 'assay_extractions_total{tenant=~"$tenant"}'))
    )
    count = 0
    for title, panels in rows.items():
        built.with_row(dashboard.Row(title).id(count := count + 1))
        for panel in panels:
            built.with_panel(panel.id(count := count + 1).span(_GRID_WIDTH // len(panels)))
    return built


def figure(title: str, description: str, query: str, unit: str = "short", *, bad: float = 0) -> stat.Panel:
    """One number. With `bad`, it is green below that and red from there on."""
    steps = [model.Threshold(None, "green"), model.Threshold(bad, "red")]
    colours = steps if bad else [model.Threshold(None, "text")]
    return (
        stat.Panel()
        .title(title)
        .description(description)
        .datasource(_SOURCE)
        .with_target(prometheus.Dataquery().ref_id("A").expr(query).instant())
        .unit(unit)
        .decimals(1 if unit == SHARE else 0)
        .mappings([_nan_as_dash()])
        .thresholds(dashboard.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(colours))
        .graph_mode(options.BigValueGraphMode.NONE)
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
        .height(4)
    )


def graph(title: str, description: str, queries: Mapping[str, str], unit: str = "short") -> timeseries.Panel:
    """`queries` are keyed by their legends."""
    legend = common.VizLegendOptions().show_legend(True).placement(options.LegendPlacement.BOTTOM)
    tooltip = common.VizTooltipOptions().mode(options.TooltipDisplayMode.MULTI)
    panel = (
        timeseries.Panel()
        .title(title)
        .description(description)
        .datasource(_SOURCE)
        .unit(unit)
        .min(0)
        .legend(legend.display_mode(options.LegendDisplayMode.LIST))
        .tooltip(tooltip.sort(options.SortOrder.DESCENDING))
        .height(8)
    )
    for ref_id, (name, query) in zip("ABCDEFGH", queries.items(), strict=False):
        panel.with_target(prometheus.Dataquery().ref_id(ref_id).expr(query).legend_format(name).range())
    return panel


def _nan_as_dash() -> model.SpecialValueMap:
    """A share of nothing is NaN."""
    dash = model.ValueMappingResult(text="–", color="text")
    return model.SpecialValueMap(model.DashboardSpecialValueMapOptions(model.SpecialValueMatch.NA_N, dash))


def _variable(label: str, series: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(label)
        .label(label.capitalize())
        .datasource(_SOURCE)
        .query(f"label_values({series}, {label})")
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(model.VariableSort.ALPHABETICAL_ASC)
        .multi(True)
        .include_all(True)
        .all_value(".*")
        .current(model.VariableOption(selected=True, text="All", value="$__all"))
    )
