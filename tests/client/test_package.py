"""The client as a distribution of its own, and its page."""

import re
import shutil
import subprocess
import sys
import sysconfig
from decimal import Decimal
from pathlib import Path

import pytest

from assay.api import problems
from assay.workflow import views
from assay.workflow.learning import bound, importing
from assay_client import Assay, AsyncAssay, learning, outcomes
from assay_client.operations import Operations

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/guides/python-client.md").read_text(encoding="utf-8")
EXAMPLES = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
BILL = {
    "supplier": "Zanzibar Traders",
    "issued": "2026-03-05",
    "total": Decimal("7400.15"),
    "topic": "Cloves",
}


@pytest.fixture
def installed(tmp_path):
    """The Python of a new environment, into which only the client's wheel was installed."""
    program = shutil.which("uv", path=sysconfig.get_path("scripts"))

    def uv(*arguments):
        subprocess.run([program, "--quiet", *arguments], cwd=tmp_path, check=True)

    uv("build", ROOT / "service/client", "--out-dir", "dist")
    [wheel] = tmp_path.glob("dist/*.whl")
    uv("venv", "env", "--python", sys.executable)
    uv("pip", "install", "--python", "env", "--constraints", ROOT / "requirements.lock", wheel)
    return tmp_path / "env/bin/python"


def test_the_pages_examples_print_what_it_says_with_only_the_wheel_installed(served, installed, tmp_path):
    served.replies(BILL)
    (tmp_path / "march").mkdir()
    for name in ("1.txt", "2.txt"):
        (tmp_path / "march" / name).write_text("Zanzibar Traders\n5 March 2026\nTotal 7,400.15")

    run = subprocess.run([installed, "-I", "-c", EXAMPLES], cwd=tmp_path, capture_output=True, text=True)

    assert run.stderr == ""
    assert run.stdout.splitlines() == re.findall(r"^# > (.*)", EXAMPLES, re.MULTILINE)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    [metadata] = packages.glob("assay*/METADATA")
    assert re.findall(r"Requires-Dist: (\w+)", metadata.read_text()) == ["httpx", "pydantic"]
    assert (packages / "assay_client/py.typed").exists()


def test_both_clients_and_the_page_have_every_operation():
    def public(kind):
        return {name for name in vars(kind) if not name.startswith("_")} - {"close", "aclose"}

    listed = set(re.findall(r"^\| `([a-z_]+)\(", PAGE, re.MULTILINE))
    assert public(Operations) == public(Assay) == public(AsyncAssay) == listed


@pytest.mark.parametrize(
    ("read", "sent"),
    [
        (outcomes.Extraction, views.Extraction),
        (outcomes.Finding, views.FindingView),
        (outcomes.FieldReport, views.FieldView),
        (outcomes.Evidence, views.Evidence),
        (outcomes.Box, views.Box),
        (outcomes.Provenance, views.Provenance),
        (outcomes.Problem, problems.Problem),
        (learning.Imported, importing.Imported),
        (learning.Bound, bound.Bound),
        (learning.Threshold, bound.CurvePoint),
    ],
)
def test_the_service_sends_each_key_that_the_client_reads(read, sent):
    assert set(read.model_fields) <= set(sent.__annotations__)
