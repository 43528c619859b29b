"""Assay as a user installs it: with no checkout, no extras and no development tools."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from model.servers import Server, on_vllm

pytestmark = [pytest.mark.model, on_vllm(Server.LLGUIDANCE)]

ROOT = Path(__file__).parents[2]
TICKET = "I was charged twice for order ORD-20481977. Please refund the second payment."


@pytest.fixture
def uv(require, tmp_path):
    program = shutil.which("uv", path=sysconfig.get_path("scripts")) or shutil.which("uv")
    require(program, "uv")
    return lambda *arguments: subprocess.run([program, "--quiet", *arguments], cwd=tmp_path, check=True)


# The second lock has the older FastAPI and NumPy that Assay runs on beside vLLM.
@pytest.fixture(params=[("wheel", "requirements.lock"), ("git", "requirements-vllm.lock")], ids="-".join)
def assay(request, uv, tmp_path):
    origin, lock = request.param
    if origin == "wheel":
        uv("build", ROOT, "--out-dir", "dist")  # By way of the source archive, which is so tested too.
        [source] = tmp_path.glob("dist/*.whl")
    else:
        source = f"git+{ROOT.as_uri()}"
    uv("venv", "env", "--python", sys.executable)
    uv("pip", "install", "--python", "env", "--constraints", ROOT / lock, source)
    return tmp_path / "env/bin/assay"


def test_an_installed_assay_extracts_with_a_bundled_contract(assay, vllm, tmp_path):
    (tmp_path / "ticket.txt").write_text(TICKET)
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("ASSAY_", "PYTHON"))
    }

    run = subprocess.run(
        [assay, "extract", "ticket-triage", "ticket.txt", "--input", "ticket_id=T-000123"],
        cwd=tmp_path,
        env=inherited | {"ASSAY_ENGINE_URL": vllm.url, "ASSAY_DATA_DIR": str(tmp_path / "data")},
        capture_output=True,
        text=True,
    )

    assert run.returncode == 0, run.stdout + run.stderr
    record = json.loads(run.stdout)["data"]
    assert (record["ticket_id"], record["category"], record["order_id"]) == (
        "T-000123",
        "billing",
        "ORD-20481977",
    )
