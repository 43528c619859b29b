"""Prometheus's and Grafana's files, against their tools, the service and the manual."""

import json
import re
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from support.monitoring import (
    GRAFANA,
    PROMETHEUS,
    ROOT,
    dashboard_queries,
    dashboards,
    prometheus_config,
    scrape,
)
from support.programs import output_of, program
from support.scripted import ScriptedEngine
from support.service import RIGHT, working

CASES = Path(__file__).with_name("alert_cases.yml")
read_yaml = YAML(typ="safe").load
RULES = [rule for group in read_yaml(PROMETHEUS / "alerts.yml")["groups"] for rule in group["rules"]]
ALERTS = {rule["alert"] for rule in RULES if "alert" in rule}


@pytest.fixture
async def metrics(on_sqlite):
    async with working(on_sqlite, ScriptedEngine(RIGHT)) as service:
        return set(re.findall(r"# TYPE (assay_\S+)", (await scrape(service)).text))


def test_prometheus_takes_its_configuration_and_rules(tmp_path):
    config = prometheus_config(tmp_path, token="t", assay=["assay:8080"], vllm="vllm:8000")
    assert f"{len(RULES)} rules found" in output_of([program("promtool"), "check", "config", config])


def test_each_alert_fires_when_it_should_and_only_then():
    output_of([program("promtool"), "test", "rules", CASES])
    checks = [check for case in read_yaml(CASES)["tests"] for check in case["alert_rule_test"]]
    assert {check["alertname"] for check in checks if check.get("exp_alerts")} == ALERTS
    assert {check["alertname"] for check in checks if not check.get("exp_alerts")} == ALERTS


def test_each_alert_links_to_its_runbook():
    assert (
        set(re.findall(r"^## (\w+)", (ROOT / "docs/guides/runbooks.md").read_text("utf-8"), re.MULTILINE))
        == ALERTS
    )
    for rule in (rule for rule in RULES if "alert" in rule):
        assert rule["annotations"]["runbook"] == f"docs/guides/runbooks.md#{rule['alert'].lower()}"


def test_the_committed_dashboards_are_the_generators(tmp_path):
    output_of([sys.executable, "-B", GRAFANA / "generate.py", tmp_path])
    generated = [json.loads(path.read_bytes()) for path in sorted(tmp_path.iterdir())]
    assert generated == dashboards(), "Run `python deploy/grafana/generate.py`."


def test_every_panel_fits_the_grid_and_reads_the_provisioned_source():
    [source] = read_yaml(GRAFANA / "provisioning/datasources/prometheus.yml")["datasources"]
    for dashboard in dashboards():
        cells = [
            (x, y)
            for at in (panel["gridPos"] for panel in dashboard["panels"])
            for x in range(at["x"], at["x"] + at["w"])
            for y in range(at["y"], at["y"] + at["h"])
        ]
        assert len(cells) == len(set(cells))
        assert max(x for x, _ in cells) == 23
        readers = [each for each in dashboard["panels"] if "targets" in each] + dashboard["templating"][
            "list"
        ]
        assert {each["datasource"]["uid"] for each in readers} == {source["uid"]}


def test_every_metric_is_read_by_a_panel_or_an_alert_and_none_that_is_read_is_missing(metrics):
    queries = " ".join([*dashboard_queries(), *(rule["expr"] for rule in RULES)])
    assert {
        re.sub(r"_(bucket|sum|count)$", "", name) for name in re.findall(r"assay_\w+", queries)
    } == metrics


def test_the_manual_gives_every_metric(metrics):
    page = (ROOT / "docs/reference/monitoring.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(assay_\w+)`", page, re.MULTILINE)) == metrics
