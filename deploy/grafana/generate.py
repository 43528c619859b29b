"""Writes the dashboards' JSON: `python deploy/grafana/generate.py [FOLDER]`."""

import sys
from pathlib import Path

import capacity
import quality
from grafana_foundation_sdk.cog.encoder import JSONEncoder

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("dashboards")
    for module in (quality, capacity):
        text = JSONEncoder(sort_keys=True, indent=1).encode(module.DASHBOARD.build())
        (folder / f"{module.__name__}.json").write_text(f"{text}\n", encoding="utf-8")
