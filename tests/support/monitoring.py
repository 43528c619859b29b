"""The files under deploy/ that watch the service, and the series that it shows."""

import json
import re
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).parents[2]
PROMETHEUS = ROOT / "deploy/prometheus"
GRAFANA = ROOT / "deploy/grafana"


def dashboards():
    return [json.loads(path.read_bytes()) for path in sorted((GRAFANA / "dashboards").glob("*.json"))]


def dashboard_queries():
    """Every panel's PromQL, with Grafana's variables set to everything over the last five minutes."""
    values = {"tenant": ".*", "contract": ".*", "__range": "5m", "__rate_interval": "5m"}
    return [
        re.sub(r"\$(\w+)", lambda found: values[found[1]], target["expr"])
        for dashboard in dashboards()
        for panel in dashboard["panels"]
        for target in panel.get("targets", ())
    ]


def prometheus_config(folder, *, token, assay, vllm):
    """The compose file's configuration, with hosts on this machine and a scrape each second."""
    (folder / "token").write_text(token)
    text = (PROMETHEUS / "prometheus.yml").read_text()
    for written, local in {
        "/run/secrets/metrics_token": str(folder / "token"),
        "alerts.yml": str(PROMETHEUS / "alerts.yml"),
        '["assay:8080"]': json.dumps([url.removeprefix("http://") for url in assay]),
        '["vllm:8000"]': json.dumps([vllm.removeprefix("http://")]),
        "scrape_interval: 15s": "scrape_interval: 1s",
    }.items():
        assert written in text
        text = text.replace(written, local)
    (folder / "prometheus.yml").write_text(text)
    return folder / "prometheus.yml"


class Scrape:
    def __init__(self, text):
        self.text = text
        self.samples = [each for family in text_string_to_metric_families(text) for each in family.samples]

    def __call__(self, name, *by, **where):
        """The sum of a metric's series or, with `by`, the sums that aren't zero by those labels' values."""
        found = [
            each
            for each in self.samples
            if each.name == f"assay_{name}" and where.items() <= each.labels.items()
        ]
        assert found, f"There is no {name} with {where}."
        sums = {}
        for each in found:
            key = " ".join(each.labels[label] for label in by)
            sums[key] = sums.get(key, 0) + each.value
        return {key: value for key, value in sums.items() if value} if by else sums[""]


async def scrape(service, tenant=None):
    return Scrape((await service.render_metrics(tenant)).decode())
