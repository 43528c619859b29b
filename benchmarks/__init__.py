"""The measurements behind docs/benchmarks. `python -m benchmarks DATA` runs them all."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OUTPUT = ROOT / "build/benchmarks"
"""Git ignores it. Benchmarks keep nothing in Assay's own data folder, which may be in use."""
REPLIES = OUTPUT / "replies"

# Several benchmarks make their documents and servers with the tests' `support` package.
sys.path.append(str(ROOT / "tests"))
