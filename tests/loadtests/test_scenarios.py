"""Short runs of Locust against a real service, whose engine is flaky and whose queue holds 20."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.processes import eventually
from support.programs import output_of
from support.replicas import ASSAY, Process, Replica, environment

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def locust(tmp_path_factory):
    folder = tmp_path_factory.mktemp("load")
    settings = {"data_dir": folder, "max_queued": 20, "concurrency": 4}
    options = "--port 0 --latency 0.1 --fault 503=0.03 --fault drop=0.03"
    stand_in = [sys.executable, "-m", "loadtests.engine", *options.split()]
    with Process(stand_in, environment() | {"PYTHONPATH": str(ROOT)}, folder / "engine.log") as engine:
        key = output_of([ASSAY, "keys", "create", "--role", "submit"], env=environment(**settings)).strip()
        asyncio.run(eventually(lambda: "\n" in engine.log.read_text()))
        with Replica(folder / "log", engine_url=engine.log.read_text().split()[-1], **settings) as replica:
            url = asyncio.run(replica.listening())

            def run(options):
                command = [sys.executable, "-m", "locust", "-f", "loadtests/locustfile.py", "--host", url]
                env = environment() | {"LOCUST_KEY": key}
                ran = subprocess.run(
                    command + options.split(), cwd=ROOT, env=env, capture_output=True, text=True
                )
                assert key not in ran.stdout + ran.stderr
                return ran

            yield run


def fates(ran):
    [line] = re.findall(r"^\d+ sent: (.+)", ran.stdout, re.MULTILINE)
    return {fate: int(count) for count, fate in map(str.split, line.split(", ")) if int(count)}


@pytest.mark.parametrize("scenario", ["steady", "burst", "soak"])
def test_every_document_ends_with_its_own_record(locust, scenario):
    ran = locust(f"--scenario {scenario} --documents 10")
    assert (ran.returncode, fates(ran)) == (0, {"right": 10}), ran.stderr
    assert bool(re.search(r"POST +repeat +10 ", ran.stderr)) == (scenario == "soak")


def test_an_overload_is_refused_and_what_was_taken_is_finished(locust):
    ran = locust("--scenario overload --documents 100")
    assert (ran.returncode, fates(ran).keys()) == (0, {"right", "refused"}), ran.stderr
    assert sum(fates(ran).values()) == 100


def test_a_run_with_a_wrong_key_fails_and_says_why(locust):
    ran = locust("--documents 3 --key wrong")
    assert (ran.returncode, fates(ran)) == (1, {"error": 3})
    assert "HTTP 401" in ran.stderr
