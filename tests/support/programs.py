"""Programs other than Python that some tests need."""

import os
import shutil
import subprocess

import pytest


def program(name, path=None):
    """Skips the test if the program is missing. In CI, it fails the test instead."""
    if not (found := shutil.which(name, path=path)):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is missing. `.ci/run` shows how to install it.")
    return found


def output_of(command, **options):
    run = subprocess.run(command, capture_output=True, text=True, **options)
    assert run.returncode == 0, f"{command}\n{run.stdout}{run.stderr}"
    return run.stdout


def succeeds(command, **options):
    return subprocess.run(command, capture_output=True, **options).returncode == 0
