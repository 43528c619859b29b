"""The `vllm` extra can be installed, as the docs say. It is only resolved, since it weighs gigabytes."""

import re
import shlex
import subprocess
import sys
import sysconfig

import pytest

from deploy.files import ROOT, pins
from support.programs import output_of, program


def install_command(folder, *arguments):
    """The last `uv pip install` that make would run."""
    commands = output_of(
        [program("make"), "--dry-run", "--file", ROOT / "Makefile", "--directory", folder, *arguments]
    )
    return shlex.split([line for line in commands.splitlines() if "uv pip install" in line][-1])


@pytest.fixture
def resolve(tmp_path):
    """What `uv pip install` would put in an empty environment on x86-64 Linux."""
    uv = program("uv", path=sysconfig.get_path("scripts"))
    output_of([uv, "venv", "--python", sys.executable, tmp_path / "env"])

    def run(*arguments):
        target = ("--python", tmp_path / "env", "--python-platform", "x86_64-manylinux_2_35")
        command = [uv, "pip", "install", "--dry-run", *target, *arguments]
        ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return pins(ran.stderr.replace(" + ", ""))

    return run


@pytest.mark.model  # It asks the package index, as the other tests with this mark do.
@pytest.mark.parametrize("extras", ["vllm", "local,ocr,office,postgres,vllm,xgrammar"])
def test_make_install_resolves_vllm_to_locked_versions(resolve, tmp_path, extras):
    command = install_command(tmp_path, "install", f"EXTRAS={extras}")

    resolved = resolve(*command[command.index("--constraints") :])

    assert ("vllm", "0.32.0") in resolved
    assert resolved - pins((ROOT / "requirements-vllm.lock").read_text()) == set()


@pytest.mark.model
def test_the_extra_resolves_without_a_lock_too(resolve):
    assert ("vllm", "0.32.0") in resolve(".[vllm]")


def test_once_vllm_is_installed_no_target_moves_its_dependencies(tmp_path):
    assert "requirements.lock" in install_command(tmp_path, "test")
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/vllm").touch()
    assert "requirements-vllm.lock" in install_command(tmp_path, "test")


def test_the_locks_differ_only_where_vllm_holds_a_package_back():
    [held_back] = re.findall(r"^HELD_BACK_BY_VLLM := (.+)", (ROOT / "Makefile").read_text(), re.MULTILINE)
    main, with_vllm = (pins((ROOT / f"requirements{name}.lock").read_text()) for name in ("", "-vllm"))

    moved = dict(main - with_vllm).keys() & dict(with_vllm).keys()

    assert moved <= set(held_back.split("|")), "Run `make lock`."
