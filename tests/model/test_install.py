"""Assay as a user installs it: with no checkout, no extras and no development tools."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from model.servers import Server, on_vllm
from support.programs import output_of

pytestmark = pytest.mark.model

ROOT = Path(__file__).parents[2]
TICKET = "I was charged twice for order ORD-20481977. Please refund the second payment."


@pytest.fixture
def uv(require, tmp_path):
    program = shutil.which("uv", path=sysconfig.get_path("scripts")) or shutil.which("uv")
    require(program, "uv")
    return lambda *arguments: subprocess.run([program, "--quiet", *arguments], cwd=tmp_path, check=True)


@pytest.fixture
def install_assay(uv, tmp_path):
    """Gives the folder that holds the new environment's programs."""

    def install(origin, lock):
        if origin == "wheel":
            uv("build", ROOT, "--out-dir", "dist")  # By way of the source archive, which is so tested too.
            [source] = tmp_path.glob("dist/*.whl")
        else:
            source = f"git+{ROOT.as_uri()}"
        uv("venv", "env", "--python", sys.executable)
        uv("pip", "install", "--python", "env", "--constraints", ROOT / lock, source)
        return tmp_path / "env/bin"

    return install


def output_in(folder, vllm, *command):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("ASSAY_", "PYTHON"))
    }
    settings = {"ASSAY_ENGINE_URL": vllm.url, "ASSAY_DATA_DIR": str(folder / "data")}
    return output_of(command, cwd=folder, env=inherited | settings)


@on_vllm(Server.CAPABLE)
def test_the_readmes_example_runs_from_an_installed_wheel(install_assay, vllm, tmp_path):
    programs = install_assay("wheel", "requirements.lock")
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    shutil.copytree(ROOT / "examples/invoices", tmp_path / "examples/invoices")

    printed = output_in(tmp_path, vllm, programs / "python", "-c", example)

    assert printed == "number='58041' total=288.0\n"
    assert not (tmp_path / "data").exists()


# The second lock has the older FastAPI and NumPy that Assay runs on beside vLLM.
@on_vllm(Server.LLGUIDANCE)
@pytest.mark.parametrize(
    ("origin", "lock"), [("wheel", "requirements.lock"), ("git", "requirements-vllm.lock")]
)
def test_an_installed_assay_extracts_with_a_bundled_contract(install_assay, origin, lock, vllm, tmp_path):
    assay = install_assay(origin, lock) / "assay"
    (tmp_path / "ticket.txt").write_text(TICKET)
    arguments = ["extract", "ticket-triage", "ticket.txt", "--input", "ticket_id=T-000123"]
    # A model this small can't choose a priority with any confidence.
    output_in(tmp_path, vllm, assay, "contracts", "policy", "ticket-triage", "--min-confidence", "0")

    record = json.loads(output_in(tmp_path, vllm, assay, *arguments))["data"]

    assert (record["ticket_id"], record["category"], record["order_id"]) == (
        "T-000123",
        "billing",
        "ORD-20481977",
    )
